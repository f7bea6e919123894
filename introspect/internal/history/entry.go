package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"time"

	"github.com/driftcheck/driftcheck/internal/file/atomicfile"
	"github.com/driftcheck/driftcheck/internal/file/opened"
	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/schema"
)

const formatVersion = 1

// An entry's file is named after its time and its checksum.
const nameTimeLayout = "2006-01-02T150405Z"

var entryName = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d{6}Z-([0-9a-f]{16})\.json$`)

const byteOrderMark = "\ufeff"

// entry is one file.
type entry struct {
	FormatVersion int `json:"format_version"`
	// The change was made between Since and At.
	At       time.Time `json:"at"`
	Since    time.Time `json:"since,omitzero"`
	Position string    `json:"position,omitempty"`
	// Base is the name of the file that this one differs from. The first has none.
	Base       string        `json:"base,omitempty"`
	Statements []string      `json:"statements,omitempty"`
	Dropped    []schema.Name `json:"dropped,omitempty"`
	Truncated  []schema.Name `json:"truncated,omitempty"`

	// changed has the catalog's own settings, and the tables that differ. In the file it is a snapshot.
	changed *schema.Catalog
	// reread is nil, or what a later release has learned of the same schema.
	reread *schema.Catalog
	name   string
	base   *entry
	// depth is the length of the chain of bases.
	depth int
}

// buildOn sets the base, which may be nil.
func (e *entry) buildOn(base *entry) {
	if base != nil {
		e.base = base
		e.Base = base.name
		e.depth = base.depth + 1
	}
}

// checksum ignores white space, which git and editors change.
func checksum(text []byte) (string, error) {
	var compact bytes.Buffer
	err := json.Compact(&compact, text)
	return digest.Strings(compact.String()), err
}

// readEntry takes the path of a file that matches entryName. It leaves the base and the depth unset.
func readEntry(path string) (*entry, error) {
	text, err := opened.ReadFile(path)
	if err != nil {
		return nil, err
	}

	e := &entry{name: filepath.Base(path)}
	err = e.decode(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	// A newer format may look damaged.
	if e.FormatVersion > formatVersion {
		return nil, fmt.Errorf("%s: history format version %d is newer than this release reads (%d); upgrade driftcheck",
			path, e.FormatVersion, formatVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); restore it from version control or a backup", path, err)
	}
	return e, nil
}

func (e *entry) decode(text []byte) error {
	// Embedding puts the entry's fields and the snapshot in one JSON object.
	file := struct {
		*entry
		Changed json.RawMessage `json:"changed"`
	}{entry: e}
	if err := json.Unmarshal(text, &file); err != nil {
		return err
	}

	sum, err := checksum(text)
	if err != nil {
		return err
	}
	if sum != entryName.FindStringSubmatch(e.name)[1] {
		return errors.New("its content does not match the checksum in its name")
	}

	e.changed, err = schema.ReadSnapshot(bytes.NewReader(file.Changed))
	return err
}

// write gives the entry its name.
func (e *entry) write(folder string) error {
	e.FormatVersion = formatVersion
	text, err := e.encode()
	if err != nil {
		return err
	}
	sum, err := checksum(text)
	if err != nil {
		return err
	}

	e.name = e.At.Format(nameTimeLayout) + "-" + sum + ".json"
	return writeFile(filepath.Join(folder, e.name), text)
}

// encode splices the snapshot in as the last field, so that it keeps its own layout.
func (e *entry) encode() ([]byte, error) {
	fields, err := json.MarshalIndent(e, "", "  ")
	if err != nil {
		return nil, err
	}

	text := bytes.NewBuffer(bytes.TrimSuffix(fields, []byte("\n}")))
	text.WriteString(",\n  \"changed\": ")
	if err := e.changed.WriteSnapshot(text); err != nil {
		return nil, err
	}
	text.WriteString("}\n")
	return text.Bytes(), nil
}

func writeFile(path string, text []byte) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
