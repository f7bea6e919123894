package mysql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// nameReuse follows the keys through a statement that adds a column under a name which it also drops or renames.
// The server gives each part of a key to the first column that has that name, or had it.
type nameReuse struct {
	// first and last are the actions on columns between which the keys are set aside.
	first, last *change.Action
	// oldNames gives, for the new name of each column that is renamed, its old one. The keys are in lower case.
	oldNames map[string]string
	added    nameSet
	// old is the table before the first of those actions.
	old *schema.Table
}

func findNameReuse(table *schema.Table, changes []change.Change) *nameReuse {
	reusesName := slices.ContainsFunc(changes, func(c change.Change) bool {
		added, adds := c.Op.(change.AddColumn)
		return adds && columnAt(table.Columns, added.Column.Name) >= 0
	})
	if !reusesName {
		return nil
	}

	r := &nameReuse{oldNames: map[string]string{}}
	for _, c := range changes {
		if phase := phaseOf(c); phase >= droppingColumns && phase <= definingColumns {
			r.first = cmp.Or(r.first, c.Action)
			r.last = c.Action
		}
		if added, adds := c.Op.(change.AddColumn); adds {
			r.added = append(r.added, added.Column.Name)
		}
		if rename, renames := c.Op.(change.RenameColumn); renames {
			r.oldNames[strings.ToLower(rename.To)] = c.Action.OldName
		}
	}
	return r
}

func (r *nameReuse) before(c change.Change, held change.Held) {
	if r != nil && r.old == nil && c.Action == r.first {
		r.old = held.Table().Clone()
		table := held.Writable()
		table.Constraints = slices.DeleteFunc(table.Constraints, func(k schema.Constraint) bool { return k.Kind == schema.PrimaryKey })
	}
}

func (r *nameReuse) after(c change.Change, held change.Held) {
	if r == nil || r.old == nil || c.Action != r.last {
		return
	}
	table := held.Writable()
	table.Indexes = nil
	for _, index := range r.old.Indexes {
		index.Parts = r.reassign(index.Parts, table)
		if len(index.Parts) > 0 {
			table.Indexes = append(table.Indexes, index)
		}
	}

	if key := r.old.PrimaryKey(); key != nil {
		parts := r.reassign(catalog.Parts(key.Columns, key.Prefixes), table)
		for _, part := range parts {
			table.Column(part.Column).NotNull = true
		}
		if len(parts) > 0 {
			table.Constraints = append(table.Constraints, catalog.KeyOn(key.Name, key.Kind, parts))
		}
	}
}

func (r *nameReuse) reassign(parts []schema.IndexPart, table *schema.Table) []schema.IndexPart {
	var kept []schema.IndexPart
	for _, part := range parts {
		at := slices.IndexFunc(table.Columns, func(column schema.Column) bool {
			return strings.EqualFold(cmp.Or(r.oldNames[strings.ToLower(column.Name)], column.Name), part.Column)
		})
		if at >= 0 {
			part = r.movePart(part, &table.Columns[at])
		}
		if at >= 0 || part.Column == "" {
			kept = append(kept, part)
		}
	}
	return kept
}

// movePart keeps the length that a part had, if its column is a new one.
func (r *nameReuse) movePart(part schema.IndexPart, to *schema.Column) schema.IndexPart {
	if old := r.old.Column(part.Column); old != nil && part.Prefix == 0 && r.added.has(to.Name) {
		part.Prefix = cmp.Or(stringLength(old.Type), packedLength(old.Type))
	}
	part.Column = to.Name
	return part
}

// packedLength is how many bytes a key takes for a value that is no string, or 0 if that is not known.
func packedLength(declared string) int {
	declared, _, _ = strings.Cut(declared, " ")
	name, sizes := dialect.SplitType(declared)
	if bits, isInteger := integerBits[name]; isInteger {
		return int(bits) / 8
	}

	switch name {
	case "decimal":
		return packedDigits(sizes[0]-sizes[1]) + packedDigits(sizes[1])
	case "bit":
		return (sizes[0] + 7) / 8
	case "time", "datetime", "timestamp":
		return fixedLengths[name] + (sizes[0]+1)/2
	}
	return fixedLengths[name]
}

var fixedLengths = map[string]int{
	"year": 1, "enum": 1, "set": 1, "date": 3, "time": 3, "timestamp": 4,
	"float": 4, "datetime": 5, "double": 8, "uuid": 16, "inet6": 16,
}

// packedDigits is four bytes for each nine digits, and one for each two of the rest.
func packedDigits(digits int) int { return digits/9*4 + (digits%9+1)/2 }
