package registry

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
)

const subject = "orders-value"

// fixture is a registry and a client of it.
type fixture struct {
	*testing.T
	fake     *srfake.Registry
	registry *Registry
	ids      int
}

func start(t *testing.T, options ...srfake.Option) *fixture {
	fake := srfake.New(options...)
	t.Cleanup(fake.Close)
	return &fixture{T: t, fake: fake, registry: New(config.SchemaRegistry{URL: fake.URL()})}
}

func (f *fixture) seed(subject string, version int, format sr.SchemaType, text string, references ...sr.SchemaReference) {
	f.ids++
	f.fake.SeedSchema(subject, version, f.ids, sr.Schema{Schema: text, Type: format, References: references})
}

// verdict compares an object orders, with those properties, and sums up the outcome.
func (f *fixture) verdict(properties string) string {
	return f.verdictOn([]byte("{apiVersion: v3.2.0, kind: DataContract, id: c, schema: [{name: orders, properties: ["+properties+"]}]}"), subject)
}

func (f *fixture) verdictOn(text []byte, subject string) string {
	contract, err := contracts.Parse("c.yaml", text)
	if err != nil {
		f.Fatal(err)
	}
	switch found, err := f.registry.Compare(f.Context(), subject, contract, contract.Objects[0]); {
	case err != nil:
		return "error " + err.Error()
	case found.Breaks != nil:
		return "fail " + strings.Join(found.Breaks, ", ")
	case found.Warnings != nil:
		return "warn " + strings.Join(found.Warnings, ", ")
	default:
		return strings.TrimSpace("pass " + strings.Join(found.Unstated, ", "))
	}
}

