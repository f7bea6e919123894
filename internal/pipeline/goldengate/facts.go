package goldengate

// The texts of a problem's Source, Target and Object, beside names that come from the user's files.
// They are frozen: they are hashed into the fingerprints that baselines store.
const (
	titleExtract  = "Extract"
	titlePump     = "pump"
	titleReplicat = "Replicat"

	objectColumnList = "COLS"
	objectLogdump    = "logdump"
	objectRange      = "@RANGE"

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
	factDDLError             = "DDLERROR %s"
	factInsertAllRecords     = "INSERTALLRECORDS"
	factInsertUpdates        = "INSERTUPDATES"
	factInsertDeletes        = "INSERTDELETES"
	factUpdateDeletes        = "UPDATEDELETES"
	factUpdateInserts        = "UPDATEINSERTS"
	factNoLogAllSupCols      = "NOLOGALLSUPCOLS"
	factBulkLoad             = "BULKLOAD"
	factCharsetPassThru      = "SOURCECHARSET PASSTHRU"
	factExcludeUser          = "EXCLUDEUSER %s"
	factInvisible            = "invisible"
	factTwoFiles             = "two files"
	factNoSemicolon          = "no semicolon"
	factUnquoted             = "not quoted"
	factUnreadLine           = "line %d"
	factNoSequenceLine       = "no SEQUENCE"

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
	variantConflictColumn = "conflict-column"
	variantUnquoted       = "unquoted"
	variantUnknownTable   = "unknown-table"

	// pipeline.CannotEvaluate
	variantTwoFiles       = "two-files"
	variantOpaqueClause   = "opaque-clause"
	variantComputedColumn = "computed-column"
	variantMappedTwice    = "mapped-twice"

	// pipeline.HidesErrors
	variantSkipsDDL             = "skips-ddl"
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
	variantMissingShare     = "missing-share"
	variantIgnoredOperation = "ignored-operation"
	variantUnlistedColumn   = "unlisted-column"
	variantUnnamedPartition = "unnamed-partition"

	// pipeline.BreaksIdentity
	variantPartialRow = "partial-row"
	variantNotInTrail = "not-in-trail"
	variantKeyLeftOut = "key-left-out"

	// pipeline.HarmfulSetting
	variantConvertedOperation = "converted-operation"
	variantAppliedTwice       = "applied-twice"
	variantUnconverted        = "unconverted-text"
	variantEightBit           = "eight-bit"
	variantNoSemicolon        = "no-semicolon"
	variantExcludedOwner      = "excluded-owner"

	// Each of these is the only one of its kind.
	variantRepeatedKey       = "repeated-key"
	variantInvisibleColumn   = "invisible"
	variantUnusedColumn      = "unused-column"
	variantDriversScale      = "drivers-scale"
	variantReportedAbend     = "reported-abend"
	variantUncarriedSequence = "not-carried"

	// pipeline.NeedsRestart
	variantChangedSinceStart = "changed-since-start"

	// pipeline.NeverApplied
	variantOtherLogin      = "other-login"
	variantNoContainer     = "no-container"
	variantUnmappedRecords = "unmapped-records"
)
