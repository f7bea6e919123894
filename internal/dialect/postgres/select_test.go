package postgres

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

func TestAQueryWhoseTypesAreUncertainIsUnreadable(t *testing.T) {
	const tables = "CREATE TABLE a (id int, v varchar(5)); CREATE TABLE b (id bigint, v varchar(9));\nCREATE TABLE q AS "
	for _, query := range []string{
		"SELECT id + 1 AS n FROM a",
		"SELECT id << 1 AS n FROM a",
		"SELECT lower(v) FROM a",
		"SELECT CASE WHEN id = 1 THEN v END AS v FROM a",
		"SELECT * FROM a JOIN b USING (id)",
		"SELECT * FROM a NATURAL JOIN b",
		"SELECT v FROM a UNION SELECT v FROM b",
		"SELECT a.id FROM a, some_view",
		"SELECT n FROM a AS renamed (n)",
		"SELECT count(*) AS n FROM a UNION SELECT 1, 2",
		"WITH a AS (SELECT 'x' AS id) SELECT a.id FROM a, b",
	} {
		ddltest.ExpectOutline(t, Syntax, tables+query, "a: id v; b: id v; line 2: its columns come from a query.*")
	}
}

func TestAGapOutlastsItsTableIfAQueryHasReadIt(t *testing.T) {
	const script = "CREATE TABLE a (id int); CREATE TABLE b (n int);\nALTER TABLE b FROBNICATE;\n" +
		"CREATE TABLE q AS SELECT * FROM a x, b; DROP TABLE a, b;"
	ddltest.ExpectOutline(t, Syntax, script, "q: id n; line 2: .*")
}
