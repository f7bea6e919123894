package health

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// patience is how long a server may take to get into a state, on a busy machine.
const patience = 45 * time.Second

// scenario is one bad state. In its scripts, {db} is the name of the database and {login} that of a login which may be made.
type scenario struct {
	name string
	// only picks the servers that can be in the state.
	only func(*pair) bool

	// both, source and target run before replication starts. Each side also has the table a.
	both, source, target string
	// isUnlinked leaves replication out, and connector stands for it: a Debezium connector's or a Flink job's file.
	isUnlinked bool
	connector  string
	options    func(*diff.Options)

	spoil func(*pair)
	// want is the finding, as its rule, severity and effect, and says is in its message.
	want, says string
	// beside lists the rules of the further errors and warnings that are right.
	beside []string
	harm   func(*pair)
	// mend runs after the statements that the finding gives. With onlyMend, those are not run.
	mend     func(*pair)
	onlyMend bool
}

// pair is the two databases of a scenario.
type pair struct {
	t              *testing.T
	source, target dbtest.Database
	kind           string
	scenario       scenario
	// logStarts holds the length of each server's log when the scenario began.
	logStarts map[*dbtest.Server]int
	lastRow   int
	// hasOlderWords is set for a MySQL or MariaDB server that says MASTER and SLAVE.
	hasOlderWords bool
	// hasNoTarget has only the source checked.
	hasNoTarget bool
	// releaseHeld ends the session that a scenario holds open.
	releaseHeld func()
}

func (p *pair) login() string { return "u" + p.source.Name }

func (p *pair) expand(script string) string {
	if p.hasOlderWords {
		script = olderWords.Replace(script)
	}
	return strings.NewReplacer("{db}", p.source.Name, "{login}", p.login(), "{port}", fmt.Sprint(p.source.Port)).Replace(script)
}

func (p *pair) onSource(script string) string {
	p.t.Helper()
	return p.source.Exec(p.t, p.expand(script))
}

func (p *pair) onTarget(script string) string {
	p.t.Helper()
	return p.target.Exec(p.t, p.expand(script))
}

func onSource(script string) func(*pair) { return func(p *pair) { p.onSource(script) } }
func onTarget(script string) func(*pair) { return func(p *pair) { p.onTarget(script) } }

func inTurn(steps ...func(*pair)) func(*pair) {
	return func(p *pair) {
		for _, step := range steps {
			step(p)
		}
	}
}

