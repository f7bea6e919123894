package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/schema"
)

const commentWidth = defaultWidth - len("-- ")

// script writes SQL for one side. Whatever must not run there is written as a comment.
type script struct {
	out *bufio.Writer
	// on is diff.OnSource or diff.OnTarget.
	on               string
	allowDestructive bool
	engine           *dialect.Dialect
}

func writeFleetSQL(w *bufio.Writer, pairs []*diff.Report, options Options) error {
	if len(pairs) > 1 {
		return option.Errorf("a script is for one database; choose its pair with %s", option.Pair)
	}
	r := pairs[0]
	if r.Kind() == diff.KindUnchecked {
		return errors.New(r.Error)
	}
	return writeSQL(w, r, options)
}

func writeSQL(w *bufio.Writer, r *diff.Report, options Options) error {
	s := script{out: w, on: diff.OnTarget, allowDestructive: options.AllowDestructive}
	if r.Kind() == diff.KindCheckpoint || r.Kind() == diff.KindDiagnosis && r.Target == nil {
		s.comment(verdictOf(r).String())
		s.comment("No SQL mends a process. The other formats list the findings.")
		return nil
	}

	side := r.Target
	defaultsToSource := options.On == "" && r.Target == nil
	if options.On == diff.OnSource || defaultsToSource {
		s.on = diff.OnSource
		side = r.Source
	}
	if side == nil {
		return fmt.Errorf("this report has no %s to write a script for", s.on)
	}
	engine, err := dialects.For(side.Engine)
	if err != nil {
		return err
	}
	s.engine = engine

	s.comment(fmt.Sprintf("driftcheck's script for the %s, %s (%s). Read it, then run it with %s.",
		s.on, side.Name, engine.Title, engine.Client))
	if !engine.Tested {
		s.comment("These statements follow the vendor's documentation; they were not tested on a real " + engine.Title + " server.")
	}
	s.comment(verdictOf(r).String())
	s.doubtfulEncodings(r.NotChecked)

	if r.Kind() == diff.KindPlan || r.Kind() == diff.KindDiagnosis {
		s.runbook(r, engine)
	} else {
		s.fixes(r, engine)
		s.endWithVerify(r, options.VerifyCommand)
	}
	return nil
}

// endWithVerify is for a script that leaves the stored rows as they are, or repairs them.
func (s script) endWithVerify(r *diff.Report, command string) {
	isAboutRows := r.Kind() == diff.KindVerify || r.Kind() == diff.KindCompare && !r.Settings.Exact
	hasFix := slices.ContainsFunc(r.Findings, func(f diff.Finding) bool { return f.Severity != diff.Info && len(f.Fix) > 0 })
	if !isAboutRows || !hasFix || s.on != diff.OnTarget || s.engine.Rows == nil {
		return
	}
	fmt.Fprintln(s.out)
	command = cmp.Or(command, "driftcheck verify SOURCE_URL TARGET_URL")
	s.commentOut("Afterwards, see which rows are still wrong:", diff.Step{Run: command})
}

// doubtfulEncodings warns that the names in the statements may not be the database's.
func (s script) doubtfulEncodings(notChecked []schema.Caveat) {
	for _, caveat := range notChecked {
		if caveat.Topic == schema.AboutEncoding {
			s.comment(fmt.Sprintf("Not checked: %s: %s.", caveat.What, caveat.Why))
		}
	}
}

// preludePhase is that of the statements which prepare the session of an exact comparison's script.
const preludePhase = "server"

const nothingToDo = "There is nothing to do."

func (s script) runbook(r *diff.Report, engine *dialect.Dialect) {
	s.comment("This is one side of a runbook. Stop at each step that is a comment, until that step is done.")
	if outage := outageOf(r); outage != "" {
		s.comment(outage)
	}
	steps := r.Script()
	if len(steps) == 0 {
		s.comment(nothingToDo)
		return
	}

	fmt.Fprintln(s.out)
	s.preamble(engine)
	spans := s.transactionsOf(steps)
	for i, step := range steps {
		s.begin(spans, i)
		fmt.Fprintf(s.out, "\n-- Step %d\n", i+1)
		s.step(step.Step)
		s.commit(spans, i)
	}
}

