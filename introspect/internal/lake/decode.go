package lake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/driftcheck/driftcheck/internal/file/limited"
)

// maxTypeDepth bounds the nesting of lists, maps and structs.
const maxTypeDepth = 50

// notNull follows a type whose values are required.
const notNull = " NOT NULL"

var (
	errType   = errors.New("its type is not understood, or is nested too deeply")
	errNoName = errors.New("it has no name")
)

// decode reads JSON. Its errors repeat none of the text.
func decode[T any](r io.Reader, into *T) error {
	text, err := limited.ReadAll(r, limited.Reply)
	if err != nil {
		return err
	}

	err = json.Unmarshal(text, into)
	if damage, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is damaged or cut off at byte %d", damage.Offset)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("its %s has an unexpected form", cmp.Or(mismatch.Field, "content"))
	}
	return err
}
