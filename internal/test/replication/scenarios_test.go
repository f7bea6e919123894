package replication

import (
	"cmp"
	"regexp"
)

// scenario is a change to the table t.
type scenario struct {
	name   string
	change string
	// targetChange is the user's own script for the target, if there is one.
	targetChange string
	// write replaces the usual one after the change. In a write, # is a new key.
	write string
	// table replaces the usual one.
	table string
	// drift is run on the target beforehand.
	drift string
	// byHand is set when the runbook asks for more than the test can do.
	byHand bool
	// onlyRunbook is set when the harm of the scripts alone depends on which runs first.
	onlyRunbook bool
}

const (
	usualTable = "(id int PRIMARY KEY, n int, name varchar(9), amount decimal(9,4), must int NOT NULL)"
	usualWrite = "INSERT INTO t (id, n, name, amount, must) VALUES (#, #, 'x', 1.2345, 1); UPDATE t SET n = n + 1 WHERE id = # - 1"
)

func (s scenario) tables() string { return "CREATE TABLE t " + cmp.Or(s.table, usualTable) + ";" }

// newWrite is the write that fits the table after the change.
func (s scenario) newWrite() string { return cmp.Or(s.write, usualWrite) }

// thenSet is the usual write, and then an update of its row.
func thenSet(assignment string) string {
	return usualWrite + "; UPDATE t SET " + assignment + " WHERE id = #"
}

// renamed is the usual write under another name.
func renamed(from, to string) string {
	return regexp.MustCompile(`\b`+from+`\b`).ReplaceAllString(usualWrite, to)
}

const withoutMust = "INSERT INTO t (id, n, name) VALUES (#, #, 'x')"

var commonScenarios = []scenario{
	{name: "add a column", change: "ALTER TABLE t ADD note varchar(20)", write: thenSet("note = 'new'")},
	{name: "add a column with a default", change: "ALTER TABLE t ADD state int NOT NULL DEFAULT 7"},
	{
		name:   "add and fill a column",
		change: "ALTER TABLE t ADD twice int; UPDATE t SET twice = id * 2",
		write:  thenSet("twice = 1"),
	},
	{name: "drop a required column", change: "ALTER TABLE t DROP COLUMN must", write: withoutMust},
	{name: "rename a column", change: "ALTER TABLE t RENAME COLUMN name TO title", write: renamed("name", "title")},
	{name: "rename the table", change: "ALTER TABLE t RENAME TO u", write: renamed("t", "u")},
	{
		name:   "replace a column by a copy",
		write:  thenSet("must = 5000000000"),
		change: "ALTER TABLE t ADD wide bigint; UPDATE t SET wide = must; ALTER TABLE t DROP COLUMN must; ALTER TABLE t RENAME COLUMN wide TO must",
	},
	{
		name:   "change a default",
		change: "ALTER TABLE t ALTER COLUMN n SET DEFAULT 3",
		write:  "INSERT INTO t (id, must) VALUES (#, 1)",
	},
	{name: "add an index", change: "CREATE INDEX t_n ON t (n)"},
	{name: "add a check", change: "ALTER TABLE t ADD CONSTRAINT positive CHECK (must > 0)"},
	{name: "truncate", change: "TRUNCATE TABLE t"},
	{
		name:   "create a table",
		change: "CREATE TABLE u (id int PRIMARY KEY, v varchar(5))",
		write:  "INSERT INTO u VALUES (#, 'v')",
	},
	{
		name:   "drop the table",
		change: "CREATE TABLE u (id int PRIMARY KEY); DROP TABLE t",
		write:  "INSERT INTO u VALUES (#)",
	},
}

const partitioned = usualTable + " PARTITION BY RANGE (id); CREATE TABLE t_low PARTITION OF t FOR VALUES FROM (MINVALUE) TO (3); " +
	"CREATE TABLE t_mid PARTITION OF t FOR VALUES FROM (3) TO (100000)"

