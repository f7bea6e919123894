package replication

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

var mysqlKinds = kinds(`
int: -2147483648 | 2147483647
tinyint: -128 | 127
smallint: -32768 | 32767
mediumint: -8388608 | 8388607
smallint unsigned: 0 | 65535
int unsigned: 0 | 4294967295
bigint: -9223372036854775808 | 9223372036854775807
bigint unsigned: 0 | 18446744073709551615

decimal(10,2): 1.25 | 99999999.99
decimal(12,4): 1.2345 | 99999999.9999
decimal(12,1): 1.5 | 99999999999.9
decimal(11,4): 1.2345 | 9999999.9999
float: 1.5 | 0.0000152587890625 * 1024 | 4e9
double: 1.2345678901234567 | 1e300

varchar(10): 'é' | '中' | REPEAT('x', 10) | REPEAT('😀', 10)
varchar(100): 'é' | '中' | REPEAT('x', 100) | REPEAT('😀', 100)
char(10): 'é' | '中' | REPEAT('x', 10) | REPEAT('😀', 10)
text: 'é' | '中' | '😀' | REPEAT('x', 65535)
mediumtext: 'é' | '中' | '😀' | REPEAT('x', 70000)
varchar(10) CHARACTER SET latin1: 'é' | REPEAT('x', 10)
varchar(40) CHARACTER SET latin1: 'é' | REPEAT('x', 40)
varchar(10) CHARACTER SET utf8mb3: 'é' | REPEAT('中', 10)
varchar(10) CHARACTER SET gbk: 'é' | REPEAT('中', 10)
varbinary(40): 0xff00fe | REPEAT('x', 40)
binary(40): 0xff00fe | REPEAT('x', 40)
tinytext: 'é' | '中' | '😀' | REPEAT('x', 255)
varchar(50): 'é' | '中' | REPEAT('x', 50) | REPEAT('😀', 50)
blob: 0xff00fe | REPEAT('x', 65535)

datetime: '2026-03-01 14:30:05' | '2999-01-01 00:00:01'
datetime(6): '2026-03-01 14:30:05.123456'
date: '2026-03-01'
timestamp NULL: '2026-03-01 14:30:05'
timestamp(6) NULL: '2026-03-01 14:30:05.123456'
time: '14:30:05'
time(6): '14:30:05.123456'
year: 2026

enum('a','b'): 'a' | 'b'
enum('a','b','c'): 'a' | 'c'
enum('b','a'): 'a' | 'b'
enum('a','x'): 'a' | 'x'
set('a','b'): 'a' | 'b'
set('b','a','c'): 'a' | 'c'

bit(4): b'1111'
bit(8): b'11111111'

json: '{"a": 1}'
`)

const (
	words    = "INSERT INTO t VALUES ('ann', 1, 1); INSERT INTO t VALUES ('Ann', 2, 2)"
	caseKey  = "(id varchar(9) COLLATE utf8mb4_bin PRIMARY KEY, a int, b int)"
	blindKey = "(id varchar(9) PRIMARY KEY, a int, b int)"
	lowRange = keyed + " PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (3)"
)

var mysqlShapes = []pair{
	shape("key loses case", caseKey, blindKey, words),
	shape("key gains case", blindKey, caseKey, "INSERT INTO t VALUES ('ann', 1, 1); UPDATE t SET a = 2 WHERE id = 'ANN'"),
	shape("partition missing", lowRange+", PARTITION p1 VALUES LESS THAN (9))", lowRange+")", churn),
	shape("plain into partitions", keyed, keyed+" PARTITION BY HASH (id) PARTITIONS 2", churn),
	shape("keyless with a blob", "(id int, a int, b blob)", "(id int, a int, b blob)", "INSERT INTO t VALUES (1, 1, 'x'), (1, 1, 'y'); UPDATE t SET a = 2 WHERE b = 'y'"),
	shape("surrogate target key", keyless, "(id int, a int, b int, x int AUTO_INCREMENT PRIMARY KEY)", churn),
	shape("target numbers its key", keyed, "(id int AUTO_INCREMENT PRIMARY KEY, a int, b int)", churn),
	shape("extra column and a wider one", keyed, "(id int PRIMARY KEY, a bigint, b int, x int)", churn),
	shape("missing column and a wider one", keyed, "(id int PRIMARY KEY, a bigint)", churn, readsTarget("SELECT id, a, NULL FROM t")),
	shape("virtual into plain", "(id int PRIMARY KEY, a int, b int AS (a * 2))", keyed, "INSERT INTO t (id, a) VALUES (1, 2)"),
	shape("plain into virtual", keyed, "(id int PRIMARY KEY, a int, b int AS (a * 3))", churn),
	shape("virtual otherwise", "(id int PRIMARY KEY, a int, b int AS (a * 2))", "(id int PRIMARY KEY, a int, b int AS (a * 3))", "INSERT INTO t (id, a) VALUES (1, 2)"),
	shape("invisible on the target", keyed, "(id int PRIMARY KEY, a int INVISIBLE, b int)", churn),
	shape("column in another case", keyed, "(id int PRIMARY KEY, a int, B int)", churn),
	shape("trigger", keyed, keyed+"; CREATE TRIGGER t_g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 0", churn),
}

