package rule

import (
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/partition"
	"github.com/driftcheck/driftcheck/schema"
)

var partitionExpiring = &Rule{
	ID:           "partition-expiring",
	Summary:      "The last date partition, on either side, ends within the horizon",
	Severity:     finding.Warning,
	SeverityText: "warning",
	Problem: "Both sides can match and still run out on the same night. Today is --as-of, or when the catalog was read; " +
		"DDL files have no such time.",
	Cure:        "Add partitions on the target first, then on the source; or let the engine add them by an interval.",
	Errors:      []string{"ORA-14400", "MySQL 1526", "SQLSTATE 23514"},
	NeedsTarget: true,

	table: checkExpiringPartitions,
}

// partitionedTable is a table of either side with its partitioning.
type partitionedTable struct {
	side  *match.Side
	table *schema.Table
	level *partition.Level
}

// partitionedTables lists the targets first, since their partitions have to be added first.
func partitionedTables(pass *Pass, facts *match.Facts) []partitionedTable {
	var tables []partitionedTable
	for _, pair := range facts.Pairs {
		// A target that lacks partitions already is partition-missing's.
		if level := pair.Partitions.Target; level != nil && !pair.Partitions.Urgent {
			tables = append(tables, partitionedTable{side: pass.Target, table: pair.Target, level: level})
		}
	}
	if facts.Partitions != nil {
		tables = append(tables, partitionedTable{side: pass.Source, table: facts.Table.Source, level: facts.Partitions})
	}
	return tables
}

func checkExpiringPartitions(pass *Pass, facts *match.Facts) {
	var f *finding.Finding
	for _, t := range partitionedTables(pass, facts) {
		end, ends := t.level.End()
		if !ends {
			continue
		}
		if pass.Match.AsOf.IsZero() {
			pass.NotChecked("when date partitions run out", "a DDL file has no date; give --as-of")
			continue
		}
		if end.After(pass.Match.Horizon) {
			continue
		}

		date := end.Format(time.DateOnly)
		if f == nil {
			f = pass.ReportTable(facts.Table, finding.Finding{Severity: finding.Warning, Effect: finding.Stops, Example: date})
		}
		f.SetFact(t.side.Place, fmt.Sprintf(finding.FormatEnds, date))
		f.Message += fmt.Sprintf("The %s's last partition %s. ", t.side.Place, describeEnd(end, pass.Match.AsOf))
		pass.Fix.ExtendPartitions(f, t.side, t.table, t.level, end)
	}
	if f != nil {
		f.Message += "Later rows are refused."
	}
}

func describeEnd(end, today time.Time) string {
	date := end.Format(time.DateOnly)
	days := int(end.Sub(today).Hours() / 24)
	switch {
	case !end.After(today):
		return "ended on " + date
	case days > 1:
		return fmt.Sprintf("ends on %s, in %d days", date, days)
	}
	return "ends on " + date
}
