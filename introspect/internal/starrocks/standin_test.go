package starrocks_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// standIn speaks just enough of the MySQL protocol to play StarRocks or Doris. It has one database, ods.
type standIn struct {
	comment, version string
	// current is what current_version() gives; with none, there is no such function.
	current string
	// tables and views hold what SHOW CREATE TABLE prints, and refusals the errors that it gives instead.
	tables, views, refusals map[string]string
	// cutAt is the table at which the server hangs up.
	cutAt string
	// loginError refuses every login; maxLogins refuses those beyond that many.
	loginError string
	maxLogins  int
	// delay is how long a definition takes.
	delay time.Duration

	mu                 sync.Mutex
	logins, busy, peak int
	queries            []string
}

// start returns the address at which the stand-in listens until the test ends.
func (s *standIn) start(t *testing.T) string {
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
			go s.serve(&wire{Conn: conn})
		}
	}()
	return listener.Addr().String()
}

func (s *standIn) locked(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work()
}

func (s *standIn) serve(w *wire) {
	defer w.Close()
	w.greet(s.version)
	if w.receive() == nil {
		return
	}
	full := false
	s.locked(func() { s.logins++; full = s.maxLogins > 0 && s.logins > s.maxLogins })
	switch {
	case s.loginError != "":
		w.refuse(1045, s.loginError)
		return
	case full:
		w.refuse(1203, "too many connections for this user")
		return
	}
	for w.ok(); ; {
		switch command := w.receive(); {
		case len(command) == 0 || command[0] == comQuit:
			return
		case command[0] == comPing:
			w.ok()
		case command[0] == comQuery:
			s.answer(w, string(command[1:]))
		default:
			w.refuse(1047, "only the text protocol is spoken")
		}
	}
}

func (s *standIn) answer(w *wire, query string) {
	s.locked(func() { s.queries = append(s.queries, query) })
	switch table, asksForTable := strings.CutPrefix(query, "SHOW CREATE TABLE `ods`.`"); {
	case asksForTable:
		s.define(w, strings.ReplaceAll(strings.TrimSuffix(table, "`"), "``", "`"))
	case query == "SELECT @@version_comment, version()":
		w.result(2, []string{s.comment, s.version})
	case query == "SELECT current_version()" && s.current != "":
		w.result(1, []string{s.current})
	case query == "SHOW DATABASES":
		w.result(1, []string{"information_schema"}, []string{"ods"})
	case strings.HasPrefix(query, "SELECT table_schema, table_name FROM information_schema.tables"):
		names := slices.AppendSeq(slices.Collect(maps.Keys(s.tables)), maps.Keys(s.refusals))
		if !strings.Contains(query, "'BASE TABLE'") {
			names = slices.AppendSeq(names, maps.Keys(s.views))
		}
		var rows [][]string
		for _, name := range names {
			rows = append(rows, []string{"ods", name})
		}
		w.result(2, rows...)
	default:
		w.refuse(1064, "the stand-in does not know this query")
	}
}

func (s *standIn) define(w *wire, table string) {
	s.locked(func() { s.busy++; s.peak = max(s.peak, s.busy) })
	time.Sleep(s.delay)
	s.locked(func() { s.busy-- })
	switch {
	case table == s.cutAt:
		w.Close()
	case s.refusals[table] != "":
		w.refuse(1105, s.refusals[table])
	default:
		w.result(2, []string{table, s.tables[table] + s.views[table]})
	}
}

const (
	comQuit  = 1
	comQuery = 3
	comPing  = 14
)

// wire frames packets. A failed write shows as the next read's end.
type wire struct {
	net.Conn
	sequence byte
}

func (w *wire) send(parts ...string) {
	payload := strings.Join(parts, "")
	header := binary.LittleEndian.AppendUint32(nil, uint32(len(payload))|uint32(w.sequence)<<24)
	w.sequence++
	_, _ = w.Write(append(header, payload...))
}

func (w *wire) receive() []byte {
	var header [4]byte
	if _, err := io.ReadFull(w, header[:]); err != nil {
		return nil
	}
	w.sequence = header[3] + 1
	var payload bytes.Buffer
	if _, err := io.CopyN(&payload, w, int64(binary.LittleEndian.Uint32(header[:])&0xffffff)); err != nil {
		return nil
	}
	return payload.Bytes()
}

func short(n int) string { return string(binary.LittleEndian.AppendUint16(nil, uint16(n))) }

func counted(text string) string {
	if len(text) < 251 {
		return string([]byte{byte(len(text))}) + text
	}
	return "\xfc" + short(len(text)) + text
}

func (w *wire) greet(version string) {
	const withDatabase, protocol41, secure, pluginAuth, utf8 = 0x8, 0x200, 0x8000, 0x8, "\x21"
	w.send("\x0a", version, "\x00", short(1), short(0), "saltsalt\x00", short(1|withDatabase|protocol41|secure), utf8, short(0), short(pluginAuth),
		"\x15", strings.Repeat("\x00", 10), "saltsaltsalt\x00", "mysql_native_password\x00")
}

func (w *wire) ok()  { w.send("\x00\x00\x00", short(0), short(0)) }
func (w *wire) end() { w.send("\xfe", short(0), short(0)) }

func (w *wire) refuse(code int, message string) { w.send("\xff", short(code), "#HY000", message) }

func (w *wire) result(columns int, rows ...[]string) {
	w.send(string([]byte{byte(columns)}))
	for range columns {
		const varString = "\xfd"
		w.send(counted("def"), "\x00\x00\x00", counted("c"), "\x00\x0c", short(33), short(255), short(0), varString, short(0), "\x00", short(0))
	}
	w.end()
	for _, row := range rows {
		var values []string
		for _, v := range row {
			values = append(values, counted(v))
		}
		w.send(values...)
	}
	w.end()
}
