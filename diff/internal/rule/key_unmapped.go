package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

var keyUnmapped = &Rule{
	ID:           "key-unmapped",
	Summary:      "The target's key, or pseudo key, has a column that is never sent",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem: "The target finds rows by its own key. " +
		"On a keyless table that can be every column, so even a harmless extra column becomes part of it.",
	Cure:        "Give the target the source's key, or name that key in the pipeline.",
	Errors:      []string{"OGG-00918"},
	NeedsTarget: true,

	pair: checkKeyUnmapped,
}

func checkKeyUnmapped(pass *Pass, pair *match.Pair) {
	fault := pair.KeyFault
	f := finding.Finding{Severity: finding.Error, Source: keyFact(pair.Table.Key.Key)}
	var situation string
	switch fault.Kind {
	case match.KeyUnsent:
		f.Target = fault.Key.String()
		situation = "The target's key is " + fault.Key.String()
	case match.PseudoKeyUnsent:
		f.Target = finding.FactAllColumns
		situation = "The target has no key, so all its columns stand for one"
	default:
		return
	}

	outcome := pair.Outcome(dialect.KeyUnmapped)
	f.Effect = outcome.Effect
	f.Message = fmt.Sprintf("%s, and the source never sends %s. The first update or delete %s.",
		situation, list.Few(fault.Culprits), outcome.Text)
	reported := pass.ReportPair(pair, f)

	if pair.Table.Key.Exists() {
		pass.Fix.AddKey(reported, pair)
		return
	}
	sent := pair.TargetNames(fault.SourceNames)
	pass.Fix.Follow(reported, pair.Source, pass.Pipeline.NameKey(pair.Source.ID(), pair.Target.ID(), sent))
}

// keyFact is a key as a finding states it.
func keyFact(key match.UniqueKey) string {
	if len(key.Parts) == 0 {
		return finding.FactNoKey
	}
	return key.String()
}
