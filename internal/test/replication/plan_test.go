package replication

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// link is running replication of one database.
type link struct {
	source, target dbtest.Database
	options        diff.Options
	// catchUp reports whether replication stopped on the way.
	catchUp func() bool
}

func postgresLink(t *testing.T, s scenario) link {
	p := NewPostgres(t)
	p.Source.Exec(t, s.tables()+"CREATE PUBLICATION shop FOR TABLE t")
	p.Target.Exec(t, s.tables()+s.drift+";"+p.Subscription(p.Target.Name, "shop"))
	return link{source: p.Source, target: p.Target, catchUp: func() bool { return len(p.CatchUp(t)) > 0 }, options: diff.Options{Schemas: []string{"public"},
		Pipeline: diff.Pipeline{Inputs: []string{"postgres-logical"}, Settings: map[string]string{"publication": "shop", "subscription": p.Target.Name}}}}
}

func mysqlLink(t *testing.T, s scenario) link {
	m := NewMySQL(t, "")
	m.Source.Exec(t, Unlogged+s.tables())
	m.Target.Exec(t, s.tables()+s.drift)
	return link{source: m.Source, target: m.Target, options: diff.Options{Pipeline: diff.Pipeline{Inputs: []string{"mysql-replication"}}}, catchUp: func() (stopped bool) {
		m.CatchUp(t, func(string) { stopped = true })
		return stopped
	}}
}

func (l link) read(t *testing.T) (source, target *schema.Catalog) {
	return load(t, introspect.Source{Location: l.source.URL(), Schemas: l.options.Schemas}), load(t, introspect.Source{Location: l.target.URL(), Schemas: l.options.Schemas})
}

// equal reports whether the target has the source's tables and no others, with the rows of all their columns.
func (l link) equal(t *testing.T) bool {
	source, target := l.read(t)
	for _, table := range source.Tables {
		var columns []string
		for _, c := range table.Columns {
			columns = append(columns, c.Name)
		}
		query := "SELECT " + strings.Join(columns, ", ") + " FROM " + table.Name + " ORDER BY id"
		if got, err := l.target.Run(query); err != nil || !slices.EqualFunc(strings.Fields(got), strings.Fields(l.source.Exec(t, query)), func(a, b string) bool { return plain(a) == plain(b) }) {
			return false
		}
	}
	return len(source.Tables) == len(target.Tables)
}

// scenario is a change to the table t, with a write of each shape. In a write, # is a new key.
type scenario struct {
	name, change, write string
	// table replaces the usual one, and drift is run on the target beforehand.
	table, drift, targetChange string
	// byHand is set when the runbook asks for more than the test can do.
	byHand bool
}

const (
	usualTable = "(id int PRIMARY KEY, n int, name varchar(9), amount decimal(9,4), must int NOT NULL)"
	usualWrite = "INSERT INTO t (id, n, name, amount, must) VALUES (#, #, 'x', 1.2345, 1); UPDATE t SET n = n + 1 WHERE id = # - 1"
)

func (s scenario) tables() string { return "CREATE TABLE t " + cmp.Or(s.table, usualTable) + ";" }

// with is the usual write, and then another.
func with(assignment string) string {
	return usualWrite + "; UPDATE t SET " + assignment + " WHERE id = #"
}

func renamed(from, to string) string {
	return regexp.MustCompile(`\b`+from+`\b`).ReplaceAllString(usualWrite, to)
}

const withoutMust = "INSERT INTO t (id, n, name) VALUES (#, #, 'x')"

