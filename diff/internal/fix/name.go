package fix

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// usualNameLimit stands in where there is no target, or its engine has no limit.
	usualNameLimit = 128
	hashDigits     = 8
)

// newName makes up a name for something that belongs to a table, within the target's limit.
func (w *Writer) newName(table, suffix string) string {
	limit := usualNameLimit
	if w.target != nil && w.target.Dialect.NameLimit != nil {
		limit = w.target.Dialect.NameLimit(w.target.Catalog)
	}

	name := table + "_" + suffix
	if len(name) > limit {
		hash := "_" + digest.Strings(name)[:hashDigits]
		name = strings.ToValidUTF8(name[:limit-len(hash)], "") + hash
	}
	isUpperCase := table == strings.ToUpper(table) && table != strings.ToLower(table)
	if isUpperCase {
		return strings.ToUpper(name)
	}
	return name
}

// nameFault says why the target cannot have a name, or "".
func (w *Writer) nameFault(name string) string {
	if w.target.Dialect.NameLimit == nil {
		return ""
	}
	limit := w.target.Dialect.NameLimit(w.target.Catalog)
	if len(name) <= limit {
		return ""
	}
	return fmt.Sprintf("the name %s is longer than the target's limit of %d bytes; choose another and map it", name, limit)
}

// RenameTable gives the target's table the source's name.
func (w *Writer) RenameTable(f *finding.Finding, p *match.Pair) {
	w.Change(f, w.target, p.Target, finding.PhaseTableNames, change.RenameTable{To: schema.Name{Name: p.Source.Name}})
}

// RenameColumn gives the target's column the source's name.
func (w *Writer) RenameColumn(f *finding.Finding, column *match.ColumnPair) {
	rename := change.RenameColumn{From: column.Target.Name, To: column.Source.Name}
	w.Change(f, w.target, column.Pair.Target, finding.PhaseColumnNames, rename)
}
