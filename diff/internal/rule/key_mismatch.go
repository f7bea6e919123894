package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/fix"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var keyMismatch = &Rule{
	ID:           "key-mismatch",
	Summary:      "The target's row key is absent, or does not identify the same rows",
	Severity:     finding.Error,
	SeverityText: "error; warning if the only harm is slow apply",
	Problem: "A narrower key takes two source rows for one. " +
		"With a wider key, an update of the extra column leaves the old row behind. " +
		"With none, each change is a scan, or in a warehouse one more row.",
	Cure: "Give the target the source's key. A warehouse table has to be rebuilt for that.",
	Errors: []string{
		"ORA-00001", "ORA-01403", "OGG-01296", "MySQL 1062", "MySQL 1032", "SQLSTATE 23505",
		"SQLSTATE 55000",
	},
	NeedsTarget: true,

	problems: []pipeline.ProblemKind{pipeline.MismatchesKey},
	pair:     checkKeyMismatch,
}

func checkKeyMismatch(pass *Pass, pair *match.Pair) {
	k := keyReporter{pass: pass, pair: pair, fault: pair.KeyFault}
	switch k.fault.Kind {
	case match.NoKeyScans, match.NoKeyRefused, match.NoKeySourceIncomparable:
		k.reportNoKey()
	case match.NoKeyTargetIncomparable, match.NoKeySelfFilled:
		k.reportFailingRowMatch()
	case match.ConfiguredKeyRepeats, match.ConfiguredKeyUnindexed:
		k.reportConfiguredKey()
	case match.NoKeyDuplicates, match.NoKeyToConflict:
		k.reportFailingUpsert()
	case match.KeyRepeats:
		k.reportRepeatingKey()
	case match.OtherKeyLogged, match.OtherKeyUnlogged, match.OtherKeyNeedsLogging, match.OtherKeyLeavesRows:
		k.reportOtherKey()
	case match.WarehouseAppends, match.WarehouseMerges, match.WarehouseEmptyKey,
		match.WarehouseKeyRepeats, match.WarehouseKeyLeavesRows, match.WarehouseKeyUnlogged, match.WarehouseKeyPerPartition:
		k.reportWarehouseKey()
	}
}

// keyReporter words the fault of one pair's key.
type keyReporter struct {
	pass  *Pass
	pair  *match.Pair
	fault match.KeyFault
}

func (k keyReporter) report(severity finding.Severity, effect finding.Effect, variant, message string) *finding.Finding {
	return k.pass.ReportPair(k.pair, finding.Finding{
		Severity: severity,
		Effect:   effect,
		Variant:  variant,
		Source:   keyFact(k.pair.Table.Key.Key),
		Target:   keyFact(k.fault.Key),
		Message:  message,
	})
}

func (k keyReporter) culprits() string {
	return list.Few(k.fault.Culprits)
}

func (k keyReporter) firstChangeStops() string {
	return "The first update or delete " + k.pass.Match.Stops() + "."
}

func (k keyReporter) reportNoKey() {
	sourceKey := k.pair.Table.Key
	var f *finding.Finding
	switch k.fault.Kind {
	case match.NoKeyRefused:
		f = k.report(finding.Error, finding.Stops, "no-identity",
			"The target has no primary key or replica identity. "+k.firstChangeStops())
	case match.NoKeySourceIncomparable:
		f = k.report(finding.Error, finding.Stops, "incomparable",
			"The target has no key, and "+k.culprits()+" cannot be compared. "+k.firstChangeStops())
	default:
		harm := "Each update and delete scans the table."
		if catalog.Indexed(k.pair.Target, k.pair.TargetNames(sourceKey.Columns)) {
			harm = "An index finds the rows, but nothing keeps a replayed insert from adding one twice."
		}
		f = k.report(finding.Warning, finding.Slow, "no-key",
			fmt.Sprintf("The target has no key, while the source's is %s. %s", sourceKey, harm))
		if k.pass.IsCutover(k.pair) {
			raiseForCutover(f, finding.Silent, takesRefusedRows)
		}
	}
	k.pass.Fix.AddKey(f, k.pair)
}

func (k keyReporter) reportFailingRowMatch() {
	var f *finding.Finding
	if k.fault.Kind == match.NoKeyTargetIncomparable {
		f = k.report(finding.Error, finding.Stops, "incomparable",
			"The target has no key, and its "+k.culprits()+" cannot be compared. "+k.firstChangeStops())
	} else {
		f = k.report(finding.Error, finding.Silent, "self-filled",
			"The target has no key, so rows are matched on all its columns, and it fills "+k.culprits()+" by itself. "+
				"Updates and deletes find no row and are skipped, with no error.")
	}

	if k.pair.Table.Key.Exists() {
		k.pass.Fix.AddKey(f, k.pair)
	} else {
		k.pass.Fix.Advise(f, "give "+k.pair.Source.Name+" a key on both sides")
	}
}

func (k keyReporter) reportFailingUpsert() {
	if k.fault.Kind == match.NoKeyDuplicates {
		f := k.report(finding.Error, finding.Silent, "upsert-adds",
			"The target has no unique key, so an upsert never finds its row. Each update adds a second one.")
		k.pass.Fix.AddKey(f, k.pair)
		return
	}
	f := k.report(finding.Error, finding.Stops, "upsert-fails", fmt.Sprintf(
		"Rows are upserted by %s, and the target has no unique key on just that which is checked at once. The first row %s.",
		list.InParens(k.fault.Culprits), k.pass.Match.Stops()))
	isSourcesKey := !k.pair.Table.Key.IsConfigured() && len(k.pair.Destination.Delivery.FurtherKey) == 0
	switch {
	case !isSourcesKey:
		k.pass.Fix.Advise(f, "give "+k.pair.Target.Name+" a unique key on "+k.culprits()+", or have the pipeline use the key that it has")
	case k.pair.TargetKey.Exists():
		k.pass.Fix.ReplaceKey(f, k.pair)
	default:
		k.pass.Fix.AddKey(f, k.pair)
	}
}

