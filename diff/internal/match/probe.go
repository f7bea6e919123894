package match

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// CountWhere is the probe for the rows that meet a condition.
// It is nil if there is none, or the source cannot be probed.
func (t *Table) CountWhere(condition string) *schema.Probe {
	if t.comparison.Source.Dialect.Probes == nil || condition == "" {
		return nil
	}
	return &schema.Probe{Table: t.Source.ID(), Where: condition}
}

// CountRepeats is the probe for the source's rows that repeat another's values in some columns, NULLs included.
func (t *Table) CountRepeats(columns []string) *schema.Probe {
	source := t.comparison.Source.Dialect
	if source.Probes == nil || len(columns) == 0 {
		return nil
	}
	probe := &schema.Probe{Table: t.Source.ID()}
	for _, name := range columns {
		probe.GroupBy = append(probe.GroupBy, source.Quote(name))
	}
	return probe
}

// CountDuplicates is CountRepeats as a unique key sees it: a row with a NULL in the key repeats no other.
func (t *Table) CountDuplicates(columns []string) *schema.Probe {
	probe := t.CountRepeats(columns)
	if probe == nil {
		return nil
	}
	var nullable []string
	for _, name := range columns {
		if column := t.Source.Column(name); column != nil && !column.NotNull {
			nullable = append(nullable, name)
		}
	}
	probe.Where = t.comparison.Source.Dialect.HaveValues(nullable...)
	return probe
}

// AtRisk is a condition that holds for the source's rows that suffer a loss in a column, or "".
func (t *Table) AtRisk(column string, loss value.Loss, from, to *value.Domain) string {
	source := t.comparison.Source
	probes := source.Dialect.Probes
	if probes == nil || probes.IsOpaque != nil && probes.IsOpaque(t.Source.Column(column)) {
		return ""
	}
	return source.Writer(t.Source).AtRisk(source.Dialect.Quote(column), loss, *from, *to)
}

// MarkPartial notes on a probe, which may be nil, that its condition for some loss sees only the start of each value.
func (t *Table) MarkPartial(probe *schema.Probe, losses []value.Loss, from *value.Domain) *schema.Probe {
	if probe == nil {
		return nil
	}
	if seesOnlyHead := t.comparison.Source.Dialect.Probes.SeesOnlyHead; seesOnlyHead != nil {
		probe.Partial = slices.ContainsFunc(losses, func(loss value.Loss) bool { return seesOnlyHead(loss, *from) })
	}
	return probe
}
