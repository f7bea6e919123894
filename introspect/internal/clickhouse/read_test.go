package clickhouse_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	tablesQuery  = "create_table_query"
	versionQuery = "version()"
	firstRow     = `{"database":"ods","name":"t","create_table_query":"CREATE TABLE ods.t (id Int32) ENGINE = Log"}` + "\n"
	outOfMemory  = "Code: 241. DB::Exception: Memory limit exceeded"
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
		for r.Context().Err() == nil {
			fmt.Fprint(w, text)
			time.Sleep(pause)
		}
	}
}

func TestBadListsOfTablesAreErrors(t *testing.T) {
	const failedMidway = "middle of its answer: Code: 241"
	tests := map[string]struct {
		fault http.HandlerFunc
		says  string
	}{
		"an error":                  {fault: reply(500, outOfMemory), says: "HTTP 500 Code: 241"},
		"an error after a 200":      {fault: reply(200, firstRow+outOfMemory), says: failedMidway},
		"an error as a row":         {fault: reply(200, firstRow+`{"exception":"`+outOfMemory+`"}`), says: failedMidway},
		"an error, then a hang-up":  {fault: hangUpAfter(firstRow + "\r\n__exception__\r\n" + outOfMemory), says: failedMidway},
		"a hang-up between rows":    {fault: hangUpAfter(firstRow), says: "broke off"},
		"a hang-up within a row":    {fault: hangUpAfter(firstRow[:30]), says: "broke off"},
		"rows that are left out":    {fault: reply(200, ""), says: "dropped or altered"},
		"bytes that are no JSON":    {fault: reply(200, "\x00\xff"+password), says: "garbled"},
		"rows of another shape":     {fault: reply(200, "{}\n"), says: "garbled"},
		"a reply that never ends":   {fault: endless(strings.Repeat(firstRow, 10000), 0), says: "larger than the limit"},
		"a password near the limit": {fault: reply(500, "Code: 1. "+strings.Repeat("x", 290)+password), says: "HTTP 500"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := oneTableWithFault(tablesQuery, test.fault).read(t.Context(), t, schema.ClickHouse)
			expectError(t, err, test.says)
		})
	}
}

func TestAnotherKindOfServerIsAnError(t *testing.T) {
	faults := map[string]http.HandlerFunc{
		"does not answer as ClickHouse": reply(200, "<html>"),
		"HTTP 307":                      http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
	}
	for says, fault := range faults {
		_, err := oneTableWithFault(versionQuery, fault).read(t.Context(), t, schema.ClickHouse)
		expectError(t, err, says)
	}
}

func TestATrickleEndsWithTheDeadline(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()

	trickle := endless(strings.Repeat(firstRow, 100), 10*time.Millisecond)
	_, err := oneTableWithFault(tablesQuery, trickle).read(ctx, t, schema.ClickHouse)
	expectError(t, err, "deadline")
}

func TestAnEchoOfTheLoginIsHidden(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "Code: 1. "+password+" in "+r.Header.Get("Authorization"), http.StatusBadGateway)
	}
	host := oneTableWithFault(versionQuery, echo).start(t)
	t.Setenv("CLICKHOUSE_PASSWORD", password)

	_, err := introspect.Load(t.Context(), introspect.Source{Location: "clickhouse://reader@" + host + "/ods"})
	expectError(t, err, "*** in Basic ***")
}

func TestATableDroppedBetweenQueriesCausesAFreshRead(t *testing.T) {
	s := oneTable()
	s.tables = append(s.tables, table("gone", "CREATE TABLE ods.gone (id Int32) ENGINE = Log"))
	s.faultyQuery = "count()"
	s.fault = func(w http.ResponseWriter, _ *http.Request) {
		s.tables = s.tables[:1]
		fmt.Fprintln(w, `{"total":1}`)
	}

	if catalog := s.mustRead(t, schema.ClickHouse); len(catalog.Tables) != 1 || len(catalog.Gaps) > 0 {
		t.Errorf("got %+v", catalog)
	}
}

func TestABadDefinitionIsAGapOfItsTableAlone(t *testing.T) {
	for _, statement := range []string{
		"",
		"hello",
		"CREATE TABLE ods.bad (`id` Int32",
		"CREATE TABLE ods.bad (`id` Int32) ENGINE = Distributed('c', 'ods', 'bad')",
	} {
		s := oneTable()
		s.tables = append([]tableRow{table("bad", statement)}, s.tables...)

		catalog := s.mustRead(t, schema.ClickHouse)
		last := catalog.Tables[len(catalog.Tables)-1]
		if len(catalog.Gaps) != 1 || catalog.Gaps[0].Table.Name != "bad" || last.Name != "t" {
			t.Errorf("%q: got %+v", statement, catalog)
		}
	}
}
