package pipeline

import (
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Column is a column with its set of values.
type Column struct {
	*schema.Column
	Domain value.Domain
}

// Conversion is what a pipeline does with a pair of types.
type Conversion struct {
	// Refused completes "COLUMN ..." when the pair stops the pipeline whatever the values.
	Refused string
	// Code is the error that it then stops with.
	Code string
	// Altered completes "COLUMN ..." when values that would fit still arrive changed.
	Altered string
	// Example is such a value.
	Example string
	// RawBytes is set when text is copied without conversion.
	RawBytes bool
	// Silently says what becomes of a value that does not fit, if it is no error.
	Silently string
	// Parses is set when the target takes every value, although it is of another family.
	Parses bool
	// IgnoresLength is set when a text is stored whole, whatever length its column declares.
	IgnoresLength bool
	// Exact is set when only the source's own type is sure to work.
	Exact bool
	// Doubtful lowers a refusal or an alteration to a warning.
	Doubtful bool
	// Fix takes the place of a new type for the column, where the cure is in the pipeline.
	Fix []Step
}

// Narrowing is a connector that narrows a column on its way.
type Narrowing struct {
	// Domain holds the values that get through.
	Domain value.Domain
	// Setting is what narrows it. Fingerprints hash it, so its text is frozen.
	Setting string
	// Intended is set when the setting is there to narrow it, so that the target need hold only what is left.
	Intended bool
	// Wraps is set when a number beyond the range comes out negative.
	Wraps bool
	Fix   []Step
}
