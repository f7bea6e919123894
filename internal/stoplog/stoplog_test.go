package stoplog

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
)

func TestAnUnknownErrorIsCutBeforeItsValues(t *testing.T) {
	for text, want := range map[string]string{
		`bad date: "s3cret"`:                        "bad date ...",
		"Odd entry 's3cret' for key":                "Odd entry ...",
		"ORA-20001: refused, SQL <INSERT s3cret>":   "ORA-20001: refused ...",
		"Unable to write (error 28, No space left)": "Unable to write (error 28, No space left)",
	} {
		if got := withoutValues(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAStatusThatWasTrimmedIsRefused(t *testing.T) {
	for _, text := range []string{
		`{"connector": {"state": "FAILED"}}`,
		`{"shop": {"connector": {"state": "FAILED"}}}`,
		`{"name": "shop", "status": {"connector": {"state": "FAILED"}}}`,
	} {
		if _, err := New().Read("status.json", strings.NewReader(text)); !errors.Is(err, errNoStatus) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestAGroupsNameCannotAddToItsRestart(t *testing.T) {
	const abend = "2026-02-03 03:00:09  ERROR   OGG-01163  Oracle GoldenGate Delivery for Oracle, r;shell.prm:  Bad column length.\n"
	logs := New()
	if _, err := logs.Read("ggserr.log", strings.NewReader(abend)); err != nil {
		t.Fatal(err)
	}
	if got := logs.Stops()[0].Restart[0].Run; got != "START REPLICAT <group>" {
		t.Errorf("got %s", got)
	}
}

func TestALongLogIsStreamed(t *testing.T) {
	const (
		prefix  = "2026-02-03 03:00:09  "
		origin  = "  Oracle GoldenGate Delivery for Oracle, r.prm:  "
		routine = prefix + "INFO    OGG-01021" + origin + "Command received from GGSCI: STATS.\n"
		abend   = prefix + "ERROR   OGG-01163" + origin + "Bad column length (21) specified for column C in table S.T.\n"
	)
	megabyte := strings.Repeat(routine, 1<<20/len(routine))
	var parts []io.Reader
	for range 100 {
		parts = append(parts, strings.NewReader(megabyte))
	}
	logs := New()
	if _, err := logs.Read("ggserr.log", io.MultiReader(append(parts, strings.NewReader(abend))...)); err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	stops := logs.Stops()
	if len(stops) != 1 || stops[0].Column != "C" || stops[0].Table.String() != "S.T" || memory.HeapAlloc > 30<<20 {
		t.Errorf("got %+v, with %d bytes kept", stops, memory.HeapAlloc)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("2026-02-03 03:00:09  ERROR   OGG-01296  Error mapping from A.B to A.B.\nCurrent time: 2026-02-03 03:00:09\n*\n")
	f.Add("[7] ERROR:  logical replication target relation \"a.b\"\n[7] CONTEXT:  processing remote data\nLast_SQL_Error: x\n")
	f.Add(`{"name": "a", "connector": {"state": "FAILED", "trace": "a.BException: c"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		logs := New()
		isLog, err := logs.Read("log", strings.NewReader(text))
		if err == nil && !isLog && len(logs.Stops()) > 0 {
			t.Error("what is no log has a stop")
		}
	})
}
