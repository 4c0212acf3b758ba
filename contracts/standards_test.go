package contracts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/standardtest"
)

// mistakes gives a value in the wrong forms that people write.
func mistakes(_ string, n *doc.Node) []*doc.Node {
	switch n.Kind {
	case doc.List:
		return []*doc.Node{nil, {Kind: doc.List}, {Kind: doc.List, Items: append(slices.Clip(n.Items), n.Items[0])}}
	case doc.Mapping:
		return []*doc.Node{nil, doc.Text(n.Place, "a b"), (&doc.Node{Kind: doc.Mapping, Entries: slices.Clone(n.Entries)}).Set("odd", doc.Text(n.Place, "x"))}
	}
	_, isNumber := n.Number()
	if _, isFlag := n.Bool(); isFlag || isNumber {
		return []*doc.Node{nil, doc.Text(n.Place, n.Text), doc.Bare(n.Place, "-1.5")}
	}
	return []*doc.Node{nil, doc.Text(n.Place, "a b"), doc.Bare(n.Place, "-1.5")}
}

// draftFault matches where the draft of the 3.2 schema is stricter than the approved standard.
var draftFault = regexp.MustCompile(`missing property 'map'|/port': got string|slaProperties/\d+': additional properties 'customProperties'`)

// locatedError is why the schema refuses a contract, unless that is a fault of the schema.
func locatedError(t *testing.T, text []byte) error {
	err := standardtest.Validate(t, text)
	if err != nil && strings.Contains(err.Error(), "3.2.0-draft") && draftFault.MatchString(err.Error()) {
		return nil
	}
	return err
}

func TestLintAgreesWithTheSchema(t *testing.T) {
	t.Parallel()
	text := standardtest.EveryKey(t, "odcs")
	if err, problems := standardtest.Validate(t, text), parse(t, string(text)).Problems; err != nil || len(problems) > 0 {
		t.Fatalf("%v\n%v", err, problems)
	}
	for _, edit := range standardtest.Edits(t, text, mistakes) {
		contract, err := contracts.Parse("c.yaml", edit.Text)
		name := edit.Path + " " + describe(edit.To)
		if err == nil && len(contract.Problems) == 0 {
			if err := locatedError(t, edit.Text); err != nil {
				t.Errorf("%s: lint says nothing, and the schema says %.300v", name, err)
			}
		}
	}
}

func describe(n *doc.Node) string {
	if n == nil {
		return "removed"
	}
	return fmt.Sprintf("set to %.60s", n.Canonical())
}

func TestLintAcceptsTheExamplesThatTheSchemasAccept(t *testing.T) {
	for _, path := range slices.Concat(standardtest.Examples(t, "odcs"), standardtest.Examples(t, "dcs")) {
		contract, err := contracts.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		at := slices.IndexFunc(contract.Problems, func(p contracts.Problem) bool { return !p.Warning })
		if at >= 0 && standardtest.Validate(t, []byte(contract.Text)) == nil {
			t.Error(contract.Problems[at])
		}
	}
}

func TestRepeatedValuesAreRefused(t *testing.T) {
	for text, repeats := range map[string]bool{
		fmt.Sprintf(inColumn, "enum: [{value: a}, {value: b}, {value: 'a', label: A}]"):      true,
		fmt.Sprintf(inColumn, "enum: [{value: 1}, {value: '1'}, {value: a}, {value: A}]"):    false,
		fmt.Sprintf(inColumn, "logicalType: object, logicalTypeOptions: {required: [a, a]}"): true,
		fmt.Sprintf(inField, "enum: [a, a]"):                                                 true,
	} {
		found := slices.ContainsFunc(parse(t, text).Problems, func(p contracts.Problem) bool { return !p.Warning && strings.Contains(p.Message, "more than once") })
		if found != repeats {
			t.Errorf("%s: a repeat is found: %t", text, found)
		}
	}
}

// awkward holds DCS that has no direct form in ODCS.
var awkward = []string{
	"{type: integer, pattern: ^1, minLength: 1, format: uuid, minimum: '0'}", "{type: date, maxLength: 10, minimum: 2026-01-01}",
	"{pattern: ^a, required: yes}", "{type: string, minimum: 0, enum: [a, a, 1], tags: [1], classification: 3}", "{type: datetime, unique: 'true'}",
	"{type: string, constraints: [not_null], minimun: 7, $ref: 'https://x.test/a.yaml'}",
	"{type: string, references: my-table.id, nullable: false}", "{type: string, fields: {b: {type: string}}}",
	"{type: int, quality: [{type: sql, query: SELECT 1}, {id: a b, metric: nullValues, dimension: size, mustBeLessThan: 5, mustBeGreaterThan: '1', mustNotBe: 3}]}",
	"{type: int, quality: [{metric: nullValues, mustBe: 0, where: a > 1, owner: x}, {metric: nullValues, per: day, mustBeLessThan: 1}, {type: min, mustBe: 1}]}",
}

func TestConvertKeepsTheTermsAndSatisfiesTheSchema(t *testing.T) {
	t.Parallel()
	every := standardtest.EveryKey(t, "dcs")
	texts := map[string][]byte{"every key": every, "bare": []byte("{dataContractSpecification: 1.1.0, schema: {type: dbt}, servers: {a: {type: postgres, port: '5432'}, b: {type: local, path: x}}}")}
	for _, field := range awkward {
		texts[field] = fmt.Appendf(nil, inField, strings.TrimSuffix(field[1:], "}"))
	}
	for _, edit := range standardtest.Edits(t, every, mistakes) {
		texts[edit.Path+" "+describe(edit.To)] = edit.Text
	}
	converted, path := map[string][]byte{}, filepath.Join(t.TempDir(), "c.yaml")
	for name, text := range texts {
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		odcs, _, err := contracts.Convert(path)
		if err != nil {
			if !strings.HasPrefix(name, ".") {
				t.Errorf("%s: %v", name, err)
			}
			continue
		}
		byID := cmpopts.SortSlices(func(a, b term) bool { return a.ID < b.ID })
		anyOrder := cmpopts.SortSlices(func(a, b rule.Threshold) bool { return fmt.Sprint(a) < fmt.Sprint(b) })
		if d := cmp.Diff(termsOf(parse(t, string(text))), termsOf(parse(t, string(odcs))), byID, anyOrder, cmpopts.IgnoreFields(rule.Unmeasurable{}, "Reason")); d != "" {
			t.Errorf("%s: %s", name, d)
		}
		converted[name] = odcs
	}
	t.Run("schema", func(t *testing.T) {
		for _, path := range standardtest.Examples(t, "dcs") {
			if odcs, _, err := contracts.Convert(path); err != nil {
				t.Error(err)
			} else {
				converted[path] = odcs
			}
		}
		for name, odcs := range converted {
			if err := locatedError(t, odcs); err != nil {
				t.Errorf("%s: %.500v", name, err)
			}
		}
	})
}