// want demands all of a verdict, in which * stands for any text.
func (f *fixture) want(got, want string) {
	f.Helper()
	if !regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\*`, ".*") + "$").MatchString(got) {
		f.Errorf("got  %s\nwant %s", got, want)
	}
}

// comparison has a property a, and the versions of the subject's field with " -> " between them.
type comparison struct{ property, versions, want string }

func compareAll(t *testing.T, format sr.SchemaType, frame string, cases []comparison) {
	for _, c := range cases {
		t.Run(c.property+" with "+c.versions, func(t *testing.T) {
			f := start(t)
			for i, field := range strings.Split(c.versions, " -> ") {
				f.seed(subject, i+1, format, fmt.Sprintf(frame, field))
			}
			f.want(f.verdict("{name: a, "+c.property+"}"), c.want)
		})
	}
}

const avroFrame = `{"type": "record", "name": "Order", "fields": [{"name": "extra", "type": "int"}, {"name": "a", "type": %s}]}`

func TestAvro(t *testing.T) {
	enum := func(symbols string) string { return `{"type": "enum", "name": "E", "symbols": [` + symbols + `]}` }
	record := func(name string) string {
		return `{"type": "record", "name": "R` + name + `", "fields": [{"name": "` + name + `", "type": "string"}]}`
	}
	const member = "logicalType: object, properties: [{name: zip, logicalType: string, required: true}]"
	compareAll(t, sr.TypeAvro, avroFrame, []comparison{
		{"logicalType: integer, physicalType: 'NUMBER(38,0)', primaryKey: true, unique: true", `"int" -> "long"`, "pass"},
		{"logicalType: integer", `"string"`, "fail orders.a.type (type changed from integer to string)"},
		{"logicalType: integer", `"double"`, "fail orders.a.type *"},
		{"logicalType: integer", `{"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 0}`, "pass"},
		{"logicalType: number", `"long"`, "pass orders.a.type"},
		{"logicalType: number", `"double" -> "long"`, "fail orders.a.type (type changed from number to integer, since version 1)"},
		{"logicalType: timestamp, logicalTypeOptions: {timezone: true}", `{"type": "long", "logicalType": "timestamp-millis"}`, "pass"},
		{"logicalType: timestamp", `"long"`, "fail orders.a.type *"},
		{"logicalType: string", `"bytes"`, "fail orders.a.type (type changed from string to bytes)"},
		{"physicalType: bytes", `"bytes"`, "pass"},
		{"physicalType: VARCHAR", `"long"`, "pass orders.a.type"},
		{"logicalType: string", `["string", "long"]`, "fail orders.a.type (type changed from string to integer)"},
		{"logicalType: integer, required: true", `["int", "long"]`, "pass"},

		{"required: true", `["null", "string"]`, "fail orders.a.required (guarantee dropped: never NULL)"},
		{"required: false", `["null", "string"]`, "pass"},
		{"quality: [{metric: nullValues, mustBe: 0}]", `["null", "string"]`, "fail orders.a.nullValues *"},
		{"quality: [{metric: nullValues, mustBe: 0, severity: warning}]", `["null", "string"]`, "warn orders.a.nullValues *"},
		{"quality: [{metric: nullValues, unit: percent, mustBeLessThan: 5}]", `"string" -> ["null", "string"]`, "pass"},
		{"quality: [{metric: nullValues, mustBe: 0, arguments: {where: extra > 1}}]", `"string" -> ["null", "string"]`, "pass"},

		{"enum: [A, B]", enum(`"A"`), "pass"},
		{"enum: [A, B]", enum(`"B", "C"`), "fail orders.a.enum (changed: now allows C, and no longer allows A)"},
		{"quality: [{metric: invalidValues, arguments: {validValues: [A]}, mustBe: 0}]", enum(`"A", "B"`), "fail orders.a.invalidValues (loosened: now allows B)"},
		{"enum: [A, B]", `"string" -> "string"`, "pass orders.a.enum"},
		{"enum: [A, B]", enum(`"A"`) + ` -> "string" -> {"type": "string", "x": 1}`, "fail orders.a.enum (guarantee dropped: one of A, B, since version 1)"},
		{"logicalType: integer, logicalTypeOptions: {minimum: 0}", `"int" -> "long"`, "pass orders.a.minimum"},

		{"enum: [A, B]", `[` + enum(`"A"`) + `, {"type": "enum", "name": "F", "symbols": ["Z"]}]`, "fail orders.a.enum (*now allows Z*"},
		{"logicalType: timestamp", `{"type": "long", "connect.name": "io.debezium.time.MicroTimestamp"}`, "pass"},
		{"logicalType: integer", `{"type": "long", "connect.name": "io.debezium.time.MicroTimestamp"}`, "pass"},
		{"logicalType: timestamp", `{"type": "int", "connect.name": "io.debezium.time.Date"}`, "fail orders.a.type *"},

		{member, record("zip"), "pass"},
		{member, `{"type": "record", "name": "R", "fields": []}`, "fail orders.a.zip (removed *"},
		{member, record("code"), "fail orders.a.zip (removed *"},
		{member, `[` + record("zip") + `, ` + record("code") + `]`, "error orders.a.zip cannot be compared with version 1 of orders-value: in its parent, its type is a union"},
		{member, record("zip") + ` -> {"type": "map", "values": "string"}`, "fail orders.a.zip (no longer declared, since version 1)"},
		{"properties: [{name: zip}]", `"string"`, "fail orders.a.zip (removed *"},
		{"logicalType: object, logicalTypeOptions: {required: [zip]}", record("zip"), "pass"},
		{"logicalType: object, logicalTypeOptions: {required: [zip]}", record("code"), "fail orders.a.required (guarantee dropped: has zip)"},
		{"logicalType: array, items: {logicalType: string}", `{"type": "array", "items": "long"}`, "fail orders.a[].type *"},
		{"logicalType: map, map: {value: {logicalType: string}}", `{"type": "map", "values": "string"}`, "pass"},
		{"logicalType: map, map: {value: {logicalType: string}}", `{"type": "map", "values": "long"}`, "fail orders.a{value}.type *"},
	})
}

