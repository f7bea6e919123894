package lake

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// maxTypeDepth bounds the nesting of lists, maps and structs.
const maxTypeDepth = 50

// notNull follows a type whose values are required.
const notNull = " NOT NULL"

var (
	errType   = errors.New("its type is not understood, or is nested too deeply")
	errNoName = errors.New("it has no name")
)

const gzipMagic = "\x1f\x8b"

// decode reads JSON that may be gzipped, or saved by an editor. Its errors repeat none of the text.
func decode[T any](r io.Reader, into *T) error {
	text, err := readText(r)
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

func readText(r io.Reader) ([]byte, error) {
	data, err := live.ReadLimited(r)
	if err != nil {
		return nil, err
	}

	if bytes.HasPrefix(data, []byte(gzipMagic)) {
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		data, err = live.ReadLimited(unpacked)
		if err != nil {
			return nil, err
		}
	}

	// What starts as the engines write it is UTF-8.
	if bytes.HasPrefix(data, []byte(`{"`)) || bytes.HasPrefix(data, []byte("{\n")) {
		return data, nil
	}
	return io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
}
