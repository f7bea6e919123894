package health

const (
	tableB = "CREATE TABLE b (id int PRIMARY KEY)"
	// writeWAL fills five files of 16 MiB.
	writeWAL = `SELECT 'SELECT pg_logical_emit_message(false, ''x'', ''x''); SELECT pg_switch_wal()' FROM generate_series(1, 5) \gexec`
)

var startAfresh = inTurn(onTarget(unsubscribe), onSource(dropSlots), onTarget("TRUNCATE a; "+subscribe), rowsArrive)

var subscriptionStates = []scenario{
	{
		name:  "disabled",
		spoil: onTarget("ALTER SUBSCRIPTION sub DISABLE"),
		want:  "process-down error stops", says: "sub is disabled",
		harm: nothingArrives,
		mend: rowsArrive,
	},
	{
		name:  "failing",
		spoil: inTurn(onTarget("INSERT INTO a VALUES (1)"), onSource("INSERT INTO a VALUES (1)")),
		want:  "process-down error stops", says: "no worker of it stays up",
		harm: nothingArrives,
		mend: inTurn(onTarget("DELETE FROM a"), rowsArrive),
	},
	{
		name:  "none",
		spoil: inTurn(onTarget("DROP SUBSCRIPTION sub")),
		want:  "process-down warning stops", says: "has no subscription",
		harm: nothingArrives,
		mend: startAfresh,
	},
	{
		name:  "a table that was never refreshed",
		spoil: inTurn(onTarget(tableB), onSource(tableB)),
		want:  "table-not-applied error silent", says: "b is published, but subscription sub",
		harm: targetGives("INSERT INTO b VALUES (1)", "SELECT count(*) FROM b", "0"),
		mend: inTurn(awaitCopies, targetGives("SELECT 1", "SELECT count(*) FROM b", "1")),
	},
	{
		name:  "a partition that was never refreshed",
		both:  "CREATE TABLE b (id int PRIMARY KEY) PARTITION BY LIST (id); CREATE TABLE b1 PARTITION OF b FOR VALUES IN (1)",
		spoil: inTurn(onTarget("CREATE TABLE b2 PARTITION OF b DEFAULT"), onSource("CREATE TABLE b2 PARTITION OF b DEFAULT")),
		want:  "table-not-applied error silent", says: "b2 is published",
		harm: targetGives("INSERT INTO b VALUES (1), (2)", "SELECT count(*) FROM b", "1"),
	},
	{
		name:   "a table only in another's publication",
		both:   tableB,
		source: "CREATE PUBLICATION pub FOR TABLE a; CREATE PUBLICATION dbz FOR ALL TABLES",
		want:   "table-not-captured error silent", says: "publication pub",
		harm: targetGives("INSERT INTO b VALUES (1)", "SELECT count(*) FROM b", "0"),
	},
	{
		name: "a first copy that fails",
		spoil: inTurn(onSource(tableB+"; INSERT INTO b VALUES (1)"),
			onTarget(tableB+"; INSERT INTO b VALUES (1); ALTER SUBSCRIPTION sub REFRESH PUBLICATION")),
		want: "process-down error stops", says: "first copy of b",
		harm: targetLogs(duplicateKey),
		mend: inTurn(onTarget("DELETE FROM b"), awaitCopies),
	},
	{
		name:  "binary",
		spoil: onTarget("ALTER TABLE a ALTER v TYPE bigint; ALTER SUBSCRIPTION sub SET (binary = true)"),
		want:  "type-differs error stops", says: "binary = true",
		harm: inTurn(restartTarget(), onSource("INSERT INTO a VALUES (1, 1)"), targetLogs("insufficient data left")),
		mend: inTurn(onTarget("ALTER SUBSCRIPTION sub SET (binary = false)"), rowsArrive),
	},
	{
		name:  "a publication that is gone",
		spoil: onTarget("ALTER SUBSCRIPTION sub ADD PUBLICATION gone WITH (refresh = false)"),
		only:  before(18),
		want:  "mapping-stale error stops", says: "publication gone",
		beside: []string{"process-down"},
		harm:   inTurn(restartTarget(), onSource("INSERT INTO a VALUES (1)"), targetLogs(`publication "gone" does not exist`)),
		mend:   inTurn(onTarget("ALTER SUBSCRIPTION sub DROP PUBLICATION gone WITH (refresh = false)"), rowsArrive),
	},
	{
		name:  "told to skip",
		spoil: onTarget("ALTER SUBSCRIPTION sub DISABLE; ALTER SUBSCRIPTION sub SKIP (lsn = 'FF/1')"),
		want:  "errors-suppressed warning silent", says: "FF/1",
		beside: []string{"process-down"},
	},
	{
		name:   "origin none behind another subscription",
		only:   from(16),
		source: "CREATE SUBSCRIPTION up CONNECTION 'dbname=other' PUBLICATION other WITH (connect = false); SELECT pg_replication_origin_create('{db}')",
		spoil:  onTarget("ALTER SUBSCRIPTION sub SET (origin = none)"),
		want:   "setting-harmful warning silent", says: "origin = none",
		harm: inTurn(restartTarget(), rowsArrive,
			targetGives("SELECT pg_replication_origin_session_setup('{db}'); INSERT INTO a VALUES (1)", "SELECT count(*) FROM a WHERE id = 1", "0")),
	},
	{
		name:   "two phases without prepared transactions",
		target: "SELECT 'SUBSCRIPTION sub'",
		want:   "server-unfit warning stops", says: "two_phase",
		beside: []string{"process-down"},
		spoil: inTurn(setOnSource("max_prepared_transactions = 2"), restartSource(), onSource("CREATE PUBLICATION two FOR ALL TABLES"),
			onTarget("CREATE SUBSCRIPTION sub "+connection+" PUBLICATION two WITH (two_phase = on, copy_data = false)"), rowsArrive),
		harm: inTurn(onSource("BEGIN; INSERT INTO a VALUES (1); PREPARE TRANSACTION 'x'; COMMIT PREPARED 'x'"),
			targetLogs("prepared transactions are disabled")),
		mend: inTurn(restartTarget(), rowsArrive),
	},
	{
		name:    "behind a lock",
		options: impatient,
		spoil: func(p *pair) {
			p.releaseHeld = p.hold(p.target, "BEGIN; LOCK a IN SHARE MODE")
			p.write()
		},
		want: "process-lagging warning slow", says: "Subscription sub is",
		harm: nothingArrives,
		mend: inTurn(letGo, rowsArrive),
	},
	{
		name:  "its slot is gone",
		spoil: inTurn(onTarget("ALTER SUBSCRIPTION sub DISABLE"), onSource(dropSlots), onTarget("ALTER SUBSCRIPTION sub ENABLE")),
		want:  "log-retention error stops", says: "which the source does not have",
		harm: targetLogs(`replication slot "sub" does not exist`),
		mend: startAfresh,
	},
	{
		name: "its slot is lost",
		spoil: inTurn(onTarget("ALTER SUBSCRIPTION sub DISABLE"), setOnSource("max_slot_wal_keep_size = '16MB'"),
			onSource(writeWAL+"\nCHECKPOINT"), onTarget("ALTER SUBSCRIPTION sub ENABLE")),
		want: "log-retention error stops", says: "Slot sub is lost",
		harm: targetLogs("invalidated|no longer"),
		mend: inTurn(setOnSource("max_slot_wal_keep_size = -1"), startAfresh),
	},
	{
		name:  "its slot is near the limit",
		spoil: inTurn(onTarget("ALTER SUBSCRIPTION sub DISABLE"), setOnSource("max_slot_wal_keep_size = '112MB'"), onSource(writeWAL)),
		want:  "log-retention warning stops", says: "max_slot_wal_keep_size is 112 MiB",
		beside: []string{"process-down"},
	},
	{
		name:  "too few workers",
		spoil: inTurn(onTarget("ALTER SYSTEM SET max_logical_replication_workers = 0"), restartTarget()),
		want:  "server-unfit error stops", says: "max_logical_replication_workers is 0",
		beside: []string{"process-down"},
		harm:   nothingArrives,
		mend:   inTurn(restartTarget(), rowsArrive),
	},
	{
		name: "no worker for a first copy",
		spoil: inTurn(onTarget("ALTER SYSTEM SET max_worker_processes = 2"), restartTarget(), onSource(tableB),
			onTarget(tableB+"; ALTER SUBSCRIPTION sub REFRESH PUBLICATION")),
		want: "server-unfit error stops", says: "max_worker_processes is 2",
		beside: []string{"process-lagging"},
		harm:   targetLogs("out of background worker slots"),
		mend:   inTurn(restartTarget(), awaitCopies),
	},
}
