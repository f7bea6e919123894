package ground

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

var record = flag.Bool("record", false, "run the scenarios that -run selects, and write what happened into their cases")

func TestMain(m *testing.M) { dbtest.Main(m) }

const (
	// patience is how long a pipeline may take to catch up, on a busy machine.
	patience     = 2 * time.Minute
	pollInterval = 25 * time.Millisecond
	// markerTable takes a row after each step. Once that has passed, so has the step.
	markerTable = "zz_marker"
)

// target is where a pipeline's rows end up.
type target interface {
	// run runs a script in the engine's own SQL.
	run(script string) error
	rows(t testing.TB, table string) []row
}

// running is a pipeline that has been started.
type running interface {
	// catchUp waits until all that was written has passed. It returns the pipeline's failure, or "".
	catchUp() string
}

// product starts a scenario's pipeline, and ends it with the test.
type product func(s *scenario) running

// scenario is one run of a case.
type scenario struct {
	*testing.T
	recorded *cases.Case
	// number makes the run's names its own: shop becomes shop7, and cdc becomes cdc7.
	number  string
	source  database
	target  target
	markers int
}

var (
	runCount  atomic.Int32
	ownedName = regexp.MustCompile(`shop|cdc`)
)

func (s *scenario) own(text string) string {
	return ownedName.ReplaceAllString(text, "${0}"+s.number)
}

// file returns "" if the case has none of that name.
func (s *scenario) file(name string) string {
	if file := s.recorded.File(name); file != nil {
		return s.own(file.Text())
	}
	return ""
}

func (s *scenario) lines(name string) []string {
	return strings.FieldsFunc(s.file(name), func(char rune) bool { return char == '\n' })
}

// engine is that of the command's source, which is 1, or its target, which is 2.
func (s *scenario) engine(position int) schema.Engine {
	prefix, _, _ := strings.Cut(s.recorded.Runs[0].Args("")[position], ":")
	return schema.Engine(prefix)
}

// isOnOldRelease is set for the cases that tell driftcheck the product's version. The others are of the newest.
func (s *scenario) isOnOldRelease() bool {
	return strings.Contains(s.recorded.Runs[0].Line, "--set version=")
}

// sample returns every so many of some cases, unless a variable asks for all.
func sample(all []*cases.Case, every int) []*cases.Case {
	if *record || os.Getenv("DRIFTCHECK_TEST_ALL_SCENARIOS") != "" {
		return all
	}
	var some []*cases.Case
	for group := range slices.Chunk(all, every) {
		some = append(some, group[0])
	}
	return some
}

// runAll holds a sample of a subject's recorded cases to the product.
func runAll(t *testing.T, subject string, every int, start product) {
	for _, c := range sample(cases.Of(t, subject, "recorded"), every) {
		t.Run(strings.TrimPrefix(c.Name, "recorded/"), func(t *testing.T) {
			// Flink CDC keeps its connections in static pools, which one job closes for all.
			if subject != "flinkcdc" {
				t.Parallel()
			}
			harm := newScenario(t, c).observe(start, (*scenario).changeAlone)
			if *record {
				c.RecordHarm(t, harm)
			} else if harm != c.Harm() {
				t.Errorf("the harm is %q, and was recorded as %q", harm, c.Harm())
			}
		})
	}
}

func newScenario(t *testing.T, c *cases.Case) *scenario {
	s := &scenario{T: t, recorded: c, number: fmt.Sprint(runCount.Add(1))}
	s.source = s.createDatabase(s.server(s.engine(1), "source"))
	s.source.must(t, s.file("source.sql"))
	s.source.must(t, "CREATE TABLE "+markerTable+" (id int PRIMARY KEY)")
	if s.source.Engine == schema.Postgres {
		s.source.Exec(t, `SELECT 'ALTER PUBLICATION ' || pubname || ' ADD TABLE `+markerTable+`'
			FROM pg_publication WHERE NOT puballtables \gexec`)
	}
	s.target = s.createTarget()
	if err := s.target.run(s.file("target.sql")); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *scenario) server(engine schema.Engine, side string) *dbtest.Server {
	if engine == schema.Postgres {
		return dbtest.Instance(s, engine, side, "--timezone=UTC")
	}
	// Flink CDC before 3.6 cannot read MySQL 8.4.
	if s.isOnOldRelease() {
		return dbtest.OtherRelease(s, engine, "--default-time-zone=+00:00")
	}
	return dbtest.Instance(s, engine, side, "--default-time-zone=+00:00", "--skip-innodb-file-per-table")
}

