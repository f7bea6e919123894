package introspect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestTablesMadeFromQueriesAgreeWithPostgres(t *testing.T) {
	var script strings.Builder
	script.WriteString(`SET search_path = public;
		CREATE TYPE mood AS ENUM ('low', 'high');
		CREATE TABLE a (id serial PRIMARY KEY, v varchar(5) NOT NULL DEFAULT 'x', at timestamptz, m mood, c text COLLATE "C");
		CREATE TABLE b (a_id bigint, small smallint, n numeric(5,2), flag boolean, tags text[]);`)
	for i, query := range []string{
		"SELECT a.*, b.n, tags FROM a LEFT JOIN b ON left(a.v, 1) = 'x' AND a.id = b.a_id",
		"SELECT x.id AS n, y.v w FROM a x, a AS y WHERE x.id = y.id",
		"SELECT id, NULL AS at, v FROM a UNION ALL SELECT a_id, now(), NULL::varchar(5) FROM b ORDER BY 1",
		"(SELECT small FROM b) EXCEPT (SELECT id FROM a)",
		"SELECT id, max(at) AS at, min(m) AS m, count(*), bool_or(id > 1) AS any_big FROM a GROUP BY id",
		"SELECT CAST(id AS numeric(9,1)), at::date, NULL::int AS nothing, 1 AS one, TRUE AS yes FROM a",
		"SELECT DISTINCT ON (id) id, at IS NULL AS unset, id <= 3 AS low, row_number() OVER (ORDER BY id) FROM a",
		"SELECT s.* FROM (SELECT id, v FROM a UNION SELECT id, v FROM a) AS s CROSS JOIN b WITH NO DATA",
	} {
		fmt.Fprintf(&script, "CREATE TABLE q%d AS %s;\n", i, query)
	}

	script.WriteString("CREATE TABLE named (one, two) AS SELECT a.id, n, flag FROM a, b; SELECT a.id, n INTO selected FROM a, b;")

	db := dbtest.Start(t, schema.Postgres).Create(t, script.String())
	postgres, err := dialects.For(schema.Postgres)
	if err != nil {
		t.Fatal(err)
	}
	normalForm := func(expression string) string { return ddl.NormalForm(postgres.Syntax, expression) }
	dbtest.Agree(t, load(t, onStdin("-", db.Dump(t))), load(t, onStdin("postgres:-", script.String())), normalForm)
}
