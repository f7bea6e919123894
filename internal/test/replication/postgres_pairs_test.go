package replication

import (
	"strings"
)

// A group of one type is there to meet the first types of the others.
var postgresTypes = []typeGroup{
	parseGroup("numbers", `
		integer: 2 | 16777217 | 2147483647 | -2147483648
		smallint: 2 | 32767 | -32768
		bigint: 2 | 16777217 | 9007199254740993 | 9223372036854775807 | -9223372036854775808
		numeric(9,0): 2 | 16777217 | 999999999 | -999999999
		numeric(10,2): 1.25 | 99999999.99 | -99999999.99
		numeric(12,4): 1.2345 | 99999999.9999 | -99999999.9999
		numeric: 1.23456789012345678901234567 | 1e30
		real: 1.2345678 | -1.2345678e-20 | 1e30
		double precision: 1.2345678901234567 | 1e300
		text: '1.25x' | repeat('x', 300)
		varchar(10): '1.25x' | repeat('é', 10)
	`),
	parseGroup("strings", `
		text: 'x' | repeat('x', 300)
		varchar(10): 'x' | repeat('é', 10)
		varchar(50): 'x' | repeat('é', 50)
		char(10): 'x' | repeat('é', 10)
		own_short: 'x' | repeat('é', 10)
		own_ab: 'a' | 'b'
		own_cba: 'a' | 'b' | 'c'
		uuid: 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
		json: '{"b": 1,  "a": 2, "a": 3}' | to_json(repeat('x', 300))
		jsonb: '{"a": 1}' | to_jsonb(repeat('x', 300))
	`),
	parseGroup("times", `
		timestamp: '2026-03-01 14:30:05.123456'
		date: '2026-03-01'
		timestamp(0): '2026-03-01 14:30:05'
		timestamp(3): '2026-03-01 14:30:05.123'
		timestamptz: '2026-03-01 14:30:05.123456+02'
		time: '14:30:05.123456'
		time(0): '14:30:05'
		interval: '14:30:05.123456' | '1 year 2 days'
	`),
	parseGroup("arrays", `
		integer[]: '{1,2}' | '{2147483647}'
		bigint[]: '{1,2}' | '{9223372036854775807}'
		text[]: '{x,y}'
	`),
	parseGroup("boolean", `
		boolean: true | false
	`),
	parseGroup("bytes", `
		bytea: '\x00ff' | repeat('x', 300)::bytea
	`),
	parseGroup("json", `
		jsonb: '{"a": 1}'
	`),
	parseGroup("uuid", `
		uuid: 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
	`),
}

const postgresOwnTypes = "CREATE TYPE own_ab AS ENUM ('a', 'b'); CREATE TYPE own_cba AS ENUM ('c', 'b', 'a'); CREATE DOMAIN own_short AS varchar(10);"

// readAsBytes reads the types whose printed form would pass for the text of their hex digits.
var readAsBytes = map[string]string{
	"bytea": "SELECT id, encode(c, 'escape') FROM t",
	"uuid":  "SELECT id, encode(uuid_send(c), 'escape') FROM t",
}

func adaptToPostgres(p *pair, from, to string) {
	if strings.HasPrefix(from, "own_") {
		p.source = postgresOwnTypes + p.source
	}
	if strings.HasPrefix(to, "own_") {
		p.target = postgresOwnTypes + p.target
	}

	switch {
	case to == "bytea":
		p.read = readAsBytes[from]
		p.readTarget = readAsBytes[to]
	case from == "bytea":
		p.read = readAsBytes[from]
		p.readTarget = readEverything
	}
}

const (
	fullIdentity   = "; ALTER TABLE t REPLICA IDENTITY FULL"
	byIndex        = "(id int NOT NULL, a int, b int); CREATE UNIQUE INDEX u ON t (id); ALTER TABLE t REPLICA IDENTITY USING INDEX u"
	lowPartition   = keyed + " PARTITION BY RANGE (id); CREATE TABLE t_low PARTITION OF t FOR VALUES FROM (0) TO (3)"
	bothPartitions = lowPartition + "; CREATE TABLE t_high PARTITION OF t FOR VALUES FROM (3) TO (9)"
	viaRoot        = "FOR TABLE t WITH (publish_via_partition_root = true)"
	withTrigger    = keyed + "; CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.a = 0; RETURN NEW; END$$; " +
		"CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()"
)

