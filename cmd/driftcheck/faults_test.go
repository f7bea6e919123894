package main

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	faultPassword = "tiger-lily-4711"
	busyTable     = "CREATE TABLE busy (id int PRIMARY KEY, a int DEFAULT 1, b int NOT NULL, UNIQUE (b), CHECK (a > 0));"
)

// faultyPair has one known loss, and its source is read through a proxy.
type faultyPair struct{ source, target dbtest.Database }

func eachFaultyPair(t *testing.T, test func(*testing.T, faultyPair)) {
	for _, engine := range []schema.Engine{schema.Postgres, schema.MySQL, schema.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			server := dbtest.Start(t, engine)
			pair := faultyPair{
				source: server.Create(t, busyTable+"CREATE TABLE lossy (id int PRIMARY KEY, n bigint);"),
				target: server.Create(t, busyTable+"CREATE TABLE lossy (id int PRIMARY KEY, n int);"),
			}

			createUser := "CREATE USER %[1]s@'127.0.0.1' IDENTIFIED BY '%s'; GRANT ALL ON %[1]s.* TO %[1]s@'127.0.0.1'"
			if engine == schema.Postgres {
				createUser = "CREATE ROLE %s LOGIN PASSWORD '%s'"
			}
			pair.source.Exec(t, fmt.Sprintf(createUser, pair.source.Name, faultPassword))

			t.Parallel()
			test(t, pair)
		})
	}
}

// faultyRun is how a comparison ended.
type faultyRun struct {
	// findings are the errors and warnings.
	findings []cases.Finding
	// failure is the message of a run that could not check.
	failure string
	// struck is false if the source sent too few replies for the fault to happen.
	struck bool
}

// compare calls strike before the source's reply of that number and each later one.
func (p faultyPair) compare(t *testing.T, reply int64, strike func(first bool) (cut bool), flags ...string) faultyRun {
	t.Helper()
	var replies atomic.Int64
	proxy := &dbtest.Proxy{Fault: func() bool {
		n := replies.Add(1)
		return n >= reply && strike(n == reply)
	}}
	source, err := proxy.Before(p.source)
	if err != nil {
		t.Fatal(err)
	}

	args := []string{"compare", source.URLFor(source.Name + ":" + faultPassword), p.target.URL(), "-f", "json"}
	code, stdout, stderr := driftcheck(append(args, flags...)...)
	struck := replies.Load() >= reply
	if strings.Contains(stdout+stderr, faultPassword) {
		t.Fatalf("at reply %d the password is shown: %s%s", reply, stdout, stderr)
	}
	if code == exitUnchecked && stdout == "" && strings.Contains(stderr, source.Name) {
		return faultyRun{failure: stderr, struck: struck}
	}

	report, err := cases.ParseReport(stdout)
	if code != exitFindings || err != nil {
		t.Fatalf("at reply %d: exit %d, %s%s", reply, code, stdout, stderr)
	}
	findings := slices.DeleteFunc(report.Findings, func(f cases.Finding) bool { return f.Severity == "info" })
	return faultyRun{findings: findings, struck: struck}
}

func (p faultyPair) undisturbed(t *testing.T) []cases.Finding {
	return p.compare(t, 1, func(bool) bool { return false }).findings
}

// atEachReply tries a fault at the first reply, then at the second, until one comes too late.
func atEachReply(try func(reply int64) (struck bool)) {
	reply := int64(1)
	for try(reply) {
		reply++
	}
}

func TestACutConnectionGivesNoPartialReport(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, pair faultyPair) {
		whole := pair.undisturbed(t)
		failures := 0
		for _, lasting := range []bool{true, false} {
			atEachReply(func(reply int64) bool {
				got := pair.compare(t, reply, func(first bool) bool { return first || lasting })
				switch {
				case got.failure != "":
					failures++
				case !slices.Equal(got.findings, whole):
					t.Errorf("a cut at reply %d gives %v, not %v", reply, got.findings, whole)
				}
				return got.struck
			})
		}

		if len(whole) != 1 || failures < 5 {
			t.Errorf("%d runs failed, and the whole one gives %v", failures, whole)
		}
	})
}

func TestAServerThatHangsMidReadTimesOut(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, pair faultyPair) {
		hang := func(bool) bool {
			<-t.Context().Done()
			return true
		}
		got := pair.compare(t, 5, hang, "--timeout", "2s")
		if !strings.Contains(got.failure, "timed out after 2s") {
			t.Errorf("it says %q", got.failure)
		}
	})
}

func TestATableThatKeepsChangingHidesNoOther(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, pair faultyPair) {
		var serial atomic.Int64
		pair.source.Exec(t, "ALTER TABLE busy RENAME TO busy0")
		got := pair.compare(t, 1, func(bool) bool {
			n := serial.Add(1)
			_, err := pair.source.Run(fmt.Sprintf("ALTER TABLE busy%d RENAME TO busy%d", n-1, n))
			return err != nil
		})

		findsTheLoss := slices.ContainsFunc(got.findings, func(f cases.Finding) bool { return f.Table == "lossy" })
		if len(got.findings) != 2 || !findsTheLoss {
			t.Errorf("it gives %v %s", got.findings, got.failure)
		}
	})
}

// midReadChange is a statement that may land during a read, and the one that takes it back.
type midReadChange struct{ do, undo string }

func (p faultyPair) midReadChanges() []midReadChange {
	recreate := "DROP TABLE IF EXISTS busy, moved; " + busyTable
	recreateEarlier := recreate + " DO SLEEP(1)" // MySQL shows the time of a change in seconds
	revoke := midReadChange{
		do:   fmt.Sprintf("REVOKE ALL ON %[1]s.* FROM %[1]s@'127.0.0.1'", p.source.Name),
		undo: fmt.Sprintf("GRANT ALL ON %[1]s.* TO %[1]s@'127.0.0.1'", p.source.Name),
	}
	if p.source.Engine == schema.Postgres {
		recreateEarlier = recreate
		revoke = midReadChange{do: "REVOKE SELECT ON pg_index FROM PUBLIC", undo: "GRANT SELECT ON pg_index TO PUBLIC"}
	}

	return []midReadChange{
		{do: "DROP TABLE busy", undo: recreate},
		{do: "ALTER TABLE busy DROP COLUMN b", undo: recreateEarlier},
		{do: "ALTER TABLE busy RENAME TO moved", undo: recreate},
		revoke,
	}
}

func admitsAGap(f cases.Finding) bool { return f.Rule == "missing-grant" || f.Rule == "unreadable" }

// Whenever a change lands, the report is that of the schema before it or after it, or else says that something was not read.
func TestAChangeMidReadGivesNoMixedReport(t *testing.T) {
	eachFaultyPair(t, func(t *testing.T, pair faultyPair) {
		before := pair.undisturbed(t)
		for _, change := range pair.midReadChanges() {
			pair.source.Exec(t, change.do)
			after := pair.undisturbed(t)

			land := func(first bool) (cut bool) {
				if first {
					if _, err := pair.source.Run(change.do); err != nil {
						t.Error(err)
					}
				}
				return false
			}
			atEachReply(func(reply int64) bool {
				pair.source.Exec(t, change.undo)
				got := pair.compare(t, reply, land)

				saysSo := got.failure != "" || slices.ContainsFunc(got.findings, admitsAGap)
				isWhole := slices.Equal(got.findings, before) || slices.Equal(got.findings, after)
				if !saysSo && !isWhole {
					t.Errorf("%s at reply %d gives %v", change.do, reply, got.findings)
				}
				return got.struck
			})
		}
	})
}
