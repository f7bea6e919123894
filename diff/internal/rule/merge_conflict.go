package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var mergeConflict = &Rule{
	ID:           "merge-conflict",
	Summary:      "Tables routed into one target disagree on a type, or their keys can collide",
	Severity:     finding.Error,
	SeverityText: "error for a type; warning for keys",
	Problem: "One column has to suit every shard. " +
		"And two shards that number their own rows both have a row 1, so one overwrites the other.",
	Cure: "Give the shards one definition. " +
		"Add the shard's name to the target's key, unless the keys are unique across shards.",
	NeedsTarget: true,

	whole: checkMerges,
}

// shard is one of the deliveries into a target table that several share.
type shard struct {
	table    *match.Table
	delivery *pipeline.Delivery
	into     schema.Name
	// target is nil when there is no target, or it lacks the table.
	target *schema.Table
}

func checkMerges(pass *Pass) {
	var merged []string
	shardsOf := map[string][]shard{}
	for _, t := range pass.Match.Tables {
		for i := range t.Route.Deliveries {
			s := shardOf(t, i)
			// Without a new name, two tables can meet only if they come from different schemas.
			canMeetAnother := s.delivery.Target.Name != "" || pass.Match.PairsSeveralSchemas()
			if !canMeetAnother || !t.Flows() || s.into.Name == "" {
				continue
			}
			target := strings.ToLower(s.into.String())
			shardsOf[target] = append(shardsOf[target], s)
			if len(shardsOf[target]) == 2 {
				merged = append(merged, target)
			}
		}
	}

	for _, target := range merged {
		checkShardTypes(pass, shardsOf[target])
		checkShardKeys(pass, shardsOf[target])
	}
}

func shardOf(t *match.Table, delivery int) shard {
	s := shard{table: t, delivery: &t.Route.Deliveries[delivery]}
	s.into = s.delivery.Target
	if delivery < len(t.Destinations) {
		s.into = t.Destinations[delivery].Name
		s.target = t.Destinations[delivery].Target
	}
	return s
}

func checkShardTypes(pass *Pass, shards []shard) {
	type firstUse struct {
		table    *schema.Table
		column   *schema.Column
		reported bool
	}
	uses := map[string]*firstUse{}
	for _, s := range shards {
		source := s.table.Source
		for i := range source.Columns {
			column := &source.Columns[i]
			name := strings.ToLower(column.Name)
			first := uses[name]
			switch {
			case s.table.Route.Omitted(column.Name):
			case first == nil:
				uses[name] = &firstUse{table: source, column: column}
			case first.column.Type != column.Type && !first.reported:
				first.reported = true
				reportShardType(pass, s, column, first.table, first.column.Type)
			}
		}
	}
}

func reportShardType(pass *Pass, s shard, column *schema.Column, otherTable *schema.Table, otherType string) {
	f := pass.ReportTable(s.table, finding.Finding{
		Severity:    finding.Error,
		Effect:      finding.Silent,
		Column:      column.Name,
		TargetTable: s.into.String(),
		Source:      column.Type,
		Target:      otherType,
		Message: fmt.Sprintf("%s is %s here and %s in %s, and both go into %s. One column cannot mirror both.",
			column.Name, column.Type, otherType, otherTable.ID(), s.into.Name),
		Location: column.Location,
	})
	pass.Fix.Advise(f, "give "+column.Name+" one type in all the tables that go into "+s.into.Name)
}

func checkShardKeys(pass *Pass, shards []shard) {
	first := shards[0]
	key := first.table.Key
	areSeveralTables := slices.ContainsFunc(shards, func(s shard) bool { return s.table != first.table })
	if !areSeveralTables || !key.Exists() || first.keyNamesShard() {
		return
	}

	var names []string
	for _, s := range shards {
		names = append(names, s.table.Source.ID().String())
	}
	f := pass.ReportTable(first.table, finding.Finding{
		Severity:    finding.Warning,
		Effect:      finding.Silent,
		TargetTable: first.into.String(),
		Source:      key.String(),
		Target:      finding.FactShared,
		Message: fmt.Sprintf("%d tables go into %s by the key %s: %s. Equal keys in two of them are one row there.",
			len(shards), first.into.Name, key, list.Few(names)),
	})
	pass.Fix.Advise(f, "add the shard's name to the key of "+first.into.Name+", unless the keys are unique across the shards")
}

// keyNamesShard reports whether the target's key has a column that the pipeline computes.
func (s shard) keyNamesShard() bool {
	key := s.delivery.Key
	if s.target != nil {
		if keys := match.UniqueKeys(s.target); len(keys) > 0 {
			key = keys[0].PlainColumns()
		}
	}
	return slices.ContainsFunc(s.delivery.Columns, func(m pipeline.ColumnMap) bool {
		return m.Source == "" && list.HasFold(key, m.Target)
	})
}
