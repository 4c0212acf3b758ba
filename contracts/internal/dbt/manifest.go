package dbt

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// MaxBytes is the size of the largest manifest that is read.
const MaxBytes = 512 << 20

// The versions of the manifest that dbt 1.3 and later write.
const oldestVersion, newestVersion = 7, 12

// fusionVersion is what previews of dbt's Fusion engine called version 12.
const fusionVersion = 20

// manifest holds the parts of a manifest.json that matter here.
type manifest struct {
	Metadata struct {
		Adapter string `json:"adapter_type"`
	}
	Nodes, Sources, Exposures, Groups map[string]*node
	Macros                            map[string]struct{}
}

// node is a model, a seed, a snapshot, a source's table, a test, an exposure or a group.
type node struct {
	id string

	Type                                string `json:"resource_type"`
	Name, Description                   string
	Package                             string `json:"package_name"`
	Database, Schema, Alias, Identifier string
	Relation                            string `json:"relation_name"`
	Config                              config
	DependsOn                           struct{ Macros, Nodes []string } `json:"depends_on"`

	Columns                           columns
	Constraints                       []constraint
	Tags, Meta, Group, Owner, Version value
	LatestVersion                     value  `json:"latest_version"`
	DeprecationDate                   string `json:"deprecation_date"`

	SourceName    string `json:"source_name"`
	SourceMeta    value  `json:"source_meta"`
	LoadedAtField string `json:"loaded_at_field"`
	LoadedAtQuery string `json:"loaded_at_query"`
	Freshness     value

	Attached string `json:"attached_node"`
	Column   string `json:"column_name"`
	SQL      string `json:"compiled_code"`
	Test     *struct {
		Name, Namespace string
		Kwargs          value
	} `json:"test_metadata"`
}

type config struct {
	Enabled                        *bool
	Materialized, Database, Schema string
	Tags, Meta, Group              value
	Contract                       struct{ Enforced bool }
	LoadedAtField                  string `json:"loaded_at_field"`
	LoadedAtQuery                  string `json:"loaded_at_query"`

	Severity, Where string
	WarnIf          string `json:"warn_if"`
	ErrorIf         string `json:"error_if"`
	FailCalc        string `json:"fail_calc"`
}

type column struct {
	Name, Description string
	Type              string `json:"data_type"`
	Quote             bool
	Constraints       []constraint
	Tags, Meta        value
	PolicyTags        value `json:"policy_tags"`
	Config            struct{ Tags, Meta value }
}

type constraint struct {
	Type, Name, Expression, To string
	Columns                    []string
	ToColumns                  []string `json:"to_columns"`
}

// columns keeps the order in which they are written.
type columns []column

func (c *columns) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var next column
		if _, err = decoder.Token(); err == nil {
			err = decoder.Decode(&next)
			*c = append(*c, next)
		}
	}
	return err
}

// value is JSON whose form the project decides. An empty list or mapping may be nil.
type value struct{ *doc.Node }

func (v *value) UnmarshalJSON(text []byte) error {
	if s := string(text); s == "null" || s == "{}" || s == "[]" {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var decoded any
	err := decoder.Decode(&decoded)
	v.Node = tree(decoded)
	return err
}

func tree(decoded any) *doc.Node {
	switch decoded := decoded.(type) {
	case nil:
		return &doc.Node{}
	case string:
		return doc.Text(doc.Place{}, decoded)
	case []any:
		n := &doc.Node{Kind: doc.List}
		for _, item := range decoded {
			n.Items = append(n.Items, tree(item))
		}
		return n
	case map[string]any:
		n := mapping()
		for _, key := range slices.Sorted(maps.Keys(decoded)) {
			n.Entries = append(n.Entries, doc.Entry{Key: key, Value: tree(decoded[key])})
		}
		return n
	}
	return doc.Bare(doc.Place{}, fmt.Sprint(decoded))
}

var schemaVersion = regexp.MustCompile(`^\s*:\s*"(?:[^"]*[/\\]([\w-]+)\\?/v(\d+))?`)

// artifact gives the kind and the version of a file that dbt wrote, such as manifest and 12.
func artifact(text []byte) (kind string, version int, isDBT bool) {
	_, rest, _ := bytes.Cut(text, []byte(`"dbt_schema_version"`))
	parts := schemaVersion.FindSubmatch(rest[:min(len(rest), 200)])
	if parts == nil || !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return "", 0, false
	}
	version, _ = strconv.Atoi(string(parts[2]))
	return string(parts[1]), version, true
}

// IsArtifact reports whether text is, or begins, one of the JSON files that dbt writes.
func IsArtifact(text []byte) bool {
	_, _, isDBT := artifact(text)
	return isDBT
}

// IsManifest is like IsArtifact, for a manifest alone.
func IsManifest(text []byte) bool {
	kind, _, _ := artifact(text)
	return kind == "manifest"
}

func readManifest(text []byte) (*manifest, error) {
	switch kind, version, _ := artifact(text); {
	case kind != "manifest" && kind != "":
		return nil, fmt.Errorf("this is dbt's %s file; name the manifest.json beside it", kind)
	case kind == "":
		return nil, errors.New("its dbt_schema_version names no version of dbt's manifest")
	case version < oldestVersion || version > newestVersion && version != fusionVersion:
		return nil, fmt.Errorf("version %d of dbt's manifest is not supported; Assay reads versions %d to %d, from dbt 1.3 on", version, oldestVersion, newestVersion)
	}
	m := &manifest{}
	err := json.Unmarshal(text, m)
	if wrong, isForm := errors.AsType[*json.UnmarshalTypeError](err); isForm {
		return nil, fmt.Errorf("the manifest has %s as %s, which dbt does not write there", rule.Article(wrong.Value), wrong.Field)
	} else if err != nil {
		return nil, fmt.Errorf("the manifest is not valid JSON, as when dbt is still writing it: %w", err)
	}
	return m, nil
}
