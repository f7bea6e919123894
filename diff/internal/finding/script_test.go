package finding

import (
	"fmt"
	"slices"
	"testing"
)

func runs(script []ScriptStep) []string {
	var texts []string
	for _, scripted := range script {
		texts = append(texts, fmt.Sprint(scripted.Step.Run, scripted.Fixes))
	}
	return texts
}

func TestScriptOrdersAndSharesSteps(t *testing.T) {
	drop := Step{Run: "drop", Phase: PhaseDropForeignKeys, Order: 3}
	got := runs(Script([][]Step{
		{{Run: "second", Phase: PhaseColumns, Order: 2}, drop},
		{{Run: "first", Phase: PhaseColumns, Order: 1}, drop},
		{{Run: "unplaced"}, {Run: "unplaced too"}},
	}))
	want := []string{"unplaced[2]", "unplaced too[2]", "drop[0 1]", "first[1]", "second[0]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScriptJoinsStatementsOfOneHead(t *testing.T) {
	alter := func(order int, head, action string, hazards ...string) Step {
		return Step{Run: head + action, Head: head, Action: action, Hazards: hazards, Phase: PhaseColumns, Order: order}
	}
	manual := alter(4, "t: ", "d")
	manual.Manual = true
	script := Script([][]Step{{alter(1, "t: ", "a", "slow")}, {alter(2, "u: ", "b")}, {alter(3, "t: ", "c", "slow", "locks")}, {manual}})

	want := []string{"t: a,\n  c[0 2]", "u: b[1]", "t: d[3]"}
	if got := runs(script); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if hazards := script[0].Step.Hazards; !slices.Equal(hazards, []string{"slow", "locks"}) {
		t.Errorf("the hazards are %q", hazards)
	}
}
