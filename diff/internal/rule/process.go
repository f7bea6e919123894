package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// The rules on the state of a pipeline's processes, which diff.CheckpointStatus reports too.

// ProcessDown is the rule process-down.
var ProcessDown = &Rule{
	ID:           "process-down",
	Summary:      "A process, subscription or replica has failed, is stopped, or does not read from the source",
	Severity:     finding.Error,
	SeverityText: "error; warning if a process of a console transcript was stopped, or if nothing replicates yet",
	Problem:      "Nothing passes it, and the log that it needs can be purged meanwhile.",
	Cure:         "Read its report or log, mend the cause, and start it.",

	problems: []pipeline.ProblemKind{pipeline.IsDown},
}

// ProcessLagging is the rule process-lagging.
var ProcessLagging = &Rule{
	ID:           "process-lagging",
	Summary:      "A process is further behind than --max-lag, or an open transaction holds its recovery checkpoint back",
	Severity:     finding.Warning,
	SeverityText: "warning; with --cutover, error if it is behind at all",
	Problem:      "The target is stale, a drain takes as long, and a restart needs all the redo since the oldest open transaction.",
	Cure:         "Ask the process for its status and its open transactions.",

	problems: []pipeline.ProblemKind{pipeline.Lags},
}

// TrailNotDrained is the rule trail-not-drained.
var TrailNotDrained = &Rule{
	ID:           "trail-not-drained",
	Summary:      "A reader has not reached the end of its trail",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem:      "Records in the old layout are still on their way. Zero lag is no proof, since it dates from the last checkpoint.",
	Cure:         "Stop the writes, and wait until each reader's position equals its writer's.",
}

// CheckpointBroken is the rule checkpoint-broken.
var CheckpointBroken = &Rule{
	ID:           "checkpoint-broken",
	Summary:      "A reader is ahead of its writer, or was left behind by a rollover",
	Severity:     finding.Error,
	SeverityText: "error; warning if the transcript has another explanation",
	Problem:      "It runs with no lag and no error, and skips records or never sees another.",
	Cure:         "Move the reader to the position that follows its last record.",
	Errors:       []string{"OGG-01520"},
}
