package expression_test

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/expression"
	"github.com/driftcheck/driftcheck/internal/value"
)

func TestAServersSpellingEqualsTheAuthors(t *testing.T) {
	for author, server := range map[string]string{
		"a BETWEEN 1 AND 9":  "((a >= 1) AND (a <= 9))",
		"kind IN ('x', 'y')": "((kind)::text = ANY ((ARRAY['x'::character varying, 'y'::character varying])::text[]))",
		"a NOT IN (1, 2)":    "(a <> ALL (ARRAY[1, 2]))",
		"name LIKE 'a%'":     "((name)::text ~~ 'a%'::text)",
		"-1":                 "'-1'::integer",
		"CURRENT_TIMESTAMP":  "now()",
		"nextval('s')":       "nextval('public.s'::regclass)",
	} {
		a := expression.Parse(postgres.Syntax, author)
		b := expression.Parse(postgres.Syntax, server)
		if !expression.Same(a, b) {
			t.Errorf("%s reads as %s, and %s as %s", author, a, server, b)
		}
	}
	a := expression.Parse(mysql.Syntax, "doc->>'$.k'")
	if b := expression.Parse(mysql.Syntax, "json_unquote(json_extract(`doc`,_utf8mb4'$.k'))"); !expression.Same(a, b) {
		t.Errorf("%s differs from %s", a, b)
	}
}

func TestOtherMeaningsDiffer(t *testing.T) {
	for one, other := range map[string]string{
		"a > 1": "a >= 1", "a - b": "b - a", "(a + b) * c": "a + b * c", "'x'": "'X'", "a::int": "a::date",
		"a AND b OR c": "a AND (b OR c)", "a = 1": "a", "CASE WHEN a THEN 1 END": "CASE WHEN a THEN 1 ELSE 0 END",
	} {
		if expression.Same(expression.Parse(postgres.Syntax, one), expression.Parse(postgres.Syntax, other)) {
			t.Errorf("%s is taken for %s", one, other)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a BETWEEN 1 AND 9", "CASE a WHEN 1 THEN f(b) END", "x = ANY (ARRAY[1])", "length(a) <= 1e9", "((("} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		tree := expression.Parse(postgres.Syntax, sql)
		if !expression.Same(tree, expression.Parse(postgres.Syntax, sql)) {
			t.Errorf("%q differs from itself", sql)
		}
		var limits value.Limits
		for _, condition := range expression.Conditions(expression.Parse(mysql.Syntax, sql)) {
			condition.Limit(&limits)
		}
		limits.Narrow(value.Int(32, true))
	})
}
