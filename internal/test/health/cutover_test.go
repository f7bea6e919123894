package health

// lacks is a scenario in which the target has lost something that only applications need.
func lacks(name, both, spoil, want, takes string) scenario {
	s := scenario{name: "cutover without " + name, options: cutover, both: both, spoil: onTarget(spoil), want: want, says: "takes over"}
	if takes != "" {
		s.harm = onTarget("BEGIN; " + takes + "; ROLLBACK")
		s.mend = targetRefuses("", takes, "(?i)violate|duplicate|null|constraint")
	}
	return s
}

const related = "CREATE TABLE b (id int PRIMARY KEY, a int, n int NOT NULL DEFAULT 7, CONSTRAINT parent FOREIGN KEY (a) REFERENCES a (id), " +
	"CONSTRAINT once UNIQUE (n), CONSTRAINT small CHECK (n < 100)); CREATE INDEX by_v ON a (v)"

func notCaughtUp(lock string) scenario {
	return scenario{
		name:    "cutover before it has caught up",
		options: cutover,
		spoil: func(p *pair) {
			p.releaseHeld = p.hold(p.target, lock)
			p.write()
		},
		want: "process-lagging error silent", says: "it lacks those changes",
		mend: letGo,
	}
}

var postgresCutovers = []scenario{
	notCaughtUp("BEGIN; LOCK a IN SHARE MODE"),
	{
		name:    "cutover with sequences that are behind",
		options: cutover,
		both: `CREATE TABLE b (id serial PRIMARY KEY); CREATE TABLE "C c" (id int GENERATED ALWAYS AS IDENTITY (INCREMENT -1) PRIMARY KEY);
			CREATE TABLE d (id int PRIMARY KEY, unindexed serial); CREATE SEQUENCE lone; CREATE TABLE e (id text PRIMARY KEY DEFAULT 'e' || nextval('lone'))`,
		spoil: inTurn(onSource(`INSERT INTO b DEFAULT VALUES; INSERT INTO "C c" DEFAULT VALUES; INSERT INTO d VALUES (1); INSERT INTO e DEFAULT VALUES`), rowsArrive),
		want:  "sequence-behind error stops",
		harm: func(p *pair) {
			if wanted, _ := p.judge(); len(wanted) != 4 {
				p.t.Errorf("found %d sequences: %+v", len(wanted), wanted)
			}
			targetRefuses("", "INSERT INTO b DEFAULT VALUES", "duplicate key")(p)
		},
		mend: onTarget(`INSERT INTO b DEFAULT VALUES; INSERT INTO "C c" DEFAULT VALUES; INSERT INTO e DEFAULT VALUES`),
	},
	{
		name:    "cutover without a sequence",
		options: cutover,
		spoil:   onSource("CREATE SEQUENCE lone"),
		want:    "sequence-behind error stops", says: "only on the source",
		mend: onTarget("CREATE SEQUENCE lone"),
	},
	{
		name:    "cutover without a trigger",
		options: cutover,
		both:    "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'; CREATE TRIGGER g BEFORE INSERT ON a FOR EACH ROW EXECUTE FUNCTION f()",
		spoil:   onTarget("ALTER TABLE a DISABLE TRIGGER g"),
		want:    "constraint-missing error silent", says: "Trigger g",
		mend: onTarget("ALTER TABLE a ENABLE TRIGGER g"),
	},
	lacks("a foreign key", related, "ALTER TABLE b DROP CONSTRAINT parent", "constraint-missing error silent", "INSERT INTO b (id, a) VALUES (1, 1)"),
	lacks("a unique key", related, "ALTER TABLE b DROP CONSTRAINT once", "constraint-missing error silent", "INSERT INTO b (id) VALUES (1), (2)"),
	lacks("a check", related, "ALTER TABLE b DROP CONSTRAINT small", "constraint-missing error silent", "INSERT INTO b (id, n) VALUES (1, 100)"),
	lacks("NOT NULL", related, "ALTER TABLE b ALTER n DROP NOT NULL", "column-nullability error silent", "INSERT INTO b (id, n) VALUES (1, NULL)"),
	lacks("a default", related, "ALTER TABLE b ALTER n DROP DEFAULT", "column-default error silent", ""),
	lacks("an index", related, "DROP INDEX by_v", "index-differs error slow", ""),
}

var mysqlCutovers = []scenario{
	notCaughtUp("LOCK TABLES a READ"),
	lacks("a foreign key", related, "ALTER TABLE b DROP FOREIGN KEY parent", "constraint-missing error silent", "INSERT INTO b (id, a) VALUES (1, 1)"),
	lacks("a unique key", related, "ALTER TABLE b DROP KEY once", "constraint-missing error silent", "INSERT INTO b (id) VALUES (1), (2)"),
	lacks("a primary key", tableB, "ALTER TABLE b DROP PRIMARY KEY", "key-mismatch error silent", "INSERT INTO b (id) VALUES (1), (1)"),
	lacks("NOT NULL", related, "ALTER TABLE b MODIFY n int DEFAULT 7", "column-nullability error silent", "INSERT INTO b (id, n) VALUES (1, NULL)"),
	lacks("a default", related, "ALTER TABLE b ALTER n DROP DEFAULT", "column-default error silent", ""),
	lacks("an index", related, "DROP INDEX by_v ON a", "index-differs error slow", ""),
}
