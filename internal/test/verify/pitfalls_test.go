package verify

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	postgres = schema.Postgres
	mysql    = schema.MySQL
)

func TestValuesThatRunTogetherOrSwapDiffer(t *testing.T) {
	const table = "CREATE TABLE t (id int PRIMARY KEY, a varchar(9), b varchar(9)); INSERT INTO t VALUES "
	onEachEngine(t, table+"(1, 'a#b', 'c'), (2, 'a,b', 'c'), (3, 'N', NULL), (4, 'x', 'x'), (5, 'y', 'y'), (6, '1:', '')",
		table+"(1, 'a', 'b#c'), (2, 'a', 'b,c'), (3, NULL, 'N'), (4, 'y', 'y'), (5, 'x', 'x'), (6, '', '1:')", func(p pair) {
			p.expect("rows-differ t.a 6; rows-differ t.b 6")
			for id := 1; id <= 6; id++ {
				p.expect("rows-differ t.a 1; rows-differ t.b 1", "--method", "hash", "--where", fmt.Sprint("id = ", id))
			}
			p.expect("rows-differ t.a 2; rows-differ t.b 2", "--method", "hash", "--where", "id IN (4, 5)")
		})
}

func TestNothingIsRoundedAway(t *testing.T) {
	p := newPair(t, postgres, mysql,
		`CREATE TABLE t (id int PRIMARY KEY, price numeric(9, 4), placed timestamp, seen timestamp, name varchar(9), weight float8);
		INSERT INTO t VALUES (1, 1.2345, '2027-03-01 14:30:05', '2027-03-01 00:00:00.000001', 'a ', 0.1234567891),
			(2, 0.7, '2027-03-01', NULL, 'A', 0.5), (3, NULL, NULL, NULL, '', NULL)`,
		`CREATE TABLE t (id int PRIMARY KEY, price decimal(9, 2), placed date, seen datetime(6), name varchar(9), weight float);
		INSERT INTO t VALUES (1, 1.23, '2027-03-01', '2027-03-01 00:00:00.000002', 'a', 0.1234567891),
			(2, 0.70, '2027-03-01', NULL, 'a', 0.5), (3, NULL, NULL, NULL, NULL, NULL)`)
	p.expect("rows-differ t.name 3; rows-differ t.placed 1 type-loss; rows-differ t.price 1 type-loss; " +
		"rows-differ t.seen 1; rows-differ t.weight 1 type-loss")
	output, _ := p.run("-f", "markdown")
	p.expectText(output, "1 row lost its time of day: type-loss on placed")

	// A column that cannot hold the value waits for the schema's fix.
	p.expectText(p.repair(), "wait until t.price can hold")
	p.expect("rows-differ t.placed 1 type-loss; rows-differ t.price 1 type-loss; rows-differ t.weight 1 type-loss")
	p.target.Exec(t, "ALTER TABLE t MODIFY price decimal(9, 4), MODIFY placed datetime(6), MODIFY weight double")
	p.repair()
	p.expect("")
}

func TestWhatIsSkippedIsNotEqual(t *testing.T) {
	p := newPair(t, postgres, mysql,
		"CREATE TABLE t (id int PRIMARY KEY, spot point, lost int); CREATE TABLE gone (id int); INSERT INTO t VALUES (1, '(1,2)', 3)",
		"CREATE TABLE t (id int PRIMARY KEY, spot int); INSERT INTO t VALUES (1, 1)")
	r := p.expect("column-missing t.lost 0; table-missing gone 0")
	p.expectText(fmt.Sprint(r.NotChecked), "values of t.spot", "values of t.lost", "rows of gone")
	if len(r.Verified) != 1 {
		t.Errorf("got %+v", r.Verified)
	}

	p = newPair(t, postgres, mysql, "CREATE TABLE t (spot point)", "CREATE TABLE t (spot int)")
	if output, code := p.run(); code != 2 {
		t.Errorf("with nothing to compare, it exits with %d: %s", code, output)
	}
}

