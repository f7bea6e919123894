package replication

import (
	"regexp"
)

// The integers come first, since some settings bear only on them.
var mysqlTypes = []typeGroup{
	parseGroup("integers", `
		int: -2147483648 | 2147483647
		tinyint: -128 | 127
		smallint: -32768 | 32767
		mediumint: -8388608 | 8388607
		smallint unsigned: 0 | 65535
		int unsigned: 0 | 4294967295
		bigint: -9223372036854775808 | 9223372036854775807
		bigint unsigned: 0 | 18446744073709551615
	`),
	parseGroup("reals", `
		decimal(10,2): 1.25 | 99999999.99
		decimal(12,4): 1.2345 | 99999999.9999
		decimal(12,1): 1.5 | 99999999999.9
		decimal(11,4): 1.2345 | 9999999.9999
		float: 1.5 | 0.0000152587890625 * 1024 | 4e9
		double: 1.2345678901234567 | 1e300
	`),
	parseGroup("strings", `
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
	`),
	parseGroup("times", `
		datetime: '2026-03-01 14:30:05' | '2999-01-01 00:00:01'
		datetime(6): '2026-03-01 14:30:05.123456'
		date: '2026-03-01'
		timestamp NULL: '2026-03-01 14:30:05'
		timestamp(6) NULL: '2026-03-01 14:30:05.123456'
		time: '14:30:05'
		time(6): '14:30:05.123456'
		year: 2026
	`),
	parseGroup("labels", `
		enum('a','b'): 'a' | 'b'
		enum('a','b','c'): 'a' | 'c'
		enum('b','a'): 'a' | 'b'
		enum('a','x'): 'a' | 'x'
		set('a','b'): 'a' | 'b'
		set('b','a','c'): 'a' | 'c'
	`),
	parseGroup("bits", `
		bit(4): b'1111'
		bit(8): b'11111111'
	`),
	parseGroup("json", `
		json: '{"a": 1}'
	`),
}

var bytesType = regexp.MustCompile("binary|blob")

// adaptToMySQL compares bytes as bytes, and reads a text column as the characters that it makes of them.
func adaptToMySQL(p *pair, from, to string) {
	switch {
	case bytesType.MatchString(to):
		p.read = "SELECT id, HEX(c) FROM t"
	case bytesType.MatchString(from):
		p.readTarget = "SELECT id, CONVERT(c USING utf16) FROM t"
	}
}

const (
	twoCases         = "INSERT INTO t VALUES ('ann', 1, 1); INSERT INTO t VALUES ('Ann', 2, 2)"
	caseSensitiveKey = "(id varchar(9) COLLATE utf8mb4_bin PRIMARY KEY, a int, b int)"
	caseBlindKey     = "(id varchar(9) PRIMARY KEY, a int, b int)"
	lowRange         = keyed + " PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (3)"
)

var mysqlShapes = shapes([]pair{
	{name: "key loses case", source: caseSensitiveKey, target: caseBlindKey, writes: twoCases, drift: inKey("id")},
	{
		name:   "key gains case",
		source: caseBlindKey,
		target: caseSensitiveKey,
		writes: "INSERT INTO t VALUES ('ann', 1, 1); UPDATE t SET a = 2 WHERE id = 'ANN'",
		drift:  inKey("id"),
	},
	{
		name:   "partition missing",
		source: lowRange + ", PARTITION p1 VALUES LESS THAN (9))",
		target: lowRange + ")",
		writes: churn,
		drift:  inPartitions,
	},
	{
		name:   "plain into partitions",
		source: keyed,
		target: keyed + " PARTITION BY HASH (id) PARTITIONS 2",
		writes: churn,
		drift:  inPartitions,
	},
	{
		name:   "keyless with a blob",
		source: "(id int, a int, b blob)",
		target: "(id int, a int, b blob)",
		writes: "INSERT INTO t VALUES (1, 1, 'x'), (1, 1, 'y'); UPDATE t SET a = 2 WHERE b = 'y'",
		drift:  inKey("b"),
	},
	{
		name:   "surrogate target key",
		source: keyless,
		target: "(id int, a int, b int, x int AUTO_INCREMENT PRIMARY KEY)",
		writes: churn,
		drift:  inKey("id", "x"),
	},
	{
		name:   "target numbers its key",
		source: keyed,
		target: "(id int AUTO_INCREMENT PRIMARY KEY, a int, b int)",
		writes: churn,
		drift:  inGeneration("id"),
	},
	{
		name:   "extra column and a wider one",
		source: keyed,
		target: "(id int PRIMARY KEY, a bigint, b int, x int)",
		writes: churn,
		drift:  inType("a").and(inLayout("x")),
	},
	{
		name:       "missing column and a wider one",
		source:     keyed,
		target:     "(id int PRIMARY KEY, a bigint)",
		writes:     churn,
		readTarget: "SELECT id, a, NULL FROM t",
		drift:      inType("a").and(inLayout("b")),
	},
	{
		name:   "virtual into plain",
		source: "(id int PRIMARY KEY, a int, b int AS (a * 2))",
		target: keyed,
		writes: "INSERT INTO t (id, a) VALUES (1, 2)",
		drift:  inGeneration("b"),
	},
	{
		name:   "plain into virtual",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int AS (a * 3))",
		writes: churn,
		drift:  inGeneration("b"),
	},
	{
		name:   "virtual otherwise",
		source: "(id int PRIMARY KEY, a int, b int AS (a * 2))",
		target: "(id int PRIMARY KEY, a int, b int AS (a * 3))",
		writes: "INSERT INTO t (id, a) VALUES (1, 2)",
		drift:  inGeneration("b"),
	},
	{
		name:   "invisible on the target",
		source: keyed,
		target: "(id int PRIMARY KEY, a int INVISIBLE, b int)",
		writes: churn,
		drift:  inLayout("a"),
	},
	{
		name:   "column in another case",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, B int)",
		writes: churn,
		drift:  inName("b", "B"),
	},
	{
		name:   "trigger",
		source: keyed,
		target: keyed + "; CREATE TRIGGER t_g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 0",
		writes: churn,
		drift:  inTrigger,
	},
})
