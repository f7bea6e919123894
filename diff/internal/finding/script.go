package finding

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// ScriptStep is a step of a script.
type ScriptStep struct {
	Step Step
	// Fixes holds the indexes of the fixes that have the step.
	Fixes []int
}

// Script merges the fixes of several findings: each step once, in the order in which they can run.
func Script(fixes [][]Step) []ScriptStep {
	most := 0
	for _, steps := range fixes {
		most += len(steps)
	}

	script := make([]ScriptStep, 0, most)
	placeOf := map[int]int{}
	for i, steps := range fixes {
		for _, step := range steps {
			place, seen := placeOf[step.Order]
			if !seen || step.Order == 0 {
				place = len(script)
				placeOf[step.Order] = place
				script = append(script, ScriptStep{Step: step})
			}
			script[place].Fixes = append(script[place].Fixes, i)
		}
	}

	slices.SortStableFunc(script, func(a, b ScriptStep) int {
		return cmp.Or(a.Step.Phase.Compare(b.Step.Phase), cmp.Compare(a.Step.Order, b.Step.Order))
	})
	return joinStatements(script)
}

// joinStatements makes one statement of a table's changes, where the engine refuses a second while the first is under way.
func joinStatements(script []ScriptStep) []ScriptStep {
	type head struct {
		on   pipeline.Place
		text string
	}
	joined := script[:0]
	firstWith := map[head]int{}
	for _, next := range script {
		runsByItself := !next.Step.Manual && !next.Step.Destructive
		if next.Step.Head == "" || !runsByItself {
			joined = append(joined, next)
			continue
		}

		key := head{on: next.Step.On, text: next.Step.Head}
		if first, found := firstWith[key]; found {
			joined[first].absorb(next)
			continue
		}
		firstWith[key] = len(joined)
		joined = append(joined, next)
	}
	return joined
}

func (s *ScriptStep) absorb(other ScriptStep) {
	s.Step.Action += ",\n  " + other.Step.Action
	s.Step.Run = s.Step.Head + s.Step.Action
	s.Step.Changes = slices.Concat(s.Step.Changes, other.Step.Changes)
	for _, hazard := range other.Step.Hazards {
		if !slices.Contains(s.Step.Hazards, hazard) {
			s.Step.AddHazards(hazard)
		}
	}
	for _, index := range other.Fixes {
		if !slices.Contains(s.Fixes, index) {
			s.Fixes = append(s.Fixes, index)
		}
	}
}
