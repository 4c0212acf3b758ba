package dialects

import (
	"strings"

	"github.com/assay/assay/internal/sqltree"
)

// rewrite is a pattern, and what replaces it.
type rewrite struct{ pattern, with string }

var (
	basicDate = []rewrite{{`^ *(\d{4})(\d\d)(\d\d)`, `\1-\2-\3`}}
	basicTime = []rewrite{{`^ *T?(\d\d)(\d\d)(\d\d)`, `\1:\2:\3`}}
	// The second step gives seconds to a time that has none.
	basicTimestamp = []rewrite{
		basicDate[0], {`(T\d{4})([Z+ -]|$)`, `\1:00\2`}, {`T(\d\d)(\d\d):?(\d\d)`, `T\1:\2:\3`}, {`([+-]\d\d)(\d\d) *$`, `\1:\2`},
	}
)

// withBasicForm lets the templates that read ISO 8601's extended form, which is all
// that the engines' casts know, read its basic form too: 20260131T173000Z.
func withBasicForm(literal func(sqltree.Type, string) string, templates map[sqltree.Func]string) map[sqltree.Func]string {
	text := func(s string) string { return literal(sqltree.Type{Kind: sqltree.Text}, s) }
	const timestamp = `\d{8}(T\d{4}(\d\d(\.\d+)?)?(Z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?)?)?`
	for read, basic := range map[sqltree.Func]struct {
		shape string
		steps []rewrite
	}{
		sqltree.TextAsDate:    {`\d{8}`, basicDate},
		sqltree.TextAsTime:    {`T?\d{6}(\.\d+)?`, basicTime},
		sqltree.TextAsInstant: {timestamp, basicTimestamp},
		sqltree.TextAsLocal:   {timestamp, basicTimestamp},
	} {
		extended := "$1"
		for _, step := range basic.steps {
			extended = "REGEXP_REPLACE(" + extended + ", " + text(step.pattern) + ", " + text(step.with) + ")"
		}
		isBasic := strings.Replace(templates[sqltree.Matches], "$2", text("^ *"+basic.shape+" *$"), 1)
		templates[read] = "COALESCE(" + templates[read] + ", CASE WHEN " + isBasic + " THEN " + strings.ReplaceAll(templates[read], "$1", extended) + " END)"
	}
	return templates
}