func TestKeysThatSortOtherwise(t *testing.T) {
	const rows = "INSERT INTO t SELECT CONCAT(SUBSTRING('aB_cD', n % 5 + 1, 1), n), '2027-01-01 00:00:00.5', n FROM "
	p := newPair(t, postgres, mysql,
		"CREATE TABLE t (k varchar(9), at timestamp(3), v int, PRIMARY KEY (k, at));"+rows+"generate_series(1, 900) n",
		"CREATE TABLE t (k varchar(9), at datetime(6), v int, PRIMARY KEY (k, at));"+
			rows+"(WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 900) SELECT n FROM s) s;"+
			"UPDATE t SET v = 0 WHERE k = 'B1'; UPDATE t SET k = 'A5' WHERE k = 'a5'")

	// The limit cuts the table into many stretches.
	r := p.expect("rows-differ t.v 1; rows-extra t 1; rows-missing t 1", "--max-rows-per-second", "1000", "--jobs", "8")
	p.expectText(fmt.Sprint(r.Findings), "[B1 2027-01-01 00:00:00.5]", "[a5 2027")
	p.repair("--allow-destructive")
	p.expect("")
}

func TestKeysWithGapsAndNulls(t *testing.T) {
	const keys = "INSERT INTO t SELECT n * n * n * (1 - n % 2 * 2), '', n FROM generate_series(1::bigint, 3000) n;"
	p := newPair(t, postgres, postgres, numbered(", PRIMARY KEY (id)", 0)+keys,
		numbered(", UNIQUE (id)", 0)+keys+"ALTER TABLE t ALTER id DROP NOT NULL; INSERT INTO t VALUES (NULL, '', 1), (9e18, '', 1)")
	for _, method := range []string{"stream", "hash"} {
		if r := p.expect("rows-extra t 2", "--max-rows-per-second", "20000", "--jobs", "40", "--method", method); r.Verified[0].Equal != 3000 {
			t.Errorf("got %+v", r.Verified)
		}
	}
}

func TestOneMeaningInOtherSpellings(t *testing.T) {
	p := newPair(t, postgres, mysql,
		`CREATE TABLE t (id int PRIMARY KEY, n numeric, f real, zero float8, at timestamptz, c char(4), flag boolean, doc jsonb,
			u uuid, raw uuid, bits bit(3), latin text, span interval, cash money);
		INSERT INTO t VALUES (1, 0.700000, 0.1, '-0', '2027-03-01 09:00:00+09', 'é', true, '{"b": [1.0, "é"], "a": null}',
			'0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21', '0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21', '101', 'ñ€', '30:00:01', 12.5)`,
		`CREATE TABLE t (id int PRIMARY KEY, n decimal(5, 2), f double, zero double, at timestamp NULL, c varchar(4), flag tinyint(1), doc text,
			u char(36), raw binary(16), bits bit(8), latin text CHARSET latin1, span time, cash decimal(20, 2));
		SET time_zone = '-05:00';
		INSERT INTO t VALUES (1, .7, 0.10000000149011612, 0, '2027-02-28 19:00:00', 'é', 1, '{"a":null,"b":[1,"\\u00e9"]}',
			'0B9D6F0E-52A1-4C35-9D0E-3F6F4B1C7A21', X'0b9d6f0e52a14c359d0e3f6f4b1c7a21', b'101', 'ñ€', '30:00:01', 12.5)`)
	if r := p.expect("", "--show-values"); r.Summary.Columns != 14 {
		t.Errorf("not all was compared: %v", r.NotChecked)
	}
	p.target.Exec(t, "DELETE FROM t")
	p.repair()
	p.expect("")
}

func TestValuesThatOnlyOneEngineHas(t *testing.T) {
	const special = `CREATE TABLE t (id int PRIMARY KEY, n numeric, f float8, at timestamp, tags text[], ip inet, doc json, b bytea);`
	p := newPair(t, postgres, postgres,
		special+`INSERT INTO t VALUES (1, 'NaN', '-Infinity', 'infinity', '{"a b",NULL}', '10.0.0.1', '{"a": 1}', '\x005c')`,
		special+`INSERT INTO t VALUES (1, 0, 'NaN', '-infinity', '{}', '10.0.0.2', '[]', '')`)
	p.repair()
	p.expect("")

	const zeros = "SET sql_mode = ''; CREATE TABLE t (id int PRIMARY KEY, day date, text varchar(9));"
	p = newPair(t, mysql, postgres, zeros+`INSERT INTO t VALUES (1, '0000-00-00', 'a'), (2, NULL, 'a\0b')`,
		"CREATE TABLE t (id int PRIMARY KEY, day date, text varchar(9)); INSERT INTO t VALUES (1, NULL, 'a'), (2, NULL, 'ab')")
	p.expectText(p.repair(), "wait until t.day", "wait until t.text")
	p.expect("rows-differ t.day 1; rows-differ t.text 1")
}