func (s script) fixes(r *diff.Report, engine *dialect.Dialect) {
	steps := r.Script()
	unfixed := findingsWithoutFix(r)
	if len(unfixed) > 0 {
		s.comment("No statement mends these:")
		s.findings(unfixed)
	} else if len(steps) == 0 {
		s.comment(nothingToDo)
	}
	if len(steps) == 0 {
		return
	}

	if slices.ContainsFunc(steps, func(step diff.ScriptStep) bool { return step.Undo != "" && s.runs(step.Step) }) {
		s.comment("Each statement commits by itself. If one fails, run the Undo lines of those before it, the latest first. " +
			"Then mend the cause, compare again, and run the new script.")
	}
	fmt.Fprintln(s.out)
	s.preamble(engine)
	var previous []*diff.Finding
	spans := s.transactionsOf(steps)
	for i, step := range steps {
		if r.Settings.Exact && step.Phase == preludePhase {
			s.step(step.Step)
			continue
		}
		s.begin(spans, i)
		if continuesFix := slices.Equal(step.Findings, previous); !continuesFix {
			fmt.Fprintln(s.out)
			s.findings(step.Findings)
		}
		s.step(step.Step)
		s.commit(spans, i)
		previous = step.Findings
	}
}

func findingsWithoutFix(r *diff.Report) []*diff.Finding {
	var unfixed []*diff.Finding
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Severity != diff.Info && len(f.Fix) == 0 {
			unfixed = append(unfixed, f)
		}
	}
	return unfixed
}

func (s script) preamble(engine *dialect.Dialect) {
	for _, line := range engine.Preamble {
		fmt.Fprintln(s.out, line)
	}
}

// comment keeps a text inside comments, whatever it holds.
func (s script) comment(text string) {
	for _, line := range grid.Wrap(plain.Line(text), commentWidth) {
		fmt.Fprintln(s.out, "--", line)
	}
}

func (s script) note(label, text string) {
	for line := range strings.Lines(text) {
		s.comment(label + ": " + strings.TrimSuffix(line, "\n"))
	}
}

func (s script) findings(findings []*diff.Finding) {
	for i, f := range findings {
		if i == mostNamed {
			s.comment(fmt.Sprintf("And %d more.", len(findings)-i))
			return
		}
		s.comment(fmt.Sprintf("%s %s (%s, %s): %s", f.Rule, f.Subject(), f.Severity, f.Effect, f.Message))
	}
}

func (s script) step(step diff.Step) {
	s.note("Why", step.Why)
	s.note("Hazard", step.Hazard)

	switch {
	case step.On == diff.ByOperator:
		s.note("To do", step.Run)
	case !isSQL(step):
		s.commentOut(inConsole(step)+":", step)
	case step.Manual:
		s.commentOut("On the "+step.On+", by hand:", step)
	case step.On != s.on:
		s.commentOut("On the "+step.On+" (--on "+step.On+" prints that script):", step)
	case step.Destructive && !s.allowDestructive:
		s.commentOut("This can destroy data, so it runs only with --allow-destructive:", step)
	case s.engine.ForClient != nil:
		fmt.Fprintln(s.out, s.engine.ForClient(s.engine.Terminated(step.Run)))
	default:
		fmt.Fprintln(s.out, s.engine.Terminated(step.Run))
	}

	s.note("Verify", step.Verify)
	s.undo(step.Undo)
}

// undo is not wrapped, so that its statements can be copied.
func (s script) undo(text string) {
	if text == nothingToUndo {
		return
	}
	for line := range strings.Lines(plain.Lines(text)) {
		fmt.Fprintln(s.out, "-- Undo:", strings.TrimSuffix(line, "\n"))
	}
}

// commentOut shows a step that the script does not run. It is not wrapped, so that it can be copied.
func (s script) commentOut(reason string, step diff.Step) {
	s.comment(reason)
	for line := range strings.SplitSeq(plain.Lines(stepText(step)), "\n") {
		fmt.Fprintln(s.out, "--  ", line)
	}
}
