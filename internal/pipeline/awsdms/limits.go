package awsdms

import (
	"fmt"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	bytesPerKilobyte = 1024
	// longestInline is the most bytes of MySQL's TEXT and BLOB, which DMS does not take for LOBs.
	longestInline = 65535
)

// isLOB reports whether DMS carries a column as a LOB.
func (t *task) isLOB(domain value.Domain) bool {
	switch t.source.Family {
	case schema.MySQL:
		return domain.Large && (domain.Bytes == 0 || domain.Bytes > longestInline)
	case schema.Postgres:
		return domain.Large && domain.Chars == 0
	default:
		return domain.Large
	}
}

// lobMode is how the LOBs of a table are carried.
type lobMode struct {
	// limit is in kilobytes, or 0 for none.
	limit int64
	isOff bool
	// isAssumed is set when nothing states the limit.
	isAssumed bool
}

func (t *task) lobMode(table *schema.Table) lobMode {
	mode := lobMode{
		limit:     t.lobLimit,
		isOff:     t.settings.Is("supportlobs", "false"),
		isAssumed: t.settingsFile == "" && !t.settings.Has("lobmaxsize"),
	}
	for _, r := range t.matching("table-settings", table.ID()) {
		if r.LOBs == nil {
			continue
		}
		if r.LOBs.Mode == "unlimited" {
			return lobMode{}
		}
		if limit, err := r.LOBs.Limit.Int64(); err == nil && r.LOBs.Mode == "limited" {
			return lobMode{limit: limit}
		}
	}
	return mode
}

func (t *task) columnLimits(table *schema.Table, route *pipeline.Route) []pipeline.Problem {
	mode := t.lobMode(table)
	var problems []pipeline.Problem
	for i := range table.Columns {
		column := &table.Columns[i]
		domain := t.source.DomainOf(column)
		problem := pipeline.Problem{Kind: pipeline.CannotCapture, Column: column.Name, Source: column.Type}
		isCut := mode.limit > 0 && (domain.Bytes == 0 || domain.Bytes > mode.limit*bytesPerKilobyte)
		switch {
		case route.Omitted(column.Name):
			continue
		case column.Invisible:
			problem.Variant = variantInvisible
			problem.Doubtful = true
			problem.Target = factInvisible
			problem.Message = column.Name + " is invisible, and DMS does not carry the values of such a column."
			problem.Fix = pipeline.Tell("make %s visible, and reload the table", column.Name)
		case t.isLOB(domain) && mode.isOff:
			problem.Variant = variantLOBsOff
			problem.Object = settingSupportLOBs
			problem.Message = fmt.Sprintf("%s is %s, which DMS takes for a LOB, and SupportLobs is false. It never arrives.",
				column.Name, column.Type)
			problem.Fix = pipeline.Tell("set SupportLobs and FullLobMode to true, or remove %s by a transformation rule", column.Name)
		case t.isLOB(domain) && isCut:
			problem = mode.cuts(column)
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}

func (m lobMode) cuts(column *schema.Column) pipeline.Problem {
	limit := fmt.Sprintf(factLimit, m.limit)
	message := fmt.Sprintf("%s is cut at %s in limited LOB mode, with only a warning in the task's log.", column.Name, limit)
	if m.isAssumed {
		message += " That is the default, which is assumed."
	}
	return pipeline.Problem{
		Kind:     pipeline.LosesValues,
		Variant:  variantLOBLimit,
		Doubtful: m.isAssumed,
		Column:   column.Name,
		Object:   settingLOBSize,
		Source:   column.Type,
		Target:   limit,
		Message:  message,
		Fix: pipeline.Tell("set FullLobMode to true or, if no value of %s is longer than %s, accept the finding",
			column.Name, limit),
	}
}
