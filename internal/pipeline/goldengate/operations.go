package goldengate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// operations says which changes pass a statement, and as what. Each holds until its opposite.
type operations struct {
	// ignored holds the IGNORE parameters in force. Statements share it, so it is never changed in place.
	ignored []token

	insertAllRecords     bool
	insertUpdates        bool
	insertDeletes        bool
	updateDeletes        bool
	updateInserts        bool
	insertMissingUpdates bool
}

// read reports whether a parameter was one of those.
func (o *operations) read(keyword token) bool {
	word := keyword.upper()
	name, isOff := strings.CutPrefix(word, "NO")
	switch name {
	case "IGNOREINSERTS", "IGNOREUPDATES", "IGNOREDELETES":
		o.ignored = append(slices.Clip(o.ignored), keyword)
	case "GETINSERTS", "GETUPDATES", "GETDELETES":
		opposite := strings.Replace(name, "GET", "IGNORE", 1)
		o.ignored = slices.DeleteFunc(slices.Clone(o.ignored), func(t token) bool { return t.is(opposite) })
	case factInsertAllRecords:
		o.insertAllRecords = !isOff
	case factInsertUpdates:
		o.insertUpdates = !isOff
	case factInsertDeletes:
		o.insertDeletes = !isOff
	case factUpdateDeletes:
		o.updateDeletes = !isOff
	case factUpdateInserts:
		o.updateInserts = !isOff
	case factInsertMissingUpdates:
		o.insertMissingUpdates = !isOff
	default:
		return false
	}
	return true
}

// appendsAll reports whether no change looks for a row.
func (o operations) appendsAll() bool {
	return o.insertAllRecords || o.insertUpdates && o.insertDeletes
}

// insertsAgain names the parameter under which a row that is there is inserted once more, or is "".
func (o operations) insertsAgain() string {
	switch {
	case o.insertAllRecords:
		return factInsertAllRecords
	case o.insertUpdates:
		return factInsertUpdates
	case o.insertDeletes:
		return factInsertDeletes
	}
	return ""
}

// insertsPartialRows names the parameter under which an update or a delete becomes an insert, or is "".
func (o operations) insertsPartialRows() string {
	if o.insertsAgain() == "" && o.insertMissingUpdates {
		return factInsertMissingUpdates
	}
	return o.insertsAgain()
}

// noteOperations reports those that a statement does not pass on as they are, once for each process.
func (p *parser) noteOperations(s *statement) {
	title := p.process.title()
	inForce := s.options.operations
	for _, keyword := range inForce.ignored {
		p.note(pipeline.Problem{
			Kind:     pipeline.LeavesOut,
			Variant:  variantIgnoredOperation,
			Doubtful: true,
			Object:   title + " " + keyword.upper(),
			Source:   keyword.upper(),
			Location: keyword.at,
			Message:  fmt.Sprintf("%s has %s, so those changes never reach the target.", title, keyword.upper()),
		})
	}
	// With a COLMAP, the update is meant to mark the row.
	if inForce.updateDeletes && len(s.columnMaps) == 0 {
		p.note(p.process.harm(variantConvertedOperation, factUpdateDeletes, s.at,
			"a delete becomes an update. No COLMAP marks the row, so it stays as if it were still there"))
	}
	if inForce.updateInserts && !inForce.insertMissingUpdates {
		problem := p.process.harm(variantConvertedOperation, factUpdateInserts, s.at,
			"an insert becomes an update. Without INSERTMISSINGUPDATES, that finds no row")
		problem.Stops = true
		p.note(problem)
	}
}
