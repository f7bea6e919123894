package awsdms

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// ddlPolicies gives the setting that each carried kind of change obeys. They are true by default.
var ddlPolicies = map[pipeline.ChangeKind]string{
	pipeline.CreateTable:  "",
	pipeline.DropTable:    "HandleSourceTableDropped",
	pipeline.Truncate:     "HandleSourceTableTruncated",
	pipeline.RenameTable:  "HandleSourceTableAltered",
	pipeline.AddColumn:    "HandleSourceTableAltered",
	pipeline.DropColumn:   "HandleSourceTableAltered",
	pipeline.RenameColumn: "HandleSourceTableAltered",
	pipeline.Retype:       "HandleSourceTableAltered",
}

func (t *task) handle(event pipeline.Event) pipeline.Verdict {
	policy, isCarried := ddlPolicies[event.Kind]
	isOfPartitions := event.Kind == pipeline.AddPartition || event.Kind == pipeline.DropPartition
	switch {
	case isOfPartitions && t.source.Family == schema.MySQL:
		verdict := pipeline.Ignore("DMS does not carry " + string(event.Kind))
		verdict.Doubt = "it suspends the table on such a statement, unless the endpoint has skipTableSuspensionForPartitionDdl"
		return verdict
	case !isCarried:
		return pipeline.Ignore("DMS does not carry " + string(event.Kind))
	case event.Shadow != "", event.Kind == pipeline.RenameTable:
		return pipeline.Ignore("DMS follows a renamed table on only some engines, so that is not counted on")
	case t.settings.Is(strings.ToLower(policy), "false"):
		return pipeline.Ignore(policy + " is false")
	default:
		// It carries neither a new column's default nor its place.
		return pipeline.Verdict{
			Handling:   pipeline.Carried,
			Why:        "DMS carries " + string(event.Kind),
			Last:       true,
			Nullable:   true,
			NoBackfill: true,
		}
	}
}