func TestProtobuf(t *testing.T) {
	const frame = `syntax = "proto3"; import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
		import "google/type/date.proto"; import "confluent/meta.proto"; import "confluent/type/decimal.proto";
		enum E { A = 0; B = 1; } message Order { %s } message Batch { repeated Order orders = 1; }`
	compareAll(t, sr.TypeProtobuf, frame, []comparison{
		{"logicalType: string, required: true", "string a = 1;", "pass"},
		{"required: true", "optional string a = 1;", "fail orders.a.required *"},
		{"required: true", "oneof o { string a = 1; string b = 2; }", "fail orders.a.required *"},
		{"logicalType: string, required: true", "google.protobuf.StringValue a = 1;", "fail orders.a.required *"},
		{"logicalType: timestamp, required: true", "google.protobuf.Timestamp a = 1;", "pass orders.a.required"},
		{"required: true", "optional google.protobuf.Timestamp a = 1;", "fail orders.a.required *"},
		{"logicalType: date", "google.type.Date a = 1;", "pass"},
		{"logicalType: number", `confluent.type.Decimal a = 1 [(confluent.field_meta) = {doc: "x"}];`, "pass"},
		{"logicalType: string", "string b = 1;", "fail orders.a (removed *"},
		{"logicalType: string", "", "fail orders.a (removed *"},
		{"logicalType: string", "repeated string a = 1;", "fail orders.a.type *"},
		{"required: true, items: {logicalType: string, required: true}", "repeated string a = 1;", "pass"},
		{"enum: [A]", "E a = 1;", "fail orders.a.enum (loosened: now allows B)"},
		{"logicalType: integer, logicalTypeOptions: {minimum: 1}", "uint32 a = 1;", "pass orders.a.minimum"},
		{"logicalType: integer, logicalTypeOptions: {minimum: 0}", "uint32 a = 1; -> int32 a = 1;", "fail orders.a.minimum *"},
	})
}

func TestJSONSchema(t *testing.T) {
	const bounded = "logicalType: number, logicalTypeOptions: {minimum: 0}"
	compareAll(t, sr.TypeJSON, `{"type": "object", "required": ["a"], "properties": {"a": %s}, "$defs": {"n": {"type": "integer"}}}`, []comparison{
		{"logicalType: integer, required: true", `{"$ref": "#/$defs/n"}`, "pass"},
		{"required: true", `{"type": ["string", "null"]}`, "fail orders.a.required *"},
		{"logicalType: string, required: true", `{"anyOf": [{"type": "string", "maxLength": 1}, {"type": "string", "minLength": 3}]}`, "pass"},
		{"logicalType: string", `{"anyOf": [{"type": "string"}, {"$ref": "#/$defs/n"}]}`, "fail orders.a.type *"},
		{"logicalType: string", `{"type": ["string", "integer"]}`, "fail orders.a.type *"},
		{"logicalType: string", `{"type": "string", "format": "date-time"}`, "pass"},
		{"logicalType: timestamp", `{"type": "string"}`, "pass orders.a.type"},
		{"logicalType: timestamp", `{"type": "string", "format": "date-time"} -> {"type": "string"}`, "fail orders.a.type *"},
		{"logicalType: timestamp", `{"type": "integer", "title": "org.apache.kafka.connect.data.Timestamp"}`, "pass"},
		{"enum: [A, B]", `{"anyOf": [{"const": "A"}, {"enum": ["B", "C"]}]}`, "fail orders.a.enum (loosened: now allows C)"},
		{"enum: [A, B]", `{"enum": ["A", "B"]} -> {"oneOf": [{"const": "A"}, {"const": "B"}]}`, "pass"},
		{"properties: [{name: zip}]", `{"type": "object", "additionalProperties": false}`, "fail orders.a.zip (removed *"},
		{"logicalType: integer, logicalTypeOptions: {minimum: 0, maximum: 10}", `{"type": "integer", "exclusiveMinimum": -1, "exclusiveMaximum": 11}`, "pass"},
		{bounded, `{"type": "number", "minimum": 0} -> {"type": "number", "enum": [1, 5]}`, "pass"},
		{bounded, `{"type": "number", "enum": [-1, 5]}`, "fail orders.a.minimum *"},
		{bounded, `{"type": "number", "minimum": 5}`, "pass"},
		{bounded, `{"type": "number", "minimum": -5}`, "fail orders.a.minimum (loosened: was >= 0, now >= -5)"},
		{bounded, `{"type": "number"}`, "pass orders.a.minimum"},
		{bounded, `{"type": "number", "minimum": 0} -> {"type": "number"}`, "fail orders.a.minimum (guarantee dropped: >= 0, since version 1)"},
		{"logicalType: string, logicalTypeOptions: {pattern: x}", `{"type": "string", "pattern": "y"}`, "pass orders.a.pattern"},
		{"map: {value: {logicalType: string}}", `{"type": "object", "additionalProperties": {"type": "integer"}}`, "fail orders.a{value}.type *"},
	})
}

