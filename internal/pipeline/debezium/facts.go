package debezium

// Fingerprints hash these texts, so they are frozen.
const (
	// Settings, and other things that a finding names as its object.
	objectTableList         = "table.include.list"
	objectIncludeList       = "%s.include.list"
	objectList              = "%s list"
	objectKeyColumns        = "message.key.columns"
	objectSkippedOperations = "skipped.operations"
	objectSnapshotMode      = "snapshot.mode"
	objectMiningStrategy    = "log.mining.strategy"
	objectPublication       = "publication %s"
	objectPartitionList     = "table.include.list, which lacks its partition %s"
	objectSinkTopics        = "the sink's %s"
	objectPostProcessor     = "post processor"
	objectFilter            = "a filter among the transforms"

	// The levels of the lists.
	levelDatabase = "database"
	levelSchema   = "schema"
	levelTable    = "table"
	levelColumn   = "column"

	// Values of settings.
	factInitialOnly = "initial_only"
	factHybrid      = "hybrid"
	factIgnored     = "ignored"

	// What a publication, or the log, leaves out.
	factNotListed = "not listed"
	factUnchanged = "unchanged values"
	factMonths    = "months"
	factOffset    = "offset"

	// Why LogMiner skips a table.
	factBFile          = "the BFILE column %s"
	factLongName       = "a name of more than %d characters (%s)"
	factIndexOrganized = "the organization INDEX"

	// The settings that narrow a value.
	hopSignedLong   = "bigint.unsigned.handling.mode=long"
	hopDouble       = "decimal.handling.mode=double"
	hopMilliseconds = "time.precision.mode=connect"
	hopNanoseconds  = "time.precision.mode=nanoseconds"
	hopTruncation   = "column.truncate.to.%d.chars"
)

// The variants of problems.
const (
	variantListPlaceholder     = "list-placeholder"
	variantKeyPlaceholder      = "key-placeholder"
	variantSkippedOperations   = "skipped-operations"
	variantSnapshotOnly        = "snapshot-only"
	variantHybridWithLOBs      = "hybrid-with-lobs"
	variantBFile               = "bfile-column"
	variantLongName            = "long-name"
	variantIndexOrganized      = "index-organized"
	variantColumnType          = "column-type"
	variantUnknownType         = "unknown-type"
	variantLOBsDisabled        = "lobs-disabled"
	variantUnchangedLOBs       = "unchanged-lobs"
	variantPostProcessor       = "post-processor"
	variantOldList             = "old-list"
	variantColumnNotListed     = "column-not-listed"
	variantRowFilter           = "row-filter"
	variantPublishedUncaptured = "published-uncaptured"
	variantMonths              = "months"
	variantOffset              = "offset"
)
