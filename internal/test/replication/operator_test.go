package replication

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/diff"
)

// operator follows a runbook. Like a person, it has only the text of each step to go by.
type operator struct {
	t          *testing.T
	deployment deployment
	writer     *writer
	steps      []diff.Step
}

var backfillStep = regexp.MustCompile(`^backfill (\w+)\.(\w+)`)

func (o operator) follow() {
	for _, step := range o.steps {
		switch {
		case step.Manual:
			o.t.Fatalf("a step is left to the reader: %s", step.Run)
		case step.On == "operator":
			o.obey(step.Run)
		default:
			o.execute(step.On, step.Run)
			if strings.Contains(step.Run, "REFRESH PUBLICATION") {
				o.awaitCopies()
			}
		}
	}
	if o.writer.paused {
		o.t.Fatalf("the writes never resume:\n%s", o.runbook())
	}
}

func (o operator) undo() {
	for _, step := range slices.Backward(o.steps) {
		o.catchUp()
		if step.On != "operator" && step.Undo != "nothing to undo" {
			o.execute(step.On, step.Undo)
		}
	}
	o.catchUp()
}

func (o operator) execute(side, statement string) {
	switch side {
	case "source":
		o.deployment.source.Exec(o.t, statement)
	case "target":
		o.deployment.target.Exec(o.t, statement)
	default:
		o.t.Fatalf("the test cannot run a step on %s", side)
	}
}

func (o operator) obey(instruction string) {
	switch backfill := backfillStep.FindStringSubmatch(instruction); {
	case strings.HasPrefix(instruction, "stop all writes"):
		o.writer.pause()
	case instruction == "let the writes resume":
		o.writer.resume()
	case strings.HasPrefix(instruction, "wait until"):
		o.catchUp()
	case backfill != nil:
		o.writer.whilePaused(func() { o.backfill(backfill[1], backfill[2]) })
	case strings.HasPrefix(instruction, "driftcheck compare"):
		// The test does that when the runbook is through.
	default:
		o.t.Fatalf("the test cannot follow: %s", instruction)
	}
}

func (o operator) catchUp() {
	if stopped := o.deployment.catchUp(); stopped {
		o.t.Fatalf("replication stopped under the runbook:\n%s", o.runbook())
	}
}

// backfill copies a column between PostgreSQL servers.
func (o operator) backfill(table, column string) {
	const writeUpdates = "SELECT concat('UPDATE %[1]s SET %[2]s = ', quote_nullable(%[2]s), ' WHERE id = ', id, ';') FROM %[1]s"
	o.catchUp()
	updates := o.deployment.source.Exec(o.t, fmt.Sprintf(writeUpdates, table, column))
	o.deployment.target.Exec(o.t, updates)
}

func (o operator) awaitCopies() {
	const countUnready = "SELECT count(*) FROM pg_subscription_rel WHERE srsubstate <> 'r'"
	deadline := time.Now().Add(patience)
	for o.deployment.target.Exec(o.t, countUnready) != "0" {
		if time.Now().After(deadline) {
			o.t.Fatal("the new tables were not copied")
		}
		time.Sleep(pollInterval)
	}
}

func (o operator) runbook() string {
	var text strings.Builder
	for _, step := range o.steps {
		fmt.Fprintf(&text, "%s: %s\n", step.On, step.Run)
	}
	return text.String()
}
