package replication

// Tables, as what follows CREATE TABLE t.
const (
	keyed   = "(id int PRIMARY KEY, a int, b int)"
	keyless = "(id int, a int, b int)"
)

// Writes.
const (
	inserts = "INSERT INTO t (id, a, b) VALUES (1, 10, 20), (2, 11, 21), (3, 12, 22)"
	churn   = inserts + "; UPDATE t SET a = 15 WHERE id = 1; DELETE FROM t WHERE id = 2"
	twins   = "INSERT INTO t (id, a, b) VALUES (1, 10, 20); INSERT INTO t (id, a, b) VALUES (2, 10, 20)"
	nulls   = "INSERT INTO t (id, a, b) VALUES (1, NULL, NULL)"
)

// commonShapes are valid on both engines.
var commonShapes = shapes([]pair{
	{name: "identical", source: keyed, target: keyed, writes: churn, drift: noDrift},
	{
		name:   "like columns swapped",
		source: keyed,
		target: "(id int PRIMARY KEY, b int, a int)",
		writes: churn,
		drift:  inLayout("a", "b"),
	},
	{
		name:   "unlike columns swapped",
		source: "(id int PRIMARY KEY, a int, b varchar(9))",
		target: "(id int PRIMARY KEY, b varchar(9), a int)",
		writes: churn,
		drift:  inLayout("a", "b"),
	},
	{
		name:       "last column missing",
		source:     keyed,
		target:     "(id int PRIMARY KEY, a int)",
		writes:     churn,
		readTarget: "SELECT id, a, NULL FROM t",
		drift:      inLayout("b"),
	},
	{
		name:       "middle column missing",
		source:     keyed,
		target:     "(id int PRIMARY KEY, b int)",
		writes:     churn,
		readTarget: "SELECT id, NULL, b FROM t",
		drift:      inLayout("a", "b"),
	},
	{
		name:       "unlike middle column missing",
		source:     "(id int PRIMARY KEY, a varchar(9), b int)",
		target:     "(id int PRIMARY KEY, b int)",
		writes:     churn,
		readTarget: "SELECT id, NULL, b FROM t",
		drift:      inLayout("a", "b"),
	},
	{
		name:       "column renamed",
		source:     keyed,
		target:     "(id int PRIMARY KEY, a int, z int)",
		writes:     churn,
		readTarget: "SELECT id, a, z FROM t",
		drift:      inLayout("b", "z"),
	},
	{
		name:   "extra column last",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int, x int)",
		writes: churn,
		drift:  inLayout("x"),
	},
	{
		name:   "extra column in the middle",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, x int, b int)",
		writes: churn,
		drift:  inLayout("x", "b"),
	},
	{
		name:   "unlike extra column in the middle",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, x date, b int)",
		writes: churn,
		drift:  inLayout("x", "b"),
	},
	{
		name:   "extra NOT NULL",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int, x int NOT NULL)",
		writes: churn,
		drift:  inLayout("x"),
	},
	{
		name:   "extra NOT NULL with a default",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int, x int NOT NULL DEFAULT 1)",
		writes: churn,
		drift:  inLayout("x"),
	},
	{
		name:   "target NOT NULL",
		source: keyed,
		target: "(id int PRIMARY KEY, a int NOT NULL, b int)",
		writes: nulls,
		drift:  inNullability("a"),
	},
	{
		name:   "target NOT NULL with a default",
		source: keyed,
		target: "(id int PRIMARY KEY, a int NOT NULL DEFAULT 1, b int)",
		writes: nulls,
		drift:  inNullability("a"),
	},
	{
		name:   "source NOT NULL",
		source: "(id int PRIMARY KEY, a int NOT NULL, b int)",
		target: keyed,
		writes: churn,
		drift:  inNullability("a"),
	},
	{
		name:   "defaults differ",
		source: "(id int PRIMARY KEY, a int DEFAULT 1, b int)",
		target: "(id int PRIMARY KEY, a int DEFAULT 2, b int)",
		writes: "INSERT INTO t (id) VALUES (1)",
		drift:  inDefault("a"),
	},
	{name: "target keyless", source: keyed, target: keyless, writes: churn, drift: inKey("id")},
	{name: "source keyless", source: keyless, target: keyed, writes: churn + "; " + inserts, drift: inKey("id")},
	{name: "both keyless", source: keyless, target: keyless, writes: churn, drift: inKey()},
	{
		name:   "target has only a unique key",
		source: keyed,
		target: "(id int NOT NULL UNIQUE, a int, b int)",
		writes: churn,
		drift:  inKey("id"),
	},
	{
		name:   "source-only unique",
		source: "(id int PRIMARY KEY, a int UNIQUE, b int)",
		target: keyed,
		writes: churn,
		drift:  inConstraint("a"),
	},
	{
		name:   "target-only unique",
		source: keyed,
		target: "(id int PRIMARY KEY, a int UNIQUE, b int)",
		writes: twins,
		drift:  inConstraint("a"),
	},
	{
		name:   "target-only check",
		source: keyed,
		target: "(id int PRIMARY KEY, a int CHECK (a < 5), b int)",
		writes: churn,
		drift:  inConstraint("a"),
	},
	{
		name:   "target-only foreign key",
		source: keyed,
		target: "CREATE TABLE t_parent (id int PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY, a int, b int, FOREIGN KEY (a) REFERENCES t_parent (id))",
		writes: churn,
		drift:  inConstraint("a"),
	},
	{
		name:   "target key narrower",
		source: "(id int, a int, b int, PRIMARY KEY (id, a))",
		target: keyed,
		writes: inserts + "; INSERT INTO t VALUES (1, 99, 0)",
		drift:  inKey("a"),
	},
	{
		name:   "target key wider",
		source: keyed,
		target: "(id int, a int, b int, PRIMARY KEY (id, a))",
		writes: churn + "; INSERT INTO t VALUES (9, NULL, 0)",
		drift:  inKey("a").and(inNullability("a")), // a primary key makes its columns NOT NULL
	},
	{
		name:   "target key elsewhere",
		source: keyed,
		target: "(id int, a int PRIMARY KEY, b int)",
		writes: twins,
		drift:  inKey("id", "a"),
	},
	{
		name:   "key in another order",
		source: "(id int, a int, b int, PRIMARY KEY (id, a))",
		target: "(id int, a int, b int, PRIMARY KEY (a, id))",
		writes: churn,
		drift:  inKey("id", "a"),
	},
	{
		name:   "generated into plain",
		source: "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)",
		target: keyed,
		writes: "INSERT INTO t (id, a) VALUES (1, 2)",
		drift:  inGeneration("b"),
	},
	{
		name:   "plain into generated",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 3) STORED)",
		writes: churn,
		drift:  inGeneration("b"),
	},
	{
		name:   "generated on both",
		source: "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)",
		target: "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)",
		writes: "INSERT INTO t (id, a) VALUES (1, 2)",
		drift:  inGeneration("b"),
	},
	{
		name:   "generated otherwise",
		source: "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)",
		target: "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 3) STORED)",
		writes: "INSERT INTO t (id, a) VALUES (1, 2)",
		drift:  inGeneration("b"),
	},
	{
		name:   "extra generated",
		source: keyed,
		target: "(id int PRIMARY KEY, a int, b int, x int GENERATED ALWAYS AS (a * 2) STORED)",
		writes: churn,
		drift:  inGeneration("x"),
	},
})
