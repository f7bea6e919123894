package diff

import (
	"slices"
	"strings"
)

// joinHeads makes one statement of a table's changes, where the engine refuses a second while the first is under way.
func joinHeads(script []ScriptStep) (joined []ScriptStep) {
	open := map[string]int{}
	for _, step := range script {
		at, found := open[step.On+step.head]
		joinable := step.head != "" && !step.Manual && !step.Destructive
		if !joinable || !found {
			if joinable {
				open[step.On+step.head] = len(joined)
			}
			joined = append(joined, step)
			continue
		}
		first := &joined[at]
		first.Run += ",\n  " + strings.TrimPrefix(step.Run, step.head)
		for note := range strings.SplitSeq(step.Hazard, "; ") {
			if !strings.Contains(first.Hazard, note) {
				first.Hazard = joinNotes(first.Hazard, note)
			}
		}
		for _, f := range step.Findings {
			if !slices.Contains(first.Findings, f) {
				first.Findings = append(first.Findings, f)
			}
		}
	}
	return joined
}