func TestFieldsAreFoundAsColumnsAre(t *testing.T) {
	f := start(t)
	f.seed(subject, 1, sr.TypeAvro, fmt.Sprintf(avroFrame, `"string"`))
	f.want(f.verdict("{name: A}, {name: Extra Items, physicalName: EXTRA}"), "pass")
	f.want(f.verdict("{name: a}, {name: b, transformLogic: a + 1}, {name: c, semanticType: measure}"), "pass")
	f.want(f.verdict(""), "error orders declares no property *")
}

func TestSeveralRecords(t *testing.T) {
	f := start(t)
	f.seed(subject, 1, sr.TypeProtobuf, `syntax = "proto3"; message Sale { string a = 1; } message Refund { string a = 1; }`)
	f.want(f.verdict("{name: a}"), "error * name the object after one of sale, refund")
	f.seed("sale", 1, sr.TypeAvro, `{"type": "record", "name": "Sale", "fields": [{"name": "b", "type": "int"}]}`)
	f.seed("order", 1, sr.TypeAvro, fmt.Sprintf(avroFrame, `"string"`))
	f.seed(subject, 2, sr.TypeAvro, `["Sale", "Order"]`, sr.SchemaReference{Name: "Sale", Subject: "sale", Version: 1}, sr.SchemaReference{Name: "Order", Subject: "order", Version: 1})
	f.want(f.verdict("{name: a, logicalType: string}"), "pass")
}

func TestARemovedRecordIsNotTakenForARenamedOne(t *testing.T) {
	const order, customer = "message Order { int64 id = 1; }", "message Customer { int64 id = 1; }"
	for before, want := range map[string]string{order + customer: "fail orders (its record is removed, since version 1)", order: "pass"} {
		f := start(t)
		f.seed(subject, 1, sr.TypeProtobuf, `syntax = "proto3";`+before)
		f.seed(subject, 2, sr.TypeProtobuf, `syntax = "proto3";`+customer)
		f.want(f.verdict("{name: id, logicalType: integer}"), want)
	}
}

func TestThePhysicalNameComesFirst(t *testing.T) {
	f := start(t)
	f.seed(subject, 1, sr.TypeAvro, fmt.Sprintf(avroFrame, `"string"`))
	f.want(f.verdict("{name: extra, physicalName: a, logicalType: integer}"), "fail orders.extra.type *")
	f.seed(subject, 2, sr.TypeAvro, `{"type": "record", "name": "Order", "fields": [{"name": "extra", "type": "int"}]}`)
	f.want(f.verdict("{name: extra, physicalName: a, logicalType: integer}"), "fail orders.extra *")
}

