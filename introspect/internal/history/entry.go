// Package history keeps a schema's history in a folder. Each file holds the
// tables that differ from an earlier file's, and none is ever written twice. So
// recorders cannot spoil each other's work, and two clones merge without conflict.
package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/driftcheck/driftcheck/internal/file/atomicfile"
	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/schema"
)

const formatVersion = 1

var entryName = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d{6}Z-([0-9a-f]{16})\.json$`)

// entry is one file.
type entry struct {
	FormatVersion int       `json:"format_version"`
	At            time.Time `json:"at"`
	Since         time.Time `json:"since,omitzero"`
	Position      string    `json:"position,omitempty"`
	// Base is the file that this one differs from; the first has none.
	Base       string        `json:"base,omitempty"`
	Statements []string      `json:"statements,omitempty"`
	Dropped    []schema.Name `json:"dropped,omitempty"`
	Truncated  []schema.Name `json:"truncated,omitempty"`

	name string
	// changed has the catalog's own settings, and the tables that differ. In the file it is a snapshot.
	changed *schema.Catalog
	base    *entry
	depth   int
}

// checksum ignores white space, which git and editors change.
func checksum(text []byte) (string, error) {
	var compact bytes.Buffer
	err := json.Compact(&compact, text)
	return digest.Strings(compact.String()), err
}

func readEntry(path string) (*entry, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	file := struct {
		*entry
		Changed json.RawMessage `json:"changed"`
	}{entry: &entry{name: filepath.Base(path)}}
	err = json.Unmarshal(text, &file)
	if file.FormatVersion > formatVersion {
		return nil, fmt.Errorf("%s: history format version %d is newer than this release reads (%d); upgrade driftcheck", path, file.FormatVersion, formatVersion)
	}
	if sum, _ := checksum(text); err == nil && sum != entryName.FindStringSubmatch(file.name)[1] {
		err = errors.New("its content does not match the checksum in its name")
	}
	if err == nil {
		file.changed, err = schema.ReadSnapshot(bytes.NewReader(file.Changed))
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); restore it from version control or a backup", path, err)
	}
	return file.entry, nil
}

func (e *entry) write(folder string) error {
	e.FormatVersion = formatVersion
	head, err := json.MarshalIndent(e, "", "  ")
	if err != nil {
		return err
	}
	text := bytes.NewBuffer(append(bytes.TrimSuffix(head, []byte("\n}")), ",\n  \"changed\": "...))
	if err := e.changed.WriteSnapshot(text); err != nil {
		return err
	}
	text.WriteString("}\n")
	sum, err := checksum(text.Bytes())
	if err != nil {
		return err
	}
	e.name = e.At.Format("2006-01-02T150405Z") + "-" + sum + ".json"
	return writeFile(filepath.Join(folder, e.name), text.Bytes())
}

func writeFile(path string, text []byte) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
