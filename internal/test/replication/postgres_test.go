package replication

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const postgresOwnTypes = "CREATE TYPE own_ab AS ENUM ('a', 'b'); CREATE TYPE own_cba AS ENUM ('c', 'b', 'a'); CREATE DOMAIN own_short AS varchar(10);"

var postgresKinds = kinds(`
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

timestamp: '2026-03-01 14:30:05.123456'
date: '2026-03-01'
timestamp(0): '2026-03-01 14:30:05'
timestamp(3): '2026-03-01 14:30:05.123'
timestamptz: '2026-03-01 14:30:05.123456+02'
time: '14:30:05.123456'
time(0): '14:30:05'
interval: '14:30:05.123456' | '1 year 2 days'

integer[]: '{1,2}' | '{2147483647}'
bigint[]: '{1,2}' | '{9223372036854775807}'
text[]: '{x,y}'

boolean: true | false

bytea: '\x00ff' | repeat('x', 300)::bytea

jsonb: '{"a": 1}'

uuid: 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'
`)

func published(as string) func(*pair) { return func(p *pair) { p.publication = as } }

func inBinary(p *pair) { p.binary = true }

const (
	full      = "; ALTER TABLE t REPLICA IDENTITY FULL"
	byIndex   = "(id int NOT NULL, a int, b int); CREATE UNIQUE INDEX u ON t (id); ALTER TABLE t REPLICA IDENTITY USING INDEX u"
	lowPart   = keyed + " PARTITION BY RANGE (id); CREATE TABLE t_low PARTITION OF t FOR VALUES FROM (0) TO (3)"
	bothParts = lowPart + "; CREATE TABLE t_high PARTITION OF t FOR VALUES FROM (3) TO (9)"
	viaRoot   = "FOR TABLE t WITH (publish_via_partition_root = true)"
	rewriter  = keyed + "; CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.a = 0; RETURN NEW; END$$; CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()"
)

var postgresShapes = []pair{
	shape("keyless and full", keyless+full, keyless, churn),
	shape("keyed and full into keyless", keyed+full, keyless, churn),
	shape("full into keyed", keyed+full, keyed, churn),
	shape("keyed into full", keyed, keyless+full, churn),
	shape("keyed into keyed and full", keyed, keyed+full, churn),
	shape("full with json", "(id int, a int, b int, j json DEFAULT '1')"+full, "(id int, a int, b int, j json)", churn),
	shape("full with json only on the target", "(id int, a int, b int, j jsonb DEFAULT '1')"+full, "(id int, a int, b int, j json)", churn),
	shape("full with an extra defaulted column", keyless+full, "(id int, a int, b int, x int DEFAULT 1)", churn),
	shape("full with an extra column", keyless+full, "(id int, a int, b int, x int)", churn),
	shape("identity nothing", keyed+"; ALTER TABLE t REPLICA IDENTITY NOTHING", keyed, churn),
	shape("identity by index", byIndex, byIndex, churn),
	shape("index into primary key", byIndex, keyed, churn),
	shape("primary key into index", keyed, byIndex, churn),
	shape("deferrable source key", "(id int PRIMARY KEY DEFERRABLE, a int, b int)", keyed, churn),
	shape("deferrable target key", keyed, "(id int PRIMARY KEY DEFERRABLE, a int, b int)", churn),
	shape("identity always", keyed, "(id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, a int, b int)", churn),
	shape("extra serial", keyed, "(id int PRIMARY KEY, a int, b int, x serial)", churn),
	shape("extra identity", keyed, "(id int PRIMARY KEY, a int, b int, x int GENERATED ALWAYS AS IDENTITY)", churn),
	shape("surrogate target key", keyed, "(id int, a int, b int, x serial PRIMARY KEY)", churn),
	shape("column in another case", keyed, `(id int PRIMARY KEY, a int, "B" int)`, churn, readsTarget("SELECT * FROM t")),
	shape("domain with a check", keyed, "CREATE DOMAIN small AS int CHECK (VALUE < 5); CREATE TABLE t (id int PRIMARY KEY, a small, b int)", churn),
	shape("ordinary trigger", keyed, rewriter, churn),
	shape("trigger that always fires", keyed, rewriter+"; ALTER TABLE t ENABLE ALWAYS TRIGGER g", churn),
	shape("same partitions", bothParts, bothParts, churn),
	shape("partition narrower", bothParts, lowPart+"; CREATE TABLE t_high PARTITION OF t FOR VALUES FROM (4) TO (9)", churn),
	shape("source-only generated", "(id int PRIMARY KEY, a int, b int, x int GENERATED ALWAYS AS (a * 2) STORED)", keyed, churn),
	shape("partition missing by the root", bothParts, lowPart, churn, published(viaRoot)),
	shape("partitions into plain by the root", bothParts, keyed, churn, published(viaRoot)),
	shape("plain into partitions", keyed, bothParts, churn+"; INSERT INTO t VALUES (99, 0, 0)"),
	shape("column list", keyed, "(id int PRIMARY KEY, a int)", churn, published("FOR TABLE t (id, a)"), reads("SELECT id, a FROM t")),
	shape("column list skips a shared column", keyed, keyed, churn, published("FOR TABLE t (id, a)")),
	shape("column list skips a NOT NULL column", "(id int PRIMARY KEY, a int, b int NOT NULL)", "(id int PRIMARY KEY, a int, b int NOT NULL)", churn, published("FOR TABLE t (id, a)")),
	shape("column list skips the key", keyed, keyless, churn, published("FOR TABLE t (a, b)")),
	shape("column list and full", keyed+full, keyed, churn, published("FOR TABLE t (id, a, b)")),
	shape("row filter on the key", keyed, keyed, churn, published("FOR TABLE t WHERE (id > 0)")),
	shape("row filter off the key", keyed, keyed, churn, published("FOR TABLE t WHERE (a > 0)")),
	shape("row filter and full", keyed+full, keyed, churn, published("FOR TABLE t WHERE (a > 0)")),
	shape("only inserts, keyless", keyless, keyless, insert, published("FOR TABLE t WITH (publish = 'insert')")),
	shape("only inserts, with updates", keyed, keyed, churn, published("FOR TABLE t WITH (publish = 'insert')")),
	shape("only inserts, keyless with json", "(id int, a int, b int, j json)", "(id int, a int, b int, j json)", insert, published("FOR TABLE t WITH (publish = 'insert')")),
	shape("not published", keyed+"; CREATE TABLE other (id int PRIMARY KEY)", keyed+"; CREATE TABLE other (id int PRIMARY KEY)", churn, published("FOR TABLE other")),
	shape("binary", keyed, keyed, churn, inBinary),
	shape("binary and wider", keyed, "(id int PRIMARY KEY, a bigint, b int)", churn, inBinary),
	shape("binary text", "(id int PRIMARY KEY, a varchar(9), b int)", "(id int PRIMARY KEY, a text, b int)", churn, inBinary),
}

