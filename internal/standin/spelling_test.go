package standin

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/jmoiron/sqlx"

	"github.com/assay/assay/dialects"
	"github.com/assay/assay/internal/sqltree"
)

const spellingData = `
CREATE TABLE texts AS SELECT row_number() OVER () AS id, v FROM unnest([NULL, '', '1', ' -12 ', '1.0', '1.5', '1e3', '0x10', '1_0', '010',
  '9007199254740993', 'true', 'No', 'żółć😀', e'a\nb', e'ab\n', 'a\b', 'O''Neil', 'a]-^', '2026-01-02', '2026-02-30', '2026-01-02T00:00:00Z',
  '2026-01-02 03:04', '2026-01-02 03:04:05', '2026-07-02T03:04:05.123+02:00', '2026-01-02T03:04:05.123Z', '2026-01-02T03:04:05.123-0500',
  '2026-01-02T03:04:05.123456789Z', '03:04', '03:04:05.5', '25:00:00', '31/01/2026', '31/02/2026', '02 Jan 26 03:04 PM',
  '20260102', '20260230', '20260102T030405Z', ' 20260102T0304', '20260702T0304+0200', '20260102T030405.5-05', '20261302T030405Z', '030406', 'T250000']) AS u(v);
CREATE TABLE floats AS SELECT row_number() OVER () AS id, v::DOUBLE AS v FROM unnest([NULL, '0', '0.07', '1.005', '-19.99', '1e300', 'NaN', 'inf']) AS u(v);
CREATE TABLE documents AS SELECT row_number() OVER () AS id, v::JSON AS v FROM unnest([NULL, 'null', '"a"', '"1"', '1', '1.5', '9007199254740993', 'true',
  '[]', '[1, 1]', '[1, "1"]', '[null, 1, null]', '{}', '{"a": null}', '{"a": "x", "b.c\"": {"d": "a"}, "A": 2}']) AS u(v);
CREATE TABLE times AS SELECT 1 AS id, DATE '1969-12-31' AS v, TIMESTAMP '9999-12-31 23:59:59.999999' AS plain, TIMESTAMPTZ '2026-01-02 03:04:05.5+02' AS zoned;
`

// spelt is an expression over the column v of one of the tables above.
type spelt struct {
	name, table string
	build       func(d sqltree.Dialect, v sqltree.Expr) sqltree.Expr
}

// through applies functions in turn.
func through(table string, funcs ...sqltree.Func) spelt {
	return spelt{fmt.Sprint(funcs), table, func(_ sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
		for _, f := range funcs {
			v = f.Of(v)
		}
		return v
	}}
}

func pattern(re2 string) spelt {
	return spelt{re2, "texts", func(d sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
		translated, _ := d.Pattern(re2)
		return sqltree.Matches.Of(v, sqltree.String(translated))
	}}
}

// format is tried only on text of the right shape, as the compiler does.
func format(parse sqltree.Func, strftime, shape string) spelt {
	return spelt{strftime, "texts", func(d sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
		translated, _ := d.TimeFormat(strftime)
		return sqltree.Only(sqltree.EpochMicros.Of(parse.Of(v, sqltree.String(translated))), pattern(shape).build(d, v))
	}}
}

func with(table string, f sqltree.Func, argument sqltree.Expr, then ...sqltree.Func) spelt {
	return spelt{string(f), table, func(d sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
		return through(table, then...).build(d, f.Of(v, argument))
	}}
}

