package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// The rules on a pipeline's settings and its servers. Their checks are in the packages preflight and pipeline.

var settingHarmful = &Rule{
	ID:           "setting-harmful",
	Summary:      "A setting drops operations, alters values, or keeps the pipeline from starting",
	Severity:     finding.Error,
	SeverityText: "error; warning if it looks deliberate",
	Problem:      "The tables fit, and the pipeline still loses or changes rows, because it or a server is set to.",
	Cure:         "Change the setting, and copy again the rows that were written meanwhile.",

	problems: []pipeline.ProblemKind{pipeline.HarmfulSetting},
}

var settingUnknown = &Rule{
	ID:           "setting-unknown",
	Summary:      "A pipeline's file has a setting that is neither judged nor known to have no bearing",
	Severity:     finding.Warning,
	SeverityText: "warning",
	Problem: "It may change which rows and values arrive. " +
		"If it is misspelt, the product most often goes by the default, and says nothing.",
	Cure: "Correct its spelling, or look up what it does and then accept the finding in a baseline.",

	problems: []pipeline.ProblemKind{pipeline.UnknownSetting},
}

var serverUnfit = &Rule{
	ID:           "server-unfit",
	Summary:      "A server cannot run this pipeline: no free slot, sender or worker; a standby; a version or parameter",
	Severity:     finding.Error,
	SeverityText: "error; warning if it is only at risk; info for advice",
	Problem:      "The pipeline cannot start, or cannot connect again after it has been interrupted.",
	Cure:         "Change the server's setting, which may take a restart, or free what others hold.",

	problems: []pipeline.ProblemKind{pipeline.UnfitServer},
}

var logRetention = &Rule{
	ID:           "log-retention",
	Summary:      "The log that the pipeline needs is gone, or will be after a short outage, or an idle slot holds much of it",
	Severity:     finding.Error,
	SeverityText: "error if it is gone, else warning",
	Problem:      "Once the log is gone, only a new load brings the target back. Log that is kept for nobody fills the disk.",
	Cure:         "Keep the log for longer than the longest outage, and drop the slots that nothing reads.",

	problems: []pipeline.ProblemKind{pipeline.LosesLog},
}

var pipelineGrant = &Rule{
	ID:           "pipeline-grant",
	Summary:      "The pipeline's login cannot read the log or a table, or write the target",
	Severity:     finding.Error,
	SeverityText: "error",
	Problem:      "A new table often lacks the grants of the old ones, and the pipeline stops at its first row.",
	Cure:         "Run the GRANT that the finding gives.",

	problems: []pipeline.ProblemKind{pipeline.LacksGrant},
}
