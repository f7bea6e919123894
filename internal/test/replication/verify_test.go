package replication

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
)

func TestVerifyUnderConstantWrites(t *testing.T) {
	for name, deploy := range map[string]func(*testing.T, scenario) deployment{"postgres": deployPostgres, "mysql": deployMySQL} {
		t.Run(name, func(t *testing.T) { verifyUnderWrites(t, deploy(t, scenario{})) })
	}
}

// verifyUnderWrites has rows come and go, count up, and flip back and forth. Row 3 is wrong in a column that stays as it is.
func verifyUnderWrites(t *testing.T, d deployment) {
	d.source.Exec(t, "INSERT INTO t (id, n, name, must) WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 500) "+
		"SELECT n, 0, 'x', 0 FROM s")
	d.catchUp()
	d.target.Exec(t, "UPDATE t SET name = 'planted' WHERE id = 3")

	application := d.source.Client()
	statements, _ := application.StdinPipe()
	if err := application.Start(); err != nil {
		t.Fatal(err)
	}
	stop, cancel := context.WithCancel(t.Context())
	var writing sync.WaitGroup
	writing.Go(func() {
		for i := 1000; stop.Err() == nil; i++ {
			fmt.Fprintf(statements, `INSERT INTO t (id, must) VALUES (%[1]d, 0); DELETE FROM t WHERE id = %[1]d - 20;
				UPDATE t SET n = n + 1 WHERE id = 10 + %[1]d %% 400; UPDATE t SET must = 1 - must WHERE id IN (1, 2);`+"\n", i)
			time.Sleep(2 * time.Millisecond)
		}
		statements.Close()
		_ = application.Process.Kill() // it may be far behind
		_ = application.Wait()
	})
	defer writing.Wait()
	defer cancel()

	const runs = 8
	for range runs {
		r := d.verify(t)
		if len(r.Findings) != 1 || fmt.Sprint(r.Findings[0].Column, r.Findings[0].Keys) != "name[[3]]" {
			t.Fatalf("got %+v", r.Findings)
		}
		if notes := fmt.Sprint(r.NotChecked); strings.Contains(notes, "on their way") {
			t.Errorf("the position was not followed: %s", notes)
		}
	}
	if writes := d.source.Exec(t, "SELECT SUM(n) FROM t"); writes == "0" {
		t.Error("nothing was written meanwhile")
	}
}

func (d deployment) verify(t *testing.T) *diff.Report {
	source, target := d.read(t)
	verification, err := diff.Verify(source, target, diff.RowScope{}, d.options)
	if err != nil {
		t.Fatal(err)
	}
	results, err := introspect.CompareRows(t.Context(), introspect.Source{Location: d.source.URL()},
		introspect.Source{Location: d.target.URL()}, verification.Tables(), introspect.RowOptions{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := verification.Report(results)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
