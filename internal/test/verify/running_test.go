package verify

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

const (
	keyed  = ", PRIMARY KEY (id)"
	damage = "UPDATE t SET v = 1 WHERE id % 2500 = 7; DELETE FROM t WHERE id = 9000; INSERT INTO t VALUES (-1, '', 0);"
	found  = "rows-differ t.v 4; rows-extra t 1; rows-missing t 1"
)

func damagedPair(t *testing.T) pair {
	return newPair(t, postgres, postgres, numbered(keyed, 10_000), numbered(keyed, 10_000)+damage)
}

func TestMoreDifferencesThanMemoryHolds(t *testing.T) {
	p := newPair(t, postgres, postgres, numbered("", 130_000)+"ALTER TABLE t RENAME TO loose;"+numbered(keyed, 60_000),
		numbered("", 0)+"ALTER TABLE t RENAME TO loose;"+numbered(keyed, 60_000)+"UPDATE t SET v = 1")
	p.expect("rows-differ t.v 60000; rows-missing loose 130000")
	script, _ := p.run("-f", "sql", "--table", "t")
	p.expectText(script, "reload t from the source")
}

func TestThePartsCoverEachRowOnce(t *testing.T) {
	p := damagedPair(t)
	const other = "CREATE TABLE words (word text PRIMARY KEY); INSERT INTO words VALUES ('a')"
	p.source.Exec(t, other)
	p.target.Exec(t, other)

	var rows, wrong int64
	for _, part := range []string{"1/3", "2/3", "3/3"} {
		var own int64
		for _, v := range p.report("--part", part).Verified {
			own += v.Rows
			wrong += v.Missing + v.Extra + v.Different
		}
		if own < 3000 || own > 3500 {
			t.Errorf("part %s has %d rows", part, own)
		}
		rows += own
	}
	if rows != 10_001 || wrong != 6 {
		t.Errorf("the parts have %d rows, of which %d are wrong", rows, wrong)
	}
}

func TestAKilledRunGoesOnFromItsFile(t *testing.T) {
	p := damagedPair(t)
	file := filepath.Join(t.TempDir(), "progress.json")
	slow := p.command("--resume", file, "--max-rows-per-second", "1000", "-v")
	var progress strings.Builder
	slow.Stderr = &progress
	if err := slow.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if saved, _ := os.ReadFile(file); strings.Contains(string(saved), `"after"`) {
			break
		}
	}
	_ = slow.Process.Kill()
	if slow.Wait() == nil {
		t.Fatal("the limit did not slow it down")
	}
	p.expectText(progress.String(), "of about 10000 rows", "rows/s", " left")

	if output, code := p.run("--resume", file, "--where", "id > 5"); code != 2 {
		t.Errorf("the file of another run gives %d: %s", code, output)
	}
	// What was found before the kill stands, since those rows are not read again.
	p.target.Exec(t, "UPDATE t SET v = 0 WHERE id = 7")
	if r := p.expect(found, "--resume", file); r.Verified[0].Rows != 10_000 {
		t.Errorf("got %+v", r.Verified)
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("the file outlasts its run")
	}
}

func TestACutOrSilentConnectionIsNoPass(t *testing.T) {
	const rows = "CREATE TABLE t (id int PRIMARY KEY, pad text); INSERT INTO t WITH RECURSIVE s (n) AS " +
		"(SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 900) SELECT n, REPEAT('x', 9000) FROM s"
	onEachEngine(t, rows, rows, func(p pair) {
		whole := p.target
		for _, hangs := range []bool{false, true} {
			var pieces atomic.Int64
			proxy := dbtest.Proxy{Fault: func() bool {
				if pieces.Add(1) > 150 && hangs {
					<-p.Context().Done()
				}
				return pieces.Load() > 150
			}}
			p.target, _ = proxy.Before(whole)
			if output, code := p.run("--timeout", "3s"); code != 2 || strings.Contains(output, "PASS") {
				p.Errorf("it exits with %d: %s", code, output)
			}
		}
	})
}

func TestHashesKeepTheRowsOffTheWire(t *testing.T) {
	p := newPair(t, postgres, postgres, numbered(keyed, 200_000), numbered(keyed, 200_000)+"UPDATE t SET v = 1 WHERE id = 77777")
	bytesBy := func(method string) int64 {
		var proxy dbtest.Proxy
		through := p
		through.target, _ = proxy.Before(p.target)
		through.expect("rows-differ t.v 1", "--method", method)
		return proxy.Bytes.Load()
	}
	if hashed := bytesBy("hash"); hashed*50 > bytesBy("stream") {
		t.Errorf("%d bytes were sent", hashed)
	}
}

func TestAStandbyIsReadInPlaceOfTheSource(t *testing.T) {
	p := damagedPair(t)
	standby := dbtest.Database{Server: p.source.Standby(t), Name: p.source.Name}
	p.source.Exec(t, "CREATE ROLE standby_reader LOGIN; GRANT SELECT ON t TO standby_reader; CREATE ROLE no_reader LOGIN")
	p.source = p.source.As("no_reader")
	for standby.Exec(t, "SELECT count(*) FROM pg_roles WHERE rolname = 'no_reader'") != "1" {
		time.Sleep(20 * time.Millisecond)
	}
	p.expect(found, "--probe-on", standby.As("standby_reader").URL())
}

func TestAPipelineWithNoPositionIsGivenTime(t *testing.T) {
	p := newPair(t, postgres, mysql, "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2)", "CREATE TABLE t (id int PRIMARY KEY)")
	arrives := time.AfterFunc(2*time.Second, func() { _, _ = p.target.Run("INSERT INTO t VALUES (1)") })
	defer arrives.Stop()
	p.expect("rows-missing t 1", "--settle", "6s")
}
