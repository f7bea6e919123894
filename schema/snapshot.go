package schema

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
)

// snapshotVersion is the format that is written, and the newest that is read.
const snapshotVersion = 1

// firstReading is that of a snapshot which states none.
const firstReading = 1

// snapshotHead is all of a snapshot but its tables.
type snapshotHead struct {
	FormatVersion int `json:"format_version"`
	*Catalog
	// Tables hides the catalog's own, which are written one at a time.
	Tables *struct{} `json:"tables,omitempty"`
}

// WriteSnapshot writes the catalog as JSON, with a line for each column so that
// two snapshots compare well in version control.
func (c *Catalog) WriteSnapshot(w io.Writer) error {
	head, err := c.marshalHead()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s,\n  \"tables\": [", head)

	for i, table := range c.Tables {
		text, err := marshalTable(table)
		if err != nil {
			return err
		}
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		fmt.Fprintf(out, "\n    %s", text)
	}

	fmt.Fprint(out, "\n  ]\n}\n")
	return out.Flush()
}

// marshalHead leaves the object open, for the tables to follow.
func (c *Catalog) marshalHead() ([]byte, error) {
	head := *c
	head.Reading = cmp.Or(head.Reading, LatestReading)
	if head.Reading == firstReading {
		head.Reading = 0
	}
	if head.Gaps == nil {
		head.Gaps = []Gap{}
	}
	text, err := json.MarshalIndent(snapshotHead{FormatVersion: snapshotVersion, Catalog: &head}, "", "  ")
	return bytes.TrimSuffix(text, []byte("\n}")), err
}

// marshalTable starts a line for each column, constraint, index and partition that has a name.
func marshalTable(table *Table) ([]byte, error) {
	// Inside a JSON string these quotes would be escaped, so only structure matches.
	const namedObject = `{"name":`

	text, err := json.Marshal(table)
	return bytes.ReplaceAll(text, []byte(namedObject), []byte("\n      "+namedObject)), err
}