func spellings() []spelt {
	const orNull = sqltree.JSONOrNull
	return []spelt{
		through("texts", sqltree.Length), through("texts", sqltree.Exact), through("texts", sqltree.TextAsInteger),
		through("texts", sqltree.TextAsInteger, sqltree.Widen, sqltree.AsText),
		through("texts", sqltree.TextAsFloat), through("texts", sqltree.TextAsBoolean),
		through("texts", sqltree.TextAsDate, sqltree.EpochMicros), through("texts", sqltree.TextAsInstant, sqltree.EpochMicros),
		with("texts", sqltree.TextAsLocal, sqltree.String("Europe/Berlin"), sqltree.EpochMicros),
		{"TextAsTime", "texts", func(_ sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
			return sqltree.Compare{Left: sqltree.TextAsTime.Of(v), Op: ">", Right: sqltree.Literal{Type: sqltree.Type{Kind: sqltree.Time}, Text: "03:04:05"}}
		}},
		{"literals", "texts", func(_ sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
			return sqltree.In{Of: v, List: []sqltree.Expr{sqltree.String(`a\b`), sqltree.String("O'Neil"), sqltree.String("a\nb"), sqltree.String("żółć😀")}}
		}},
		pattern(`b`), pattern(`^\d+$`), pattern(`b$`), pattern(`^a.b`), pattern(`^\pL+.$`), pattern(`[\]\\]`), pattern(`(?i)^no|^$`),
		pattern(`\b12\b`), pattern(`^[^\x00-\x1F]+?$`), pattern(`[\x00-\x1F]`),
		format(sqltree.ParseTimestamp, "%d/%m/%Y", `^\d\d/`), format(sqltree.ParseTimestamp, "%d %b %y %I:%M %p", `M$`),
		format(sqltree.ParseInstant, "%Y-%m-%dT%H:%M:%S.%f%z", `T.*\.\d{3}\D`),
		through("floats", sqltree.IsNaN),
		{"ExactDecimal", "floats", func(_ sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
			return sqltree.Mod.Of(sqltree.ExactDecimal.Of(v, sqltree.Int(2)), sqltree.Literal{Type: sqltree.Type{Kind: sqltree.Decimal}, Text: "0.05"})
		}},
		through("times", sqltree.AsInstant, sqltree.EpochMicros),
		{"EpochMicros", "times", func(d sqltree.Dialect, _ sqltree.Expr) sqltree.Expr {
			micros := func(name string) sqltree.Expr { return sqltree.EpochMicros.Of(sqltree.Column{Name: d.Fold(name)}) }
			return sqltree.Minus.Of(micros("plain"), micros("zoned"))
		}},
		{"Quotient", "times", func(sqltree.Dialect, sqltree.Expr) sqltree.Expr {
			return sqltree.Quotient.Of(sqltree.Int(19999999), sqltree.Int(10000000))
		}},
		through("documents", orNull, sqltree.JSONAsText), through("documents", orNull, sqltree.JSONAsInteger),
		through("documents", orNull, sqltree.JSONAsFloat), through("documents", orNull, sqltree.JSONAsBoolean),
		through("documents", orNull, sqltree.JSONScalar), through("documents", orNull, sqltree.JSONAsArray, sqltree.ArraySize),
		through("documents", orNull, sqltree.JSONAsArray, sqltree.HasRepeats), through("documents", orNull, sqltree.JSONKeys, sqltree.ArraySize),
		through("documents", orNull, sqltree.JSONValues, sqltree.ArraySize),
		{"Member", "documents", func(_ sqltree.Dialect, v sqltree.Expr) sqltree.Expr {
			outer := sqltree.Member{Of: sqltree.JSONAsObject.Of(orNull.Of(v)), Name: `b.c"`, JSON: true}
			return sqltree.JSONAsText.Of(orNull.Of(sqltree.Member{Of: outer, Name: "d", JSON: true}))
		}},
	}
}

func (s spelt) query(d sqltree.Dialect, table string) string {
	printer := sqltree.Printer{Dialect: d}
	return "SELECT " + printer.Expr(s.build(d, sqltree.Column{From: "_t", Name: d.Fold("v")})) + " FROM " + table + " AS _t ORDER BY id"
}

// unnested counts the items that each way of making an array gives, and those that are not null.
func unnested(d sqltree.Dialect, table string, array sqltree.Func) string {
	printer := sqltree.Printer{Dialect: d}
	items := array.Of(sqltree.JSONOrNull.Of(sqltree.Column{From: "_t", Name: d.Fold("v")}))
	present := sqltree.Count.Of(sqltree.AsKey.Of(sqltree.JSONOrNull.Of(sqltree.Element{From: "_e"})))
	return "SELECT COUNT(*) * 100 + " + printer.Expr(present) + " FROM " + table + " AS _t " + d.Unnest(printer.Expr(items), "_e")
}

func shown(value any) string {
	if number, ok := value.(*big.Rat); ok {
		return number.RatString()
	}
	if _, text := value.(string); !text {
		if number, ok := new(big.Rat).SetString(fmt.Sprint(value)); ok {
			return number.RatString()
		}
	}
	return fmt.Sprintf("%#v", value)
}

func TestDialectsAgreeWithDuckDBOnEveryFunction(t *testing.T) {
	duck := sqlx.MustOpen("duckdb", "?autoinstall_known_extensions=false")
	defer func() { _ = duck.Close() }()
	duck.MustExec("SET GLOBAL TimeZone = 'UTC';" + spellingData)
	Each(t, func(t *testing.T, w *Warehouse) {
		w.Load(t, spellingData)
		compare := func(name, table string, query func(d sqltree.Dialect, table string) string) {
			var want []any
			if err := duck.Select(&want, query(dialects.DuckDB(), table)); err != nil {
				t.Fatal(name, err)
			}
			got, err := w.Try(query(w.Dialect, w.Table(table)))
			if err != nil || len(got) != len(want) {
				t.Errorf("%s: %d rows, %v", name, len(got), err)
				return
			}
			for i := range want {
				if got, want := shown(got[i][0]), shown(want[i]); got != want {
					t.Errorf("%s on row %d of %s: %s, and on DuckDB %s", name, i+1, table, got, want)
				}
			}
		}
		for _, s := range spellings() {
			compare(s.name, s.table, s.query)
		}
		for _, array := range []sqltree.Func{sqltree.JSONAsArray, sqltree.JSONKeys, sqltree.JSONValues} {
			compare("items of "+string(array), "documents", func(d sqltree.Dialect, table string) string { return unnested(d, table, array) })
		}
	})
}
