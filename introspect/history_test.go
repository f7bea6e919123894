package introspect_test

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func day(n int) time.Time { return time.Date(2026, 1, 1+n, 0, 0, 0, 0, time.UTC) }

// edition is a schema of some tables, whose first has a column that is named after the edition.
func edition(tables, n int) *schema.Catalog {
	catalog := &schema.Catalog{Engine: schema.MySQL}
	for i := range tables {
		catalog.Tables = append(catalog.Tables, &schema.Table{Name: fmt.Sprintf("t%05d", i), Columns: []schema.Column{{Name: "id", Type: "int"}}})
	}
	catalog.Tables[0].Columns[0].Name = fmt.Sprint("c", n)
	return catalog
}

func record(t *testing.T, folder string, catalog *schema.Catalog, at time.Time) bool {
	t.Helper()
	changed, err := introspect.Record(t.Context(), folder, catalog, introspect.RecordOptions{At: at})
	if err != nil {
		t.Error(err)
	}
	return changed
}

func loadAt(t *testing.T, folder, moment string) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), introspect.Source{Location: folder + "@" + moment})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func expectEdition(t *testing.T, folder string, on, want int) {
	t.Helper()
	if got := loadAt(t, folder, day(on).Format(time.RFC3339)).Tables[0].Columns[0].Name; got != fmt.Sprint("c", want) {
		t.Errorf("day %d has %s, not edition %d", on, got, want)
	}
}

func entriesOf(folder string) []string {
	files, _ := filepath.Glob(filepath.Join(folder, "2*.json"))
	return files
}

func TestHistoryStoresOnlyWhatChanged(t *testing.T) {
	folder := t.TempDir()
	for n := range 20 {
		if changed := record(t, folder, edition(1000, n/2), day(n)); changed != (n%2 == 0) {
			t.Errorf("day %d: changed is %t", n, changed)
		}
	}
	files := entriesOf(folder)
	for _, path := range files[1:] {
		if info, err := os.Stat(path); err != nil || info.Size() > 1000 || len(files) != 10 {
			t.Errorf("%s is one of %d, and has %d bytes", path, len(files), info.Size())
		}
	}
}

func TestHistoryTakesAnyOrder(t *testing.T) {
	folder := t.TempDir()
	for _, on := range [][2]int{{1, 1}, {5, 1}, {3, 3}, {0, 0}, {4, 4}} {
		record(t, folder, edition(3, on[1]), day(on[0]))
	}
	for on, want := range []int{0, 1, 1, 3, 4, 1} {
		expectEdition(t, folder, on, want)
	}
}

func TestUnreadTablesAreNotDropped(t *testing.T) {
	folder, partial := t.TempDir(), edition(1, 0)
	record(t, folder, edition(4, 0), day(0))
	partial.Gaps = []schema.Gap{{Kind: schema.Unreadable, Table: schema.Name{Name: "t00001"}}}
	_, err := introspect.Record(t.Context(), folder, partial, introspect.RecordOptions{At: day(1), Covers: func(n schema.Name) bool { return n.Name != "t00002" }})
	if tables := loadAt(t, folder, "latest").Tables; err != nil || len(tables) != 3 || tables[2].Name != "t00002" {
		t.Errorf("%d tables are left: %v", len(tables), err)
	}
}

func TestConcurrentRecorders(t *testing.T) {
	folder := t.TempDir()
	var recorders sync.WaitGroup
	for n := range 12 {
		recorders.Go(func() { record(t, folder, edition(50, n), day(n)) })
	}
	recorders.Wait()
	for n := range 12 {
		expectEdition(t, folder, n, n)
	}
}

// TestKilledRecorders runs itself as a recorder that reports each day that it has stored.
func TestKilledRecorders(t *testing.T) {
	if folder := os.Getenv("DRIFTCHECK_TEST_RECORDER"); folder != "" {
		for n := len(entriesOf(folder)); ; n++ {
			record(t, folder, edition(300, n), day(n))
			fmt.Println(n)
		}
	}
	folder := t.TempDir()
	for round := range 8 {
		recorder := exec.Command(os.Args[0], "-test.run=^TestKilledRecorders$")
		recorder.Env = append(os.Environ(), "DRIFTCHECK_TEST_RECORDER="+folder)
		output, err := recorder.StdoutPipe()
		var first string
		if err != nil || recorder.Start() != nil {
			t.Fatal("cannot start a recorder")
		}
		_, err = fmt.Fscanln(output, &first)
		time.Sleep(time.Duration(round) * 1300 * time.Microsecond)
		if recorder.Process.Kill() != nil || err != nil {
			t.Fatal("the recorder ended by itself")
		}
		rest, _ := io.ReadAll(output)
		_ = recorder.Wait() // it was killed
		for _, reported := range strings.Fields(first + " " + string(rest)) {
			n, _ := strconv.Atoi(reported)
			expectEdition(t, folder, n, n)
		}
	}
}

