package value

// Loss is one way in which a source value does not survive in a target.
type Loss struct {
	Aspect Aspect
	Grade  Grade
	// Detail completes a sentence that starts with the column's name.
	Detail string
	// Example is a source value that is lost, without SQL quotes.
	Example string
	// Nested is set when the loss is in a part of the value.
	Nested bool
}

// Aspect is the way in which a value fails to survive.
type Aspect uint8

// The aspects.
const (
	Kind         Aspect = iota // another family of values
	Range                      // a number too large or too small
	Scale                      // digits after the point
	Precision                  // significant digits
	NotANumber                 // NaN or infinity
	Length                     // too long, even in ASCII
	Expansion                  // too long only in multi-byte characters
	Repertoire                 // a character that cannot be encoded
	Padding                    // filled up, or stripped of trailing blanks
	Empty                      // the empty string becomes NULL
	NULCharacter               // U+0000
	DateRange                  // a date too early or too late
	ZeroDate                   // 0000-00-00
	TimeOfDay                  // the clock is dropped
	Fraction                   // fractions of a second
	TimeZone                   // the zone or offset is dropped
	Duration                   // a time or interval that is too long
	Label                      // an enum or set label
	Field                      // a part of a nested value
	Null                       // NULL
)

var aspectNames = [...]string{
	Kind:         "kind",
	Range:        "range",
	Scale:        "scale",
	Precision:    "precision",
	NotANumber:   "not-a-number",
	Length:       "length",
	Expansion:    "expansion",
	Repertoire:   "repertoire",
	Padding:      "padding",
	Empty:        "empty",
	NULCharacter: "nul-character",
	DateRange:    "date-range",
	ZeroDate:     "zero-date",
	TimeOfDay:    "time-of-day",
	Fraction:     "fraction",
	TimeZone:     "time-zone",
	Duration:     "duration",
	Label:        "label",
	Field:        "field",
	Null:         "null",
}

// String is a short name, such as "time-of-day", that stays the same between releases.
func (a Aspect) String() string { return aspectNames[a] }

// Grade is how likely a source is to hold a value that is lost.
type Grade uint8

// The grades, from least to most likely.
const (
	Edge     Grade = iota // only values that applications hardly store
	Rare                  // only with a workload or setting that cannot be seen
	Ordinary              // with ordinary writes
)

// gradeOfLimit grades the values beyond a limit, given the size that usual values stay under.
func gradeOfLimit(limit, usual int64) Grade {
	if limit < usual {
		return Ordinary
	}
	return Edge
}
