package goldengate

// The texts of a problem's Source, Target and Object, beside names that come from the user's files.
// They are frozen: they are hashed into the fingerprints that baselines store.
const (
	titleExtract  = "Extract"
	titlePump     = "pump"
	titleReplicat = "Replicat"

	objectColumnList = "COLS"
	objectLogdump    = "logdump"

	factAbsent            = "absent"
	factLeftOut           = "left out"
	factNotListed         = "not listed"
	factMappedTwice       = "mapped twice"
	factInTrail           = "in the trail"
	factChangedSinceStart = "changed since the start"
	factNewPartitions     = "the partitions that Oracle adds by itself"
	factSupportMode       = "support mode %s"
	factColumnNumber      = "column number %d"
	factColumnCount       = "%d columns"
	factBytes             = "%d bytes"

	factHandleCollisions     = "HANDLECOLLISIONS"
	factInsertMissingUpdates = "INSERTMISSINGUPDATES"
	factReperror             = "REPERROR (%s, %s)"

	factSQLExec        = "SQLEXEC"
	factColumnMap      = "COLMAP"
	factColumnMapPart  = "a part of COLMAP"
	factUndefinedMacro = "the undefined macro %s"

	// A fact that lists names joins them with factSeparator, and names at most factMostPartitions partitions.
	factSeparator      = ", "
	factMostPartitions = 8
)

// The variants of problems, by their kind. Those of a process that is down come from package ggsci.
const (
	// pipeline.NamesNothing
	variantUnknownTable = "unknown-table"

	// pipeline.CannotEvaluate
	variantOpaqueClause   = "opaque-clause"
	variantComputedColumn = "computed-column"
	variantMappedTwice    = "mapped-twice"

	// pipeline.HidesErrors
	variantHandleCollisions     = "handle-collisions"
	variantInsertMissingUpdates = "insert-missing-updates"
	variantDiscardsAnyError     = "discards-any-error"
	variantDiscardsOneError     = "discards-one-error"

	// pipeline.StaleDefinition
	variantTableUndefined  = "table-undefined"
	variantColumnAdded     = "column-added"
	variantColumnDropped   = "column-dropped"
	variantColumnMisplaced = "column-misplaced"
	variantColumnWidened   = "column-widened"
	variantRecordTooWide   = "record-too-wide"

	// pipeline.CannotCapture
	variantUnsupportedTable = "unsupported-table"
	variantFetchedTable     = "fetched-table"

	// pipeline.LeavesOut
	variantIgnoredOperation = "ignored-operation"
	variantUnlistedColumn   = "unlisted-column"
	variantUnnamedPartition = "unnamed-partition"

	// pipeline.BreaksIdentity
	variantKeyLeftOut = "key-left-out"

	// pipeline.NeedsRestart
	variantChangedSinceStart = "changed-since-start"

	// pipeline.NeverApplied
	variantUnmappedRecords = "unmapped-records"
)
