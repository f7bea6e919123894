package partition

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Table is what a level needs to know of its table.
type Table struct {
	Dialect *dialect.Dialect
	// Column describes a column: its name on the source, and the values that it holds.
	Column func(name string) (sourceName string, d value.Domain)
}

// Level is one level of partitioning, with bounds as values.
type Level struct {
	Layout *schema.Partitioning
	// Columns are the source's names for the key; empty if it is another expression.
	Columns []string
	// Dates is set when the key is one date column.
	Dates bool
	// Unknown is a bound that could not be evaluated.
	Unknown string
	Parts   []Part
	Accepts Set

	key      string
	domains  []value.Domain
	function string // the MySQL function that turns the date into a number
}

// Part is a partition. Partition is nil for those that the engine will add by itself.
type Part struct {
	Partition *schema.Partition
	Set       Set
	Sub       *Level
}

var dateKey = regexp.MustCompile("(?i)^(to_days|to_seconds|unix_timestamp|year)\\s*\\(\\s*[`\"]?([^`\"()]+?)[`\"]?\\s*\\)$")

// Read evaluates a layout, which may be nil.
func Read(layout *schema.Partitioning, t Table) *Level {
	if layout == nil {
		return nil
	}
	l := &Level{Layout: layout}
	l.readKey(t)
	reached, top, fallback := lowest, lowest, -1
	l.Parts = make([]Part, 0, len(layout.Partitions))
	sets := make([]Set, 0, len(layout.Partitions))
	for i := range layout.Partitions {
		p := &layout.Partitions[i]
		part := Part{Partition: p, Sub: Read(cmp.Or(p.Sub, layout.Template), t)}
		switch {
		case p.Default:
			fallback = i
		case len(p.To) > 0:
			if len(p.From) > 0 {
				reached = l.point(p.From)
			}
			to := l.point(p.To)
			if len(p.From) == 0 && t.Dialect.RangesHaveStart {
				if reached = top; to.compare(top) <= 0 {
					reached = l.endBelow(to)
				}
			}
			if to.compare(top) > 0 {
				top = to
			}
			part.Set.Spans, reached = []Span{{reached, to}}, to
			part.Set.Null = t.Dialect.NullKey == dialect.NullLowest && i == 0 || t.Dialect.NullKey == dialect.NullHighest && to.Open()
		default:
			part.Set = l.listed(p.Values)
		}
		l.Parts, sets = append(l.Parts, part), append(sets, part.Set)
	}
	l.Accepts = union(sets...)
	rest := l.Accepts.complement()
	// Where ranges have a start, a table can have no partition at all; elsewhere an empty list was left unsaid.
	unsaid := len(l.Parts) == 0 && !t.Dialect.Syntax.Habits.PartitionsAreTables && (!t.Dialect.RangesHaveStart || layout.Interval != "")
	switch bounded := layout.Method == schema.ByRange || layout.Method == schema.ByList; {
	case fallback >= 0:
		l.Parts[fallback].Set = rest
	case !bounded && !missesRemainder(layout), bounded && unsaid:
		rest = everything()
		for i := range l.Parts {
			l.Parts[i].Set = rest
		}
	case layout.Automatic || layout.Interval != "":
		if !layout.Automatic {
			rest = Set{Spans: []Span{{reached, highest}}}
		}
		l.Parts = append(l.Parts, Part{Set: rest, Sub: l.future(t)})
	default:
		return l
	}
	l.Accepts = union(l.Accepts, rest)
	return l
}

// endBelow is where a range with no start begins, in an engine that lets one be added among the others.
func (l *Level) endBelow(to Point) Point {
	end := lowest
	for _, part := range l.Parts {
		for _, span := range part.Set.Spans {
			if span.To.compare(to) < 0 && span.To.compare(end) > 0 {
				end = span.To
			}
		}
	}
	return end
}

// future is how partitions yet to come will be divided. A dictionary does not
// show the template, so the last partition stands for it.
func (l *Level) future(t Table) *Level {
	if template := l.Layout.Template; len(l.Parts) == 0 || template != nil && len(template.Partitions) > 0 {
		return Read(template, t)
	}
	return l.Parts[len(l.Parts)-1].Sub
}

func missesRemainder(layout *schema.Partitioning) bool {
	share := new(big.Rat)
	for _, p := range layout.Partitions {
		if p.Modulus <= 0 {
			return false
		}
		share.Add(share, big.NewRat(1, int64(p.Modulus)))
	}
	return len(layout.Partitions) > 0 && share.Cmp(big.NewRat(1, 1)) < 0
}

func (l *Level) readKey(t Table) {
	var names []string
	plain := true
	for _, part := range l.Layout.Key {
		column := part.Column
		if match := dateKey.FindStringSubmatch(part.Expression); match != nil && l.Layout.Method == schema.ByRange && len(l.Layout.Key) == 1 {
			l.function, column = strings.ToLower(match[1]), match[2]
		}
		name, domain := ddl.Essence(t.Dialect.Syntax, part.Expression), value.Domain{}
		if plain = plain && column != ""; column != "" {
			name, domain = t.Column(column)
		}
		names, l.domains = append(names, name), append(l.domains, domain)
	}
	if l.key = strings.ToLower(strings.Join(names, ",")); plain {
		l.Columns, l.Dates = names, len(names) == 1 && l.domains[0].Family == value.Timestamp
	}
}

