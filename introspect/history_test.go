package introspect_test

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// edition is a schema of some tables, whose first has a column that is named after the edition's number.
func edition(tables, number int) *schema.Catalog {
	catalog := &schema.Catalog{Engine: schema.MySQL}
	for i := range tables {
		catalog.Tables = append(catalog.Tables, &schema.Table{
			Name:    fmt.Sprintf("t%05d", i),
			Columns: []schema.Column{{Name: "id", Type: "int"}},
		})
	}
	catalog.Tables[0].Columns[0].Name = fmt.Sprint("c", number)
	return catalog
}

func record(t *testing.T, folder string, catalog *schema.Catalog, at time.Time) (changed bool) {
	t.Helper()
	changed, err := introspect.Record(t.Context(), folder, catalog, introspect.RecordOptions{At: at})
	if err != nil {
		t.Error(err)
	}
	return changed
}

func expectEdition(t *testing.T, folder string, onDay, want int) {
	t.Helper()
	catalog := loadFrom(t, folder+"@"+day(onDay).Format(time.RFC3339))
	if got := catalog.Tables[0].Columns[0].Name; got != fmt.Sprint("c", want) {
		t.Errorf("day %d has %s, not edition %d", onDay, got, want)
	}
}

// entryFiles are in order of time.
func entryFiles(folder string) []string {
	files, _ := filepath.Glob(filepath.Join(folder, "2*.json"))
	return files
}

func TestHistoryStoresOnlyWhatChanged(t *testing.T) {
	folder := t.TempDir()
	for n := range 20 {
		isNewEdition := n%2 == 0
		if changed := record(t, folder, edition(1000, n/2), day(n)); changed != isNewEdition {
			t.Errorf("day %d: changed is %t", n, changed)
		}
	}

	files := entryFiles(folder)
	if len(files) != 10 {
		t.Fatalf("there are %d entries", len(files))
	}
	for _, path := range files[1:] {
		if size := len(readFile(t, path)); size > 1000 {
			t.Errorf("%s has %d bytes", path, size)
		}
	}
}

func TestHistoryTakesAnyOrder(t *testing.T) {
	folder := t.TempDir()
	record(t, folder, edition(3, 1), day(1))
	record(t, folder, edition(3, 1), day(5))
	record(t, folder, edition(3, 3), day(3))
	record(t, folder, edition(3, 0), day(0))
	record(t, folder, edition(3, 4), day(4))

	for onDay, want := range []int{0, 1, 1, 3, 4, 1} {
		expectEdition(t, folder, onDay, want)
	}
}

func TestUnreadTablesAreNotDropped(t *testing.T) {
	folder := t.TempDir()
	record(t, folder, edition(4, 0), day(0))

	// Of the three that are missing, one is unreadable, one was not looked for, and one is gone.
	partial := edition(1, 0)
	partial.Gaps = []schema.Gap{{Kind: schema.Unreadable, Table: schema.Name{Name: "t00001"}}}
	options := introspect.RecordOptions{At: day(1), Covers: func(table schema.Name) bool { return table.Name != "t00002" }}
	if _, err := introspect.Record(t.Context(), folder, partial, options); err != nil {
		t.Fatal(err)
	}

	if tables := loadFrom(t, folder+"@latest").Tables; len(tables) != 3 || tables[2].Name != "t00002" {
		t.Errorf("%d tables are left", len(tables))
	}
}

func TestConcurrentRecorders(t *testing.T) {
	const days = 12
	folder := t.TempDir()
	var recorders sync.WaitGroup
	for n := range days {
		recorders.Go(func() { record(t, folder, edition(50, n), day(n)) })
	}
	recorders.Wait()

	for n := range days {
		expectEdition(t, folder, n, n)
	}
}

// recorderFolder is the variable that makes TestKilledRecorders a recorder.
const recorderFolder = "DRIFTCHECK_TEST_RECORDER"

// TestKilledRecorders runs itself as a recorder that prints each day that it has stored.
func TestKilledRecorders(t *testing.T) {
	if folder := os.Getenv(recorderFolder); folder != "" {
		for n := len(entryFiles(folder)); ; n++ {
			record(t, folder, edition(300, n), day(n))
			fmt.Println(n)
		}
	}

	folder := t.TempDir()
	for round := range 8 {
		// Each round stops the recorder at another point of its work.
		for _, n := range recordUntilKilled(t, folder, time.Duration(round)*1300*time.Microsecond) {
			expectEdition(t, folder, n, n)
		}
	}
}

// recordUntilKilled kills a recorder some time after its first day, and returns the days that it reported.
func recordUntilKilled(t *testing.T, folder string, delay time.Duration) (days []int) {
	recorder := exec.Command(os.Args[0], "-test.run=^TestKilledRecorders$")
	recorder.Env = append(os.Environ(), recorderFolder+"="+folder)
	output, err := recorder.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := recorder.Start(); err != nil {
		t.Fatal(err)
	}

	var lines []string
	scanner := bufio.NewScanner(output)
	for scanner.Scan() {
		lines = append(lines, scanner.Text())
		if len(lines) == 1 {
			time.Sleep(delay)
			if err := recorder.Process.Kill(); err != nil {
				t.Error(err)
			}
		}
	}
	_ = recorder.Wait() // it was killed
	if len(lines) == 0 {
		t.Fatal("the recorder ended by itself")
	}

	for _, line := range lines {
		n, err := strconv.Atoi(line)
		if err != nil {
			t.Fatalf("the recorder said %q", line)
		}
		days = append(days, n)
	}
	return days
}

