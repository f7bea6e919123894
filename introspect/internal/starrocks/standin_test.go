package starrocks_test

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const password = "tr0ub4dor"

// The error numbers that the stand-in sends.
const (
	accessDenied       = 1045
	unknownCommand     = 1047
	syntaxError        = 1064
	unknownError       = 1105
	tooManyConnections = 1203
)

// standIn speaks just enough of the MySQL protocol to play StarRocks or Doris. It has one database, ods.
type standIn struct {
	comment, version string
	// currentVersion is what current_version() gives. If it is empty, there is no such function.
	currentVersion string
	// tables and views hold what SHOW CREATE TABLE prints, and refusals the errors that it gives instead.
	tables, views, refusals map[string]string
	// hangUpAt is the table at which the server hangs up.
	hangUpAt string
	// loginError refuses every login; maxLogins refuses those beyond that many.
	loginError string
	maxLogins  int
	// delay is how long a definition takes.
	delay time.Duration

	mu     sync.Mutex
	logins int
	// busy is the number of definitions under way, and peak the most that there were.
	busy, peak int
	asked      []string
}

// playing returns a stand-in with the tables t0, t1 and so on.
func playing(engine schema.Engine, tables int) *standIn {
	s := &standIn{comment: "Doris version doris-2.1.7-rc03-0a1b2c", version: "5.7.99"}
	if engine == schema.StarRocks {
		s = &standIn{version: "8.0.33", currentVersion: "3.3.9-0a1b2c"}
	}

	s.tables = map[string]string{}
	for i := range tables {
		name := fmt.Sprint("t", i)
		s.tables[name] = "CREATE TABLE `" + name + "` (`id` int NOT NULL) ENGINE=OLAP UNIQUE KEY(`id`) DISTRIBUTED BY HASH(`id`);"
	}
	return s
}

// start makes the stand-in listen until the test ends.
func (s *standIn) start(t *testing.T, scheme string) introspect.Source {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })

	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(&wire{conn: conn})
		}
	}()
	return introspect.Source{Location: fmt.Sprintf("%s://reader:%s@%s/ods", scheme, password, listener.Addr())}
}

func (s *standIn) serve(w *wire) {
	defer w.conn.Close()
	if !s.logIn(w) {
		return
	}

	for {
		command := w.receive()
		switch {
		case len(command) == 0 || command[0] == comQuit:
			return
		case command[0] == comPing:
			w.sendOK()
		case command[0] == comQuery:
			s.answer(w, string(command[1:]))
		default:
			w.sendError(unknownCommand, "only the text protocol is spoken")
		}
	}
}

func (s *standIn) logIn(w *wire) (accepted bool) {
	w.greet(s.version)
	if w.receive() == nil {
		return false
	}

	s.mu.Lock()
	s.logins++
	isFull := s.maxLogins > 0 && s.logins > s.maxLogins
	s.mu.Unlock()

	switch {
	case s.loginError != "":
		w.sendError(accessDenied, s.loginError)
		return false
	case isFull:
		w.sendError(tooManyConnections, "too many connections for this user")
		return false
	}
	w.sendOK()
	return true
}

func (s *standIn) answer(w *wire, query string) {
	quotedTable, asksForTable := strings.CutPrefix(query, "SHOW CREATE TABLE `ods`.`")
	switch {
	case asksForTable:
		s.sendDefinition(w, strings.ReplaceAll(strings.TrimSuffix(quotedTable, "`"), "``", "`"))
	case query == "SELECT @@version_comment, version()":
		w.sendRows(2, []string{s.comment, s.version})
	case query == "SELECT current_version()" && s.currentVersion != "":
		w.sendRows(1, []string{s.currentVersion})
	case query == "SHOW DATABASES":
		w.sendRows(1, []string{"information_schema"}, []string{"ods"})
	case strings.HasPrefix(query, "SELECT table_schema, table_name FROM information_schema.tables"):
		s.sendTableNames(w, !strings.Contains(query, "'BASE TABLE'"))
	default:
		w.sendError(syntaxError, "the stand-in does not know this query")
	}
}

func (s *standIn) sendTableNames(w *wire, withViews bool) {
	names := slices.Collect(maps.Keys(s.tables))
	names = slices.AppendSeq(names, maps.Keys(s.refusals))
	if withViews {
		names = slices.AppendSeq(names, maps.Keys(s.views))
	}

	var rows [][]string
	for _, name := range names {
		rows = append(rows, []string{"ods", name})
	}
	w.sendRows(2, rows...)
}

func (s *standIn) sendDefinition(w *wire, table string) {
	s.mu.Lock()
	s.asked = append(s.asked, table)
	s.busy++
	s.peak = max(s.peak, s.busy)
	s.mu.Unlock()

	time.Sleep(s.delay)

	s.mu.Lock()
	s.busy--
	s.mu.Unlock()

	switch {
	case table == s.hangUpAt:
		w.conn.Close()
	case s.refusals[table] != "":
		w.sendError(unknownError, s.refusals[table])
	default:
		w.sendRows(2, []string{table, s.tables[table] + s.views[table]})
	}
}

// definitionsAsked returns the tables in order of name, and the most that were asked for at once.
func (s *standIn) definitionsAsked() (tables []string, atOnce int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(slices.Values(s.asked)), s.peak
}
