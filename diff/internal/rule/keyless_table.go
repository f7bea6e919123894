package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// KeylessTable is the rule keyless-table.
var KeylessTable = &Rule{
	ID:           "keyless-table",
	Summary:      "No enabled primary key, no unique key on NOT NULL columns, and no configured key",
	Severity:     finding.Warning,
	SeverityText: "warning; error if the pipeline refuses it, or cannot match rows on its LOB-like columns",
	Problem: "Each update and delete has to find its row by all columns, which means a scan. " +
		"LOBs are left out of that match, so rows that differ only in a LOB are confused.",
	Cure: "Promote a unique key, add a column that the database numbers, or log all columns. " +
		"Name a key in the pipeline only if it is unique.",
	Errors: []string{"OGG-01387", "OGG-06439", "OGG-06441", "SQLSTATE 42883"},

	table: checkKeyless,
}

// keylessHarm is what the lack of a key does.
type keylessHarm struct {
	severity finding.Severity
	effect   finding.Effect
	fact     string
	sentence string
}

func checkKeyless(pass *Pass, facts *match.Facts) {
	t := facts.Table
	if t.Key.Exists() || t.Route.InsertsOnly {
		return
	}

	harm := judgeKeyless(pass, t)
	if harm.effect == finding.Slow && slices.ContainsFunc(facts.Pairs, (*match.Pair).IsWarehouse) {
		harm.effect = finding.Silent
		harm.sentence = "The target cannot find a row without a key, so updates and deletes do not arrive as such."
	}
	variant, reason := whyKeyless(t.Source)
	f := pass.ReportTable(t, finding.Finding{
		Severity: harm.severity,
		Effect:   harm.effect,
		Variant:  variant,
		Source:   harm.fact,
		Message:  fmt.Sprintf("%s has %s. %s", t.Source.Name, reason, harm.sentence),
	})
	pass.Fix.OfferKeys(f, t)
}

func judgeKeyless(pass *Pass, t *match.Table) keylessHarm {
	switch pass.Pipeline.Keyless {
	case pipeline.MatchesLogged:
		unlogged := t.SentColumns(func(d *value.Domain) bool { return d.Large && pass.Source.Dialect.LargeIsUnlogged })
		if len(unlogged) > 0 {
			return keylessHarm{finding.Error, finding.Silent, finding.FactNoKeyAndLOBs,
				"Rows that differ only in " + list.Few(unlogged) + " cannot be told apart, so an update can change the wrong one."}
		}
	case pipeline.MatchesEqual:
		if incomparable := t.IncomparableColumns(); len(incomparable) > 0 && !someTargetHasKey(pass, t) {
			return keylessHarm{finding.Error, finding.Stops, finding.FactNoKeyNoEquality,
				fmt.Sprintf("Rows are matched on all columns, and %s cannot be compared. The first update or delete %s.",
					list.Few(incomparable), pass.Match.Stops())}
		}
	case pipeline.Unmatched:
		return keylessHarm{finding.Warning, finding.Silent, finding.FactNoKey,
			"Updates and deletes cannot find their row, so the target keeps old versions or loses their order."}
	case pipeline.Refused:
		return keylessHarm{finding.Error, finding.Stops, finding.FactNoKey, "Such a table " + pass.Match.Stops() + "."}
	}
	return keylessHarm{finding.Warning, finding.Slow, finding.FactNoKey, "Each update and delete scans the target for its row."}
}

func someTargetHasKey(pass *Pass, t *match.Table) bool {
	return slices.ContainsFunc(t.Destinations, func(d match.Destination) bool {
		return d.Target != nil && pass.Match.NaturalKey(pass.Target, d.Target).Exists()
	})
}

// whyKeyless returns a reason that completes "The table has ...".
func whyKeyless(t *schema.Table) (variant, reason string) {
	primary := t.PrimaryKey()
	keys := match.UniqueKeys(t)
	switch {
	case primary != nil && primary.Disabled:
		return "disabled", "a primary key that is disabled"
	case primary != nil && primary.NotValidated:
		return "not-validated", "a primary key that is not validated, which the pipeline ignores"
	case len(keys) > 0:
		return "unfit-key", "no key that identifies every row: " + keys[0].String() + " does not qualify"
	}
	return "no-key", "no key"
}