// twoEntries makes a history, and returns the path of its first entry.
func twoEntries(t *testing.T) (folder, first string) {
	folder = t.TempDir()
	record(t, folder, edition(3, 0), day(0))
	record(t, folder, edition(3, 1), day(1))
	return folder, entryFiles(folder)[0]
}

// expectRefusal wants both reading and recording to name the file.
func expectRefusal(t *testing.T, folder, file string) {
	t.Helper()
	_, err := introspect.LoadHistory(folder)
	expectError(t, err, filepath.Base(file))
	_, err = introspect.Record(t.Context(), folder, edition(3, 0), introspect.RecordOptions{At: day(0)})
	expectError(t, err, filepath.Base(file))
}

func TestDamageIsNamedAndKept(t *testing.T) {
	damages := map[string]func(text string) string{
		"cut off": func(text string) string { return text[:len(text)/2] },
		"edited":  strings.NewReplacer(`"int"`, `"bigint"`).Replace,
		"newer": func(text string) string {
			return strings.Replace(text, `"format_version": 1`, `"format_version": 2`, 1)
		},
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			folder, first := twoEntries(t)
			damaged := damage(readFile(t, first))
			writeFile(t, first, damaged)

			expectRefusal(t, folder, first)
			if readFile(t, first) != damaged {
				t.Error("the file was overwritten")
			}
		})
	}
}

func TestAMissingEntryIsNamed(t *testing.T) {
	folder, first := twoEntries(t)
	if err := os.Remove(first); err != nil {
		t.Fatal(err)
	}
	expectRefusal(t, folder, first)
}

func TestHistorySurvivesLineEnds(t *testing.T) {
	folder, first := twoEntries(t)
	writeFile(t, first, strings.ReplaceAll(readFile(t, first), "\n", "\r\n"))
	expectEdition(t, folder, 0, 0)
}

func TestFrozenHistory(t *testing.T) {
	history, err := introspect.LoadHistory("../fixtures/formats/history-v1")
	if err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, revision := range history.Revisions {
		got = append(got, fmt.Sprintf("%s to %s at %q %q",
			revision.Since.Format("01-02"), revision.At.Format("01-02"), revision.Position, revision.Statements))
		for _, change := range revision.Changes {
			got = append(got, fmt.Sprintf("%s: before %t, after %t, truncated %t",
				cmp.Or(change.After, change.Before).Name, change.Before != nil, change.After != nil, change.Truncated))
		}
	}
	want := []string{
		`01-01 to 01-01 at "binlog.000003:157" []`,
		"orders: before false, after true, truncated false",
		"scratch: before false, after true, truncated false",
		`02-01 to 02-01 at "binlog.000009:4410" ["ALTER TABLE orders ADD channel varchar(9) AFTER id" "TRUNCATE TABLE orders" "DROP TABLE scratch"]`,
		"orders: before true, after true, truncated true",
		"scratch: before true, after false, truncated false",
		`02-01 to 03-01 at "" []`,
		"orders: before true, after true, truncated false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if latest := columnsOf(history.Latest.Tables[0]); latest != "id int; channel varchar(20); status varchar(9)" {
		t.Errorf("the latest table has %s", latest)
	}
}

func TestRecordingFromServers(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, "CREATE TABLE t (id int PRIMARY KEY, a int, b int)")
		folder := t.TempDir()
		runAndRecord := func(script string) (changed bool, position string) {
			db.Exec(t, script)
			catalog := loadFrom(t, db.URL())
			return record(t, folder, catalog, time.Time{}), catalog.Position
		}
		columnsAt := func(position string) int { return len(loadFrom(t, folder+"@"+position).Tables[0].Columns) }

		runAndRecord("SELECT 1")
		changed, before := runAndRecord("INSERT INTO t VALUES (1, 2, 3)")
		if changed || before == "" {
			t.Fatalf("a write counted as a change, or there is no position: %q", before)
		}
		changed, after := runAndRecord("ALTER TABLE t DROP COLUMN a")
		if !changed || columnsAt(before) != 3 || columnsAt(after) != 2 {
			t.Fatalf("the positions %s and %s do not tell the two schemas apart", before, after)
		}

		history, err := introspect.LoadHistory(folder)
		if err != nil {
			t.Fatal(err)
		}
		report, err := diff.Replay(history, before, diff.Options{FailOn: diff.Warning})
		if err != nil || !report.Failed() || report.Restart.SafePosition != after {
			t.Errorf("replay gave %+v, %v", report, err)
		}
	})
}
