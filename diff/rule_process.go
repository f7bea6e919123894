package diff

import "github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"

var restartPending = &rule{
	Rule: Rule{ID: "restart-pending", Default: "warning",
		Summary: "A table changed after its Extract or Replicat last started, and that process does not track DDL",
		Problem: "A process keeps the definitions that it read at its start. Until it restarts, a new column arrives empty although both sides have it.",
		Cure:    "Restart the process, then backfill the column for the rows that were written meanwhile.",
		Errors:  []string{"OGG-01028", "OGG-01161"}},
}

var processDown = &rule{
	Rule: Rule{ID: "process-down", Default: "error; warning if it was stopped",
		Summary: "A process has abended or is stopped",
		Problem: "Nothing passes it, and the redo or trail that it needs can be purged meanwhile.",
		Cure:    "Read its report, mend the cause, and start it."},
}

var processLagging = &rule{
	Rule: Rule{ID: "process-lagging", Default: "warning",
		Summary: "A process is further behind than --max-lag, or an open transaction holds its recovery checkpoint back",
		Problem: "The target is stale, a drain takes as long, and a restart needs all the redo since the oldest open transaction.",
		Cure:    "Ask the process for its status and its open transactions."},
}

var trailNotDrained = &rule{
	Rule: Rule{ID: "trail-not-drained", Default: "error",
		Summary: "A reader has not reached the end of its trail",
		Problem: "Records in the old layout are still on their way. Zero lag is no proof, since it dates from the last checkpoint.",
		Cure:    "Stop the writes, and wait until each reader's position equals its writer's."},
}

var checkpointBroken = &rule{
	Rule: Rule{ID: "checkpoint-broken", Default: "error; warning if the transcript has another explanation",
		Summary: "A reader is ahead of its writer, or was left behind by a rollover",
		Problem: "It runs with no lag and no error, and skips records or never sees another.",
		Cure:    "Move the reader to the position that follows its last record.",
		Errors:  []string{"OGG-01520"}},
}

var (
	faultRules   = map[ggsci.Kind]*rule{ggsci.Down: processDown, ggsci.Lagging: processLagging, ggsci.NotDrained: trailNotDrained, ggsci.Broken: checkpointBroken}
	faultEffects = map[ggsci.Kind]Effect{ggsci.Down: Stops, ggsci.Lagging: Slow, ggsci.NotDrained: Unknown, ggsci.Broken: Stops}
)
