package clickhouse

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

var everyType = []string{
	"Int8", "Int16", "Int32", "Int64", "Int128", "Int256", "UInt8", "UInt16", "UInt32", "UInt64", "UInt128",
	"UInt256", "Float32", "Float64", "BFloat16", "Bool",
	"Decimal(12,2)", "Decimal32(2)", "Decimal64(4)", "Decimal128(6)", "Decimal256(8)", "DECIMAL", "NUMERIC(5)",
	"FIXED(5,2)", "String", "FixedString(3)", "UUID", "IPv4", "IPv6", "INET4",
	"Date", "Date32", "DateTime", "DateTime('Asia/Tokyo')", "DateTime(3)", "DateTime32", "DateTime64",
	"DateTime64(6,'UTC')", "TIMESTAMP", "Time", "Time64(3)",
	"Enum('a','it''s')", "Enum8('z'=5,'y'=-1)", "Enum16('已付'=1000,'a,b)'=2)", "Nullable(Int32)", "INT NULL",
	"INT NOT NULL", "INT UNSIGNED", "BIGINT", "TINYINT", "YEAR", "BIT", "BYTE",
	"FLOAT", "DOUBLE", "DOUBLE PRECISION", "VARCHAR(10)", "NATIONAL CHAR(3)", "TEXT", "BLOB", "BINARY(4)",
	"LowCardinality(String)", "LowCardinality(Nullable(String))",
	"Array(Nullable(Decimal(5,2)))", "Array(Array(INT))", "Map(String,Array(Nullable(UInt8)))",
	"Map(LowCardinality(String),String)", "Tuple(Int8,String)",
	"Tuple(`a b` Int8, c Tuple(d Date, e Enum8('x'=1)))", "Array(Tuple(k String, v Nullable(Float64)))", "JSON",
	"JSON(max_dynamic_paths = 10)",
	"Variant(String,Int8)", "Dynamic", "Point", "Ring", "Polygon", "MultiPolygon",
	"SimpleAggregateFunction(max, Nullable(Int32))", "AggregateFunction(uniq, UInt64)",
}

const everyLayout = `
CREATE TABLE {db}.orders_local (id UInt64, day Date, note String DEFAULT 'a;b' COMMENT 'it''s' CODEC(ZSTD(1)), n Int32 CODEC(T64, LZ4),
  twice Int64 MATERIALIZED n * 2, next Int64 ALIAS n + 1, raw String EPHEMERAL '', lines Nested(sku String, qty Nullable(Int32)), _version UInt64, is_deleted UInt8,
  INDEX by_n n TYPE minmax GRANULARITY 1, CONSTRAINT positive CHECK n >= 0)
  ENGINE = ReplacingMergeTree(_version, is_deleted) PARTITION BY toYYYYMM(day) PRIMARY KEY id ORDER BY (id, day) TTL day + INTERVAL 50 YEAR COMMENT 'orders';
CREATE TABLE {db}.orders AS {db}.orders_local ENGINE = Distributed(one, {db}, orders_local, cityHash64(id));
CREATE TABLE {db}.signed (id Int32, s Int8, v UInt8) ENGINE = VersionedCollapsingMergeTree(s, v) PARTITION BY id % 4 ORDER BY (id DESC, v);
CREATE TABLE {db}.twin AS {db}.signed;
CREATE TABLE {db}.replacing AS {db}.signed ENGINE = ReplacingMergeTree;
CREATE TABLE {db}.collapsed (id Int32) ENGINE = ReplacingMergeTree ORDER BY tuple();
CREATE TABLE {db}.summed (id Int32, n Int64, PRIMARY KEY (id)) ENGINE = SummingMergeTree;
CREATE TABLE {db}.projected (id Int32, n Int32, PROJECTION p (SELECT n ORDER BY n)) ENGINE = MergeTree ORDER BY id;
CREATE TABLE {db}."odd name.表" ("index" Int8, "a\\b" Int8, "order" Int8, "q\"q" Int8, m Int8 MATERIALIZED 1) ENGINE = ReplacingMergeTree ORDER BY "order";
ALTER TABLE {db}."odd name.表" ADD COLUMN _sign Int8, ADD COLUMN more Nested(x Int8);
ALTER TABLE {db}."odd name.表" MODIFY COLUMN m REMOVE MATERIALIZED;
CREATE VIEW {db}.seen AS SELECT id FROM {db}.summed;
CREATE MATERIALIZED VIEW {db}.kept ENGINE = MergeTree ORDER BY id AS SELECT id FROM {db}.summed`

