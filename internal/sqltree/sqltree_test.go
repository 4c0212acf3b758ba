package sqltree_test

import (
	"strings"
	"testing"

	"github.com/assay/assay/dialects"
	sql "github.com/assay/assay/internal/sqltree"
)

func TestVet(t *testing.T) {
	duck, bigQuery := dialects.DuckDB().Traits().Lexis, dialects.BigQuery().Traits().Lexis
	snowflake := dialects.Snowflake().Traits().Lexis
	for _, c := range []struct {
		tokenRules          sql.TokenRules
		text, want, refusal string
	}{
		{duck, "SELECT 1; -- it's done", "SELECT 1", ""},
		{duck, "SELECT/* ) /* ; */ */1;;", "SELECT 1", ""},
		{duck, `SELECT ';', "a;"")", $x$;)$x$, E'\';'`, `SELECT ';', "a;"")", $x$;)$x$, E'\';'`, ""},
		{duck, `SELECT '\'; SELECT 2 --'`, "", "more than one statement"},
		{bigQuery, `SELECT '\'; SELECT 2 --' # ;`, `SELECT '\'; SELECT 2 --'`, ""},
		{duck, "SELECT 1 --\r; SELECT 2", "", "more than one statement"},
		{duck, "1) OR (1", "", "brackets"},
		{duck, "SELECT 'a", "", "never closed"},
		{duck, "/* */ ;", "", "empty"},
		{duck, `FROM "checkpoint" /**/ ()`, "", "not allowed"},
		{snowflake, `SELECT IDENTIFIER('a') FROM identifier( $$db."My table"$$ )`, `SELECT IDENTIFIER('a') FROM identifier( $$db."My table"$$ )`, ""},
		{snowflake, `SELECT IDENTIFIER('SYSTEM$ABORT_SESSION')(1)`, "", "only with a table or a column"},
		{snowflake, `SELECT identifier /**/ ('f') /**/ (1)`, "", "only with a table or a column"},
		{snowflake, `SELECT IDENTIFIER('db."system$wait"')`, "", "system$wait is not allowed"},
		{snowflake, `SELECT IDENTIFIER('s.nextval')`, "", "nextval is not allowed"},
		{snowflake, `SELECT * FROM IDENTIFIER('@stage')`, "", "@ is not allowed"},
		{snowflake, `SELECT IDENTIFIER('s.nextva\x6c')`, "", "plain text"},
		{snowflake, `SELECT IDENTIFIER($name)`, "", "plain text"},
		{snowflake, `SELECT IDENTIFIER(`, "", "plain text"},
	} {
		got, err := c.tokenRules.Vet(c.text)
		if got != c.want || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q: %q, %v; want %q %s", c.text, got, err, c.want, c.refusal)
		}
	}
}

func TestPredicatesFoldAndKeepTheirGrouping(t *testing.T) {
	a, b := sql.Named{Name: "a"}, sql.Named{Name: "b"}
	for want, e := range map[string]sql.Expr{
		"TRUE":             sql.And(nil, sql.Or(a, sql.Truth(true))),
		"FALSE":            sql.Or(sql.And(a, sql.Truth(false))),
		"a AND (a OR b)":   sql.And(a, sql.Or(a, nil, b)),
		"NOT (a AND b)":    sql.Not(sql.And(a, b)),
		"a IS NOT NULL":    sql.Not(sql.IsNull(a)),
		"(a OR b) IS NULL": sql.IsNull(sql.Or(a, b)),
	} {
		if got := (&sql.Printer{Dialect: dialects.DuckDB()}).Expr(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
