package goldengate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// selectColumns applies the KEYCOLS, COLS and COLSEXCEPT of an Extract or a pump.
func (r *router) selectColumns(selected selection) {
	s := selected.statement
	if len(s.keyColumns) > 0 {
		r.route.Key = s.keyColumns
	}
	r.route.Names = slices.Concat(r.route.Names, s.listedColumns, s.exceptColumns)

	if len(s.listedColumns) > 0 || len(s.exceptColumns) > 0 {
		omittedEarlier := r.route.Omits
		r.route.Omits = func(column string) bool {
			return s.omits(column) || omittedEarlier != nil && omittedEarlier(column)
		}
	}
	// With a target, its own key shows the same fault.
	if r.deployment.target.Catalog == nil {
		r.checkKeyIsSent(selected)
	}

	// Only a Replicat's COLMAP is followed.
	opaque := s.opaqueClauses
	if len(s.columnMaps) > 0 {
		opaque = append(slices.Clip(opaque), factColumnMap)
	}
	r.reportOpaque(selected, opaque)
}

// checkKeyIsSent finds the columns of the key that COLS or COLSEXCEPT leaves out.
func (r *router) checkKeyIsSent(selected selection) {
	s := selected.statement
	key := s.keyColumns
	if primary := r.table.PrimaryKey(); len(key) == 0 && primary != nil {
		key = primary.Columns
	}

	for _, column := range key {
		if !s.omits(column) {
			continue
		}
		title := selected.process.title()
		r.report(pipeline.Problem{
			Kind:     pipeline.BreaksIdentity,
			Variant:  variantKeyLeftOut,
			Stops:    true,
			Column:   column,
			Object:   title,
			Source:   factLeftOut,
			Location: s.at,
			Message:  fmt.Sprintf("%s is in the key, and %s leaves it out, so an update cannot find its row.", column, title),
			Fix:      pipeline.Tell("keep %s in the columns at %s", column, s.at),
		})
	}
}

// checkPartitionRules applies PARTITION rules: once any names a table, a partition that none names is dropped.
func (r *router) checkPartitionRules(p *process) {
	if r.table.Partitioning == nil {
		return
	}
	rules := p.partitionRules.matching(r.table.ID())
	if len(rules) == 0 {
		return
	}
	unnamed := unnamedPartitions(r.table.Partitioning, rules)
	if len(unnamed) == 0 {
		return
	}

	listed := strings.Join(unnamed[:min(len(unnamed), factMostPartitions)], factSeparator)
	r.report(pipeline.Problem{
		Kind:     pipeline.LeavesOut,
		Variant:  variantUnnamedPartition,
		Object:   p.title(),
		Source:   listed,
		Location: rules[0].at,
		Message: fmt.Sprintf("%s has PARTITION rules in %s, and none names %s. Changes there are dropped, with no error.",
			r.table.Name, p.title(), listed),
		Fix: pipeline.Tell("add to %s: PARTITION %s.*;", p.at.File, r.deployment.capturedName(r.table.ID())),
	})
}

// typicalNewPartition is a name such as Oracle gives to a partition that it adds by itself.
const typicalNewPartition = "SYS_P1001"

// unnamedPartitions lists the partitions that no rule names or, failing those, the ones to come.
func unnamedPartitions(partitioning *schema.Partitioning, rules []partitionRule) []string {
	isNamed := func(partition string) bool {
		return slices.ContainsFunc(rules, func(rule partitionRule) bool { return rule.partition.matches(partition) })
	}

	var unnamed []string
	for _, partition := range partitioning.Partitions {
		if !isNamed(partition.Name) {
			unnamed = append(unnamed, partition.Name)
		}
	}
	grows := partitioning.Interval != "" || partitioning.Automatic
	if len(unnamed) == 0 && grows && !isNamed(typicalNewPartition) {
		return []string{factNewPartitions}
	}
	return unnamed
}

// checkSupportMode reports a table that Oracle says cannot be read from the log.
func (r *router) checkSupportMode() {
	mode := r.table.SupportMode
	problem := pipeline.Problem{Kind: pipeline.CannotCapture}
	var consequence string
	switch mode {
	case "NONE", "INTERNAL":
		problem.Variant = variantUnsupportedTable
		consequence = "Extract does not capture it"
	case "ID KEY":
		problem.Variant = variantFetchedTable
		problem.Doubtful = true
		consequence = "its values are fetched later and not read from the log"
	default:
		return
	}

	problem.Source = fmt.Sprintf(factSupportMode, mode)
	problem.Message = fmt.Sprintf("%s has the support mode %s, so %s.", r.table.Name, mode, consequence)
	r.report(problem)
}
