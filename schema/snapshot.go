package schema

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

const snapshotVersion = 1

type snapshot struct {
	FormatVersion int `json:"format_version"`
	*Catalog
	// Tables hides the catalog's own, which are streamed one at a time.
	Tables *struct{} `json:"tables,omitempty"`
}

// WriteSnapshot writes the catalog as JSON, with a line for each column so that
// two snapshots compare well in version control.
func (c *Catalog) WriteSnapshot(w io.Writer) error {
	head := *c
	if head.Gaps == nil {
		head.Gaps = []Gap{}
	}
	text, err := json.MarshalIndent(snapshot{FormatVersion: snapshotVersion, Catalog: &head}, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s,\n  \"tables\": [", bytes.TrimSuffix(text, []byte("\n}")))
	for i, t := range c.Tables {
		if text, err = json.Marshal(t); err != nil {
			return err
		}
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		// Inside a JSON string these quotes would be escaped, so only structure matches.
		fmt.Fprintf(out, "\n    %s", bytes.ReplaceAll(text, []byte(`{"name":`), []byte("\n      {\"name\":")))
	}
	fmt.Fprint(out, "\n  ]\n}\n")
	return out.Flush()
}
