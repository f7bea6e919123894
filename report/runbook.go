package report

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

const (
	changesTitle  = "What the pipeline does by itself"
	newTitle      = "New findings, if the change is run with no further steps"
	existingTitle = "Findings that the touched tables have already; they do not set the exit code"
)

func changeRows(r *diff.Report) [][]string {
	rows := [][]string{{"HANDLING", "STATEMENT", "WHY"}}
	for _, c := range r.Changes {
		rows = append(rows, []string{c.Handling, clipped(strings.Join(strings.Fields(c.Statement), " "), 200), c.Why})
	}
	return rows
}

func isSQL(step diff.Step) bool { return step.On == "source" || step.On == "target" }

// command is what a step runs, as it would be typed.
func command(step diff.Step) string {
	if isSQL(step) {
		return step.Run + ";"
	}
	return step.Run
}

// place says where a step is done, and what care it takes.
func place(step diff.Step) string {
	text := map[string]string{"source": "On the source", "target": "On the target", "ggsci": "In GGSCI"}[step.On]
	switch {
	case text == "":
		return "Operator"
	case step.Manual:
		return text + ", adapted by hand"
	case step.Destructive:
		return text + " (destroys data)"
	}
	return text
}

// stepNotes are the labelled lines under a step.
func stepNotes(step diff.Step) (notes [][2]string) {
	for _, note := range [][2]string{{"Why", step.Why}, {"Hazard", step.Hazard}, {"Verify", step.Verify}, {"Undo", step.Undo}} {
		if note[1] != "" {
			notes = append(notes, note)
		}
	}
	return notes
}

func (t terminal) runbook(steps []diff.Step) {
	fmt.Fprintln(t, "\nRunbook:")
	for i, step := range steps {
		fmt.Fprintf(t, "\n[ ] %d. %s:\n", i+1, place(step))
		// A command is not wrapped, so that it can be copied.
		if step.On == "operator" && !strings.Contains(step.Run, " --") {
			t.paragraph("    ", step.Run)
		} else {
			fmt.Fprintln(t, "    "+strings.ReplaceAll(plain.Lines(command(step)), "\n", "\n    "))
		}
		for _, note := range stepNotes(step) {
			lead := fmt.Sprintf("      %-8s", note[0]+":")
			for line := range strings.SplitSeq(note[1], "\n") {
				t.paragraph(lead, line)
				lead = strings.Repeat(" ", len(lead))
			}
		}
	}
}

func (t *ticket) runbook(steps []diff.Step) {
	t.section("Runbook")
	for i, step := range steps {
		var item strings.Builder
		fmt.Fprintf(&item, t.task, fmt.Sprintf(t.bold, fmt.Sprintf("%d. %s", i+1, place(step))))
		item.WriteString(t.code(command(step)))
		for _, note := range stepNotes(step) {
			fmt.Fprintf(&item, t.subitem, note[0]+": "+t.cell(strings.Split(note[1], "\n")...))
		}
		if !t.add(item.String()) {
			t.cut = append(t.cut, "the last "+counted(len(steps)-i, "step")+" of the runbook")
			return
		}
	}
}