var postgresScenarios = []scenario{
	{
		name:   "widen",
		change: "ALTER TABLE t ALTER name TYPE varchar(40), ALTER n TYPE bigint",
		write:  thenSet("name = repeat('x', 40), n = 5000000000"),
	},
	{name: "allow NULL", change: "ALTER TABLE t ALTER must DROP NOT NULL", write: withoutMust},
	{name: "forbid NULL", change: "ALTER TABLE t ALTER name SET NOT NULL"},
	{
		name:   "drop an optional column",
		table:  "(id int PRIMARY KEY, n int, name varchar(9), amount decimal(9,4), must int)",
		change: "ALTER TABLE t DROP must",
		write:  withoutMust,
	},
	{name: "round stored values", change: "ALTER TABLE t ALTER amount TYPE numeric(9,2)"},
	{name: "recompute stored values", change: "ALTER TABLE t ALTER must TYPE bigint USING must * 100"},
	{
		name:   "widen under a view",
		table:  usualTable + "; CREATE VIEW names AS SELECT id, name FROM t",
		change: "DROP VIEW names; ALTER TABLE t ALTER name TYPE varchar(40); CREATE VIEW names AS SELECT id, name FROM t",
		write:  thenSet("name = repeat('x', 40)"),
	},
	{
		name:   "rename a label",
		table:  usualTable + "; CREATE TYPE mood AS ENUM ('sad', 'ok'); ALTER TABLE t ADD feels mood DEFAULT 'ok'",
		change: "ALTER TYPE mood RENAME VALUE 'ok' TO 'fine'",
	},
	{name: "add a column of an extension's type", change: "CREATE EXTENSION citext; ALTER TABLE t ADD mail citext"},
	{
		name:         "one data migration on both sides",
		change:       "ALTER TABLE t ALTER must TYPE bigint; UPDATE t SET must = must * 100",
		targetChange: "ALTER TABLE t ALTER must TYPE bigint; UPDATE t SET must = must * 100",
		onlyRunbook:  true,
	},
	{name: "drop the key", change: "ALTER TABLE t DROP CONSTRAINT t_pkey"},
	{
		name:   "widen the key",
		change: "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id, must)",
		write:  usualWrite + "; INSERT INTO t (id, must) VALUES (-#, 1); INSERT INTO t (id, must) VALUES (-#, 2); DELETE FROM t WHERE id = -#",
	},
	{
		name:   "drop a unique key",
		table:  usualTable + "; ALTER TABLE t ADD code int CONSTRAINT one_code UNIQUE",
		change: "ALTER TABLE t DROP CONSTRAINT one_code",
		write:  thenSet("code = 1"),
	},
	{
		name:   "add a partition",
		table:  partitioned,
		change: "CREATE TABLE t_high PARTITION OF t FOR VALUES FROM (100000) TO (900000)",
		write:  "INSERT INTO t (id, must) VALUES (100000 + #, 1)",
	},
	{name: "drop a partition", table: partitioned, change: "DROP TABLE t_low"},
	{
		name:         "both scripts",
		change:       "ALTER TABLE t ADD note text; ALTER TABLE t DROP must",
		targetChange: "ALTER TABLE t DROP must; ALTER TABLE t ADD note text",
		table:        "(id int PRIMARY KEY, n int, name varchar(9), amount decimal(9,4), must int)",
		write:        "INSERT INTO t (id, note) VALUES (#, 'x')",
	},
	{
		name:         "a target script that is too short",
		change:       "ALTER TABLE t ADD note varchar(20)",
		targetChange: "ALTER TABLE t ADD note varchar(5)",
		write:        thenSet("note = repeat('x', 20)"),
	},
}

var mysqlScenarios = []scenario{
	{
		name:   "widen",
		change: "ALTER TABLE t MODIFY name varchar(40), MODIFY n bigint",
		write:  thenSet("name = repeat('x', 40), n = 5000000000"),
	},
	{name: "add in the middle", change: "ALTER TABLE t ADD note int AFTER id", write: thenSet("note = 1")},
	{name: "reorder", change: "ALTER TABLE t MODIFY must int NOT NULL FIRST"},
	{name: "rename and retype", change: "ALTER TABLE t CHANGE name title varchar(30)", write: renamed("name", "title")},
	{
		name:   "add behind the replica's own column",
		drift:  "ALTER TABLE t ADD own int",
		change: "ALTER TABLE t ADD note int",
		write:  thenSet("note = 1"),
	},
	{
		name:   "add what the replica has",
		drift:  "ALTER TABLE t ADD note int",
		change: "ALTER TABLE t ADD note int",
		byHand: true,
	},
	{
		name:   "drop an index that the replica lacks",
		table:  usualTable + "; CREATE INDEX t_n ON t (n)",
		drift:  "DROP INDEX t_n ON t",
		change: "DROP INDEX t_n ON t",
		byHand: true,
	},
}
