package partition

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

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

// levelReader is a level while its partitions are read, in order.
type levelReader struct {
	level *Level
	table Table
	// lastEnd is where the last range ended, and highestEnd the highest end of any so far.
	lastEnd    Point
	highestEnd Point
}

// Read evaluates a partitioning. It returns nil for nil.
func Read(partitioning *schema.Partitioning, table Table) *Level {
	if partitioning == nil {
		return nil
	}
	level := &Level{Partitioning: partitioning, Parts: make([]Part, 0, len(partitioning.Partitions))}
	reader := levelReader{level: level, table: table, lastEnd: lowest, highestEnd: lowest}
	reader.readKey()
	reader.readPartitions()
	reader.placeOtherKeys()
	return level
}

func (r *levelReader) readKey() {
	level := r.level
	key := level.Partitioning.Key
	mayHaveFunction := level.Partitioning.Method == schema.ByRange && len(key) == 1

	var names []string
	allColumns := true
	for _, part := range key {
		column := part.Column
		if function, argument := parseDateFunction(part.Expression); function != "" && mayHaveFunction {
			level.dateFunction = function
			column = argument
		}

		var name string
		var domain value.Domain
		if column != "" {
			name, domain = r.table.Column(column)
		} else {
			name = ddl.NormalForm(r.table.Dialect.Syntax, part.Expression)
			allColumns = false
		}
		names = append(names, name)
		level.domains = append(level.domains, domain)
	}

	level.key = strings.ToLower(strings.Join(names, ","))
	if allColumns {
		level.Columns = names
		level.Dates = len(names) == 1 && level.domains[0].Family == value.Timestamp
	}
}

// readPartitions gives each partition the keys that its bound names.
func (r *levelReader) readPartitions() {
	level := r.level
	partitions := level.Partitioning.Partitions
	sets := make([]Set, 0, len(partitions))
	for i := range partitions {
		partition := &partitions[i]
		part := Part{Partition: partition, Sub: Read(cmp.Or(partition.Sub, level.Partitioning.Template), r.table)}
		switch {
		case partition.Default:
			// Its keys are known only when all the others' are.
		case len(partition.To) > 0:
			part.Set = r.readRange(partition)
		default:
			part.Set = r.readList(partition.Values)
		}
		level.Parts = append(level.Parts, part)
		sets = append(sets, part.Set)
	}
	level.Accepts = union(sets...)
}

func (r *levelReader) readRange(partition *schema.Partition) Set {
	engine := r.table.Dialect
	span := Span{From: r.lastEnd}
	if len(partition.From) > 0 {
		span.From = r.level.parsePoint(partition.From)
	}
	span.To = r.level.parsePoint(partition.To)
	if len(partition.From) == 0 && engine.RangesHaveStart {
		span.From = r.endBelow(span.To)
	}

	r.lastEnd = span.To
	if r.highestEnd.before(span.To) {
		r.highestEnd = span.To
	}

	isFirst := len(r.level.Parts) == 0
	takesNull := engine.NullKey == dialect.NullLowest && isFirst || engine.NullKey == dialect.NullHighest && span.To.Open()
	return Set{Spans: []Span{span}, Null: takesNull}
}

// endBelow is where a range with no start begins, in an engine that lets one be added among the others.
func (r *levelReader) endBelow(to Point) Point {
	if r.highestEnd.before(to) {
		return r.highestEnd
	}
	end := lowest
	for _, part := range r.level.Parts {
		for _, span := range part.Set.Spans {
			if span.To.before(to) && end.before(span.To) {
				end = span.To
			}
		}
	}
	return end
}

func (r *levelReader) readList(tuples [][]string) Set {
	var listed Set
	for _, tuple := range tuples {
		if slices.Contains(tuple, nullLiteral) {
			listed.Null = true
		} else if len(tuple) > 0 {
			listed.Spans = append(listed.Spans, r.level.only(r.level.parsePoint(tuple)))
		}
	}
	return union(listed)
}

// placeOtherKeys finds the partition, if there is one, for the keys that no bound names.
func (r *levelReader) placeOtherKeys() {
	level := r.level
	var others Set
	switch defaultPart := level.defaultPart(); {
	case defaultPart != nil:
		others = level.Accepts.complement()
		defaultPart.Set = others
	case r.acceptsEveryKey():
		others = everything()
		for i := range level.Parts {
			level.Parts[i].Set = others
		}
	case level.Partitioning.Automatic:
		others = level.Accepts.complement()
		r.addFuturePart(others)
	case level.Partitioning.Interval != "":
		others = Set{Spans: []Span{{From: r.lastEnd, To: highest}}}
		r.addFuturePart(others)
	default:
		return
	}
	level.Accepts = union(level.Accepts, others)
}

func (l *Level) defaultPart() *Part {
	for i := len(l.Parts) - 1; i >= 0; i-- {
		if l.Parts[i].Partition.Default {
			return &l.Parts[i]
		}
	}
	return nil
}

// acceptsEveryKey holds for a complete set of hash partitions, and for partitions that the DDL left to the engine.
func (r *levelReader) acceptsEveryKey() bool {
	partitioning := r.level.Partitioning
	if !r.level.hasBounds() {
		return !missesRemainder(partitioning.Partitions)
	}

	// In some engines a table can have no partition at all, and then takes no row.
	canHaveNone := r.table.Dialect.AllowsNoPartitions && partitioning.Interval == ""
	return len(partitioning.Partitions) == 0 && !canHaveNone
}

// missesRemainder reports whether PostgreSQL's hash partitions, each of which takes 1/modulus of the keys, leave some.
func missesRemainder(partitions []schema.Partition) bool {
	share := new(big.Rat)
	for _, partition := range partitions {
		if partition.Modulus <= 0 {
			return false
		}
		share.Add(share, big.NewRat(1, int64(partition.Modulus)))
	}
	return len(partitions) > 0 && share.Cmp(big.NewRat(1, 1)) < 0
}

// addFuturePart stands for the partitions that the engine will add. The template divides them.
// A server's dictionary does not show the template's partitions, and the last partition then stands for it.
func (r *levelReader) addFuturePart(keys Set) {
	level := r.level
	template := level.Partitioning.Template
	future := Part{Set: keys}
	if len(level.Parts) == 0 || template != nil && len(template.Partitions) > 0 {
		future.Sub = Read(template, r.table)
	} else {
		future.Sub = level.Parts[len(level.Parts)-1].Sub
	}
	level.Parts = append(level.Parts, future)
}
