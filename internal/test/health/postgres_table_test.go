package health

import "fmt"

const (
	partitioned = "CREATE TABLE b (id int PRIMARY KEY, v int) PARTITION BY RANGE (id); CREATE TABLE b1 PARTITION OF b DEFAULT"
	withV       = "CREATE TABLE b (id int PRIMARY KEY, v %s)"
)

// duplicateKey is in other words from release 18 on.
const duplicateKey = "duplicate key|insert_exists|update_exists"

// stopsWith makes a write on the source, and waits for the subscription's error.
func stopsWith(write, pattern string) func(*pair) {
	return inTurn(onSource(write), targetLogs(pattern))
}

// crashTarget has a session kill itself, upon which the server ends all others and recovers.
func crashTarget(p *pair) {
	// The slot must have moved on, or the lost rows would be sent again.
	written := p.onSource("SELECT pg_current_wal_lsn()")
	p.onTarget("CHECKPOINT")
	p.eventually("the slot to move on", func() bool {
		return p.onSource("SELECT confirmed_flush_lsn >= '"+written+"' FROM pg_replication_slots") == "t"
	})
	if _, err := p.target.Run("COPY (SELECT 1) TO PROGRAM 'kill -9 $PPID'; SELECT pg_sleep(5)"); err == nil {
		p.t.Fatal("the session lived on")
	}
	targetLogs("(?s)automatic recovery.*ready to accept connections")(p)
}