func (s *scenario) createDatabase(server *dbtest.Server) database {
	db := dbtest.Database{Server: server, Name: s.own("shop")}
	server.Admin().Exec(s, "CREATE DATABASE "+db.Name)
	s.Cleanup(func() { s.drop(db) })
	return open(s, db)
}

// drop frees the database's slots too, of which a server has few.
func (s *scenario) drop(db dbtest.Database) {
	statement := "DROP DATABASE " + db.Name
	if db.Engine == schema.Postgres {
		statement += " WITH (FORCE)"
	}
	s.await("the pipeline to let go of "+db.Name, func() bool {
		_, err := db.Admin().Run(statement)
		return err == nil
	})
}

func (s *scenario) createTarget() target {
	switch engine := s.engine(2); engine {
	case schema.Paimon, schema.Iceberg:
		return newLake(s, engine, s.own("shop"))
	case schema.StarRocks, schema.Doris:
		return serialized{folder: s.TempDir(), database: s.own("shop")}
	default:
		return s.createDatabase(s.server(engine, "target"))
	}
}

// mark writes the next marker on the source.
func (s *scenario) mark() {
	s.markers++
	s.source.must(s, fmt.Sprintf("INSERT INTO %s VALUES (%d)", markerTable, s.markers))
}

func (s *scenario) await(what string, isDone func() bool) {
	s.Helper()
	deadline := time.Now().Add(patience)
	for !isDone() {
		if time.Now().After(deadline) {
			s.Fatalf("waited %s for %s", patience, what)
		}
		time.Sleep(pollInterval)
	}
}

func (s *scenario) changeAlone(running) {
	s.source.must(s, s.file("change.sql"))
}

// observation is what a pipeline has been seen to do.
type observation struct {
	stops  bool
	silent bool
}

func (o observation) String() string {
	switch {
	case o.silent && o.stops:
		return "silent stops"
	case o.silent:
		return "silent"
	case o.stops:
		return "stops"
	}
	return "none"
}

// observe sends writes.sql through the pipeline and, if the case has a change, makes that and sends after.sql.
func (s *scenario) observe(start product, makeChange func(*scenario, running)) string {
	pipeline := start(s)
	hasChange := s.file("change.sql") != ""
	var seen observation
	for _, step := range s.lines("writes.sql") {
		s.take(step, pipeline, &seen, !hasChange)
	}
	if !hasChange {
		return seen.String()
	}
	if seen.stops {
		s.Fatal("the pipeline fails before the change")
	}
	makeChange(s, pipeline)
	for _, step := range s.lines("after.sql") {
		s.take(step, pipeline, &seen, true)
	}
	return seen.String()
}

// take runs one step, unless the pipeline has stopped. A stop hides all that would follow, so
// a scenario sends its ordinary values before those at the bounds.
func (s *scenario) take(step string, pipeline running, seen *observation, comparesRows bool) {
	if seen.stops {
		return
	}
	// A source refuses to change the rows of a published table that has no identity.
	err := s.source.run(step)
	if err != nil && !strings.Contains(err.Error(), "replica identity") {
		s.Fatalf("%v\nin: %s", err, step)
	}
	failure := pipeline.catchUp()
	if err != nil {
		failure = err.Error()
	}
	if failure != "" {
		s.Logf("stops: %.400s", failure)
		seen.stops = true
		return
	}
	if !comparesRows {
		return
	}
	if difference := s.difference(); difference != "" {
		s.Logf("silent: %s", difference)
		seen.silent = true
	}
}

// difference holds the target to expected.txt, whose lines read "TARGET TABLE: QUERY OF THE SOURCE".
func (s *scenario) difference() string {
	expectations := s.lines("expected.txt")
	if len(expectations) == 0 {
		expectations = []string{"t: SELECT * FROM t"}
	}
	for _, expectation := range expectations {
		table, query, _ := strings.Cut(expectation, ": ")
		wanted, err := s.source.query(query)
		if err != nil {
			s.Fatal(err)
		}
		if difference := wanted.difference(s.target.rows(s, table)); difference != "" {
			return table + ": " + difference
		}
	}
	return ""
}
