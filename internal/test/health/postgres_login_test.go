package health

const (
	capturingLogin = "CREATE ROLE {login} LOGIN REPLICATION; GRANT SELECT ON a TO {login}; CREATE PUBLICATION dbz_publication FOR ALL TABLES"
	// ownSubscription hands the subscription to a login that is no superuser.
	ownSubscription = "CREATE ROLE {login} LOGIN SUPERUSER; GRANT ALL ON a TO {login}; SET ROLE {login}; " + subscribe
	publishAll      = "CREATE PUBLICATION pub FOR ALL TABLES"
)

var connectorWithLogin = postgresConnector("database.user={login}")

var postgresLogins = []scenario{
	{
		name:      "no such login",
		connector: connectorWithLogin,
		want:      "pipeline-grant error stops", says: "has no login {login}",
		harm: readerFails("{login}", "does not exist"),
		mend: onSource(capturingLogin),
	},
	{
		name:      "it may not log in",
		connector: connectorWithLogin,
		source:    capturingLogin,
		spoil:     onSource("ALTER ROLE {login} NOLOGIN"),
		want:      "pipeline-grant error stops", says: "is locked",
		harm: readerFails("{login}", "not permitted to log in"),
	},
	{
		name:      "it may not connect",
		connector: connectorWithLogin,
		source:    capturingLogin,
		spoil:     onSource("REVOKE CONNECT ON DATABASE {db} FROM PUBLIC"),
		want:      "pipeline-grant error stops", says: "lacks CONNECT",
		harm: readerFails("{login}", "permission denied for database"),
	},
	{
		name:      "it may not read the log",
		connector: connectorWithLogin,
		source:    capturingLogin,
		spoil:     onSource("ALTER ROLE {login} NOREPLICATION"),
		want:      "pipeline-grant error stops", says: "lacks REPLICATION",
		harm: readerFails("{login}", "(?i)replication"),
	},
	{
		name:      "it may not read a new table",
		connector: connectorWithLogin,
		// The table c is read through a role, and d through a grant on its columns.
		both:   "CREATE TABLE c (id int PRIMARY KEY); CREATE TABLE d (id int PRIMARY KEY)",
		source: capturingLogin + "; CREATE ROLE r{login}; GRANT SELECT ON c TO r{login}; GRANT r{login} TO {login}; GRANT SELECT (id) ON d TO {login}",
		spoil:  inTurn(onSource(tableB), onTarget(tableB)),
		want:   "pipeline-grant error stops", says: "lacks SELECT on b",
		harm: sourceRefuses("{login}", "TABLE c; TABLE d; TABLE b", "permission denied for table b"),
		mend: func(p *pair) { p.source.As(p.login()).Exec(p.t, "TABLE b") },
	},
	{
		name:      "it may not use the schema",
		connector: connectorWithLogin,
		source:    capturingLogin,
		spoil:     onSource("REVOKE USAGE ON SCHEMA public FROM PUBLIC"),
		want:      "pipeline-grant error stops", says: "lacks USAGE",
		harm: sourceRefuses("{login}", "TABLE public.a", "permission denied for schema"),
	},
	{
		name:      "row security hides rows from its first load",
		connector: connectorWithLogin,
		source:    capturingLogin + "; INSERT INTO a VALUES (1)",
		spoil:     onSource("ALTER TABLE a ENABLE ROW LEVEL SECURITY"),
		want:      "pipeline-grant warning silent", says: "row-level security",
		harm: func(p *pair) {
			if count := p.source.As(p.login()).Exec(p.t, "SELECT count(*) FROM a"); count != "0" {
				p.t.Errorf("it sees %s rows", count)
			}
		},
	},
	{
		name:      "it may not publish all tables",
		connector: connectorWithLogin,
		source:    capturingLogin + "; GRANT CREATE ON DATABASE {db} TO {login}",
		spoil:     onSource("DROP PUBLICATION dbz_publication"),
		want:      "pipeline-grant error stops", says: "cannot make its publication",
		harm: sourceRefuses("{login}", "CREATE PUBLICATION dbz_publication FOR ALL TABLES", "must be superuser"),
	},
	{
		name:      "it may not publish another's table",
		connector: connectorWithLogin + "\npublication.autocreate.mode=filtered",
		source:    capturingLogin + "; GRANT CREATE ON DATABASE {db} TO {login}",
		spoil:     onSource("DROP PUBLICATION dbz_publication"),
		want:      "pipeline-grant error stops", says: "ownership",
		harm: sourceRefuses("{login}", "CREATE PUBLICATION dbz_publication FOR TABLE a", "must be owner"),
	},
	{
		name:      "the sink may not write",
		connector: postgresConnector(),
		options:   applyUser,
		target:    "CREATE ROLE {login} LOGIN; GRANT ALL ON a TO {login}",
		spoil:     onTarget("REVOKE DELETE ON a FROM {login}"),
		want:      "pipeline-grant error stops", says: "lacks DELETE on a",
		harm: targetRefuses("{login}", "DELETE FROM a", "permission denied"),
	},
	{
		name:   "the subscription's owner may not write",
		only:   before(16),
		source: publishAll,
		target: ownSubscription,
		spoil:  onTarget("ALTER ROLE {login} NOSUPERUSER; REVOKE INSERT ON a FROM {login}"),
		want:   "pipeline-grant error stops", says: "lacks INSERT on a",
		harm: inTurn(nothingArrives, targetLogs("permission denied for table a")),
		mend: rowsArrive,
	},
	{
		name:   "the subscription's owner may not become the table's",
		only:   from(16),
		source: publishAll,
		target: "CREATE ROLE r{login}; ALTER TABLE a OWNER TO r{login}; " + ownSubscription + "; ALTER SUBSCRIPTION sub SET (password_required = false)",
		spoil:  onTarget("ALTER ROLE {login} NOSUPERUSER"),
		want:   "pipeline-grant error stops", says: "SET ROLE r{login}",
		harm: inTurn(nothingArrives, targetLogs("cannot SET ROLE")),
		mend: rowsArrive,
	},
	{
		name:   "the subscription's login may not copy a new table",
		source: publishAll + "; CREATE ROLE {login} LOGIN REPLICATION; GRANT SELECT ON a TO {login}",
		target: "CREATE SUBSCRIPTION sub CONNECTION 'host=127.0.0.1 port={port} user={login} dbname={db}' PUBLICATION pub",
		spoil:  inTurn(onSource(tableB), onTarget(tableB+"; ALTER SUBSCRIPTION sub REFRESH PUBLICATION")),
		want:   "pipeline-grant error stops", says: "lacks SELECT on b",
		beside: []string{"process-down", "process-lagging"},
		harm:   targetLogs("permission denied for table b"),
		mend:   awaitCopies,
	},
}