func TestReferences(t *testing.T) {
	for format, c := range map[sr.SchemaType]struct{ moneyName, money, lineName, line, order string }{
		sr.TypeAvro: {
			"s.Money", `{"type": "record", "name": "s.Money", "fields": [{"name": "%s", "type": "long"}]}`,
			"s.Line", `{"type": "record", "name": "s.Line", "fields": [{"name": "price", "type": "s.Money"}]}`,
			`{"type": "record", "name": "Order", "fields": [{"name": "line", "type": ["null", "s.Line"]}]}`,
		},
		sr.TypeProtobuf: {
			"s/money.proto", `syntax = "proto3"; message Money { int64 %s = 1; }`,
			"line.proto", `syntax = "proto3"; import "s/money.proto"; message Line { Money price = 1; }`,
			`syntax = "proto3"; import "line.proto"; message Order { Line line = 1; }`,
		},
		sr.TypeJSON: {
			"https://schemas.example/money", `{"$defs": {"m": {"properties": {"%s": {"type": "integer"}}}}}`,
			"line.json", `{"properties": {"price": {"$ref": "https://schemas.example/money#/$defs/m"}}}`,
			`{"properties": {"line": {"$ref": "./line.json"}}}`,
		},
	} {
		t.Run(format.String(), func(t *testing.T) {
			f := start(t)
			for i, field := range []string{"cents", "pence"} {
				f.seed("money", i+1, format, fmt.Sprintf(c.money, field))
			}
			for i, want := range []string{"pass", "fail orders.line.price.cents (removed *"} {
				f.seed("line", i+1, format, c.line, sr.SchemaReference{Name: c.moneyName, Subject: "money", Version: i + 1})
				f.seed(subject, i+1, format, c.order, sr.SchemaReference{Name: c.lineName, Subject: "line", Version: i + 1})
				f.want(f.verdict("{name: line, properties: [{name: price, properties: [{name: cents, logicalType: integer}]}]}"), want)
			}
		})
	}
}

func TestASchemaReadsNoFileAndFetchesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	folder, _ := os.Getwd()
	for name, text := range map[string]string{"a.json": `{"type": "string"}`, "a.proto": `syntax = "proto3"; message A {}`} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f := start(t)
	f.seed("other", 1, sr.TypeJSON, `{"type": "string"}`)
	for i, ref := range []string{"a.json", "file://" + folder + "/a.json", folder + "/a.json", f.fake.URL() + "/subjects/other/versions/1/schema"} {
		f.seed(subject, i+1, sr.TypeJSON, `{"properties": {"a": {"$ref": "`+ref+`"}}}`)
		f.want(f.verdict("{name: a, logicalType: string}"), "error orders.a cannot be compared * it is not among the subject's references")
	}
	for i, path := range []string{"a.proto", folder + "/a.proto"} {
		f.seed(subject, i+10, sr.TypeProtobuf, `syntax = "proto3"; import "`+path+`"; message Order { A a = 1; }`)
		f.want(f.verdict("{name: a}"), "error * it is not among the subject's references")
	}
}

func TestDraftsPassTheirOwnCheck(t *testing.T) {
	archives, _ := filepath.Glob("../schemas/testdata/*.txtar")
	formats, tried := map[string]sr.SchemaType{".avsc": sr.TypeAvro, ".proto": sr.TypeProtobuf, ".json": sr.TypeJSON}, 0
	for _, path := range append(archives, "../../../testdata/scripts/init-from.txtar") {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		f := start(t)
		for _, file := range archive.Files {
			format, isSchema := formats[filepath.Ext(file.Name)]
			if !isSchema || !strings.ContainsAny(string(file.Data), "{") {
				continue
			}
			if _, _, err := f.fake.RegisterSchema(file.Name, sr.Schema{Schema: string(file.Data), Type: format}); err != nil {
				continue
			}
			d, err := f.registry.Draft(t.Context(), file.Name, contracts.Server{})
			if err != nil || strings.Contains(fmt.Sprint(d.Notes), "the $ref") {
				continue // It needs other files, or is an example of a fault.
			}
			for objects := d.Objects; len(objects) > 0; objects = objects[1:] {
				d.Objects = objects
				text, err := d.ODCS()
				if err != nil {
					t.Fatal(err)
				}
				tried++
				if got := f.verdictOn(text, file.Name); !strings.HasPrefix(got, "pass") {
					t.Errorf("%s of %s: %s", file.Name, path, got)
				}
			}
		}
	}
	if tried < 6 {
		t.Errorf("only %d drafts were tried", tried)
	}
}
