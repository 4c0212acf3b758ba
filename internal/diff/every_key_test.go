package diff_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/diff"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/standardtest"
)

// meansNothing matches the values that say which standard a file is in, or that another value overrides.
var meansNothing = regexp.MustCompile(`^\.(apiVersion|kind|version|dataContractSpecification|info\.version)$|^\.schema\[0\]\.(logicalType|quality\[1\]\.rule)$`)

func TestNoKeyChangesUnclassified(t *testing.T) {
	other := func(_ string, n *doc.Node) []*doc.Node {
		flag, isFlag := n.Bool()
		switch number, isNumber := n.Number(); {
		case !n.Is(doc.Scalar):
			return nil
		case isFlag:
			return []*doc.Node{doc.Bare(n.Place, strconv.FormatBool(!flag))}
		case isNumber:
			return []*doc.Node{doc.Bare(n.Place, strconv.FormatFloat(number+1, 'f', -1, 64))}
		}
		return []*doc.Node{doc.Text(n.Place, n.Text+"x")}
	}
	for _, standard := range []string{"odcs", "dcs"} {
		text := standardtest.EveryKey(t, standard)
		before := parse(t, "c.yaml", string(text))
		for _, edit := range standardtest.Edits(t, text, other) {
			after, err := contracts.Parse("c.yaml", edit.Text)
			// A rule's type that is misspelt gives way to what the rule holds.
			isRuleType := strings.Contains(edit.Path, ".quality[") && strings.HasSuffix(edit.Path, ".type")
			if err == nil && !meansNothing.MatchString(edit.Path) && !isRuleType && len(diff.Compare(before, after).Changes) == 0 {
				t.Errorf("%s: a change of %s to %s is not reported", standard, edit.Path, edit.To.Text)
			}
		}
	}
}

func TestTheEditedContractsHaveEveryKey(t *testing.T) {
	for schema, standard := range map[string]string{
		standardtest.ODCS30: "odcs", standardtest.ODCS31: "odcs", standardtest.ODCS32: "odcs", standardtest.DCS: "dcs",
	} {
		// These only name a definition, and are not passed on to its users.
		has := []string{"name", "domain"}
		standardtest.Edits(t, standardtest.EveryKey(t, standard), func(path string, _ *doc.Node) []*doc.Node {
			has = append(has, path[strings.LastIndex(path, ".")+1:])
			return nil
		})
		text, err := os.ReadFile(standardtest.Path(t, schema))
		if err != nil {
			t.Fatal(err)
		}
		standardtest.Edits(t, text, func(path string, n *doc.Node) []*doc.Node {
			if strings.HasSuffix(path, ".properties") && !strings.HasSuffix(path, ".properties.properties") {
				for _, entry := range n.Pairs() {
					if !slices.Contains(has, entry.Key) {
						t.Errorf("testdata/every-key/%s.yaml lacks the key %s of %s", standard, entry.Key, schema)
					}
				}
			}
			return nil
		})
	}
}

func TestATermThatIsNoLongerMeasuredSaysWhy(t *testing.T) {
	const frame = head + "schema: [{name: t, properties: [{name: a, logicalType: date}, {name: b%s}]}], slaProperties: [{property: latency, value: 1d}]}"
	changes := diff.Compare(parse(t, "a.yaml", fmt.Sprintf(frame, "")), parse(t, "b.yaml", fmt.Sprintf(frame, ", logicalType: date"))).Changes
	if len(changes) != 2 || changes[0].Impact != diff.Breaking || !strings.Contains(changes[0].Message, "t.a, t.b") {
		t.Errorf("got %+v", changes)
	}
}
