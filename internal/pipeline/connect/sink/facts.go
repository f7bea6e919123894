package sink

// Fingerprints hash these texts, so they are frozen.
const (
	objectTopics = "list of topics"

	settingDelete = "delete.enabled"
	settingInsert = "insert.mode"
	settingQuote  = "quote.identifiers"

	factOnDelete = "on a delete"
	factUnquoted = "unquoted"
	factDuration = "a duration"
)

// The variants of problems.
const (
	variantTopicsPlaceholder = "topics-placeholder"
	variantTableUnknown      = "table-unknown"
	variantPlaceholder       = "placeholder"
	variantKeepsDeleted      = "keeps-deleted"
	variantNoUpsert          = "no-upsert"
	variantEnvelope          = "envelope"
	variantNoSourceBlock     = "no-source-block"
	variantFieldOnDelete     = "field-on-delete"
	variantUnquotedName      = "unquoted-name"
	variantDuration          = "duration"
	variantAppends           = "appends"
)