func TestThePipelinesMapping(t *testing.T) {
	p := newPair(t, mysql, postgres,
		`CREATE TABLE part_1 (id int PRIMARY KEY, old_name text, secret text, state int); CREATE TABLE part_2 LIKE part_1;
		INSERT INTO part_1 VALUES (1, 'a', 'x', 1), (2, 'b', 'x', 0); INSERT INTO part_2 VALUES (3, 'c', 'x', 1), (4, 'd', 'x', 1)`,
		`CREATE TABLE whole (id int PRIMARY KEY, new_name text, state int, __deleted text);
		INSERT INTO whole VALUES (1, 'a', 1, 'false'), (3, 'wrong', 1, NULL), (4, 'd', 1, NULL), (5, 'gone', 1, 'true')`)
	job := func(filter string) string {
		path := filepath.Join(t.TempDir(), "job.yaml")
		text := fmt.Sprintf(`source: {type: mysql, tables: '%[1]s.\.*'}
sink: {type: values}
transform: [{source-table: '%[1]s.\.*', projection: 'id, old_name AS new_name, state', filter: '%[2]s'}]
route: [{source-table: '%[1]s.part_\.*', sink-table: public.whole}]
pipeline: {name: merge}`, p.source.Name, filter)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}

	r := p.expect("rows-differ part_2.old_name 1", "-p", job("state >= 1"), "--settle", "0")
	if got := fmt.Sprint(r.Verified); !strings.Contains(got, "part_1 public.whole 1 1 0") || !strings.Contains(got, "part_2 public.whole 2 1 0 0 1") {
		t.Errorf("got %s", got)
	}
	r = p.expect("rows-differ part_2.old_name 1", "-p", job("ABS(state) = 1"), "--settle", "0")
	p.expectText(fmt.Sprint(r.NotChecked), "missing rows of part_1")
	// The other shard's rows are not taken for extra ones.
	p.expect("", "-p", job("state >= 1"), "--table", "part_1", "--settle", "0")
}

func TestAPublicationsRowFilter(t *testing.T) {
	p := newPair(t, postgres, postgres, numbered(", PRIMARY KEY (id)", 9)+"CREATE PUBLICATION low FOR TABLE t WHERE (id % 9 BETWEEN 1 AND 5)",
		numbered(", PRIMARY KEY (id)", 4))
	p.expect("rows-missing t 1 process-down", "-p", "postgres-logical", "--settle", "0")
}

func TestClickHouseIsReadAsItWillBeMerged(t *testing.T) {
	warehouse := dbtest.NewClickHouse(t)
	warehouse.Exec(t, `CREATE TABLE {db}.t (id Int64, note Nullable(String), at DateTime64(3, 'Asia/Tokyo'), price Decimal(9, 2),
			_version UInt64, is_deleted UInt8) ENGINE = ReplacingMergeTree(_version) ORDER BY id;
		SYSTEM STOP MERGES {db}.t;
		INSERT INTO {db}.t VALUES (1, 'old', 0, 0, 1, 0), (2, 'deleted', 0, 0, 1, 0), (3, NULL, '2027-03-01 09:00:00', 1.5, 1, 0);
		INSERT INTO {db}.t VALUES (1, 'a\tb\\N', '2027-03-01 09:00:00.25', 0.7, 2, 0), (2, 'deleted', 0, 0, 2, 1)`)
	source := dbtest.Start(t, postgres).Create(t, `CREATE TABLE t (id bigint PRIMARY KEY, note text, at timestamptz, price numeric(9, 3));
		INSERT INTO t VALUES (1, E'a\tb\\N', '2027-03-01 00:00:00.25+00', 0.7), (3, NULL, '2027-03-01 00:00:00+00', 1.504)`)

	output, _ := exec.Command(cases.Program(t), "verify", source.URL(), warehouse.URL(), "-f", "sql").CombinedOutput()
	pair{T: t}.expectText(string(output), "FAIL: 1 error", "1 row was rounded: type-loss on price", "reload t")
}

