package dialect

import (
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Probes is how a source engine words the conditions that find rows at risk.
// Each column and text that its functions take is an expression in SQL.
type Probes struct {
	// Text gives a value as text.
	Text func(column string, d value.Domain) string
	// Chars gives the length of a text in characters.
	Chars func(text string, d value.Domain) string
	// Bytes gives the length of a text once it is encoded in a character set, which may be nil.
	Bytes func(text string, d value.Domain, in *value.Charset) string
	// TimeLiteral writes a date or timestamp.
	TimeLiteral func(time.Time) string
	// DoesNotMatch is true when a text does not match a regular expression.
	DoesNotMatch func(text, pattern string) string
	// Folded is a value as a collation compares it.
	Folded func(column string, by value.Collation) string
	// Special words the losses that have no common form, and returns "" for the rest.
	Special func(w Writer, column string, loss value.Loss, source, target value.Domain) string
	// Limit is a query for at most so many rows of a table.
	Limit func(table string, rows int64) string
	// Within takes the place of Limit where a subquery would hide columns. It is a condition that those rows meet.
	Within func(table string, rows int64) string
	// IsOpaque reports the columns that no function takes. It may be nil.
	IsOpaque func(c *schema.Column) bool
	// SeesOnlyHead reports whether the condition for a loss looks at only the start of each value. It may be nil.
	SeesOnlyHead func(loss value.Loss, source value.Domain) bool
}

// AtRisk returns the condition under which a column's value suffers a loss, or
// "" if it cannot be put in SQL.
func (w Writer) AtRisk(column string, loss value.Loss, source, target value.Domain) string {
	own := w.Probes.Special(w, column, loss, source, target)
	if own != "" || loss.Nested {
		return own
	}

	probe := columnProbe{
		probes: w.Probes,
		column: column,
		text:   w.Probes.Text(column, source),
		source: source,
		target: target,
	}
	switch loss.Aspect {
	case value.Kind:
		return probe.otherFamily()
	case value.Range:
		return probe.outOfRange()
	case value.Scale:
		return fmt.Sprintf("%s <> ROUND(%s, %d)", column, column, target.Scale)
	case value.Length, value.Expansion:
		return probe.tooLong(loss.Aspect)
	case value.Padding:
		return probe.changedByPadding()
	case value.Empty:
		return probe.chars() + " = 0"
	case value.DateRange:
		return probe.outOfDateRange()
	case value.Label:
		return probe.unknownLabel(w.Literal)
	}
	return ""
}

// columnProbe writes the conditions that have one form in every engine.
type columnProbe struct {
	probes *Probes
	// column is the value in SQL, and text is the same as a string.
	column, text   string
	source, target value.Domain
}

func (p columnProbe) chars() string { return p.probes.Chars(p.text, p.source) }

func (p columnProbe) targetBytes() string { return p.probes.Bytes(p.text, p.source, p.target.Charset) }

// textForms are the shapes that a text must have to pass for a value of another family.
var textForms = map[value.Family]string{
	value.Number:    `^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+) *$`,
	value.Float:     `^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$`,
	value.Timestamp: `^[0-9]{4}-[0-9]{2}-[0-9]{2}`,
	value.UUID:      `^[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}$`,
	value.Bool:      `^(0|1|t|f|true|false)$`,
}

// otherFamily counts every value, except for a text that the target can parse.
func (p columnProbe) otherFamily() string {
	pattern, parses := textForms[p.target.Family]
	if p.source.Family == value.Text && parses {
		return p.probes.DoesNotMatch(p.text, pattern)
	}
	return p.column + " IS NOT NULL"
}

func (p columnProbe) outOfRange() string {
	source := p.source.AsNumber()
	target := p.target.AsNumber()

	var tests []string
	if source.Min == nil || source.Min.Cmp(target.Min) < 0 {
		tests = append(tests, p.column+" < "+value.Numeral(target.Min))
	}
	if source.Max == nil || source.Max.Cmp(target.Max) > 0 {
		tests = append(tests, p.column+" > "+value.Numeral(target.Max))
	}
	return AnyOf(tests)
}

func (p columnProbe) tooLong(aspect value.Aspect) string {
	var tests []string
	if p.target.Chars > 0 {
		tests = append(tests, fmt.Sprintf("%s > %d", p.chars(), p.target.Chars))
	}
	if p.target.Bytes > 0 && (aspect == value.Expansion || bytesRunOutFirst(p.target)) {
		tests = append(tests, fmt.Sprintf("%s > %d", p.targetBytes(), p.target.Bytes))
	}
	return AnyOf(tests)
}

// bytesRunOutFirst reports whether a value within the limit of characters can exceed that of bytes.
func bytesRunOutFirst(d value.Domain) bool {
	return d.Chars == 0 || d.Bytes < d.Chars*int64(d.Charset.MaxWidth)
}

func (p columnProbe) changedByPadding() string {
	switch {
	case p.target.Family == value.Binary || p.target.AnyBytes: // a short value is filled with zero bytes
		return fmt.Sprintf("%s < %d", p.targetBytes(), p.target.Bytes)
	case p.target.Family == value.Text: // trailing blanks cannot be told from the padding
		return p.text + " LIKE '% '"
	}
	return ""
}

func (p columnProbe) outOfDateRange() string {
	var tests []string
	if p.source.First.Before(p.target.First) {
		tests = append(tests, p.column+" < "+p.probes.TimeLiteral(p.target.First))
	}
	if p.source.Last.After(p.target.Last) {
		// Last is a whole second, whose fractions still fit.
		tests = append(tests, p.column+" >= "+p.probes.TimeLiteral(p.target.Last.Add(time.Second)))
	}
	return AnyOf(tests)
}

func (p columnProbe) unknownLabel(literal func(string) string) string {
	if p.source.Family == value.Text {
		return p.text + " NOT IN (" + JoinEach(p.target.Labels, ", ", literal) + ")"
	}
	return p.text + " IN (" + JoinEach(value.MissingLabels(p.source, p.target), ", ", literal) + ")"
}

// PowerOfTen writes 10^n.
func PowerOfTen(n int) string { return value.Numeral(value.Pow10(n)) }

// Fold removes case and trailing blanks from a text where a collation ignores them.
func Fold(text string, by value.Collation) string {
	if by.IgnoresTrailingBlanks {
		text = "RTRIM(" + text + ")"
	}
	if by.IgnoresCase {
		text = "LOWER(" + text + ")"
	}
	return text
}