var commonScenarios = []scenario{
	{name: "add a column", change: "ALTER TABLE t ADD note varchar(20)", write: with("note = 'new'")},
	{name: "add a column with a default", change: "ALTER TABLE t ADD state int NOT NULL DEFAULT 7"},
	{name: "add and fill a column", change: "ALTER TABLE t ADD twice int; UPDATE t SET twice = id * 2", write: with("twice = 1")},
	{name: "drop a required column", change: "ALTER TABLE t DROP COLUMN must", write: withoutMust},
	{name: "rename a column", change: "ALTER TABLE t RENAME COLUMN name TO title", write: renamed("name", "title")},
	{name: "rename the table", change: "ALTER TABLE t RENAME TO u", write: renamed("t", "u")},
	{name: "replace a column by a copy", write: with("must = 5000000000"),
		change: "ALTER TABLE t ADD wide bigint; UPDATE t SET wide = must; ALTER TABLE t DROP COLUMN must; ALTER TABLE t RENAME COLUMN wide TO must"},
	{name: "change a default", change: "ALTER TABLE t ALTER COLUMN n SET DEFAULT 3", write: "INSERT INTO t (id, must) VALUES (#, 1)"},
	{name: "add an index", change: "CREATE INDEX t_n ON t (n)"},
	{name: "add a check", change: "ALTER TABLE t ADD CONSTRAINT positive CHECK (must > 0)"},
	{name: "truncate", change: "TRUNCATE TABLE t"},
	{name: "create a table", change: "CREATE TABLE u (id int PRIMARY KEY, v varchar(5))", write: "INSERT INTO u VALUES (#, 'v')"},
	{name: "drop the table", change: "CREATE TABLE u (id int PRIMARY KEY); DROP TABLE t", write: "INSERT INTO u VALUES (#)"},
}

const partitioned = usualTable + " PARTITION BY RANGE (id); CREATE TABLE t_low PARTITION OF t FOR VALUES FROM (MINVALUE) TO (3); " +
	"CREATE TABLE t_mid PARTITION OF t FOR VALUES FROM (3) TO (100000)"

var postgresScenarios = []scenario{
	{name: "widen", change: "ALTER TABLE t ALTER name TYPE varchar(40), ALTER n TYPE bigint", write: with("name = repeat('x', 40), n = 5000000000")},
	{name: "allow NULL", change: "ALTER TABLE t ALTER must DROP NOT NULL", write: withoutMust},
	{name: "forbid NULL", change: "ALTER TABLE t ALTER name SET NOT NULL"},
	{name: "drop an optional column", table: "(id int PRIMARY KEY, n int, name varchar(9), amount decimal(9,4), must int)", change: "ALTER TABLE t DROP must", write: withoutMust},
	{name: "round stored values", change: "ALTER TABLE t ALTER amount TYPE numeric(9,2)"},
	{name: "recompute stored values", change: "ALTER TABLE t ALTER must TYPE bigint USING must * 100"},
	{name: "drop the key", change: "ALTER TABLE t DROP CONSTRAINT t_pkey"},
	{name: "widen the key", change: "ALTER TABLE t DROP CONSTRAINT t_pkey, ADD PRIMARY KEY (id, must)", write: usualWrite + "; INSERT INTO t (id, must) VALUES (-#, 1); INSERT INTO t (id, must) VALUES (-#, 2); DELETE FROM t WHERE id = -#"},
	{name: "drop a unique key", table: usualTable + "; ALTER TABLE t ADD code int CONSTRAINT one_code UNIQUE", change: "ALTER TABLE t DROP CONSTRAINT one_code", write: with("code = 1")},
	{name: "add a partition", table: partitioned, change: "CREATE TABLE t_high PARTITION OF t FOR VALUES FROM (100000) TO (900000)", write: "INSERT INTO t (id, must) VALUES (100000 + #, 1)"},
	{name: "drop a partition", table: partitioned, change: "DROP TABLE t_low"},
	{name: "both scripts", change: "ALTER TABLE t ADD note text; ALTER TABLE t DROP must", targetChange: "ALTER TABLE t DROP must; ALTER TABLE t ADD note text",
		table: "(id int PRIMARY KEY, n int, name varchar(9), amount decimal(9,4), must int)", write: "INSERT INTO t (id, note) VALUES (#, 'x')"},
	{name: "a target script that is too short", change: "ALTER TABLE t ADD note varchar(20)", targetChange: "ALTER TABLE t ADD note varchar(5)", write: with("note = repeat('x', 20)")},
}