func TestDuplicatesAreCounted(t *testing.T) {
	const table = "CREATE TABLE t (a int, b varchar(9)); INSERT INTO t VALUES "
	onEachEngine(t, table+"(1, 'x'), (1, 'x'), (1, 'x'), (2, NULL), (3, 'a')", table+"(1, 'x'), (2, NULL), (2, NULL), (2, NULL), (3, 'A'), (3, 'a')",
		func(p pair) {
			p.expect("rows-extra t 3; rows-missing t 2", "--method", "hash")
			p.target.Exec(p.T, p.repair("--allow-destructive"))
			p.expect("")
		})
}

func TestARepairIsGuardedAndInOrder(t *testing.T) {
	const tables = `CREATE TABLE shop (id int PRIMARY KEY, name varchar(30));
		CREATE TABLE clerk (id int PRIMARY KEY, shop int, boss int, FOREIGN KEY (shop) REFERENCES shop (id), FOREIGN KEY (boss) REFERENCES clerk (id));`
	const hostile = `it''s"; DROP TABLE clerk; --`
	onEachEngine(t,
		tables+"INSERT INTO shop VALUES (1, '"+hostile+"'), (2, 'new'), (3, 'new'); INSERT INTO clerk VALUES (9, 1, NULL), (1, 1, 9), (5, 2, NULL)",
		tables+"INSERT INTO shop VALUES (2, 'old'), (3, 'old'), (7, ''); INSERT INTO clerk VALUES (5, 7, NULL), (7, 7, NULL), (6, 7, 7)",
		func(p pair) {
			script, _ := p.run("-f", "sql")
			p.target.Exec(p.T, "UPDATE shop SET name = 'OLD' WHERE id = 3;"+script)
			p.expect("rows-differ shop.name 1; rows-extra clerk 2; rows-extra shop 1")
			p.repair("--allow-destructive")
			p.expect("")
		})
}

func TestValuesArePrivate(t *testing.T) {
	const table = "CREATE TABLE t (id int PRIMARY KEY, v text); CREATE TABLE loose (v text);"
	p := newPair(t, postgres, postgres, table+"INSERT INTO t VALUES (41, 'secret'), (42, 'secret'); INSERT INTO loose VALUES ('secret')",
		table+"INSERT INTO t VALUES (41, 'secret too')")
	for _, format := range report.Formats() {
		output, code := p.run("-f", format)
		if code != 1 || strings.Contains(output, "secret") != (format == "sql") {
			t.Errorf("%s exits with %d:\n%s", format, code, output)
		}
	}
	output, _ := p.run("--show-values")
	p.expectText(output, `Key 41: "secret" on the source, "secret too"`, "Row (secret)")
}

func TestSelectIsEnough(t *testing.T) {
	const tables = "CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE hidden (id int PRIMARY KEY);"
	p := newPair(t, postgres, postgres, tables+"INSERT INTO t VALUES (1); CREATE ROLE auditor LOGIN; GRANT SELECT ON t, hidden TO auditor",
		tables+"GRANT SELECT ON t, hidden TO auditor; ALTER TABLE hidden ENABLE ROW LEVEL SECURITY; CREATE SEQUENCE s")
	if output, code := p.run("--where", "id < nextval('s')", "--table", "t"); code != 2 {
		t.Errorf("a condition that writes gives %d: %s", code, output)
	}
	p.source = p.source.As("auditor")
	p.target = p.target.As("auditor")
	for _, method := range []string{"stream", "hash"} {
		p.expect("rows-missing t 1; unreadable hidden 0", "--method", method)
	}
}

func TestTheFiltersOfGoldenGateAndDMS(t *testing.T) {
	p := newPair(t, postgres, postgres, numbered(", PRIMARY KEY (id)", 9), numbered(", PRIMARY KEY (id)", 4))
	for name, text := range map[string]string{
		"rshop.prm": "REPLICAT rshop\nMAP public.t, TARGET public.t, WHERE (id <= 5 AND tag <> 'x');\n",
		"mappings.json": `{"rules": [{"rule-type": "selection", "rule-id": "1", "rule-name": "1", "rule-action": "include",
			"object-locator": {"schema-name": "public", "table-name": "t"}, "filters": [{"filter-type": "source", "column-name": "id",
			"filter-conditions": [{"filter-operator": "between", "start-value": "1", "end-value": "5"}]}]}]}`,
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		p.expect("rows-missing t 1", "-p", path, "--settle", "0")
	}
}