func (k keyReporter) reportConfiguredKey() {
	situation := fmt.Sprintf("%s makes %s the target's key", k.pair.TargetKey.Setting, k.fault.Key)
	if k.fault.Kind == match.ConfiguredKeyRepeats {
		f := k.report(finding.Error, finding.Silent, "configured",
			situation+", which does not identify the source's rows. An update can change the wrong row.")
		f.Probe = k.pair.Table.CountRepeats(k.fault.SourceNames)
		return
	}
	f := k.report(finding.Warning, finding.Slow, "configured",
		situation+", and no index starts with it. Each update and delete scans the table.")
	k.pass.Fix.IndexKey(f, k.pair)
}

func (k keyReporter) reportRepeatingKey() {
	situation := fmt.Sprintf("The target's key is %s, which can repeat on the source", k.fault.Key)
	if sourceKey := k.pair.Table.Key; sourceKey.Exists() {
		situation += ", whose key is " + sourceKey.String()
	}
	outcome := k.pair.Outcome(dialect.Duplicate)
	f := k.report(finding.Error, outcome.Effect, "repeats", situation+". The second such row "+outcome.Text+".")
	f.Probe = k.pair.Table.CountRepeats(k.fault.SourceNames)
	k.pass.Fix.ReplaceKey(f, k.pair)
}

func (k keyReporter) reportOtherKey() {
	situation := "The target's key is " + k.fault.Key.String()
	switch k.fault.Kind {
	case match.OtherKeyLogged:
		f := k.report(finding.Info, finding.None, "other-key", situation+", and the source logs all of it.")
		if k.pass.IsCutover(k.pair) && k.pair.Table.Key.Exists() && !k.pair.TargetHasKeyOn(k.pair.Table.Key.Columns) {
			raiseForCutover(f, finding.Silent, takesRefusedRows)
			k.pass.Fix.AddKey(f, k.pair)
		}
	case match.OtherKeyUnlogged:
		f := k.report(finding.Error, finding.Stops, "other-key",
			situation+", and the source does not log "+k.culprits()+". "+k.firstChangeStops())
		k.pass.Fix.ReplaceKey(f, k.pair)
	case match.OtherKeyNeedsLogging:
		f := k.report(finding.Warning, finding.Stops, "other-key",
			situation+". It identifies the same rows, but finds them only if the source logs "+k.culprits()+" with every change.")
		k.pass.Fix.AddKey(f, k.pair)
	default:
		f := k.report(finding.Error, finding.Silent, "other-key",
			fmt.Sprintf("%s, and the source's is %s. %s", situation, k.pair.Table.Key, k.leavesOldRow()))
		k.pass.Fix.ReplaceKey(f, k.pair)
	}
}

func (k keyReporter) leavesOldRow() string {
	return "An update of " + k.culprits() + " leaves the old row on the target."
}

// reportWarehouseKey reports on a table where a wrong key never raises an error.
func (k keyReporter) reportWarehouseKey() {
	sourceKey := k.pair.Table.Key
	silentError := func(variant, message string) *finding.Finding {
		return k.report(finding.Error, finding.Silent, variant, message)
	}

	var f *finding.Finding
	switch k.fault.Kind {
	case match.WarehouseAppends:
		f = silentError("appends",
			fmt.Sprintf("The target only appends. Each update adds a second row for the key %s, and deletes are lost.", sourceKey))
	case match.WarehouseMerges:
		f = silentError("merges", fmt.Sprintf(
			"The target merges rows by the model %q, so a later row does not simply replace an earlier one.", k.pair.Target.Layout.Rows))
	case match.WarehouseEmptyKey:
		f = silentError("empty-key", "The target replaces rows by an empty key, so all rows collapse into one.")
	case match.WarehouseKeyRepeats:
		f = silentError("repeats", fmt.Sprintf(
			"The target replaces rows by %s, which can repeat on the source. Such rows overwrite each other.", k.fault.Key))
		f.Probe = k.pair.Table.CountRepeats(k.fault.SourceNames)
	case match.WarehouseKeyUnlogged:
		f = silentError("other-key", fmt.Sprintf(
			"The target replaces rows by %s, and the source's key is %s. A delete does not carry %s, so it never meets its row. %s",
			k.fault.Key, sourceKey, k.culprits(), k.leavesOldRow()))
	case match.WarehouseKeyLeavesRows:
		f = silentError("other-key",
			fmt.Sprintf("The target replaces rows by %s, and the source's key is %s. %s", k.fault.Key, sourceKey, k.leavesOldRow()))
	default:
		f = k.report(finding.Warning, finding.Silent, "per-partition", "The target's key is unique only within a partition. "+
			"An update of "+k.culprits()+" that moves a row to another leaves the old row behind.")
		f.Target = fmt.Sprintf(finding.FormatPerPartition, f.Target)
	}
	k.pass.Fix.Rebuild(f, k.pair, fix.FixedModel)
}
