package flinkcdc

// Fingerprints hash these texts, so they are frozen.
const (
	objectTables      = "source.tables"
	objectSourceTable = "source-table"
	objectPrimaryKeys = "primary-keys"
	objectProjection  = "projection"
	objectNewTables   = "source.tables, which is resolved as the job starts"

	settingChunkKey     = "scan.incremental.snapshot.chunk.key-column"
	settingStartup      = "scan.startup.mode"
	settingRuntimeMode  = "execution.runtime-mode"
	settingDorisDeletes = "sink.enable-delete"

	hopBoolean      = "treat-tinyint1-as-boolean.enabled"
	hopDecimal      = "its type DECIMAL(38, %d)"
	hopMilliseconds = "Flink CDC's type for a time"
	hopWholeSeconds = "the StarRocks sink"

	factAbsent       = "absent"
	factDuration     = "a duration"
	factFullIdentity = "needs the whole old row"
	factPrimaryModel = "needs a PRIMARY KEY table"
)

// The variants of problems.
const (
	variantComputedColumn = "computed-column"
	variantSourceType     = "source-type"
	variantSinkType       = "sink-type"
	variantSinkKey        = "sink-key"
	variantDuration       = "duration"
	variantOldRow         = "old-row"
	variantChunkKey       = "chunk-key"
	variantEndsEarly      = "ends-early"
	variantKeepsDeleted   = "keeps-deleted"
	variantBareWildcard   = "bare-wildcard"
	variantIdleRoute      = "idle-route"
	variantProjectedOrder = "projected-order"
)
