package clickhouse

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

type scenario struct {
	name   string
	engine schema.Engine
	source string
	target string
	// unchanged is a query whose result the script must leave as it is.
	unchanged string
	// refused is the direct change, which the engine must refuse where a rebuild is advised.
	refused string
}

var scenarios = []scenario{
	{
		name:   "new tables from Oracle",
		engine: schema.Oracle,
		source: `CREATE TABLE t (id NUMBER(10) PRIMARY KEY, a NUMBER, b NUMBER(12,4) DEFAULT 0 NOT NULL, c BINARY_DOUBLE, d VARCHAR2(9) DEFAULT 'x', e CLOB, f DATE DEFAULT SYSDATE,
			g TIMESTAMP(9), h TIMESTAMP WITH TIME ZONE, i RAW(16), j BLOB, k INTERVAL DAY TO SECOND, l FLOAT, m NUMBER(5,-2), "odd name" CHAR(2));
			CREATE TABLE ranged (id NUMBER(9), day DATE, PRIMARY KEY (id, day)) PARTITION BY RANGE (day) (PARTITION p VALUES LESS THAN (MAXVALUE));`,
	},
	{
		name:   "new tables from MySQL",
		engine: schema.MySQL,
		source: "CREATE TABLE t (id bigint unsigned AUTO_INCREMENT, k varchar(9), a tinyint(1), b decimal(65,30), c float, d enum('a','it''s') DEFAULT 'a', e set('x','y'), f json, g bit(9), " +
			"h year, i time(3), j datetime(6) DEFAULT CURRENT_TIMESTAMP(6), l timestamp NULL, m date, n blob, o point, `a``b\\c` int, PRIMARY KEY (id, k));",
	},
	{
		name:   "new tables from PostgreSQL",
		engine: schema.Postgres,
		source: `CREATE TYPE mood AS ENUM ('a', 'b'); CREATE TABLE t (id uuid PRIMARY KEY, a boolean, b numeric, c int[], d text[] NOT NULL, e jsonb, f mood, g mood[], h timestamptz, i interval,
			j inet, k bytea, l money, m serial, n real);`,
	},
	{
		name:   "add, widen and relax",
		engine: schema.Postgres,
		source: `CREATE TABLE t (id int PRIMARY KEY, fresh text, n bigint, price numeric(12,4), city text, day date NOT NULL, tags bigint[] NOT NULL, ratio float8);`,
		target: `CREATE TABLE {db}.t (id Int32, n Int32 DEFAULT 7 COMMENT 'kept', price Decimal(5,2), city LowCardinality(String), day Date, tags Array(Int16), ratio Float32, _version UInt64)
			ENGINE = ReplacingMergeTree(_version) ORDER BY id;
			INSERT INTO {db}.t VALUES (1, -5, 1.25, 'é', '2026-03-01', [1, 2], 0.5, 1)`,
		unchanged: `SELECT id, n, price, city, toDate(day), tags, ratio, (SELECT (default_expression, comment) FROM system.columns WHERE database = '{db}' AND name = 'n') FROM {db}.t`,
	},
	{
		name:      "from Oracle, whose names are upper case",
		engine:    schema.Oracle,
		source:    `CREATE TABLE t (id NUMBER(9) PRIMARY KEY, n NUMBER(18), fresh DATE);`,
		target:    "CREATE TABLE {db}.t (id Int32, n Int32)" + byID + ";\nINSERT INTO {db}.t VALUES (1, 2)",
		unchanged: "SELECT id, n FROM {db}.t",
	},
	{
		name:      "labels keep their numbers, in a key too",
		engine:    schema.MySQL,
		source:    `CREATE TABLE t (id enum('c','a','b') PRIMARY KEY, e enum('c','a','b'));`,
		target:    "CREATE TABLE {db}.t (id Enum8('a' = -3, 'b' = 9), e Enum8('b' = 0, 'a' = 127))" + byID + ";\nINSERT INTO {db}.t VALUES ('b', 'a')",
		unchanged: "SELECT id, e, toInt16(id), toInt16(e) FROM {db}.t",
	},
	{
		name:      "a computed column",
		engine:    schema.MySQL,
		source:    `CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL);`,
		target:    "CREATE TABLE {db}.t (id Int32, n Int32 MATERIALIZED id * 2)" + byID + ";\nINSERT INTO {db}.t VALUES (4)",
		unchanged: "SELECT id, n FROM {db}.t",
	},
	{
		name:   "a codec for integers, behind a Distributed table",
		engine: schema.MySQL,
		source: `CREATE TABLE t (id int PRIMARY KEY, n decimal(30,2), fresh int);`,
		target: "CREATE TABLE {db}.t_local (id Int32, n Int32 CODEC(T64, LZ4))" + byID + `;
			CREATE TABLE {db}.t AS {db}.t_local ENGINE = Distributed(one, {db}, t_local, id);
			INSERT INTO {db}.t_local VALUES (1, 2)`,
		unchanged: "SELECT id, n FROM {db}.t_local",
	},
	{
		name:    "a key column",
		engine:  schema.Oracle,
		source:  `CREATE TABLE t (id NUMBER(18) PRIMARY KEY);`,
		target:  "CREATE TABLE {db}.t (id Int32, _version UInt64) ENGINE = ReplacingMergeTree(_version) ORDER BY id",
		refused: "MODIFY COLUMN id Int64",
	},
	{
		name:    "a key's labels outgrow a byte",
		engine:  schema.MySQL,
		source:  `CREATE TABLE t (id enum('a','b') PRIMARY KEY);`,
		target:  "CREATE TABLE {db}.t (id Enum8('a' = 127))" + byID,
		refused: "MODIFY COLUMN id Enum16('a' = 127, 'b' = 128)",
	},
	{
		name:    "a partition column",
		engine:  schema.Postgres,
		source:  `CREATE TABLE t (id int PRIMARY KEY, n bigint NOT NULL);`,
		target:  "CREATE TABLE {db}.t (id Int32, n Int32)" + byID + " PARTITION BY n",
		refused: "MODIFY COLUMN n Int64",
	},
	{
		name:    "a version column",
		engine:  schema.MySQL,
		source:  `CREATE TABLE t (id int PRIMARY KEY, v int unsigned);`,
		target:  "CREATE TABLE {db}.t (id Int32, v UInt32) ENGINE = ReplacingMergeTree(v) ORDER BY id",
		refused: "MODIFY COLUMN v Nullable(UInt32)",
	},
	{
		name:    "a column that the TTL uses",
		engine:  schema.MySQL,
		source:  `CREATE TABLE t (id int PRIMARY KEY, at timestamp NULL);`,
		target:  "CREATE TABLE {db}.t (id Int32, at DateTime)" + byID + " TTL at + INTERVAL 1 YEAR",
		refused: "MODIFY COLUMN at Nullable(DateTime)",
	},
	{
		name:    "a wide integer that needs decimals",
		engine:  schema.MySQL,
		source:  `CREATE TABLE t (id int PRIMARY KEY, n decimal(5,2) NOT NULL);`,
		target:  "CREATE TABLE {db}.t (id Int32, n Int128)" + byID,
		refused: "MODIFY COLUMN n Decimal(41, 2)",
	},
	{
		name:    "the wrong key",
		engine:  schema.MySQL,
		source:  `CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL);`,
		target:  "CREATE TABLE {db}.t (id Int32, n Int32) ENGINE = ReplacingMergeTree ORDER BY (n, id)",
		refused: "MODIFY ORDER BY id",
	},
}

