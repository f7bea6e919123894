package report

import (
	"cmp"
	"iter"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
)

// The standings of a finding. Only a new one counts towards the exit code.
const (
	isNew      = "new"
	isExisting = "existing"
	isAccepted = "accepted"
)

// listed is a finding in a format that lists all of them.
type listed struct {
	*diff.Finding
	standing, reason string
}

func listing(r *diff.Report) iter.Seq[listed] {
	return func(yield func(listed) bool) {
		more := true
		for i := 0; more && i < len(r.Findings); i++ {
			more = yield(listed{&r.Findings[i], isNew, ""})
		}
		for i := 0; more && i < len(r.Existing); i++ {
			more = yield(listed{&r.Existing[i], isExisting, "it was there before the change"})
		}
		for i := 0; more && i < len(r.Accepted); i++ {
			a := &r.Accepted[i]
			more = yield(listed{&a.Finding, isAccepted, strings.TrimSpace(a.Reason + " " + a.Ticket)})
		}
	}
}

func (l listed) fails(r *diff.Report) bool {
	alone := diff.Report{Settings: r.Settings, Findings: []diff.Finding{{Severity: l.Severity}}}
	return l.standing == isNew && alone.Failed()
}

// stepLines writes steps as "where: what".
func stepLines(steps []diff.Step) (lines []string) {
	for _, step := range steps {
		lines = append(lines, place(step)+": "+command(step))
	}
	return lines
}

// label names a report among others.
func label(r *diff.Report) string {
	var names []string
	for _, side := range []*diff.Side{r.Source, r.Target} {
		if side != nil {
			names = append(names, side.Name)
		}
	}
	return cmp.Or(r.Name, strings.Join(names, " → "), "checkpoints")
}