var postgresTables = []scenario{
	{
		name:   "a trigger on a partition",
		both:   partitioned,
		target: "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'; CREATE TRIGGER g BEFORE INSERT ON b1 FOR EACH ROW EXECUTE FUNCTION f()",
		spoil:  onTarget("ALTER TABLE b1 ENABLE ALWAYS TRIGGER g"),
		want:   "target-trigger warning silent", says: "partition b1",
		harm: targetGives("INSERT INTO b VALUES (1)", "SELECT count(*) FROM b", "0"),
	},
	{
		name:   "a parent's trigger that fires always on a partition",
		both:   partitioned,
		target: "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'; CREATE TRIGGER g BEFORE INSERT ON b FOR EACH ROW EXECUTE FUNCTION f()",
		spoil:  onTarget("ALTER TABLE b1 ENABLE ALWAYS TRIGGER g"),
		want:   "target-trigger warning silent", says: "partition b1",
		harm: targetGives("INSERT INTO b VALUES (1)", "SELECT count(*) FROM b", "0"),
	},
	{
		name:  "NOT NULL on a partition",
		both:  partitioned,
		spoil: onTarget("ALTER TABLE b1 ALTER v SET NOT NULL"),
		want:  "column-nullability error stops", says: "partition b1",
		harm: stopsWith("INSERT INTO b VALUES (1)", "violates not-null"),
		mend: rowsArrive,
	},
	{
		name:  "a unique index on a partition",
		both:  partitioned,
		spoil: onTarget("CREATE UNIQUE INDEX ON b1 (v)"),
		want:  "constraint-extra warning stops", says: "partition b1",
		harm: stopsWith("INSERT INTO b VALUES (1, 1), (2, 1)", duplicateKey),
		mend: rowsArrive,
	},
	{
		name:  "a check on a partition",
		both:  partitioned,
		spoil: onTarget("ALTER TABLE b1 ADD CHECK (v > 0), ADD CHECK (id IS NOT NULL)"),
		want:  "constraint-extra warning stops", says: "v > 0",
		harm: stopsWith("INSERT INTO b VALUES (1, 0)", "violates check"),
		mend: rowsArrive,
	},
	{
		name:  "NULLS NOT DISTINCT",
		both:  fmt.Sprintf(withV, "int UNIQUE"),
		spoil: onTarget("ALTER TABLE b DROP CONSTRAINT b_v_key, ADD CONSTRAINT k UNIQUE NULLS NOT DISTINCT (v)"),
		want:  "constraint-extra warning stops", says: "takes NULLs for equal",
		harm: stopsWith("INSERT INTO b VALUES (1), (2)", duplicateKey),
		mend: inTurn(onTarget("ALTER TABLE b DROP CONSTRAINT k, ADD UNIQUE (v)"), rowsArrive),
	},
	{
		name:  "a key that is deferred only on the source",
		both:  fmt.Sprintf(withV, "int UNIQUE DEFERRABLE"),
		spoil: onTarget("ALTER TABLE b DROP CONSTRAINT b_v_key, ADD CONSTRAINT k UNIQUE (v)"),
		want:  "constraint-extra warning stops", says: "deferrable only on the source",
		harm: stopsWith("INSERT INTO b VALUES (1, 1), (2, 2); UPDATE b SET v = 3 - v", duplicateKey),
		mend: inTurn(onTarget("ALTER TABLE b DROP CONSTRAINT k, ADD UNIQUE (v) DEFERRABLE"), rowsArrive),
	},
	{
		name:  "an invalid index that is still enforced",
		spoil: onTarget("CREATE UNIQUE INDEX k ON a (v); UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'k'::regclass"),
		want:  "constraint-extra warning stops", says: "UNIQUE (v)",
		harm: stopsWith("INSERT INTO a VALUES (1, 1), (2, 1)", duplicateKey),
		mend: rowsArrive,
	},
	{
		name:   "a nondeterministic collation",
		both:   "CREATE TABLE b (id text PRIMARY KEY)",
		target: "CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
		spoil:  onTarget("ALTER TABLE b ALTER id TYPE text COLLATE nocase"),
		want:   "collation-collision warning stops", says: "'a' and 'A'",
		harm: stopsWith("INSERT INTO b VALUES ('a'), ('A')", duplicateKey),
		mend: rowsArrive,
	},
	{
		name:   "a nondeterministic collation in an index",
		both:   fmt.Sprintf(withV, "text UNIQUE"),
		target: "CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
		spoil:  onTarget("CREATE UNIQUE INDEX k ON b (v COLLATE nocase)"),
		want:   "collation-collision warning stops", says: "'a' and 'A'",
		harm: stopsWith("INSERT INTO b VALUES (1, 'a'), (2, 'A')", duplicateKey),
		mend: inTurn(onTarget("DROP INDEX k"), rowsArrive),
	},
	{
		name:  "an index that converts",
		both:  fmt.Sprintf(withV, "jsonb"),
		spoil: onTarget("CREATE INDEX k ON b (((v ->> 'n')::int))"),
		want:  "index-differs warning stops", says: "converts v",
		harm: stopsWith(`INSERT INTO b VALUES (1, '{"n": "many"}')`, "invalid input syntax"),
		mend: inTurn(onTarget("DROP INDEX k"), rowsArrive),
	},
	{
		name:  "an unlogged table",
		both:  tableB,
		spoil: onTarget("ALTER TABLE b SET UNLOGGED"),
		want:  "target-refuses warning silent", says: "A crash empties it",
		harm: inTurn(targetGives("INSERT INTO b VALUES (1)", "SELECT count(*) FROM b", "1"), crashTarget,
			targetGives("SELECT 1", "SELECT count(*) FROM b", "0")),
	},
	{
		name:   "a narrower multirange",
		source: "CREATE TYPE r AS RANGE (subtype = bigint); " + fmt.Sprintf(withV, "r_multirange"),
		target: "CREATE TYPE r AS RANGE (subtype = smallint); " + fmt.Sprintf(withV, "r_multirange"),
		want:   "type-loss error stops",
		harm:   stopsWith("INSERT INTO b VALUES (1, '{[1,100000)}')", "out of range"),
		mend:   inTurn(onTarget("DROP TYPE r CASCADE; CREATE TYPE r AS RANGE (subtype = bigint); ALTER TABLE b ADD v r_multirange"), rowsArrive),
	},
	{
		name:  "a composite with fewer fields",
		both:  "CREATE TYPE c AS (x text, y int); " + fmt.Sprintf(withV, "c"),
		spoil: onTarget("ALTER TYPE c DROP ATTRIBUTE y"),
		want:  "type-loss error stops", says: "2 fields on the source and 1",
		harm: stopsWith("INSERT INTO b VALUES (1, '(a,1)')", "malformed record literal"),
		mend: inTurn(onTarget("ALTER TYPE c ADD ATTRIBUTE y int"), rowsArrive),
	},
	{
		name:   "a range of a narrower subtype",
		source: "CREATE TYPE r AS RANGE (subtype = bigint); " + fmt.Sprintf(withV, "r"),
		target: "CREATE TYPE r AS RANGE (subtype = smallint); " + fmt.Sprintf(withV, "r"),
		want:   "type-loss error stops", says: "has a bound",
		harm: stopsWith("INSERT INTO b VALUES (1, '[1,100000)')", "out of range"),
		mend: inTurn(onTarget("DROP TYPE r CASCADE; CREATE TYPE r AS RANGE (subtype = bigint); ALTER TABLE b ADD v r"), rowsArrive),
	},
	{
		name:  "an index on long text",
		both:  fmt.Sprintf(withV, "text"),
		spoil: onTarget("CREATE INDEX k ON b (v)"),
		want:  "index-differs warning stops", says: "2704 bytes",
		harm: stopsWith("INSERT INTO b SELECT 1, string_agg(md5(n::text), '') FROM generate_series(1, 200) n", "exceeds btree"),
		mend: inTurn(onTarget("DROP INDEX k"), rowsArrive),
	},
	{
		name:   "forced row security",
		only:   from(16),
		target: "CREATE ROLE {login}; ALTER TABLE a OWNER TO {login}; ALTER TABLE a ENABLE ROW LEVEL SECURITY",
		spoil:  inTurn(rowsArrive, onTarget("ALTER TABLE a FORCE ROW LEVEL SECURITY")),
		want:   "target-refuses error stops", says: "row-level security",
		harm: stopsWith("INSERT INTO a VALUES (1)", "row-level security"),
		mend: rowsArrive,
	},
	{
		name:   "row security and an owner who is no superuser",
		only:   before(16),
		source: publishAll,
		target: ownSubscription + "; ALTER TABLE a ENABLE ROW LEVEL SECURITY",
		spoil:  inTurn(rowsArrive, onTarget("ALTER ROLE {login} NOSUPERUSER")),
		want:   "target-refuses error stops", says: "row-level security",
		harm: stopsWith("INSERT INTO a VALUES (1)", "row-level security"),
		mend: rowsArrive,
	},
	{
		name:      "row security and a sink",
		connector: postgresConnector(),
		options:   applyUser,
		target:    "CREATE ROLE {login} LOGIN; GRANT ALL ON a TO {login}",
		spoil:     onTarget("ALTER TABLE a ENABLE ROW LEVEL SECURITY"),
		want:      "target-refuses warning silent", says: "row-level security",
		harm: targetRefuses("{login}", "INSERT INTO a VALUES (1)", "violates row-level security"),
	},
	{
		name:      "a rule that takes the place of inserts",
		connector: postgresConnector(),
		spoil:     onTarget("CREATE RULE r AS ON INSERT TO a DO INSTEAD NOTHING"),
		want:      "target-refuses warning silent", says: "DO INSTEAD",
		harm: func(p *pair) {
			if count := p.onTarget("INSERT INTO a VALUES (1); SELECT count(*) FROM a"); count != "0" {
				p.t.Errorf("%s rows were kept", count)
			}
		},
	},
	{
		name:   "a foreign table as a partition",
		source: "CREATE TABLE b (id int); CREATE PUBLICATION pub FOR TABLE a; CREATE PUBLICATION adds FOR TABLE b WITH (publish = 'insert, truncate')",
		target: "CREATE TABLE b (id int) PARTITION BY LIST (id); CREATE TABLE b1 PARTITION OF b DEFAULT; " + subscribe + ", adds",
		spoil: onTarget("CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw; " +
			"CREATE FOREIGN TABLE b2 PARTITION OF b FOR VALUES IN (2) SERVER files OPTIONS (filename '/dev/null')"),
		want: "target-refuses warning stops", says: "b2",
		beside: []string{"table-not-captured", "keyless-table"},
		harm:   stopsWith("INSERT INTO b VALUES (2)", "foreign"),
		mend:   inTurn(onTarget("DROP FOREIGN TABLE b2"), rowsArrive),
	},
	{
		name:      "foreign keys under a sink that writes table by table",
		connector: postgresConnector(),
		options:   applyUser,
		both:      "CREATE TABLE b (id int PRIMARY KEY REFERENCES a)",
		target:    "CREATE ROLE {login} LOGIN; GRANT ALL ON a, b TO {login}",
		want:      "target-refuses info stops", says: "before its parent",
		harm: targetRefuses("{login}", "INSERT INTO b VALUES (1)", "violates foreign key"),
		mend: inTurn(onTarget("ALTER ROLE {login} SET session_replication_role = replica"), func(p *pair) {
			p.target.As(p.login()).Exec(p.t, "INSERT INTO b VALUES (1)")
		}),
	},
	{
		name:  "a generated column that is published",
		only:  from(18),
		both:  fmt.Sprintf(withV, "int GENERATED ALWAYS AS (id * 2) STORED"),
		spoil: onSource("ALTER PUBLICATION pub SET (publish_generated_columns = stored)"),
		want:  "column-generated error stops", says: "its values are sent",
		harm: stopsWith("INSERT INTO b VALUES (1)", "incompatible generated column"),
		mend: rowsArrive,
	},
	{
		name:  "a generated column in the replica identity",
		only:  from(18),
		both:  fmt.Sprintf(withV, "int GENERATED ALWAYS AS (id * 2) STORED"),
		spoil: onSource("ALTER TABLE b REPLICA IDENTITY FULL"),
		want:  "logging-incomplete error stops", says: "generated column in the replica identity",
		harm: sourceRefuses("", "UPDATE b SET id = 1", "unpublished generated columns"),
		mend: onSource("ALTER TABLE b REPLICA IDENTITY DEFAULT; UPDATE b SET id = 1"),
	},
	{
		name: "NOT NULL that is not valid",
		only: from(18),
		spoil: inTurn(onSource(fmt.Sprintf(withV, "int")+"; INSERT INTO b VALUES (1); ALTER TABLE b ADD NOT NULL v NOT VALID"),
			onTarget(fmt.Sprintf(withV, "int NOT NULL")+"; ALTER SUBSCRIPTION sub REFRESH PUBLICATION")),
		want: "column-nullability warning stops", says: "only for new rows",
		beside: []string{"process-down", "process-lagging"},
		harm:   targetLogs("violates not-null"),
		mend:   awaitCopies,
	},
	{
		name:  "a source that checks no text",
		both:  fmt.Sprintf(withV, "text"),
		spoil: inTurn(onSource("UPDATE pg_database SET encoding = pg_char_to_encoding('SQL_ASCII') WHERE datname = '{db}'"), restartSource()),
		want:  "charset-loss warning silent", says: "SQL_ASCII",
		harm: stopsWith(`INSERT INTO b VALUES (1, E'\xe9')`, "invalid byte sequence"),
		mend: inTurn(onSource("DELETE FROM b; UPDATE pg_database SET encoding = pg_char_to_encoding('UTF8') WHERE datname = '{db}'"), startAfresh),
	},
}
