package dialect

import (
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Probes is how a source engine words the conditions that find rows at risk.
// In each function, c is a column in SQL.
type Probes struct {
	// Text gives a value as text, and Chars and Bytes give the length of that.
	Text  func(c string, d value.Domain) string
	Chars func(text string, d value.Domain) string
	Bytes func(text string, d value.Domain, in *value.Charset) string
	// Moment writes a date or timestamp.
	Moment func(time.Time) string
	// Lacks is true when a text does not match a regular expression.
	Lacks func(text, pattern string) string
	// Folded is a value as a collation compares it.
	Folded func(c string, by value.Collation) string
	// Own words the aspects that have no common form, and returns "" for the rest.
	Own func(w Writer, c string, loss value.Loss, source, target value.Domain) string
	// Limit reads at most n rows of a table.
	Limit func(table string, n int64) string
}

// AtRisk returns the condition under which a column's value suffers a loss, or
// "" if it cannot be put in SQL.
func (w Writer) AtRisk(c string, loss value.Loss, s, t value.Domain) string {
	if own := w.Probes.Own(w, c, loss, s, t); own != "" || loss.Nested {
		return own
	}
	text := w.Probes.Text(c, s)
	var tests []string
	add := func(when bool, format string, args ...any) {
		if when {
			tests = append(tests, fmt.Sprintf(format, args...))
		}
	}
	switch loss.Aspect {
	case value.Range:
		s, t = s.AsNumber(), t.AsNumber()
		add(s.Min == nil || s.Min.Cmp(t.Min) < 0, "%s < %s", c, value.Numeral(t.Min))
		add(s.Max == nil || s.Max.Cmp(t.Max) > 0, "%s > %s", c, value.Numeral(t.Max))
	case value.Scale:
		add(true, "%s <> ROUND(%s, %d)", c, c, t.Scale)
	case value.Length, value.Expansion:
		add(t.Chars > 0, "%s > %d", w.Probes.Chars(text, s), t.Chars)
		add(t.Bytes > 0 && (t.Chars == 0 || loss.Aspect == value.Expansion || t.Bytes < t.Chars*int64(t.Charset.MaxWidth)),
			"%s > %d", w.Probes.Bytes(text, s, t.Charset), t.Bytes)
	case value.Padding:
		add(t.Family == value.Binary || t.AnyBytes, "%s < %d", w.Probes.Bytes(text, s, t.Charset), t.Bytes)
		add(t.Family == value.Text && !t.AnyBytes, "%s LIKE '%% '", text)
	case value.Empty:
		add(true, "%s = 0", w.Probes.Chars(text, s))
	case value.DateRange:
		add(s.First.Before(t.First), "%s < %s", c, w.Probes.Moment(t.First))
		add(s.Last.After(t.Last), "%s >= %s", c, w.Probes.Moment(t.Last.Add(time.Second)))
	case value.Label:
		add(s.Family == value.Text, "%s NOT IN (%s)", text, JoinEach(t.Labels, ", ", w.Literal))
		add(s.Family != value.Text, "%s IN (%s)", text, JoinEach(value.MissingLabels(s, t), ", ", w.Literal))
	case value.Kind:
		pattern := textForms[t.Family]
		add(s.Family == value.Text && pattern != "", "%s", w.Probes.Lacks(text, pattern))
		add(len(tests) == 0, "%s IS NOT NULL", c)
	}
	return AnyOf(tests)
}

// textForms are the shapes that a text must have to pass for a value of another family.
var textForms = map[value.Family]string{
	value.Number:    `^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+) *$`,
	value.Float:     `^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$`,
	value.Timestamp: `^[0-9]{4}-[0-9]{2}-[0-9]{2}`,
	value.UUID:      `^[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}$`,
	value.Bool:      `^(0|1|t|f|true|false)$`,
}

// CountQuery writes the query for one probe. A limit of 0 reads the whole table.
func (d *Dialect) CountQuery(p schema.Probe, limit int64) string {
	from := d.probed(p.Table, limit) + When(p.Where != "", " WHERE "+p.Where)
	if len(p.GroupBy) == 0 {
		return "SELECT COUNT(*) FROM " + from
	}
	return fmt.Sprintf("SELECT COALESCE(SUM(n - 1), 0) FROM (SELECT COUNT(*) AS n FROM %s GROUP BY %s HAVING COUNT(*) > 1) repeats",
		from, strings.Join(p.GroupBy, ", "))
}

// CountValues counts a column's values or, with no column, a table's rows.
func (d *Dialect) CountValues(table schema.Name, column string) string {
	counted := "*"
	if column != "" {
		counted = d.Quote(column)
	}
	return "SELECT COUNT(" + counted + ") FROM " + d.Qualified(table)
}

// SharedQuery counts all rows, then those that meet each condition, in one scan.
func (d *Dialect) SharedQuery(table schema.Name, conditions []string, limit int64) string {
	counts := JoinEach(conditions, "", func(c string) string { return ", COUNT(CASE WHEN " + c + " THEN 1 END)" })
	return "SELECT COUNT(*)" + counts + " FROM " + d.probed(table, limit)
}

func (d *Dialect) probed(table schema.Name, limit int64) string {
	if limit == 0 {
		return d.Qualified(table)
	}
	return "(" + d.Probes.Limit(d.Qualified(table), limit) + ") sampled"
}

// LimitClause is Probes.Limit for the engines that have LIMIT.
func LimitClause(table string, n int64) string {
	return fmt.Sprintf("SELECT * FROM %s LIMIT %d", table, n)
}

// PowerOfTen writes 10^n.
func PowerOfTen(n int) string { return value.Numeral(value.Pow10(n)) }

// Fold removes case and trailing blanks where a collation ignores them.
func Fold(c string, by value.Collation) string {
	if by.IgnoresTrailingBlanks {
		c = "RTRIM(" + c + ")"
	}
	if by.IgnoresCase {
		c = "LOWER(" + c + ")"
	}
	return c
}