func TestFixesRunAndLeaveNothing(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, s.check)
	}
}

func (s scenario) check(t *testing.T) {
	source := parse(t, s.engine, s.source)
	db := dbtest.NewClickHouse(t)
	db.Exec(t, "CREATE TABLE {db}.other (id Int8)"+byID+";\n"+s.target)

	needsRebuild := s.refused != ""
	if needsRebuild {
		checkRefused(t, db, s.refused)
	}
	before := s.readUnchanged(t, db)

	ran := repair(t, compare(t, source, db), db)
	rebuilt := ran.manual > 0
	if ran.automatic+ran.manual == 0 || rebuilt != needsRebuild {
		t.Errorf("ran %+v", ran)
	}

	for _, f := range errorsAndWarnings(compare(t, source, db)) {
		t.Errorf("left: %s %s: %s", f.Rule, f.Subject(), f.Message)
	}
	if after := s.readUnchanged(t, db); after != before {
		t.Errorf("%q became %q", before, after)
	}
}

func (s scenario) readUnchanged(t *testing.T, db dbtest.ClickHouse) string {
	if s.unchanged == "" {
		return ""
	}
	rows := db.Exec(t, s.unchanged)
	if rows == "" {
		t.Fatal("the query that must not change returns nothing")
	}
	return rows
}

// checkRefused wants the engine to refuse a change that it has understood.
func checkRefused(t *testing.T, db dbtest.ClickHouse, change string) {
	const (
		noSuchColumn = "10"
		unknownTable = "60"
		syntaxError  = "62"
	)
	_, err := db.Run("ALTER TABLE {db}.t " + change)
	misspelled := failedWithCode(err, noSuchColumn) || failedWithCode(err, unknownTable) || failedWithCode(err, syntaxError)
	if err == nil || misspelled {
		t.Errorf("%s gave %v", change, err)
	}
}