// tablesInScript is the table of every type, and those of everyLayout. Views are not read.
const tablesInScript = 10

func everythingScript() string {
	columns := []string{"id Int32"}
	for i, declared := range everyType {
		columns = append(columns, fmt.Sprintf("c%d %s", i, declared))
	}
	return "CREATE TABLE {db}.types (" + strings.Join(columns, ",\n ") + ") ENGINE = MergeTree ORDER BY id;" + everyLayout
}

func TestAllReadingsAgree(t *testing.T) {
	script := everythingScript()
	db := dbtest.NewClickHouse(t)
	db.Exec(t, script)

	live := load(t, db.URL(), "")
	t.Logf("ClickHouse %s, %d types", live.Version, len(everyType))
	if len(live.Tables) != tablesInScript {
		t.Fatalf("read %d tables, want %d", len(live.Tables), tablesInScript)
	}

	var shown, snapshot strings.Builder
	for _, table := range live.Tables {
		shown.WriteString(db.Exec(t, "SHOW CREATE TABLE {db}.`"+table.Name+"`") + ";\n")
	}
	if err := live.WriteSnapshot(&snapshot); err != nil {
		t.Fatal(err)
	}

	readings := map[string]string{
		"SHOW CREATE": shown.String(),
		"snapshot":    snapshot.String(),
		"script":      strings.ReplaceAll(script, "{db}", db.Name),
	}
	withoutSpacesAndQuotes := strings.NewReplacer(" ", "", "`", "").Replace
	for name, text := range readings {
		t.Run(name, func(t *testing.T) {
			// With no prefix, the engine has to be told from the text.
			dbtest.Agree(t, live, load(t, "-", text), withoutSpacesAndQuotes)
		})
	}

	t.Run("system.columns", func(t *testing.T) {
		for _, table := range live.Tables {
			want := db.Exec(t, "SELECT name FROM system.columns WHERE database = '{db}' AND table = '"+table.Name+"' ORDER BY position")
			if got := strings.Join(catalog.ColumnNames(table), "\n"); got != want {
				t.Errorf("%s has %q, not %q", table.Name, want, got)
			}
		}
	})
}

func TestADistributedTableIsFollowedIntoAnotherDatabase(t *testing.T) {
	source := parse(t, schema.MySQL, "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL, lost int NOT NULL);")
	local := dbtest.NewClickHouse(t)
	local.Exec(t, "CREATE TABLE {db}.t (id Int32, n Int16, _version UInt64) ENGINE = ReplacingMergeTree(_version) ORDER BY id")
	distributed := dbtest.NewClickHouse(t)
	distributed.Exec(t, "CREATE TABLE {db}.t (id Int32, n Int32, lost Int32, _version UInt64) ENGINE = Distributed(one, "+local.Name+", t, id)")

	r := compare(t, source, distributed)
	var found []string
	for _, f := range errorsAndWarnings(r) {
		found = append(found, f.Rule+" "+f.Column)
	}
	slices.Sort(found)
	if !slices.Equal(found, []string{"column-missing lost", "type-loss n"}) {
		t.Errorf("found %q", found)
	}

	repair(t, r, distributed)
	if left := errorsAndWarnings(compare(t, source, distributed)); len(left) > 0 {
		t.Errorf("left: %+v", left)
	}
}
