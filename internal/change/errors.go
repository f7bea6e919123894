package change

import (
	"errors"
	"fmt"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// absentError and presentError are what IF EXISTS and IF NOT EXISTS excuse.
type (
	absentError  struct{ error }
	presentError struct{ error }
)

// absent says that a thing does not exist, and suggests the nearest of the known names.
func absent(kind, name string, known []string) error {
	return absentError{fmt.Errorf("there is no %s %s%s", kind, name, suggest.Hint(name, known))}
}

func present(kind, name string) error {
	return presentError{fmt.Errorf("%s %s already exists", kind, name)}
}

// inexcusable keeps only an error's text. It is for a thing that is absent or present,
// and is not the one that the statement's IF EXISTS or IF NOT EXISTS is about.
func inexcusable(err error) error {
	return errors.New(err.Error())
}

// excuses reports whether a change that failed is no error.
func (e *Editor) excuses(change Change, err error) bool {
	if _, isAbsent := errors.AsType[absentError](err); isAbsent {
		return change.Optional || e.Forgiving && isCleanUp(change.Op)
	}
	_, isPresent := errors.AsType[presentError](err)
	return isPresent && change.Optional
}

// isCleanUp reports whether nothing is lost by skipping an operation whose object does not exist.
func isCleanUp(op Op) bool {
	switch op := op.(type) {
	case DropTable, DropKey, Truncate, AlterTrigger, AlterType, DropLogGroup:
		return true
	case SetTable:
		onlyComments := op == SetTable{Comment: op.Comment}
		return onlyComments
	case AlterColumn:
		onlyComments := op == AlterColumn{Name: op.Name, Comment: op.Comment}
		return onlyComments
	case AlterKey:
		return op.To != ""
	case Publish:
		return op.Action == DropPublication
	}
	return false
}