var mysqlScenarios = []scenario{
	{name: "widen", change: "ALTER TABLE t MODIFY name varchar(40), MODIFY n bigint", write: with("name = repeat('x', 40), n = 5000000000")},
	{name: "add in the middle", change: "ALTER TABLE t ADD note int AFTER id", write: with("note = 1")},
	{name: "reorder", change: "ALTER TABLE t MODIFY must int NOT NULL FIRST"},
	{name: "rename and retype", change: "ALTER TABLE t CHANGE name title varchar(30)", write: renamed("name", "title")},
	{name: "add behind the replica's own column", drift: "ALTER TABLE t ADD own int", change: "ALTER TABLE t ADD note int", write: with("note = 1")},
	{name: "add what the replica has", drift: "ALTER TABLE t ADD note int", change: "ALTER TABLE t ADD note int", byHand: true},
	{name: "drop an index that the replica lacks", table: usualTable + "; CREATE INDEX t_n ON t (n)", drift: "DROP INDEX t_n ON t", change: "DROP INDEX t_n ON t", byHand: true},
}

// writer is an application that writes without a pause, in whichever shape the table takes.
type writer struct {
	// Holding the lock stops the writes.
	sync.Mutex
	key  int
	done chan struct{}
}

func (w *writer) once(db dbtest.Database, write string) error {
	w.key++
	_, err := db.Run("BEGIN; " + strings.ReplaceAll(write, "#", fmt.Sprint(w.key)) + "; COMMIT;")
	return err
}

func startWriter(t *testing.T, l link, s scenario) *writer {
	w := &writer{done: make(chan struct{})}
	for range 4 {
		if err := w.once(l.source, usualWrite); err != nil {
			t.Fatal(err)
		}
	}
	go func() {
		for w.Lock(); ; w.Lock() {
			if w.key < 0 {
				close(w.done)
				return
			}
			if w.once(l.source, cmp.Or(s.write, usualWrite)) != nil {
				_ = w.once(l.source, usualWrite) // one of the two shapes is always wrong
			}
			w.Unlock()
			time.Sleep(time.Millisecond)
		}
	}()
	return w
}

// finish writes in the new shape, and reports whether the source took that.
func (w *writer) finish(l link, s scenario) error {
	w.Lock()
	err := errors.Join(w.once(l.source, cmp.Or(s.write, usualWrite)), w.once(l.source, cmp.Or(s.write, usualWrite)))
	w.key = -1
	w.Unlock()
	<-w.done
	return err
}

