package diff

import "slices"

// Rule describes a rule.
type Rule struct {
	ID string `json:"id"`
	// Summary says when it fires, and Default with what severity when no pipeline is named.
	Summary string `json:"summary"`
	Default string `json:"default"`
	// Problem says what goes wrong, and Cure what to do.
	Problem string `json:"problem"`
	Cure    string `json:"cure"`
	// Errors are the errors that its findings predict.
	Errors []string `json:"errors,omitempty"`
}

// rule is a Rule with its checks, any of which may be nil. They run in the order of the fields.
type rule struct {
	Rule
	server  func(*run)
	route   func(*capture) // every source table in scope
	arrival func(*pair)    // every delivery, even one that reaches no table
	pair    func(*pair)
	column  func(*link)    // the columns that both sides have
	table   func(*capture) // the source tables that are captured
	whole   func(*run)
}

var rules = []*rule{
	unreadable,
	missingGrant,
	tableMissing,
	tableExtra,
	nameMismatch,
	columnMissing,
	columnExtra,
	columnOrder,
	columnNullability,
	columnDefault,
	columnGenerated,
	typeLoss,
	typeDiffers,
	charsetLoss,
	charsetExpansion,
	charsetDiffers,
	collationCollision,
	keylessTable,
	keyUnmapped,
	keyMismatch,
	keyNotUnique,
	constraintExtra,
	constraintMissing,
	indexDiffers,
	targetTrigger,
	partitionMissing,
	partitionExpiring,
	partitionDiffers,
	targetSpace,
	loggingMissing,
	loggingIncomplete,
	tableNotCaptured,
	tableNotApplied,
	mappingStale,
	definitionsStale,
	captureUnsupported,
	errorsSuppressed,
	mergeConflict,
	changeIgnored,
	changeRefused,
	changeNeedsDrain,
	historyShifted,
	restartPending,
	baselineStale,
	processDown,
	processLagging,
	trailNotDrained,
	checkpointBroken,
}

// Rules describes every rule.
func Rules() []Rule {
	all := make([]Rule, len(rules))
	for i, r := range rules {
		all[i] = r.Rule
		all[i].Errors = slices.Clone(r.Errors)
	}
	return all
}
