package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// decoder fills the settings' structs by their yaml tags. It gathers every
// problem, and quotes no value, since one may be a secret.
type decoder struct {
	path     string
	problems []error
}

func decode(path string, raw []byte, into *Config) error {
	d := &decoder{path: path}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	file, err := doc.Parse(string(text))
	if remark, ok := errors.AsType[doc.Remark](err); ok {
		return fmt.Errorf("%s: %s", d.at(remark.Place), remark.Message)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, repeat := range file.Repeats {
		d.refuse(repeat.Place, "%v", repeat)
	}
	for i, document := range file.Documents {
		if i > 0 {
			d.refuse(document.Place, "a second document starts here; remove the --- before it")
			break
		}
		d.fill(reflect.ValueOf(into).Elem(), document, "")
	}
	return errors.Join(d.problems...)
}

func (d *decoder) at(place doc.Place) string {
	return fmt.Sprintf("%s:%d:%d", d.path, place.Line, place.Column)
}

func (d *decoder) refuse(place doc.Place, format string, args ...any) {
	d.problems = append(d.problems, fmt.Errorf("%s: %s", d.at(place), fmt.Sprintf(format, args...)))
}

// fill sets a field, whose name is its keys from the top, to a node.
func (d *decoder) fill(field reflect.Value, node *doc.Node, name string) {
	if node.Is(doc.Null) {
		return
	}
	switch into := field.Addr().Interface().(type) {
	case *Route:
		into.Place = d.at(node.Place)
	case *Catalog:
		into.Place = d.at(node.Place)
	case *Size:
		bytes, err := humanize.ParseBytes(node.String())
		if *into = Size(bytes); err != nil || bytes < humanize.MByte || bytes > humanize.EByte {
			d.refuse(node.Place, "%s must be a size of at least 1MB, such as 500MB or 4GiB", name)
		}
		return
	case *time.Duration:
		span, err := rule.Period{Value: node.String()}.Span()
		if *into = span.Approximate(); err != nil || *into <= 0 {
			d.refuse(node.Place, "%s must be a length of time, such as 12h or 7d", name)
		}
		return
	case *Schedule:
		if node.Is(doc.Scalar) {
			into.Cron = node.Text
			return
		}
	}
	switch field.Kind() {
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		d.fill(field.Elem(), node, name)
	case reflect.Slice:
		items := node.Each()
		field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
		for i, item := range items {
			if item.Is(doc.Null) {
				d.refuse(item.Place, "%s has an empty item", name)
			}
			d.fill(field.Index(i), item, name)
		}
	case reflect.Struct, reflect.Map:
		d.fillMapping(field, node, name)
	case reflect.Int:
		number, err := strconv.Atoi(strings.TrimSpace(node.String()))
		if field.SetInt(int64(number)); err != nil || number < 0 {
			d.refuse(node.Place, "%s must be a whole number, 0 or more", name)
		}
	case reflect.Bool:
		value, ok := node.Bool()
		if field.SetBool(value); !ok {
			d.refuse(node.Place, "%s must be true or false", name)
		}
	default:
		if field.SetString(node.String()); !node.Is(doc.Scalar) {
			d.refuse(node.Place, "%s must be a single value", name)
		}
	}
}

func (d *decoder) fillMapping(field reflect.Value, node *doc.Node, name string) {
	prefix, whole := name+".", name
	if name == "" {
		prefix, whole = "", "the file"
	}
	if !node.Is(doc.Mapping) {
		d.refuse(node.Place, "%s must hold settings, each written as 'key: value'", whole)
		return
	}
	if field.Kind() == reflect.Map {
		field.Set(reflect.MakeMap(field.Type()))
		for _, entry := range node.Entries {
			value := reflect.New(field.Type().Elem()).Elem()
			d.fill(value, entry.Value, prefix+entry.Key)
			field.SetMapIndex(reflect.ValueOf(entry.Key), value)
		}
		return
	}
	var keys []string
	members := map[string]reflect.Value{}
	for i := range field.NumField() {
		if key, _, _ := strings.Cut(field.Type().Field(i).Tag.Get("yaml"), ","); key != "-" {
			keys, members[key] = append(keys, key), field.Field(i)
		}
	}
	route, isRoute := field.Addr().Interface().(*Route)
	if isRoute {
		keys, route.Channel = append(slices.Sorted(maps.Keys(channels)), keys...), map[string]Words{}
	}
	for _, entry := range node.Entries {
		member, known := members[entry.Key]
		takesList, isChannel := channels[entry.Key]
		switch hint := doc.Hint(entry.Key, keys); {
		case isRoute && isChannel:
			var one string
			var words Words
			if takesList {
				d.fill(reflect.ValueOf(&words).Elem(), entry.Value, prefix+entry.Key)
			} else {
				d.fill(reflect.ValueOf(&one).Elem(), entry.Value, prefix+entry.Key)
				words = Words{one}
			}
			route.Channel[entry.Key] = words
		case known:
			d.fill(member, entry.Value, prefix+entry.Key)
		case hint != "":
			d.refuse(entry.Place, "%s has no key %q%s", whole, entry.Key, hint)
		default:
			d.refuse(entry.Place, "%s has no key %q; its keys are %s", whole, entry.Key, strings.Join(keys, ", "))
		}
	}
}
