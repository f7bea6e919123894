package rule

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/schema"
)

var partitionDiffers = &Rule{
	ID:           "partition-differs",
	Summary:      "The partitions are laid out otherwise, and accept the same rows",
	Severity:     finding.Info,
	SeverityText: "info",
	Problem:      "Rows arrive. Dropping or exchanging a partition, though, no longer means the same on both sides.",
	Cure:         "None is needed.",
	NeedsTarget:  true,

	pair: checkPartitioningDiffers,
}

func checkPartitioningDiffers(pass *Pass, pair *match.Pair) {
	partitions := &pair.Partitions
	acceptsAll := len(partitions.Gaps) == 0 && !partitions.Unknown
	if partitions.Same || !acceptsAll || pair.IsWarehouse() {
		return
	}
	pass.ReportPair(pair, finding.Finding{
		Severity: finding.Info,
		Source:   partitioningFact(pair.Source.Partitioning),
		Target:   partitioningFact(pair.Target.Partitioning),
		Message:  pair.Source.Name + " is partitioned otherwise on the target, and every row has a place.",
	})
}

func partitioningFact(partitioning *schema.Partitioning) string {
	if partitioning == nil {
		return finding.FactNotPartitioned
	}
	return string(partitioning.Method) + " " + match.UniqueKey{Parts: partitioning.Key}.String()
}
