package rowcheck

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Table is a target table and the source tables that go into it.
type Table struct {
	Sources []Side
	Target  Side
	// Keys counts the first columns, which identify a row. With none, the rows are compared as a multiset.
	Keys int
	// AlikeKeys counts the first of those that both servers put in the same order.
	AlikeKeys int
	// IgnoresMissing and IgnoresExtra are set where such rows may be meant to be on only one side.
	IgnoresMissing, IgnoresExtra bool
}

// Side is a table as one server has it. All the sides of a Table have their columns in one order.
type Side struct {
	Engine  schema.Engine
	Table   schema.Name
	Columns []Column
	// Filter is a condition in the server's SQL that leaves out the rows which are not replicated, or are deleted. It may be "".
	Filter string
	// Within is a further condition, for a run that is to look at only some rows.
	Within string
	// Indexed counts the first columns by which an index can read the rows in order.
	Indexed int
	// IsPartitioned is set where the rows are in partitions, and HasVersions where old versions of a row have to be merged away.
	IsPartitioned, HasVersions bool
}

// Column is one side's column, and how it is compared with its partner.
type Column struct {
	Name    string
	Type    string
	Domain  *value.Domain `json:"-"`
	NotNull bool
	Reading
}

// Row has a value for each column.
type Row [][]byte

// Clone copies a row out of a driver's buffer.
func (r Row) Clone() Row {
	copied := make(Row, len(r))
	for i, text := range r {
		copied[i] = bytes.Clone(text)
	}
	return copied
}

// Size is the bytes of its values.
func (r Row) Size() int {
	size := 0
	for _, text := range r {
		size += len(text)
	}
	return size
}

// AppendNormal adds the normal forms of some of a row's values to a buffer, so that no other values give the same bytes.
func (s *Side) AppendNormal(buffer []byte, row Row, from, to int) []byte {
	const null = math.MaxUint32
	for i := from; i < to; i++ {
		normal := row[i]
		if c := &s.Columns[i]; c.Reading != (Reading{}) || c.Domain.Padded {
			normal = c.Normal(normal)
		}
		if normal == nil {
			buffer = binary.LittleEndian.AppendUint32(buffer, null)
			continue
		}
		buffer = binary.LittleEndian.AppendUint32(buffer, uint32(len(normal)))
		buffer = append(buffer, normal...)
	}
	return buffer
}
