package clickhouse_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	tablesQuery = "create_table_query"
	firstRow    = `{"database":"ods","name":"t","create_table_query":"CREATE TABLE ods.t (id Int32) ENGINE = Log"}` + "\n"
	outOfMemory = "Code: 241. DB::Exception: Memory limit exceeded"
)

func reply(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, text)
	}
}

func hangUpAfter(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, text)
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
}

func endless(text string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(pause) {
			fmt.Fprint(w, text)
		}
	}
}

func TestBadRepliesAreErrors(t *testing.T) {
	for name, c := range map[string]struct {
		on      string
		instead http.HandlerFunc
		says    string
	}{
		"an error":                  {tablesQuery, reply(500, outOfMemory), "HTTP 500 Code: 241"},
		"an error after a 200":      {tablesQuery, reply(200, firstRow+outOfMemory), "middle of its answer: Code: 241"},
		"an error as a row":         {tablesQuery, reply(200, firstRow+`{"exception":"`+outOfMemory+`"}`), "middle of its answer: Code: 241"},
		"an error, then a hang-up":  {tablesQuery, hangUpAfter(firstRow + "\r\n__exception__\r\n" + outOfMemory), "middle of its answer: Code: 241"},
		"a hang-up between rows":    {tablesQuery, hangUpAfter(firstRow), "broke off"},
		"a hang-up within a row":    {tablesQuery, hangUpAfter(firstRow[:30]), "broke off"},
		"rows that are left out":    {tablesQuery, reply(200, ""), "dropped or altered"},
		"bytes that are no JSON":    {tablesQuery, reply(200, "\x00\xff"+password), "garbled"},
		"rows of another shape":     {tablesQuery, reply(200, "{}\n"), "garbled"},
		"a web page":                {"version()", reply(200, "<html>"), "does not answer as ClickHouse"},
		"a redirect":                {"version()", http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP, "HTTP 307"},
		"a reply that never ends":   {tablesQuery, endless(strings.Repeat(firstRow, 10000), 0), "larger than the limit"},
		"a password near the limit": {tablesQuery, reply(500, "Code: 1. "+strings.Repeat("x", 290)+password), "HTTP 500"},
	} {
		t.Run(name, func(t *testing.T) {
			s := oneTable()
			s.on, s.instead = c.on, c.instead
			_, err := s.read(t.Context(), t, schema.ClickHouse)
			expect(t, err, c.says)
		})
	}
}

func TestATrickleEndsWithTheDeadline(t *testing.T) {
	s := oneTable()
	s.on, s.instead = tablesQuery, endless(strings.Repeat(firstRow, 100), 10*time.Millisecond)
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := s.read(ctx, t, schema.ClickHouse)
	expect(t, err, "deadline")
}

func TestAnEchoOfTheLoginIsHidden(t *testing.T) {
	s := oneTable()
	s.instead = func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "Code: 1. "+password+" in "+r.Header.Get("Authorization"), http.StatusBadGateway)
	}
	_, host := s.start(t, (*httptest.Server).Start)
	t.Setenv("CLICKHOUSE_PASSWORD", password)
	_, err := introspect.Load(t.Context(), introspect.Source{Location: "clickhouse://reader@" + host + "/ods"})
	expect(t, err, "*** in Basic ***")
}

func TestATableDroppedBetweenQueriesCausesAFreshRead(t *testing.T) {
	s := oneTable()
	s.tables = append(s.tables, [2]string{"gone", "CREATE TABLE ods.gone (id Int32) ENGINE = Log"})
	s.on, s.instead = "count()", func(w http.ResponseWriter, _ *http.Request) {
		s.tables = s.tables[:1]
		fmt.Fprintln(w, `{"total":1}`)
	}
	if catalog, err := s.read(t.Context(), t, schema.ClickHouse); err != nil || len(catalog.Tables) != 1 || len(catalog.Gaps) > 0 {
		t.Errorf("got %+v, %v", catalog, err)
	}
}

func TestABadDefinitionIsAGapOfItsTableAlone(t *testing.T) {
	for _, definition := range []string{"", "hello", "CREATE TABLE ods.bad (`id` Int32", "CREATE TABLE ods.bad (`id` Int32) ENGINE = Distributed('c', 'ods', 'bad')"} {
		s := oneTable()
		s.tables = append([][2]string{{"bad", definition}}, s.tables...)
		catalog, err := s.read(t.Context(), t, schema.ClickHouse)
		if err != nil || len(catalog.Gaps) != 1 || catalog.Gaps[0].Table.Name != "bad" || catalog.Tables[len(catalog.Tables)-1].Name != "t" {
			t.Errorf("%q: got %+v, %v", definition, catalog, err)
		}
	}
}