var postgresShapes = shapes([]pair{
	{name: "keyless and full", source: keyless + fullIdentity, target: keyless, writes: churn, drift: inKey()},
	{name: "keyed and full into keyless", source: keyed + fullIdentity, target: keyless, writes: churn, drift: inKey("id")},
	{name: "full into keyed", source: keyed + fullIdentity, target: keyed, writes: churn, drift: inKey()},
	{name: "keyed into full", source: keyed, target: keyless + fullIdentity, writes: churn, drift: inKey("id")},
	{name: "keyed into keyed and full", source: keyed, target: keyed + fullIdentity, writes: churn, drift: inKey()},
	{
		name:   "full with json",
		source: "(id int, a int, b int, j json DEFAULT '1')" + fullIdentity,
		target: "(id int, a int, b int, j json)",
		writes: churn,
		drift:  inKey("j"),
	},
	{
		name:   "full with json only on the target",
		source: "(id int, a int, b int, j jsonb DEFAULT '1')" + fullIdentity,
		target: "(id int, a int, b int, j json)",
		writes: churn,
		drift:  inKey("j"),
	},
	{
		name:   "full with an extra defaulted column",
		source: keyless + fullIdentity,
		target: "(id int, a int, b int, x int DEFAULT 1)",
		writes: churn,
		drift:  inKey("x"),
	},
	{
		name:   "full with an extra column",
		source: keyless + fullIdentity,
		target: "(id int, a int, b int, x int)",
		writes: churn,
		drift:  inKey("x"),
	},
	{
		name:   "identity nothing",
		source: keyed + "; ALTER TABLE t REPLICA IDENTITY NOTHING",
		target: keyed,
		writes: churn,
		drift:  inKey(),
	},
	{name: "identity by index", source: byIndex, target: byIndex, writes: churn, drift: noDrift},
	{name: "index into primary key", source: byIndex, target: keyed, writes: churn, drift: inKey("id")},
	{name: "primary key into index", source: keyed, target: byIndex, writes: churn, drift: inKey("id")},
	{
		name:   "deferrable source key",
		source: "(id int PRIMARY KEY DEFERRABLE, a int, b int)",
		target: keyed,
		writes: churn,
		drift:  inKey("id"),
	},
	{
		name:   "deferrable target key",
		source: keyed,
		target: "(id int PRIMARY KEY DEFERRABLE, a int, b int)",
		writes: churn,
		drift:  inKey("id"),
	},
	{
		name:   "identity always",
		source: keyed,
		target: "(id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, a int, b int)",
		writes: churn,
		drift:  inGeneration("id"),
	},
	{
		name:   "extra serial",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int, x serial)",
		writes: churn,
		drift:  inLayout("x"),
	},
	{
		name:   "extra identity",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int, x int GENERATED ALWAYS AS IDENTITY)",
		writes: churn,
		drift:  inLayout("x"),
	},
	{
		name:   "surrogate target key",
		source: keyed,
		target: "(id int, a int, b int, x serial PRIMARY KEY)",
		writes: churn,
		drift:  inKey("id", "x"),
	},
	{
		name:       "column in another case",
		source:     keyed,
		target:     `(id int PRIMARY KEY, a int, "B" int)`,
		writes:     churn,
		readTarget: "SELECT * FROM t",
		drift:      inName("b", "B"),
	},
	{
		name:   "domain with a check",
		source: keyed,
		target: "CREATE DOMAIN small AS int CHECK (VALUE < 5); CREATE TABLE t (id int PRIMARY KEY, a small, b int)",
		writes: churn,
		drift:  inConstraint("a"),
	},
	{name: "ordinary trigger", source: keyed, target: withTrigger, writes: churn, drift: inTrigger},
	{
		name:   "trigger that always fires",
		source: keyed,
		target: withTrigger + "; ALTER TABLE t ENABLE ALWAYS TRIGGER g",
		writes: churn,
		drift:  inTrigger,
	},
	{name: "same partitions", source: bothPartitions, target: bothPartitions, writes: churn, drift: noDrift},
	{
		name:   "partition narrower",
		source: bothPartitions,
		target: lowPartition + "; CREATE TABLE t_high PARTITION OF t FOR VALUES FROM (4) TO (9)",
		writes: churn,
		drift:  inPartitions,
	},
	{
		name:   "source-only generated",
		source: "(id int PRIMARY KEY, a int, b int, x int GENERATED ALWAYS AS (a * 2) STORED)",
		target: keyed,
		writes: churn,
		drift:  inGeneration("x"),
	},
	{
		name:        "partition missing by the root",
		source:      bothPartitions,
		target:      lowPartition,
		writes:      churn,
		publication: viaRoot,
		drift:       inPartitions,
	},
	{
		name:        "partitions into plain by the root",
		source:      bothPartitions,
		target:      keyed,
		writes:      churn,
		publication: viaRoot,
		drift:       inPartitions,
	},
	{
		name:   "plain into partitions",
		source: keyed,
		target: bothPartitions,
		writes: churn + "; INSERT INTO t VALUES (99, 0, 0)",
		drift:  inPartitions,
	},
	{
		name:        "column list",
		source:      keyed,
		target:      "(id int PRIMARY KEY, a int)",
		writes:      churn,
		publication: "FOR TABLE t (id, a)",
		read:        "SELECT id, a FROM t",
		drift:       inPublication("b"),
	},
	{
		name:        "column list skips a shared column",
		source:      keyed,
		target:      keyed,
		writes:      churn,
		publication: "FOR TABLE t (id, a)",
		drift:       inPublication("b"),
	},
	{
		name:        "column list skips a NOT NULL column",
		source:      "(id int PRIMARY KEY, a int, b int NOT NULL)",
		target:      "(id int PRIMARY KEY, a int, b int NOT NULL)",
		writes:      churn,
		publication: "FOR TABLE t (id, a)",
		drift:       inPublication("b"),
	},
	{
		name:        "column list skips the key",
		source:      keyed,
		target:      keyless,
		writes:      churn,
		publication: "FOR TABLE t (a, b)",
		drift:       inKey("id"),
	},
	{
		name:        "column list and full",
		source:      keyed + fullIdentity,
		target:      keyed,
		writes:      churn,
		publication: "FOR TABLE t (id, a, b)",
		drift:       inKey(),
	},
	{
		name:        "row filter on the key",
		source:      keyed,
		target:      keyed,
		writes:      churn,
		publication: "FOR TABLE t WHERE (id > 0)",
		drift:       inKey("id"),
	},
	{
		name:        "row filter off the key",
		source:      keyed,
		target:      keyed,
		writes:      churn,
		publication: "FOR TABLE t WHERE (a > 0)",
		drift:       inKey("a"),
	},
	{
		name:        "row filter and full",
		source:      keyed + fullIdentity,
		target:      keyed,
		writes:      churn,
		publication: "FOR TABLE t WHERE (a > 0)",
		drift:       inKey("a"),
	},
	{
		name:        "only inserts, keyless",
		source:      keyless,
		target:      keyless,
		writes:      inserts,
		publication: "FOR TABLE t WITH (publish = 'insert')",
		drift:       inKey(),
	},
	{
		name:        "only inserts, with updates",
		source:      keyed,
		target:      keyed,
		writes:      churn,
		publication: "FOR TABLE t WITH (publish = 'insert')",
		drift:       inPublication(wholeTable),
	},
	{
		name:        "only inserts, keyless with json",
		source:      "(id int, a int, b int, j json)",
		target:      "(id int, a int, b int, j json)",
		writes:      inserts,
		publication: "FOR TABLE t WITH (publish = 'insert')",
		drift:       inKey("j"),
	},
	{
		name:        "not published",
		source:      keyed + "; CREATE TABLE other (id int PRIMARY KEY)",
		target:      keyed + "; CREATE TABLE other (id int PRIMARY KEY)",
		writes:      churn,
		publication: "FOR TABLE other",
		drift:       inPublication(wholeTable),
	},
	{name: "binary", source: keyed, target: keyed, writes: churn, binary: true, drift: noDrift},
	{
		name:   "binary and wider",
		source: keyed,
		target: "(id int PRIMARY KEY, a bigint, b int)",
		writes: churn,
		binary: true,
		drift:  inType("a"),
	},
	{
		name:   "binary text",
		source: "(id int PRIMARY KEY, a varchar(9), b int)",
		target: "(id int PRIMARY KEY, a text, b int)",
		writes: churn,
		binary: true,
		drift:  inType("a"),
	},
})