func TestMySQL(t *testing.T) {
	t.Parallel()
	types, total := typePairs(mysqlKinds, ""), 0
	for i, p := range types {
		// Bytes are compared as bytes, and a text column is read as the characters that it makes of them.
		if bytes := regexp.MustCompile("binary|blob"); bytes.MatchString(p.target) {
			types[i].read = "SELECT id, HEX(c) FROM t"
		} else if bytes.MatchString(p.source) {
			types[i].readTarget = "SELECT id, CONVERT(c USING utf16) FROM t"
		}
	}
	integers := typePairs(mysqlKinds[:1], "")
	for i, run := range []struct {
		conversions string
		pairs       []pair
	}{
		{"", slices.Concat(commonShapes, mysqlShapes, sample(types, 23))},
		{"ALL_NON_LOSSY", slices.Concat(mysqlShapes, sample(types, 13))},
		{"ALL_LOSSY", sample(types, 29)},
		{"ALL_LOSSY,ALL_NON_LOSSY", sample(types, 11)},
		{"ALL_NON_LOSSY,ALL_UNSIGNED", sample(integers, 4)},
		{"ALL_LOSSY,ALL_NON_LOSSY,ALL_SIGNED,ALL_UNSIGNED", sample(integers, 7)},
	} {
		total += len(run.pairs)
		t.Run(fmt.Sprint(i, " ", run.conversions), func(t *testing.T) { replicateMySQL(t, run.conversions, run.pairs) })
	}
	t.Logf("%d pairs", total)
}

var tableT = regexp.MustCompile(`\bt(_\w+)?\b`)

// replicateMySQL puts all pairs into one database. A marker row tells which pair the replica stopped in.
func replicateMySQL(t *testing.T, conversions string, pairs []pair) {
	link := NewMySQL(t, conversions)
	const marker = Unlogged + "CREATE TABLE marker (n int PRIMARY KEY); INSERT INTO marker VALUES (-1);"
	create, read, write := [2]string{marker, marker}, [2]string{}, ""
	for i, p := range pairs {
		own := func(script string) string { return tableT.ReplaceAllString(script, fmt.Sprint("p", i, "$1")) + "\n" }
		for side, script := range []string{p.source, p.target} {
			create[side] += own(script)
			read[side] += own("SELECT '#';" + p.reading(side) + ";")
		}
		write += fmt.Sprintf("UPDATE marker SET n = %d; BEGIN; %s COMMIT;", i, own(strings.Join(p.writes, ";")+";"))
	}
	link.Source.Exec(t, create[0])
	link.Target.Exec(t, create[1])
	link.Source.Exec(t, write)
	stopped := map[string]string{}
	link.CatchUp(t, func(failure string) { stopped[link.Value(t, "SELECT n FROM marker")] = failure })
	sources, targets := readBack(t, link.Source, read[0]), readBack(t, link.Target, read[1])
	liveSource, liveTarget := load(t, introspect.Source{Location: link.Source.URL()}), load(t, introspect.Source{Location: link.Target.URL()})
	for i, p := range pairs {
		seen := outcome{stopped[fmt.Sprint(i)], sources[i], targets[i]}
		flow := diff.Pipeline{Inputs: []string{"mysql-replication"}}
		judge(t, p, seen, "live", liveSource, liveTarget, diff.Options{Pipeline: flow, Tables: []string{fmt.Sprint("p", i)}})
		flow.Settings = map[string]string{"replica_type_conversions": conversions}
		judge(t, p, seen, "DDL "+cmp.Or(conversions, "none"), fromDDL(t, schema.MySQL, p.source), fromDDL(t, schema.MySQL, p.target), diff.Options{Pipeline: flow})
	}
}