func TestDamageIsNamedAndKept(t *testing.T) {
	for name, damage := range map[string]func(text string) string{
		"cut off": func(text string) string { return text[:len(text)/2] },
		"edited":  func(text string) string { return strings.Replace(text, `"int"`, `"bigint"`, 1) },
		"newer": func(text string) string {
			return strings.Replace(text, `"format_version": 1`, `"format_version": 2`, 1)
		},
		"removed": nil,
	} {
		folder := t.TempDir()
		record(t, folder, edition(3, 0), day(0))
		record(t, folder, edition(3, 1), day(1))
		path := entriesOf(folder)[0]
		text, _ := os.ReadFile(path)
		if os.Remove(path); damage != nil && os.WriteFile(path, []byte(damage(string(text))), 0o666) != nil {
			t.Fatal("cannot write")
		}
		_, loadErr := introspect.LoadHistory(folder)
		_, recordErr := introspect.Record(t.Context(), folder, edition(3, 0), introspect.RecordOptions{At: day(0)})
		if !strings.Contains(fmt.Sprint(loadErr), filepath.Base(path)) || recordErr == nil {
			t.Errorf("%s: reading gave %v, and recording %v", name, loadErr, recordErr)
		}
		if after, _ := os.ReadFile(path); damage != nil && string(after) != damage(string(text)) {
			t.Errorf("%s: the file was overwritten", name)
		}
	}
}

func TestHistorySurvivesLineEnds(t *testing.T) {
	folder := t.TempDir()
	record(t, folder, edition(3, 7), day(0))
	text, _ := os.ReadFile(entriesOf(folder)[0])
	if err := os.WriteFile(entriesOf(folder)[0], []byte(strings.ReplaceAll(string(text), "\n", "\r\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	expectEdition(t, folder, 0, 7)
}

func TestFrozenHistory(t *testing.T) {
	h, err := introspect.LoadHistory("../fixtures/formats/history-v1")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range h.Revisions {
		got = append(got, fmt.Sprint(r.Since.Format("01-02"), r.At.Format("/01-02 "), r.Position, r.Statements))
		for _, c := range r.Changes {
			got = append(got, fmt.Sprint(cmp.Or(c.After, c.Before).Name, " ", c.Before != nil, c.After != nil, c.Truncated))
		}
	}
	const want = "01-01/01-01 binlog.000003:157[]; orders false true false; scratch false true false; " +
		"02-01/02-01 binlog.000009:4410[ALTER TABLE orders ADD channel varchar(9) AFTER id TRUNCATE TABLE orders DROP TABLE scratch]; orders true true true; scratch true false false; " +
		"02-01/03-01 []; orders true true false"
	if strings.Join(got, "; ") != want || columnsOf(h.Latest.Tables[0]) != "id int; channel varchar(20); status varchar(9)" {
		t.Errorf("got %s\nwith %s", strings.Join(got, "; "), columnsOf(h.Latest.Tables[0]))
	}
}

func TestRecordingFromServers(t *testing.T) {
	for _, engine := range dbtest.Engines {
		t.Run(string(engine), func(t *testing.T) {
			db, folder := dbtest.Start(t, engine).Create(t, "CREATE TABLE t (id int PRIMARY KEY, a int, b int)"), t.TempDir()
			observe := func(script string) (changed bool, position string) {
				db.Exec(t, script)
				catalog := mustLoad(t, db.URL())
				return record(t, folder, catalog, time.Time{}), catalog.Position
			}
			observe("SELECT 1")
			changed, between := observe("INSERT INTO t VALUES (1, 2, 3)")
			if changed || between == "" {
				t.Fatalf("a write counted as a change, or there is no position: %q", between)
			}
			changed, after := observe("ALTER TABLE t DROP COLUMN a")
			h, err := introspect.LoadHistory(folder)
			if !changed || err != nil || len(loadAt(t, folder, between).Tables[0].Columns) != 3 || len(loadAt(t, folder, after).Tables[0].Columns) != 2 {
				t.Fatalf("the positions %s and %s do not tell the two schemas apart: %v", between, after, err)
			}
			if r, err := diff.Replay(h, between, diff.Options{FailOn: diff.Warning}); err != nil || !r.Failed() || r.Restart.SafePosition != after {
				t.Errorf("replay gave %+v, %v", r, err)
			}
		})
	}
}

func TestCheckpointTable(t *testing.T) {
	for _, engine := range dbtest.Engines {
		db := dbtest.Start(t, engine).Create(t, `CREATE TABLE ckpt (group_name varchar(8), group_key bigint, seqno numeric(10), rba numeric(19), last_update_ts date);
			INSERT INTO ckpt VALUES ('RSHOP', 2, 9, 51200, '2026-03-01'), ('RSHOP', 1, 70, 5, '2025-01-01'), ('RNEW', 3, NULL, NULL, '2026-03-01')`)
		rows, err := introspect.ReadCheckpoints(t.Context(), introspect.Source{Location: db.URL()}, "ckpt")
		if err != nil {
			t.Fatal(err)
		}
		// The transcript has the Replicat at RBA 48000, and the table shows that it has got to the end since.
		r, err := diff.CheckpointStatus(diff.Transcripts{Files: os.DirFS("../fixtures/ggsci"), Names: []string{"source.txt", "target.txt"}, Table: rows}, diff.Options{})
		if err != nil || r.Chain.Drained != "yes" {
			t.Errorf("%s: %+v, %v", engine, r, err)
		}
		for _, name := range []string{"ckpt; DROP TABLE ckpt", "absent"} {
			if _, err := introspect.ReadCheckpoints(t.Context(), introspect.Source{Location: db.URL()}, name); !strings.Contains(fmt.Sprint(err), name) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
