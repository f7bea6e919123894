package connect

// Fingerprints hash these texts, so they are frozen.
const (
	objectTransform = "transform %s"
	objectConnector = "connector %s"

	settingTolerance    = "errors.tolerance"
	settingUnwrapMode   = "delete.tombstone.handling.mode"
	settingKeepsNull    = "replace.null.with.default"
	settingAvroKeepNull = "ignore.default.for.nullables"
	settingNameMode     = "field.name.adjustment.mode"

	factDefault = "the default"
	factMasked  = "masked"
)

// The variants of problems.
const (
	variantTransform      = "transform"
	variantDoesNotStart   = "does-not-start"
	variantDeletesDropped = "deletes-dropped"
	variantFailsOnDelete  = "fails-on-delete"
	variantMasked         = "masked"
	variantNoSchemas      = "no-schemas"
	variantNullToDefault  = "null-to-default"
	variantAvroName       = "avro-name"
	variantConnectorDown  = "connector-down"
)