func (s scenario) plan(t *testing.T, l link) *diff.Report {
	source, target := l.read(t)
	change := diff.Proposal{Source: []string{"s.sql"}, Files: fstest.MapFS{"s.sql": {Data: []byte(s.change)}, "t.sql": {Data: []byte(s.targetChange)}}}
	if s.targetChange != "" {
		change.Target = []string{"t.sql"}
	}
	report, err := diff.Plan(source, target, change, l.options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (s scenario) alone(t *testing.T, l link) {
	report, w := s.plan(t, l), startWriter(t, l, s)
	if s.targetChange != "" {
		w.Lock() // the two scripts run at one moment
		l.catchUp()
		l.target.Exec(t, s.targetChange)
	}
	if l.source.Exec(t, s.change); s.targetChange != "" {
		w.Unlock()
	}
	seen := diff.None
	if refused := w.finish(l, s); l.catchUp() || refused != nil {
		seen = diff.Stops
	} else if !l.equal(t) {
		seen = diff.Silent
	}
	right := slices.ContainsFunc(report.Findings, func(f diff.Finding) bool { return f.Severity != diff.Info && f.Effect == seen })
	if seen == diff.None && report.Failed() || seen != diff.None && !right {
		t.Errorf("saw %s, and the plan had %+v", seen, report.Findings)
	}
}

var backfill = regexp.MustCompile(`^backfill (\w+)\.(\w+)`)

func (s scenario) followed(t *testing.T, l link) {
	sourceBefore, targetBefore := l.read(t)
	report, w := s.plan(t, l), startWriter(t, l, s)
	sides, paused := map[string]dbtest.Database{"source": l.source, "target": l.target}, false
	catchUp := func() {
		if l.catchUp() {
			t.Fatalf("replication stopped under the runbook:\n%s", stepsOf(report))
		}
	}
	for _, step := range report.Steps {
		switch column := backfill.FindStringSubmatch(step.Run); {
		case step.Manual:
			t.Fatalf("a step is left to the reader: %s", step.Run)
		case step.On != "operator":
			sides[step.On].Exec(t, step.Run)
			if strings.Contains(step.Run, "REFRESH PUBLICATION") {
				awaitCopies(t, l.target)
			}
		case strings.HasPrefix(step.Run, "stop all writes"):
			w.Lock()
			paused = true
		case step.Run == "let the writes resume":
			w.Unlock()
			paused = false
		case strings.HasPrefix(step.Run, "wait until"):
			catchUp()
		case column != nil:
			if !paused {
				w.Lock()
			}
			catchUp()
			l.target.Exec(t, l.source.Exec(t, fmt.Sprintf("SELECT concat('UPDATE %s SET %s = ', quote_nullable(%[2]s), ' WHERE id = ', id, ';') FROM %[1]s", column[1], column[2])))
			if !paused {
				w.Unlock()
			}
		case !strings.HasPrefix(step.Run, "insert a test row") && !strings.HasPrefix(step.Run, "driftcheck compare"):
			t.Fatalf("the test cannot follow: %s", step.Run)
		}
	}
	if err := w.finish(l, s); err != nil {
		t.Fatal(err)
	}
	if catchUp(); !l.equal(t) {
		t.Errorf("the rows differ after:\n%s", stepsOf(report))
	}
	source, target := l.read(t)
	if again, err := diff.Compare(source, target, l.options); err != nil || again.Failed() {
		t.Errorf("compare is not clean after:\n%s%v %+v", stepsOf(report), err, again)
	}

	// Rows of the new shape would not fit the old one.
	for _, table := range source.Tables {
		l.source.Exec(t, "TRUNCATE TABLE "+table.Name)
	}
	for _, step := range slices.Backward(report.Steps) {
		if catchUp(); step.On != "operator" && step.Undo != "nothing to undo" {
			sides[step.On].Exec(t, step.Undo)
		}
	}
	catchUp()
	source, target = l.read(t)
	d, _ := dialects.For(source.Engine)
	essence := func(text string) string { return ddl.Essence(d.Syntax, text) }
	// A table that was dropped comes back outside its publication, and the undo says to see to the rest by hand.
	source.Publications, sourceBefore.Publications = nil, nil
	dbtest.Agree(t, sourceBefore, source, essence)
	dbtest.Agree(t, targetBefore, target, essence)
}

func awaitCopies(t *testing.T, db dbtest.Database) {
	for deadline := time.Now().Add(patience); db.Exec(t, "SELECT count(*) FROM pg_subscription_rel WHERE srsubstate <> 'r'") != "0"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the new tables were not copied")
		}
	}
}

func stepsOf(report *diff.Report) (text string) {
	for _, step := range report.Steps {
		text += step.On + ": " + step.Run + "\n"
	}
	return text
}

func rehearse(t *testing.T, connect func(*testing.T, scenario) link, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name+"/alone", func(t *testing.T) { s.alone(t, connect(t, s)) })
		if !s.byHand {
			t.Run(s.name+"/runbook", func(t *testing.T) { s.followed(t, connect(t, s)) })
		}
	}
	t.Logf("%d changes", len(scenarios))
}

func TestPlanOnPostgres(t *testing.T) {
	rehearse(t, postgresLink, slices.Concat(commonScenarios, postgresScenarios))
}

func TestPlanOnMySQL(t *testing.T) {
	rehearse(t, mysqlLink, slices.Concat(commonScenarios, mysqlScenarios))
}
