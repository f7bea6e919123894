package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	faultPassword = "tiger-lily-4711"
	busyTable     = "CREATE TABLE busy (id int PRIMARY KEY, a int DEFAULT 1, b int NOT NULL, UNIQUE (b), CHECK (a > 0));"
)

// faulty is a pair with one known loss, whose source is read through a proxy.
type faulty struct{ source, target dbtest.Database }

func eachFaultyPair(t *testing.T, test func(*testing.T, faulty)) {
	for _, engine := range []schema.Engine{schema.Postgres, schema.MySQL, schema.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			server := dbtest.Start(t, engine)
			p := faulty{server.Create(t, busyTable+"CREATE TABLE lossy (id int PRIMARY KEY, n bigint);"), server.Create(t, busyTable+"CREATE TABLE lossy (id int PRIMARY KEY, n int);")}
			if engine == schema.Postgres {
				p.source.Exec(t, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", p.source.Name, faultPassword))
			} else {
				p.source.Exec(t, fmt.Sprintf("CREATE USER %[1]s@'127.0.0.1' IDENTIFIED BY '%s'; GRANT ALL ON %[1]s.* TO %[1]s@'127.0.0.1'", p.source.Name, faultPassword))
			}
			t.Parallel()
			test(t, p)
		})
	}
}

// compare calls strike before the source's reply of that number and each later one. It reports whether there were so many.
func (p faulty) compare(t *testing.T, reply int64, strike func(first bool) (cut bool), flags ...string) (findings []caseFinding, failure string, struck bool) {
	t.Helper()
	var replies atomic.Int64
	source, err := (&dbtest.Proxy{Fault: func() bool { n := replies.Add(1); return n >= reply && strike(n == reply) }}).Before(p.source)
	if err != nil {
		t.Fatal(err)
	}
	code, stdout, stderr := driftcheck(append([]string{"compare", source.URLFor(source.Name + ":" + faultPassword), p.target.URL(), "-f", "json"}, flags...)...)
	var report caseReport
	switch {
	case strings.Contains(stdout+stderr, faultPassword):
		t.Fatalf("at reply %d the password is shown: %s%s", reply, stdout, stderr)
	case code == exitUnchecked && stdout == "" && strings.Contains(stderr, source.Name):
		failure = stderr
	case code != exitFindings || json.Unmarshal([]byte(stdout), &report) != nil:
		t.Fatalf("at reply %d: exit %d, %s%s", reply, code, stdout, stderr)
	}
	return slices.DeleteFunc(report.Findings, func(f caseFinding) bool { return f.Severity == "info" }), failure, replies.Load() >= reply
}

func (p faulty) undisturbed(t *testing.T) []caseFinding {
	findings, _, _ := p.compare(t, 1, func(bool) bool { return false })
	return findings
}

func TestACutConnectionGivesNoPartialReport(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, p faulty) {
		whole, failures := p.undisturbed(t), 0
		for _, lasting := range []bool{true, false} {
			for reply, struck := int64(1), true; struck; reply++ {
				var findings []caseFinding
				var failure string
				if findings, failure, struck = p.compare(t, reply, func(first bool) bool { return first || lasting }); failure != "" {
					failures++
				} else if !slices.Equal(findings, whole) {
					t.Errorf("a cut at reply %d gives %v, not %v", reply, findings, whole)
				}
			}
		}
		if len(whole) != 1 || failures < 5 {
			t.Errorf("%d runs failed, and the whole one gives %v", failures, whole)
		}
	})
}

func TestAServerThatHangsMidReadTimesOut(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, p faulty) {
		_, failure, _ := p.compare(t, 5, func(bool) bool { <-t.Context().Done(); return true }, "--timeout", "2s")
		if !strings.Contains(failure, "timed out after 2s") {
			t.Errorf("it says %q", failure)
		}
	})
}

func TestATableThatKeepsChangingHidesNoOther(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, p faulty) {
		var serial atomic.Int64
		p.source.Exec(t, "ALTER TABLE busy RENAME TO busy0")
		findings, failure, _ := p.compare(t, 1, func(bool) bool {
			n := serial.Add(1)
			_, err := p.source.Run(fmt.Sprintf("ALTER TABLE busy%d RENAME TO busy%d", n-1, n))
			return err != nil
		})
		if len(findings) != 2 || !slices.ContainsFunc(findings, func(f caseFinding) bool { return f.Table == "lossy" }) {
			t.Errorf("it gives %v %s", findings, failure)
		}
	})
}

// Whenever a change lands, the report is that of the schema before it or after it, or else says that something was not read.
func TestAChangeMidReadGivesNoMixedReport(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, p faulty) {
		recreate := "DROP TABLE IF EXISTS busy, moved; " + busyTable
		earlier := recreate + " DO SLEEP(1)" // MySQL shows the time of a change in seconds
		grants := [2]string{fmt.Sprintf("REVOKE ALL ON %[1]s.* FROM %[1]s@'127.0.0.1'", p.source.Name), fmt.Sprintf("GRANT ALL ON %[1]s.* TO %[1]s@'127.0.0.1'", p.source.Name)}
		if p.source.Engine == schema.Postgres {
			earlier, grants = recreate, [2]string{"REVOKE SELECT ON pg_index FROM PUBLIC", "GRANT SELECT ON pg_index TO PUBLIC"}
		}
		before := p.undisturbed(t)
		for _, change := range [][2]string{{"DROP TABLE busy", recreate}, {"ALTER TABLE busy DROP COLUMN b", earlier},
			{"ALTER TABLE busy RENAME TO moved", recreate}, grants} {
			p.source.Exec(t, change[0])
			after := p.undisturbed(t)
			for reply, struck := int64(1), true; struck; reply++ {
				p.source.Exec(t, change[1])
				var findings []caseFinding
				var failure string
				findings, failure, struck = p.compare(t, reply, func(first bool) bool {
					if first {
						if _, err := p.source.Run(change[0]); err != nil {
							t.Error(err)
						}
					}
					return false
				})
				admits := slices.ContainsFunc(findings, func(f caseFinding) bool { return f.Rule == "missing-grant" || f.Rule == "unreadable" })
				if failure == "" && !admits && !slices.Equal(findings, before) && !slices.Equal(findings, after) {
					t.Errorf("%s at reply %d gives %v", change[0], reply, findings)
				}
			}
		}
	})
}
