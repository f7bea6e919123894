package report

import (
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
	return step.On == diff.ByOperator && step.Kind != diff.StepCommand && step.Kind != ""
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

// inConsole is the place of a console's command. Step.On is then the console's name.
func inConsole(step diff.Step) string {
	return "In " + strings.ToUpper(step.On)
}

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
	return slices.DeleteFunc(notes, func(note stepNote) bool { return note.Text == "" })
}

// stepLines writes steps as "where: what".
func stepLines(steps []diff.Step) []string {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = stepPlace(step) + ": " + stepText(step)
	}
	return lines
}
