package debezium

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// MissedDDL judges a change of columns that never reaches the schema history, by which rows are decoded.
func MissedDDL(event pipeline.Event) (verdict pipeline.Verdict, missed bool) {
	if !event.Unlogged || !event.Kind.Reshapes() {
		return pipeline.Verdict{}, false
	}
	return pipeline.Verdict{
		Handling: pipeline.Breaks,
		Why:      "the statement is kept out of the binlog, so the connector decodes new rows by the old definition",
		Cure:     "take SET sql_log_bin out of the script",
	}, true
}

// usesOnlineCatalog reports whether redo is decoded by the dictionary as it is now, not as it was then.
func (r Reader) usesOnlineCatalog() bool {
	strategy := strings.ToLower(r.settings[objectMiningStrategy])
	return r.usesLogMiner() && (strategy == "" || strategy == "online_catalog")
}

// Drain says why a change must wait until the connector has read all of the log, or "".
func (r Reader) Drain(event pipeline.Event) string {
	if !r.usesOnlineCatalog() || !event.Kind.Reshapes() {
		return ""
	}

	setting := "log.mining.strategy=online_catalog"
	if r.settings[objectMiningStrategy] == "" {
		setting += " (assumed, as the default from 3.0)"
	}
	return "with " + setting + ", LogMiner decodes unread redo by today's dictionary, " +
		`and yields "COL 1" and HEXTORAW in place of values`
}

// Procedure gives the wait for the connector, and the pause that the online catalog takes.
func (r Reader) Procedure(touched []pipeline.Touched) pipeline.Procedure {
	procedure := pipeline.Procedure{
		CatchUp: pipeline.WaitFor("wait until the connector and the sink have caught up",
			"the connector's offset is past the source's present position, and the sink's lag is 0"),
	}

	var reshaped []string
	for _, table := range touched {
		if table.Reshaped {
			reshaped = append(reshaped, table.Before.Name)
		}
	}
	if len(reshaped) == 0 || !r.usesOnlineCatalog() {
		return procedure
	}

	stopWrites := pipeline.Step{
		On:     pipeline.ByOperator,
		Kind:   pipeline.StopWrites,
		Tables: reshaped,
		Run:    "stop all writes to " + strings.Join(reshaped, ", "),
		Why:    "the connector must drain its redo before the dictionary changes",
		Verify: "no session holds a lock on it",
		Undo:   "let the writes resume",
	}
	resume := pipeline.Step{
		On:     pipeline.ByOperator,
		Run:    "wait until the connector has captured the DDL, then let the writes resume",
		Why:    "new rows need the new definition",
		Verify: "the statement is in the schema history",
	}
	procedure.Pause = append([]pipeline.Step{stopWrites}, procedure.CatchUp...)
	procedure.Resume = []pipeline.Step{resume}
	return procedure
}