func (p *pair) eventually(what string, holds func() bool) {
	p.t.Helper()
	deadline := time.Now().Add(patience)
	for !holds() {
		if time.Now().After(deadline) {
			p.t.Fatalf("waited in vain for %s", what)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// write inserts a row into the source's a, and returns the query that counts it.
func (p *pair) write() string {
	p.lastRow++
	p.onSource(fmt.Sprintf("INSERT INTO a (id) VALUES (%d)", 1000+p.lastRow))
	return fmt.Sprintf("SELECT count(*) FROM a WHERE id = %d", 1000+p.lastRow)
}

// rowsArrive waits until all that was written has been applied.
func rowsArrive(p *pair) {
	p.t.Helper()
	count := p.write()
	p.eventually("a row to arrive", func() bool { return p.onTarget(count) == "1" })
}

// nothingArrives waits many times as long as a row takes.
func nothingArrives(p *pair) {
	p.t.Helper()
	count := p.write()
	time.Sleep(time.Second)
	if p.onTarget(count) != "0" {
		p.t.Error("a row arrived all the same")
	}
}

// targetGives shows what replication, which is still running, has made of a write.
func targetGives(write, query, want string) func(*pair) {
	return func(p *pair) {
		p.t.Helper()
		p.onSource(write)
		rowsArrive(p)
		if got := p.onTarget(query); got != want {
			p.t.Errorf("%s gives %q, want %q", query, got, want)
		}
	}
}

func readLog(t *testing.T, server *dbtest.Server) string {
	text, err := os.ReadFile(filepath.Join(server.Folder, "log"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// targetLogs waits for a message in the target's log.
func targetLogs(pattern string) func(*pair) {
	return func(p *pair) {
		p.t.Helper()
		message := regexp.MustCompile(pattern)
		p.eventually("the log to say "+pattern, func() bool {
			return message.MatchString(readLog(p.t, p.target.Server)[p.logStarts[p.target.Server]:])
		})
	}
}

func (p *pair) wantFailure(err error, pattern string) {
	p.t.Helper()
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		p.t.Errorf("got the error %v, want %s", err, pattern)
	}
}

// sourceRefuses and targetRefuses run a script as a login, which is the administrator if it is "".
func sourceRefuses(login, script, pattern string) func(*pair) {
	return func(p *pair) {
		_, err := p.source.As(p.expand(login)).Run(p.expand(script))
		p.wantFailure(err, pattern)
	}
}

func targetRefuses(login, script, pattern string) func(*pair) {
	return func(p *pair) {
		_, err := p.target.As(p.expand(login)).Run(p.expand(script))
		p.wantFailure(err, pattern)
	}
}

// hold runs a script in a session that stays open until the scenario ends, or release is called.
func (p *pair) hold(db dbtest.Database, script string) (release func()) {
	p.t.Helper()
	client := db.Client()
	if db.Engine != schema.Postgres {
		client.Args = append(client.Args, "--unbuffered")
	}
	input, inputErr := client.StdinPipe()
	output, outputErr := client.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, client.Start()); err != nil {
		p.t.Fatal(err)
	}
	fmt.Fprintln(input, p.expand(script)+"; SELECT 'held';")
	if _, err := bufio.NewReader(output).ReadString('\n'); err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	release = sync.OnceFunc(func() {
		input.Close()
		_ = client.Wait() // the server may have been restarted under it
	})
	p.t.Cleanup(release)
	return release
}

func (p *pair) options() diff.Options {
	options := diff.Options{Pipeline: diff.Pipeline{Inputs: []string{p.kind}}}
	if connector := p.scenario.connector; connector != "" {
		options.Pipeline.Inputs = []string{"connector"}
		options.Pipeline.Files = fstest.MapFS{"connector": {Data: []byte(p.expand(connector))}}
	}
	if p.scenario.options != nil {
		p.scenario.options(&options)
	}
	options.Pipeline.CaptureUser = p.expand(options.Pipeline.CaptureUser)
	options.Pipeline.ApplyUser = p.expand(options.Pipeline.ApplyUser)
	return options
}

func cutover(options *diff.Options)   { options.Cutover = true }
func impatient(options *diff.Options) { options.MaxLag = time.Second }
func applyUser(options *diff.Options) { options.Pipeline.ApplyUser = "{login}" }

// read goes through a snapshot, so that every check also shows that a snapshot keeps what it needs.
func (p *pair) read(db dbtest.Database, isCutover bool) *schema.Catalog {
	p.t.Helper()
	live, err := introspect.Load(p.t.Context(), introspect.Source{Location: db.URL(), Cutover: isCutover})
	if err != nil {
		p.t.Fatal(err)
	}
	var snapshot bytes.Buffer
	if err := live.WriteSnapshot(&snapshot); err != nil {
		p.t.Fatal(err)
	}
	if strings.Contains(snapshot.String(), password) {
		p.t.Errorf("the snapshot has the password:\n%s", &snapshot)
	}
	stored, err := schema.ReadSnapshot(&snapshot)
	if err != nil {
		p.t.Fatal(err)
	}
	return stored
}

// password is the one that replication logs in with.
const password = "hunter2"

func (p *pair) compare() *diff.Report {
	p.t.Helper()
	options := p.options()
	source := p.read(p.source, options.Cutover)
	report, err := diff.Check(source, options)
	if !p.hasNoTarget {
		report, err = diff.Compare(source, p.read(p.target, options.Cutover), options)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return report
}

func describe(f diff.Finding) string { return fmt.Sprintf("%s %s %s", f.Rule, f.Severity, f.Effect) }

// judge returns the wanted findings, and describes the errors and warnings that are not expected.
func (p *pair) judge() (wanted []diff.Finding, unwanted string) {
	p.t.Helper()
	for _, f := range p.compare().Findings {
		switch {
		case describe(f) == p.scenario.want && strings.Contains(f.Message, p.expand(p.scenario.says)):
			wanted = append(wanted, f)
		case f.Severity != diff.Info && !slices.Contains(p.scenario.beside, f.Rule):
			unwanted += fmt.Sprintf("\n%s: %s", describe(f), f.Message)
		}
	}
	return wanted, unwanted
}

// await judges until the finding is there or gone, and nothing else is wrong.
func (p *pair) await(isWanted bool) []diff.Finding {
	p.t.Helper()
	deadline := time.Now().Add(patience)
	for {
		wanted, unwanted := p.judge()
		if len(wanted) > 0 == isWanted && unwanted == "" {
			return wanted
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s should be found: %t; found it %d times, and: %s", p.scenario.want, isWanted, len(wanted), unwanted)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// runFix runs the statements of the findings' fixes, each once, and counts them.
func (p *pair) runFix(findings []diff.Finding) int {
	p.t.Helper()
	sides := map[string]dbtest.Database{"source": p.source, "target": p.target}
	ran := map[string]bool{}
	for _, f := range findings {
		p.t.Log(f.Message)
		for _, step := range f.Fix {
			if db, isStatement := sides[step.On]; isStatement && !ran[step.Run] {
				p.t.Log("  ", step.Run)
				db.Exec(p.t, step.Run)
				ran[step.Run] = true
			}
		}
	}
	return len(ran)
}

func (p *pair) play() {
	s := p.scenario
	if s.spoil != nil {
		p.await(false)
		s.spoil(p)
	}
	findings := p.await(true)
	if s.harm != nil {
		s.harm(p)
	}
	if !s.onlyMend && p.runFix(findings) == 0 && s.mend == nil {
		p.t.Fatal("the finding has no statement to run")
	}
	if s.mend != nil {
		s.mend(p)
	}
	p.await(false)
}

// release is two servers of one release, which serve one scenario after another.
type release struct {
	source, target *dbtest.Server
}

func startServer(t *testing.T, engine schema.Engine, locate func(schema.Engine) (string, string)) *dbtest.Server {
	t.Helper()
	bin, install := locate(engine)
	if bin == "" {
		dbtest.Missing(t, string(engine), install)
	}
	server, err := dbtest.New(engine, bin)
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func startRelease(t *testing.T, engine schema.Engine, locate func(schema.Engine) (string, string)) release {
	return release{source: startServer(t, engine, locate), target: startServer(t, engine, locate)}
}

// newPair makes a database of one name on both servers, with the scenario's tables.
func (r release) newPair(t *testing.T, s scenario) *pair {
	p := &pair{t: t, scenario: s, source: r.source.Create(t, "")}
	p.target = dbtest.Database{Server: r.target, Name: p.source.Name}
	if s.only != nil && !s.only(p) {
		t.Skip("this release cannot be in that state")
	}
	p.logStarts = map[*dbtest.Server]int{r.target: len(readLog(t, r.target))}
	r.target.Admin().Exec(t, "CREATE DATABASE "+p.target.Name)
	tables := "CREATE TABLE a (id int PRIMARY KEY, v int);\n" + s.both + ";\n"
	p.onSource(tables + s.source)
	p.onTarget(tables + s.target)
	return p
}

func (p *pair) release() serverstate.Release {
	if p.source.Engine == schema.Postgres {
		return serverstate.ReleaseOf(p.onSource("SHOW server_version"))
	}
	return serverstate.ReleaseOf(p.onSource("SELECT VERSION()"))
}

func from(numbers ...int) func(*pair) bool {
	return func(p *pair) bool { return p.source.Engine != schema.MariaDB && p.release().From(numbers...) }
}

func before(numbers ...int) func(*pair) bool {
	return func(p *pair) bool { return p.release().Before(numbers...) }
}

func restartSource(options ...string) func(*pair) {
	return func(p *pair) { p.restart(p.source.Server, options) }
}

func restartTarget(options ...string) func(*pair) {
	return func(p *pair) { p.restart(p.target.Server, options) }
}

func (p *pair) restart(server *dbtest.Server, options []string) {
	var expanded []string
	for _, option := range options {
		expanded = append(expanded, p.expand(option))
	}
	server.Restart(p.t, expanded...)
}

func letGo(p *pair) { p.releaseHeld() }