func (l *Level) listed(tuples [][]string) (set Set) {
	for _, tuple := range tuples {
		if slices.Contains(tuple, "NULL") {
			set.Null = true
		} else if len(tuple) > 0 {
			at := l.point(tuple)
			set.Spans = append(set.Spans, Span{at, l.past(at)})
		}
	}
	return union(set)
}

// step is the distance between neighbouring keys, or nil if they have none.
func (l *Level) step() *big.Rat {
	switch d := l.domains; {
	case len(d) != 1:
	case d[0].Family == value.Number && d[0].Scale == 0, d[0].Family == value.Bool:
		return big.NewRat(1, 1)
	case l.Dates && !d[0].Clock:
		return big.NewRat(86400, 1)
	}
	return nil
}

// past is the point just after a key. Among whole numbers that is the next one,
// so that the list 1, 2, 3 equals the range from 1 to 4.
func (l *Level) past(at Point) Point {
	if step := l.step(); step != nil && at.Key[0].Number != nil {
		return Point{Key: []Scalar{{Number: step.Add(step, at.Key[0].Number)}}}
	}
	return Point{Key: at.Key, After: true}
}

func (l *Level) point(literals []string) (p Point) {
	for i, literal := range literals {
		var d value.Domain
		if i < len(l.domains) {
			d = l.domains[i]
		}
		p.Key = append(p.Key, l.scalar(literal, d))
	}
	return p
}

func seconds(moment time.Time) Scalar { return Scalar{Number: big.NewRat(moment.Unix(), 1)} }

func (l *Level) scalar(literal string, d value.Domain) Scalar {
	text, quoted := dialect.Unquote(literal)
	switch {
	case literal == "MINVALUE" || d.Family == value.Timestamp && (text == "-infinity" || strings.HasPrefix(text, "0000-")):
		return lowest.Key[0]
	case literal == "MAXVALUE" || d.Family == value.Timestamp && text == "infinity":
		return highest.Key[0]
	case d.Family == value.Bool:
		return Scalar{Number: big.NewRat(int64(strings.Count("1tT", text[:min(len(text), 1)])), 1)}
	case d.Family == value.Text || d.Family == value.Enum:
		return Scalar{Text: strings.TrimRight(text, " ")}
	}
	if l.function == "" && (d.Family == value.Timestamp || d.Family == value.Opaque && len(text) != 8) {
		if moment, ok := value.ParseTime(text); ok {
			return seconds(moment)
		}
	}
	n, isNumber := value.ParseNumber(text)
	switch {
	case isNumber && l.function != "":
		whole := n.Num().Int64()
		return seconds(time.Unix(map[string]int64{"to_days": (whole - ddl.DaysToEpoch) * 86400, "to_seconds": whole - ddl.DaysToEpoch*86400,
			"unix_timestamp": whole, "year": time.Date(int(whole), 1, 1, 0, 0, 0, 0, time.UTC).Unix()}[l.function], 0))
	case isNumber && d.Family != value.Timestamp:
		return Scalar{Number: n}
	case !quoted || d.Family == value.Timestamp || d.Family == value.Number:
		l.Unknown = literal
	}
	return Scalar{Text: text}
}

// Time returns the moment that a point of a date key stands for.
func (p Point) Time() time.Time {
	n, _ := cmp.Or(p.Key[0].Number, new(big.Rat)).Float64()
	return time.Unix(int64(n), 0).UTC()
}

// At is the point of a moment.
func At(moment time.Time) Point { return Point{Key: []Scalar{seconds(moment)}} }

// Literals writes a point as values of the key's columns.
func (l *Level) Literals(p Point) (literals []string) {
	for i := range max(len(l.domains), 1) {
		switch s := p.Key[min(i, len(p.Key)-1)]; {
		case s.Infinite != 0:
			literals = append(literals, map[int]string{-1: "MINVALUE", 1: "MAXVALUE"}[s.Infinite])
		case s.Number == nil:
			literals = append(literals, "'"+strings.ReplaceAll(s.Text, "'", "''")+"'")
		case i < len(l.domains) && l.domains[i].Family == value.Timestamp:
			literals = append(literals, ddl.TimeLiteral(Point{Key: []Scalar{s}}.Time()))
		default:
			literals = append(literals, value.Numeral(s.Number))
		}
	}
	return literals
}

// Bound writes a point as a partition's bound, which may be a function of the date.
func (l *Level) Bound(p Point) []string {
	if l.function == "" || p.Open() {
		return l.Literals(p)
	}
	// A bound that falls inside a day or a year is rounded up, so that nothing is left out.
	at := p.Time().Unix()
	return []string{big.NewInt(map[string]int64{"to_days": (at + ddl.DaysToEpoch*86400 + 86399) / 86400, "to_seconds": at + ddl.DaysToEpoch*86400,
		"unix_timestamp": at, "year": int64(p.Time().Add(-time.Second).Year() + 1)}[l.function]).String()}
}

// End is when a date key's last partition ends, if it does.
func (l *Level) End() (time.Time, bool) {
	if l == nil || !l.Dates || l.Unknown != "" || l.Layout.Method != schema.ByRange || len(l.Accepts.Spans) == 0 {
		return time.Time{}, false
	}
	last := l.Accepts.Spans[len(l.Accepts.Spans)-1].To
	return last.Time(), !last.Open()
}

// Values lists the keys in a span if they are few, as they are in a list partition.
func (l *Level) Values(span Span) (keys []Point, ok bool) {
	for at := span.From; at.compare(span.To) < 0; at = l.past(at) {
		if at.Open() || at.After || len(keys) == 1000 {
			return nil, false
		}
		keys = append(keys, at)
	}
	return keys, true
}
