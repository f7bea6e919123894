package proof

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// The two sides of a script that lifts foreign keys and, on PostgreSQL, views.
const (
	widerOwners = `
CREATE TABLE owner (id %[1]s PRIMARY KEY, name varchar(%[2]d));
CREATE TABLE pet (id int PRIMARY KEY, owner_id %[1]s, price numeric(10, %[3]d) %[4]s,
  CONSTRAINT pet_owner FOREIGN KEY (owner_id) REFERENCES owner (id) ON DELETE CASCADE);
CREATE TABLE bill (id int PRIMARY KEY, owner_id %[1]s, CONSTRAINT bill_owner FOREIGN KEY (owner_id) REFERENCES owner (id));
`
	viewsAndRows = `
CREATE VIEW named AS SELECT id, name FROM owner;
CREATE VIEW named_pets AS SELECT named.name, pet.price FROM named JOIN pet ON pet.owner_id = named.id;
INSERT INTO owner VALUES (1, 'Ann'); INSERT INTO pet (id, owner_id, price) VALUES (1, 1, 2.5); INSERT INTO bill VALUES (1, 1);
`
	ownedViews = `
CREATE MATERIALIZED VIEW totals AS SELECT name, sum(price) AS total FROM named_pets GROUP BY name;
CREATE UNIQUE INDEX totals_name ON totals (name);
CREATE RULE no_rename AS ON UPDATE TO owner WHERE new.name = 'root' DO ALSO DELETE FROM bill;
CREATE POLICY own ON pet USING (owner_id = 1);
CREATE TRIGGER quiet BEFORE UPDATE OF name ON owner FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
ALTER TABLE owner DISABLE TRIGGER quiet;
COMMENT ON VIEW named IS 'who''s who';
ALTER VIEW named_pets OWNER TO pg_monitor;
GRANT SELECT ON named, pet TO pg_monitor; GRANT SELECT (name) ON totals TO PUBLIC;
`
)

func driftedOwners(t *testing.T, server *dbtest.Server) dbtest.Database {
	script := fmt.Sprintf(widerOwners, "int", 10, 2, "") + viewsAndRows
	if server.Engine == schema.Postgres {
		script += ownedViews
	}
	return server.Create(t, script)
}

func TestAScriptThatFailsLeavesNothingWorse(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		sourceDDL := fmt.Sprintf(widerOwners, "numeric(20)", 40, 4, ", born date") + "CREATE TABLE visit (id int PRIMARY KEY);"
		source := read(t, server.Create(t, sourceDDL))
		mend := func(db dbtest.Database) string { return script(t, compare(t, source, read(t, db)), "target") }

		undisturbed := driftedOwners(t, server)
		steps := runningSteps(compare(t, source, read(t, undisturbed)))
		undisturbed.Exec(t, mend(undisturbed))
		want := dumpLines(t, undisturbed)
		if r := compare(t, source, read(t, undisturbed)); r.Failed() || len(steps) < 10 {
			t.Fatalf("%d statements left %+v", len(steps), r.Findings)
		}

		for failing := range steps {
			db := driftedOwners(t, server)
			r := compare(t, source, read(t, db))
			steps := runningSteps(r)
			broken := strings.Replace(script(t, r, "target"), "\n"+steps[failing].Run+";", "\nSELECT no_such_column;", 1)
			if _, err := db.Run(broken); err == nil {
				t.Fatalf("statement %d did not fail:\n%s", failing+1, broken)
			}

			for _, done := range slices.Backward(steps[:failing]) {
				db.Exec(t, done.Undo)
			}
			db.Exec(t, mend(db))
			if difference := firstDifference(want, dumpLines(t, db)); difference != "" {
				t.Errorf("after a failure of %s; %s", steps[failing].Run, difference)
			}
		}
	})
}

func runningSteps(r *diff.Report) []diff.ScriptStep {
	return slices.DeleteFunc(r.Script(), func(step diff.ScriptStep) bool {
		return step.On != diff.OnTarget || step.Manual || step.Destructive
	})
}

func TestViewsComeBackWithTheirOwnersAndGrants(t *testing.T) {
	t.Parallel()
	server := dbtest.Start(t, schema.Postgres)
	widened := fmt.Sprintf(widerOwners, "bigint", 40, 2, "")
	want := server.Create(t, widened+viewsAndRows+ownedViews)

	db := driftedOwners(t, server)
	db.Exec(t, script(t, compare(t, parse(t, schema.Postgres, widened), read(t, db)), "target"))
	if difference := firstDifference(dumpLines(t, want), dumpLines(t, db)); difference != "" {
		t.Error(difference)
	}
}

func TestTheDefaultNowIsRightInEveryZone(t *testing.T) {
	t.Parallel()
	const table = "CREATE TABLE t (id int PRIMARY KEY, a %[1]s DEFAULT CURRENT_TIMESTAMP, b %[1]s DEFAULT (now() AT TIME ZONE 'UTC'));"
	db := dbtest.Start(t, schema.Postgres).Create(t, fmt.Sprintf(table, "timestamp"))
	db.Exec(t, script(t, compare(t, parse(t, schema.Postgres, fmt.Sprintf(table, "timestamptz")), read(t, db)), "target"))

	got := db.Exec(t, "SET TimeZone = 'Asia/Tokyo'; INSERT INTO t (id) VALUES (1) RETURNING a = now() AND b = now()")
	if got != "t" {
		t.Errorf("a new row's times are now: %s", got)
	}
}