func TestPostgres(t *testing.T) {
	t.Parallel()
	pairs := slices.Concat(commonShapes, postgresShapes, sample(typePairs(postgresKinds, postgresOwnTypes), 7))
	for batch := range slices.Chunk(pairs, MaxSubscriptions) {
		replicatePostgres(t, batch)
	}
	t.Logf("%d pairs", len(pairs))
}

// replicatePostgres gives each pair a schema, a publication and a subscription, all of one name.
func replicatePostgres(t *testing.T, pairs []pair) {
	link := NewPostgres(t)
	defer link.Unsubscribe(t)
	var create, read [2]string
	subscribe, write := "", "\\set ON_ERROR_STOP 0\n"
	publish := func(name string, p pair) string {
		return fmt.Sprintf("CREATE PUBLICATION %s %s;\n", name, cmp.Or(p.publication, "FOR TABLE t"))
	}
	for i, p := range pairs {
		name := fmt.Sprint("p", i)
		use := "SET search_path = " + name + ";\n"
		for side, script := range []string{p.source + publish(name, p), p.target} {
			create[side] += "CREATE SCHEMA " + name + ";" + use + script
			read[side] += use + "SELECT '#';" + p.reading(side) + ";\n"
		}
		subscribe += link.Subscription(name, name, fmt.Sprint("binary = ", p.binary))
		write += use + strings.Join(append(slices.Clip(p.writes), ""), ";\n\\if :ERROR\n\\echo "+name+" :SQLSTATE\n\\endif\n")
	}
	link.Source.Exec(t, create[0])
	link.Target.Exec(t, create[1]+subscribe)
	stopped := map[string]string{}
	for line := range strings.Lines(link.Source.Exec(t, write)) {
		name, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		if stopped[name] = "the source refused a write"; state != "55000" && state != "42P10" {
			t.Errorf("a write of %s in the batch of %q is wrong in itself: SQLSTATE %s", name, pairs[0].name, state)
		}
	}
	for _, name := range link.CatchUp(t) {
		stopped[name] = "the subscription stopped"
	}
	sources, targets := readBack(t, link.Source, read[0]), readBack(t, link.Target, read[1])
	liveSource, liveTarget := load(t, introspect.Source{Location: link.Source.URL()}), load(t, introspect.Source{Location: link.Target.URL()})
	for i, p := range pairs {
		name := fmt.Sprint("p", i)
		seen := outcome{stopped[name], sources[i], targets[i]}
		options := diff.Options{Pipeline: diff.Pipeline{Inputs: []string{"postgres-logical"}, Settings: map[string]string{"publication": name, "binary": fmt.Sprint(p.binary)}}}
		judge(t, p, seen, "DDL", fromDDL(t, schema.Postgres, p.source+publish(name, p)), fromDDL(t, schema.Postgres, p.target), options)
		options.Schemas = []string{name}
		judge(t, p, seen, "live", liveSource, liveTarget, options)
	}
}
