package health

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

const otherSlot = "SELECT pg_create_logical_replication_slot('other', 'test_decoding')"

// useStandby points one side at a standby of its server, until mend points it back.
func useStandby(side func(*pair) *dbtest.Database) func(*pair) {
	return func(p *pair) {
		db := side(p)
		primary := *db
		db.Server = primary.Standby(p.t)
		standby := db.Server
		p.t.Cleanup(func() { standby.ShutDown(p.t) })
		p.releaseHeld = func() { *db = primary }
	}
}

func theSource(p *pair) *dbtest.Database { return &p.source }
func theTarget(p *pair) *dbtest.Database { return &p.target }

var postgresServers = []scenario{
	{
		name:      "no free slot",
		connector: postgresConnector(),
		spoil:     inTurn(setOnSource("max_replication_slots = 1"), restartSource(), onSource(otherSlot)),
		want:      "server-unfit error stops", says: "max_replication_slots is 1",
		harm: readerFails("", "all replication slots are in use"),
		mend: restartSource(),
	},
	{
		name:      "no free sender",
		connector: postgresConnector(),
		spoil:     inTurn(setOnSource("max_wal_senders = 1"), restartSource(), onSource(otherSlot), func(p *pair) { p.receive("other") }),
		want:      "server-unfit error stops", says: "max_wal_senders is 1",
		harm: readerFails("", "max_wal_senders"),
		mend: restartSource(),
	},
	{
		name:      "an idle slot holds much",
		connector: postgresConnector(),
		spoil:     inTurn(setOnSource("max_wal_size = '32MB'"), onSource(otherSlot), onSource(writeWAL)),
		want:      "log-retention warning stops", says: "Nothing reads slot other",
	},
	{
		name:      "nothing reads the connector's slot",
		connector: postgresConnector(),
		spoil:     onSource("SELECT pg_create_logical_replication_slot('dbz', 'test_decoding')"),
		want:      "process-down warning stops", says: "slot dbz",
		mend: func(p *pair) { p.receive("dbz") },
	},
	{
		name:   "decoding spills",
		source: publishAll,
		target: subscribe + " WITH (streaming = off)",
		both:   "CREATE TABLE b (id int PRIMARY KEY, v text); ALTER TABLE b ALTER v SET STORAGE PLAIN",
		spoil:  inTurn(setOnSource("logical_decoding_work_mem = '64kB'"), onSource("INSERT INTO b SELECT n, repeat('x', 4000) FROM generate_series(1, 18000) n")),
		want:   "server-unfit info slow", says: "logical_decoding_work_mem",
		harm: rowsArrive,
	},
	{
		name:      "a prepared transaction",
		connector: postgresConnector(),
		options:   impatient,
		spoil: inTurn(setOnSource("max_prepared_transactions = 1"), restartSource(),
			onSource("BEGIN; INSERT INTO a VALUES (1); PREPARE TRANSACTION 'left'")),
		want: "server-unfit warning stops", says: "Transaction left",
		harm: sourceRefuses("", "SET statement_timeout = 500; "+otherSlot, "statement timeout"),
		mend: onSource("COMMIT PREPARED 'left'"),
	},
	{
		name:      "an open transaction",
		connector: postgresConnector(),
		options:   impatient,
		spoil:     func(p *pair) { p.releaseHeld = p.hold(p.source, "BEGIN; INSERT INTO a VALUES (1)") },
		want:      "process-lagging warning slow", says: "has had a transaction open",
		harm: sourceRefuses("", "SET statement_timeout = 500; "+otherSlot, "statement timeout"),
		mend: letGo,
	},
	{
		name:      "the source is an old standby",
		only:      before(16),
		connector: postgresConnector(),
		spoil:     useStandby(theSource),
		want:      "server-unfit error stops", says: "is a standby",
		harm: readerFails("", "cannot be used while in recovery"),
		mend: letGo,
	},
	{
		name:      "the source is a standby without feedback",
		only:      from(16),
		connector: postgresConnector(),
		spoil:     useStandby(theSource),
		want:      "server-unfit warning stops", says: "hot_standby_feedback",
	},
	{
		name:      "the target is a standby",
		connector: postgresConnector(),
		spoil:     useStandby(theTarget),
		want:      "target-refuses error stops", says: "is a standby",
		harm: targetRefuses("", "INSERT INTO a VALUES (1)", "read-only transaction"),
		mend: letGo,
	},
	{
		name:      "the target is read-only",
		connector: postgresConnector(),
		options:   applyUser,
		target:    "CREATE ROLE {login} LOGIN; GRANT ALL ON a TO {login}; ALTER ROLE root IN DATABASE {db} SET default_transaction_read_only = off",
		spoil:     onTarget("ALTER DATABASE {db} SET default_transaction_read_only = on"),
		want:      "target-refuses error stops", says: "default_transaction_read_only",
		harm: targetRefuses("{login}", "INSERT INTO a VALUES (1)", "read-only transaction"),
		mend: func(p *pair) { p.target.As(p.login()).Exec(p.t, "INSERT INTO a VALUES (1)") },
	},
	{
		name:    "a read-only subscriber works until the cutover",
		options: cutover,
		spoil:   inTurn(onTarget("ALTER DATABASE {db} SET default_transaction_read_only = on"), restartTarget(), rowsArrive),
		want:    "target-refuses info stops", says: "applications cannot write",
		onlyMend: true,
		mend: func(p *pair) {
			p.target.Admin().Exec(p.t, p.expand("ALTER DATABASE {db} SET default_transaction_read_only = off"))
		},
	},
	{
		name:  "a short sender timeout",
		spoil: setOnSource("wal_sender_timeout = '2s'"),
		want:  "server-unfit warning stops", says: "wal_sender_timeout",
		harm: func(p *pair) {
			release := p.hold(p.target, "BEGIN; LOCK a IN SHARE MODE")
			p.write()
			p.eventually("the reader to be cut off", func() bool { return p.onSource("SELECT active FROM pg_replication_slots") == "f" })
			release()
		},
	},
	{
		name:      "a statement timeout",
		connector: postgresConnector("database.user={login}"),
		source:    "CREATE ROLE {login} LOGIN SUPERUSER",
		spoil:     onSource("ALTER ROLE {login} SET statement_timeout = '0.2s'"),
		want:      "server-unfit info stops", says: "statement_timeout is 200ms",
		harm: sourceRefuses("{login}", "SELECT pg_sleep(5)", "statement timeout"),
	},
	{
		name:      "few connections",
		connector: postgresConnector(),
		target:    "CREATE ROLE {login} LOGIN",
		spoil: inTurn(onTarget("ALTER SYSTEM SET max_connections = 5"), restartTarget(), func(p *pair) {
			p.hold(p.target, "BEGIN")
			p.hold(p.target, "BEGIN")
		}),
		want: "server-unfit warning stops", says: "connections free",
		harm: targetRefuses("{login}", "SELECT 1", "remaining connection slots"),
		mend: inTurn(onTarget("ALTER SYSTEM SET max_connections = 50"), restartTarget()),
	},
	{
		name:      "a plug-in that is not installed",
		connector: "connector.class=io.debezium.connector.postgresql.PostgresConnector",
		want:      "server-unfit warning stops", says: "decoderbufs",
		harm: sourceRefuses("", "SELECT pg_create_logical_replication_slot('debezium', 'decoderbufs')", "decoderbufs"),
		mend: func(p *pair) { p.scenario.connector = postgresConnector() },
	},
	{
		name:  "an extension only on the source",
		spoil: onSource("CREATE EXTENSION ltree"),
		want:  "server-unfit info stops", says: "Extension ltree",
		harm: targetRefuses("", "CREATE TABLE b (path ltree)", "does not exist"),
	},
	{
		name:  "large objects",
		spoil: onSource("SELECT lo_from_bytea(7, 'x')"),
		want:  "capture-unsupported warning silent", says: "large objects",
		harm: targetGives("SELECT lo_from_bytea(8, 'x')", "SELECT count(*) FROM pg_largeobject_metadata", "0"),
		mend: onSource("SELECT lo_unlink(7), lo_unlink(8)"),
	},
	{
		name:   "a materialized view",
		target: "CREATE MATERIALIZED VIEW m AS SELECT id FROM a",
		spoil:  onSource("CREATE MATERIALIZED VIEW m AS SELECT id FROM a"),
		want:   "capture-unsupported info none", says: "materialized view m",
		harm: targetGives("INSERT INTO a VALUES (1); REFRESH MATERIALIZED VIEW m", "SELECT count(*) FROM m", "0"),
		mend: onSource("DROP MATERIALIZED VIEW m"),
	},
}

func TestOlderPostgresTarget(t *testing.T) {
	t.Parallel()
	servers := release{source: startServer(t, schema.Postgres, dbtest.LocateOther), target: startServer(t, schema.Postgres, dbtest.Locate)}
	p := servers.newPostgres(t, scenario{both: "CREATE TABLE b (id int PRIMARY KEY, v interval)", want: "server-unfit info stops", says: "runs release"})
	if serverstate.ReleaseOf(p.onTarget("SHOW server_version")).From(17) {
		t.Skip("the usual release is not old enough")
	}
	p.await(true)
	p.onSource("INSERT INTO b VALUES (1, 'infinity')")
	targetLogs("invalid input syntax for type interval")(p)
}
