package contracts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/rule"
)

func examples(t testing.TB) []*contracts.Contract {
	t.Helper()
	paths, err := contracts.Find("examples")
	if err != nil {
		t.Fatal(err)
	}
	var all []*contracts.Contract
	for _, path := range paths {
		contract, err := contracts.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, contract)
	}
	return all
}

func TestExamplesAreFlawless(t *testing.T) {
	for _, contract := range examples(t) {
		for _, problem := range contract.Problems {
			t.Error(problem)
		}
		for _, term := range contract.Terms {
			switch term.Rule.(type) {
			case rule.Broken, rule.Unmeasurable:
				t.Errorf("%s: %v", term.Pos, term.Rule)
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, contract := range examples(t) {
		clean := contract.Text
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		if err != nil {
			t.Fatal(err)
		}
		for name, text := range map[string]string{
			"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": utf16,
			"document marks": "---\n" + clean + "---\n", "no last newline": strings.TrimSpace(clean),
		} {
			if d := cmp.Diff(termsOf(contract), termsOf(parse(t, text))); d != "" {
				t.Errorf("%s with %s: %s", contract.Path, name, d)
			}
		}
	}
}

func TestAnchorsMergeKeysAndJSON(t *testing.T) {
	required := []term{plain("t.a.required", rule.Missing{}), plain("t.c.required", rule.Missing{})}
	wantTerms(t, parse(t, head+"schema: [{name: t, properties: [&a {name: a, required: true}, {<<: *a, name: b, required: false}, {name: c, <<: *a}]}]}"), required...)
	wantTerms(t, parse(t, "{\n\t\"kind\":\"DataContract\",\n\t\"description\": \"\\ud83d\\ude00 \\/\",\n\t\"schema\":[{\"name\":\"t\",\"properties\":[{\"name\":\"a\",\"required\":true}]}]}"), required[0])
}

func TestNoPartOfAFileIsLostInSilence(t *testing.T) {
	wantTerms(t, parse(t, fmt.Sprintf(inColumn, "required: true, required: false")), broken("duplicateKey", "already set"))
	wantTerms(t, parse(t, fmt.Sprintf(inColumn, "")+"\n---\n"+fmt.Sprintf(inColumn, "")), broken("document", "one contract"))
	wantTerms(t, parse(t, fmt.Sprintf(inContract, "schema: [{properties: []}]")), broken("schema", "no name"))
}

func TestRefusals(t *testing.T) {
	aliases, refs := "a0: &a0 [x, x]\n", dcsHead+"models: {t: {$ref: '#/definitions/d30'}}, definitions: {d0: {}"
	for i := 1; i <= 30; i++ {
		aliases += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
		refs += fmt.Sprintf(", d%d: {fields: {a: {$ref: '#/definitions/d%d'}, b: {$ref: '#/definitions/d%d'}}}", i, i-1, i-1)
	}
	for _, c := range []struct{ text, want string }{
		{"# nothing\n", "c.yaml:1:1: the file is empty"},
		{"name: x\n", "c.yaml:1:1: this is not a data contract"},
		{"kind: DataContract\nschema:\n\t- name: t\n", "c.yaml:3:1: not valid YAML: this line is indented with a tab"},
		{"kind: DataContract\nname: caf\xe9\n", "c.yaml:2:1: this line is not UTF-8"},
		{"kind: DataContract\nname: \"\\d\"\n", "single quotes"},
		{"kind: DataContract\napiVersion: v2.2.0\n", "c.yaml:2:13: ODCS v2.2.0 is not supported"},
		{"```yaml\nkind: DataContract\n```", "code fence"},
		{"kind:\u00a0DataContract\nid: c\n", "no-break space"},
		{"{\n// A note\n\"kind\": \"DataContract\"}", "JSON has no comments"},
		{"a: &a [*a]", "contains itself"},
		{strings.Repeat("[", 200) + strings.Repeat("]", 200), "limit of 100 levels"},
		{strings.Repeat("#", 16<<20+1), "limit of 16 MB"},
		{aliases, "limit of 1,000,000 values"},
		{"a: [" + strings.Repeat("1,", 4_000_000) + "1]", "the file has more than the limit of 1,000,000 values"},
		{refs + "}}", "limit of 1,000,000 values"},
	} {
		if _, err := contracts.Parse("c.yaml", []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestFind(t *testing.T) {
	valid := fmt.Sprintf(inColumn, "")
	t.Chdir(write(t, map[string]string{
		"a.yaml": valid, "sub/deep/b.YML": valid, "sub/broken.yaml": "kind: DataContract\n\t[", ".hidden/c.yaml": valid,
		"assay.yaml": "contracts: [.]", "compose.yaml": "services: {}", "rows.json": "{\"a\": 1}\n{\"a\": 2}\n", "empty/notes.txt": "",
	}))
	for patterns, want := range map[string]string{
		".":               "a.yaml sub/broken.yaml sub/deep/b.YML",
		"*.yaml ./a.yaml": "a.yaml",
		"**/b.*":          "sub/deep/b.YML",
		"compose.yaml":    "compose.yaml",
		"empty":           "empty: no contracts found",
		"a.yaml x*.yaml":  "x*.yaml: no contracts found",
	} {
		paths, err := contracts.Find(strings.Fields(patterns)...)
		got := filepath.ToSlash(strings.Join(paths, " "))
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", patterns, got, want)
		}
	}
}

// checkInvariants asserts what holds of any text. It returns the contract, if there is one.
func checkInvariants(t *testing.T, text string) *contracts.Contract {
	contract, err := contracts.LoadWith("c.yaml", func(path string) ([]byte, error) {
		if path != "c.yaml" {
			return nil, os.ErrNotExist
		}
		return []byte(text), nil
	})
	if err != nil {
		if !strings.HasPrefix(err.Error(), "c.yaml:") {
			t.Errorf("the error names no place: %v", err)
		}
		return nil
	}
	seen := map[string]bool{}
	for _, term := range contract.Terms {
		if term.CheckID == "" || seen[term.CheckID] || term.Rule == nil || term.Pos.Line < 1 || term.Property != nil && term.Object == nil {
			t.Errorf("bad term %+v", term)
		}
		seen[term.CheckID] = true
	}
	return contract
}

func FuzzParse(f *testing.F) {
	for _, contract := range examples(f) {
		f.Add(contract.Text)
	}
	for frame, fragments := range dcsCases {
		for fragment := range fragments {
			f.Add(fmt.Sprintf(frame, fragment))
		}
	}
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, text) })
}

func BenchmarkParseWideContract(b *testing.B) {
	for _, columns := range []int{2_000, 20_000} {
		var properties strings.Builder
		for i := range columns {
			fmt.Fprintf(&properties, "\n{name: c%d, logicalType: integer, required: true, logicalTypeOptions: {minimum: 0}},", i)
		}
		text := fmt.Sprintf(inContract, "schema: [{name: t, properties: ["+properties.String()+"]}]")
		b.Run(fmt.Sprint(columns), func(b *testing.B) {
			for b.Loop() {
				parse(b, text)
			}
		})
	}
}
