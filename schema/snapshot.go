package schema

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"unique"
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

// ReadSnapshot reads what WriteSnapshot wrote, in this or any earlier release.
func ReadSnapshot(r io.Reader) (*Catalog, error) {
	decoder := json.NewDecoder(r)
	head, tables, err := splitSnapshot(decoder)
	file := snapshot{Catalog: &Catalog{}}
	// A newer format explains any other fault, so the version is judged first.
	err = errors.Join(err, json.Unmarshal(head, &file))
	switch {
	case file.FormatVersion > snapshotVersion:
		return nil, fmt.Errorf("snapshot format version %d is newer than this release reads (%d); upgrade driftcheck",
			file.FormatVersion, snapshotVersion)
	case err != nil:
		return nil, fmt.Errorf("the snapshot is damaged or cut off near byte %d (%w); take it again", decoder.InputOffset(), err)
	case file.FormatVersion < 1 || file.Engine == "" || tables == nil:
		return nil, errors.New("not a snapshot: it lacks format_version, engine or tables; write one with `driftcheck snapshot`")
	}
	file.Catalog.Tables = tables
	return file.Catalog, nil
}

// splitSnapshot decodes the tables one by one, which keeps memory low, and
// returns the other members as a JSON object.
func splitSnapshot(decoder *json.Decoder) (head []byte, tables []*Table, err error) {
	members := map[string]json.RawMessage{}
	err = eachIn(decoder, '{', func() error {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		if key != "tables" {
			var raw json.RawMessage
			err = decoder.Decode(&raw)
			if err == nil {
				members[fmt.Sprint(key)] = raw
			}
			return err
		}
		tables, err = decodeTables(decoder)
		return err
	})
	if err == nil && decoder.More() {
		err = errors.New("text follows its end")
	}
	head, headErr := json.Marshal(members)
	return head, tables, errors.Join(err, headErr)
}

func decodeTables(decoder *json.Decoder) ([]*Table, error) {
	tables, seen := []*Table{}, map[Name]bool{}
	var scratch []Column
	err := eachIn(decoder, '[', func() error {
		clear(scratch[:cap(scratch)])
		t := &Table{Columns: scratch[:0]}
		if err := decoder.Decode(t); err != nil {
			return err
		}
		scratch, t.Columns = t.Columns, slices.Clone(t.Columns)
		if t.Name == "" || seen[t.ID()] {
			return fmt.Errorf("table %d has no name, or one that was used before", len(tables)+1)
		}
		for i := range t.Columns {
			c := &t.Columns[i]
			if c.Name == "" || c.Type == "" {
				return fmt.Errorf("column %d of %s lacks a name or a type", i+1, t.ID())
			}
			c.Type = unique.Make(c.Type).Value()
		}
		for _, k := range t.Constraints {
			if k.Kind == ForeignKey && k.References == nil {
				return fmt.Errorf("a foreign key of %s references nothing", t.ID())
			}
		}
		seen[t.ID()] = true
		tables = append(tables, t)
		return nil
	})
	return tables, err
}

func eachIn(decoder *json.Decoder, open json.Delim, read func() error) error {
	token, err := decoder.Token()
	if err != nil {
		return err
	}
	if token != open {
		return fmt.Errorf("expected %s", open)
	}
	for decoder.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}
