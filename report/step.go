package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
)

func isSQL(step diff.Step) bool {
	return step.On == diff.OnSource || step.On == diff.OnTarget
}

// isSentence reports whether a step is surely prose, which may be wrapped.
// A step without a kind may be a shell command.
func isSentence(step diff.Step) bool {
	// One of several lines holds commands.
	return step.On == diff.ByOperator && step.Kind != diff.StepCommand && step.Kind != "" && !strings.Contains(step.Run, "\n")
}

// stepText is what a step runs, as it would be typed.
func stepText(step diff.Step) string {
	if isSQL(step) {
		return step.Run + ";"
	}
	return step.Run
}

// stepPlace says where a step is done, and what care it takes.
func stepPlace(step diff.Step) string {
	var place string
	switch step.On {
	case diff.OnSource, diff.OnTarget:
		place = "On the " + step.On
	case diff.OnConsole:
		place = inConsole(step)
	default:
		return "Operator"
	}

	switch {
	case step.Manual:
		return place + ", adapted by hand"
	case step.Destructive:
		return place + " (destroys data)"
	}
	return place
}

// inConsole is the place of a console's command. Step.On is then the name of the classic one.
func inConsole(step diff.Step) string {
	return "In " + cmp.Or(step.Where, strings.ToUpper(step.On))
}

const nothingToUndo = "nothing to undo"

// stepNote is a labelled text under a step. It can have several lines.
type stepNote struct {
	Label string
	Text  string
}

func stepNotes(step diff.Step) []stepNote {
	notes := []stepNote{
		{Label: "Why", Text: step.Why},
		{Label: "Hazard", Text: step.Hazard},
		{Label: "Verify", Text: step.Verify},
		{Label: "Undo", Text: step.Undo},
	}
	return slices.DeleteFunc(notes, func(note stepNote) bool { return note.Text == "" || note.Text == nothingToUndo })
}

// stepLines writes steps as "where: what".
func stepLines(steps []diff.Step) []string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = stepPlace(step) + ": " + stepText(step)
	}
	return lines
}

// outageOf is the head of a runbook. It is "" for a report that was stored without an outage.
func outageOf(r *diff.Report) string {
	if r.Outage == nil {
		return ""
	}
	text := "Writes go on throughout."
	if tables := r.Outage.Tables; len(tables) > 0 {
		text = "Writes stop on " + strings.Join(tables, ", ") + "."
	}
	if processes := r.Outage.Processes; len(processes) > 0 {
		text += " These processes pause: " + strings.Join(processes, ", ") + "."
	}
	return text
}
