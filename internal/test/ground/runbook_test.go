package ground

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/cases"
)

func TestDebeziumRunbooks(t *testing.T) {
	const sampleEvery = 4
	followAll(t, "debezium", sampleEvery, startDebezium)
}

func TestFlinkCDCRunbooks(t *testing.T) {
	const sampleEvery = 4
	followAll(t, "flinkcdc", sampleEvery, startFlinkCDC)
}

// followAll makes each recorded change again, by its runbook. Whatever it did alone, it must now do no harm.
func followAll(t *testing.T, subject string, every int, start product) {
	changes := slices.DeleteFunc(cases.Of(t, subject, "recorded"), func(c *cases.Case) bool { return c.File("change.sql") == nil })
	for _, c := range sample(changes, every) {
		t.Run(strings.TrimPrefix(c.Name, "recorded/change/"), func(t *testing.T) {
			if subject != "flinkcdc" {
				t.Parallel()
			}
			steps := runbookOf(t, c)
			follow := func(s *scenario, pipeline running) { (&operator{scenario: s, pipeline: pipeline}).follow(steps) }
			if harm := newScenario(t, c).observe(start, follow); harm != "none" {
				t.Errorf("under its runbook, the harm is %q: %+v", harm, steps)
			}
		})
	}
}

// needsPerson matches the steps that give the pipeline other settings, or leave a choice.
var needsPerson = regexp.MustCompile(`^(add the topic|set \S+=|restart |rebuild |change the target|unless )`)

func runbookOf(t *testing.T, c *cases.Case) []diff.Step {
	u := newUser(t)
	c.WriteFiles(t, u.folder)
	steps := u.report(c.Runs[0].Args("")...).Steps
	for _, step := range steps {
		if step.Manual || needsPerson.MatchString(step.Run) {
			t.Skipf("a step needs a person: %s", step.Run)
		}
	}
	return steps
}

// operator follows a runbook, while an application writes between the steps.
type operator struct {
	*scenario
	pipeline      running
	writesStopped bool
}

var (
	needsNothing = regexp.MustCompile(`^(driftcheck compare|make sure that the target gets|if \w+ has rows by now)`)
	backfillStep = regexp.MustCompile(`^backfill (\w+)\.`)
)

func (o *operator) follow(steps []diff.Step) {
	for _, step := range steps {
		switch step.On {
		case diff.OnSource:
			o.source.must(o, o.own(step.Run))
		case diff.OnTarget:
			if err := o.target.run(o.own(step.Run)); err != nil {
				o.Fatalf("%v\nin: %s", err, step.Run)
			}
		default:
			o.obey(step.Run)
		}
		// The first row is left alone, so that it shows a backfill which the runbook lacks.
		if !o.writesStopped {
			o.source.must(o, "UPDATE t SET id = id + 1000 WHERE id > 1")
			o.catchUp()
		}
	}
	if o.writesStopped {
		o.Fatal("the writes never resume")
	}
}

func (o *operator) obey(instruction string) {
	switch backfill := backfillStep.FindStringSubmatch(instruction); {
	case strings.HasPrefix(instruction, "stop all writes"):
		o.writesStopped = true
	case instruction == "let the writes resume":
		o.writesStopped = false
	case strings.HasPrefix(instruction, "wait until"):
		o.catchUp()
	case backfill != nil:
		// A row whose key changes is sent whole.
		for range 2 {
			o.source.must(o, "UPDATE "+backfill[1]+" SET id = -id")
			o.catchUp()
		}
	case !needsNothing.MatchString(instruction):
		o.Fatalf("the test cannot follow: %s", instruction)
	}
}

func (o *operator) catchUp() {
	if failure := o.pipeline.catchUp(); failure != "" {
		o.Fatalf("the pipeline stopped under the runbook: %.400s", failure)
	}
}
