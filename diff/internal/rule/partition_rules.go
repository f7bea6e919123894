package rule

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// What the rules on constraints, NULLs and triggers share: the rules that single partitions of the target have of their own.

// ownRules is a partition as a table that has only its own rules.
type ownRules struct {
	table   *schema.Table
	notNull []string
}

func partitionsWithRules(t *schema.Table) []ownRules {
	var found []ownRules
	for level := range catalog.Levels(t.Partitioning) {
		for i := range level.Partitions {
			partition := &level.Partitions[i]
			if partition.Own == nil {
				continue
			}
			found = append(found, ownRules{notNull: partition.Own.NotNull, table: &schema.Table{
				Schema:      cmp.Or(partition.Schema, t.Schema),
				Name:        partition.Name,
				Columns:     withNotNull(t.Columns, partition.Own.NotNull),
				Constraints: partition.Own.Constraints,
				Indexes:     partition.Own.Indexes,
				Triggers:    partition.Own.Triggers,
			}})
		}
	}
	return found
}

func withNotNull(columns []schema.Column, names []string) []schema.Column {
	if len(names) == 0 {
		return columns
	}
	own := slices.Clone(columns)
	for i := range own {
		own[i].NotNull = own[i].NotNull || slices.Contains(names, own[i].Name)
	}
	return own
}

// eachPartition visits the target's partitions that have rules, each with those of the source's partition of that name.
func eachPartition(pass *Pass, pair *match.Pair, visit func(target, source ownRules)) {
	// What an earlier release stored of the source would make each rule look like the target's alone.
	if pair.Target.Partitioning == nil || pair.Source.Partitioning != nil && !pass.Source.IsFullyRead() {
		return
	}
	sources := map[string]ownRules{}
	for _, source := range partitionsWithRules(pair.Source) {
		sources[source.table.Name] = source
	}
	for _, target := range partitionsWithRules(pair.Target) {
		source, found := sources[target.table.Name]
		if !found {
			source.table = &schema.Table{}
		}
		visit(target, source)
	}
}

// partitionFindings makes one finding of a rule that many partitions of a table have, with a fix for each.
type partitionFindings struct {
	pass   *Pass
	pair   *match.Pair
	byFact map[string]*finding.Finding
}

func newPartitionFindings(pass *Pass, pair *match.Pair) *partitionFindings {
	return &partitionFindings{pass: pass, pair: pair}
}

// report takes a finding whose Target says what the rule is, and whose message names the partition.
func (p *partitionFindings) report(partition ownRules, f finding.Finding, why string, fix change.Op) {
	key := f.Column + " " + f.Target
	first := p.byFact[key]
	switch {
	case first == nil:
		f.Object = partition.table.Name
		first = p.pass.ReportPair(p.pair, f)
		if p.byFact == nil {
			p.byFact = map[string]*finding.Finding{}
		}
		p.byFact[key] = first
	case len(first.Fix) == 1:
		first.Message += " So it is with further partitions."
	}
	p.pass.Fix.Suggest(first, p.pass.Target, partition.table, why, fix)
}

func checkPartitionConstraints(pass *Pass, pair *match.Pair) {
	findings := newPartitionFindings(pass, pair)
	report := func(partition ownRules, extra extraConstraint) {
		outcome := pair.Outcome(extra.fault)
		findings.report(partition, finding.Finding{
			Severity: finding.Warning,
			Effect:   outcome.Effect,
			Variant:  "partition-" + extra.variant,
			Source:   finding.FactAbsent,
			Target:   extra.fact,
			Message: fmt.Sprintf("%s is only on the target's partition %s. %s %s.",
				extra.fact, partition.table.Name, extra.refused, outcome.Text),
		}, "unless the source gets the constraint too", extra.drop)
	}

	eachPartition(pass, pair, func(target, source ownRules) {
		for _, key := range match.UniqueKeys(target.table) {
			key.PerPartition = true
			if !pair.SourceGuarantees(key) && len(pair.GuarantorsAmong(match.UniqueKeys(source.table), key)) == 0 {
				report(target, extraKey(key))
			}
		}
		for i := range target.table.Constraints {
			k := &target.table.Constraints[i]
			isOnSource := func(own schema.Constraint) bool { return pair.SameConstraint(&own, k) }
			switch {
			case k.Disabled, match.IsKeyConstraint(k):
			case pair.SourceConstraint(k) != nil, slices.ContainsFunc(source.table.Constraints, isOnSource):
			case k.Kind == schema.ForeignKey && pass.Pipeline.Cascades == schema.Off:
			case k.Kind == schema.ForeignKey:
				report(target, extraForeignKey(k))
			case !mayRestateBounds(pair.Target, k):
				report(target, extraCheck(k))
			}
		}
	})
}

// mayRestateBounds reports whether a check is only about the partition key. Such a one is added to make an ATTACH quick.
func mayRestateBounds(t *schema.Table, k *schema.Constraint) bool {
	return k.Kind == schema.Check && !slices.ContainsFunc(t.Columns, func(column schema.Column) bool {
		return catalog.Mentions(k.Expression, column.Name) && !catalog.InPartitionKey(t, column.Name)
	})
}

func checkPartitionNulls(pass *Pass, pair *match.Pair) {
	findings := newPartitionFindings(pass, pair)
	eachPartition(pass, pair, func(target, source ownRules) {
		for _, name := range target.notNull {
			column := pair.SourceOf(name)
			if column == nil || pass.Source.RefusesNull(column) || slices.Contains(source.notNull, column.Name) {
				continue
			}
			// No NULL belongs in a range, so such a row goes to another partition.
			if catalog.InPartitionKey(pair.Target, name) {
				continue
			}
			outcome := pair.Outcome(dialect.NullRefused)
			findings.report(target, finding.Finding{
				Severity: finding.Error,
				Effect:   outcome.Effect,
				Variant:  "partition",
				Column:   column.Name,
				Source:   finding.FactNull,
				Target:   finding.FactNotNull,
				Message: fmt.Sprintf("%s is NOT NULL only on the target's partition %s. A NULL %s.",
					column.Name, target.table.Name, outcome.Text),
				Example: "NULL",
			}, "unless a key of the partition needs it", change.AlterColumn{Name: name, NotNull: new(false)})
		}
	})
}

func checkPartitionTriggers(pass *Pass, pair *match.Pair) {
	findings := newPartitionFindings(pass, pair)
	eachPartition(pass, pair, func(target, source ownRules) {
		for _, trigger := range target.table.Triggers {
			onTable := catalog.NearestTrigger(trigger.Name, []*schema.Table{pair.Target})
			isReported := onTable != nil && firesOnApply(pass, *onTable)
			if isReported || !firesOnApply(pass, trigger) {
				continue
			}
			fired := firingOf(trigger, slices.Concat(pair.Source.Triggers, source.table.Triggers))
			fired.subject += " of partition " + target.table.Name
			disable := change.AlterTrigger{Name: trigger.Name, Fires: schema.FiresNever}
			findings.report(target, findingOfFiring(pass, fired), unlessNeeded, disable)
		}
	})
}
