package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

func writeSQL(w *bufio.Writer, r *diff.Report, o Options) error {
	on, side := cmp.Or(o.On, "target"), r.Target
	if on == "source" || r.Target == nil && o.On == "" {
		on, side = "source", r.Source
	}
	if r.Chain != nil {
		s := script{w, on, false}
		s.comment(verdict(r, true))
		s.comment("No SQL mends a process. The other formats list the findings.")
		return nil
	}
	if side == nil {
		return errors.New("this report has no " + on + " to write a script for")
	}
	d, err := dialects.For(side.Engine)
	if err != nil {
		return err
	}
	s := script{w, on, o.AllowDestructive}
	s.comment(fmt.Sprintf("driftcheck's script for the %s, %s (%s). Read it, then run it with %s.", on, side.Name, d.Title, d.Client))
	if !d.Tested {
		s.comment("These statements follow the vendor's documentation; they were not tested on a real " + d.Title + " server.")
	}
	s.comment(verdict(r, true))
	if r.Changes != nil {
		s.comment("This is one side of a runbook. Stop at each step that is a comment, until that step is done.")
	}
	steps := r.Script()
	var unmended []*diff.Finding
	for i := 0; i < len(r.Findings) && r.Changes == nil; i++ {
		if f := &r.Findings[i]; f.Severity != diff.Info && len(f.Fix) == 0 {
			unmended = append(unmended, f)
		}
	}
	if len(unmended) > 0 {
		s.comment("No statement mends these:")
		s.reasons(unmended)
	} else if len(steps) == 0 {
		s.comment("There is nothing to do.")
	}
	if len(steps) == 0 {
		return nil
	}
	fmt.Fprintln(w)
	for _, line := range d.Preamble {
		fmt.Fprintln(w, line)
	}
	var previous *diff.Finding
	for i, step := range steps {
		if r.Changes != nil {
			fmt.Fprintf(w, "\n-- Step %d\n", i+1)
		} else if len(step.Findings) != 1 || step.Findings[0] != previous {
			fmt.Fprintln(w)
			s.reasons(step.Findings)
		}
		if previous = nil; len(step.Findings) == 1 {
			previous = step.Findings[0]
		}
		s.step(step.Step)
	}
	return nil
}

type script struct {
	*bufio.Writer
	on          string
	destructive bool
}

// comment keeps a text inside comments, whatever it holds.
func (s script) comment(text string) {
	for _, line := range grid.Wrap(plain.Line(text), 117) {
		fmt.Fprintln(s, "--", line)
	}
}

func (s script) reasons(findings []*diff.Finding) {
	for i, f := range findings {
		if i == namedFew {
			s.comment(fmt.Sprintf("And %d more.", len(findings)-i))
			return
		}
		s.comment(fmt.Sprintf("%s %s (%s, %s): %s", f.Rule, f.Subject(), f.Severity, f.Effect, f.Message))
	}
}

func (s script) step(step diff.Step) {
	note := func(label, text string) {
		for line := range strings.Lines(text) {
			s.comment(label + ": " + strings.TrimSuffix(line, "\n"))
		}
	}
	note("Why", step.Why)
	note("Hazard", step.Hazard)
	held := ""
	switch {
	case step.On == "operator":
		note("To do", step.Run)
	case !isSQL(step):
		held = "In " + strings.ToUpper(step.On) + ":"
	case step.Manual:
		held = "On the " + step.On + ", by hand:"
	case step.On != s.on:
		held = "On the " + step.On + " (--on " + step.On + " prints that script):"
	case step.Destructive && !s.destructive:
		held = "This can destroy data, so it runs only with --allow-destructive:"
	default:
		fmt.Fprintln(s, step.Run+";")
	}
	if held != "" {
		s.comment(held)
		for line := range strings.SplitSeq(plain.Lines(command(step)), "\n") {
			fmt.Fprintln(s, "--  ", line)
		}
	}
	note("Verify", step.Verify)
	note("Undo", step.Undo)
}
