package schema

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/driftcheck/driftcheck/internal/program/slab"
)

// ReadSnapshot reads what WriteSnapshot wrote, in this or any earlier release.
func ReadSnapshot(r io.Reader) (*Catalog, error) {
	// Unlike encoding/json, this decoder streams and scans the text once, which takes a third of the time.
	decoder := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), json.MatchCaseInsensitiveNames(true))
	file := struct {
		FormatVersion int `json:"format_version"`
		*Catalog
		Tables tableList `json:"tables"`
	}{Catalog: &Catalog{}}
	err := json.UnmarshalDecode(decoder, &file)
	if _, rest := decoder.ReadToken(); err == nil && !errors.Is(rest, io.EOF) {
		err = errors.New("text follows its end")
	}
	if failure, ok := errors.AsType[*json.SemanticError](err); ok {
		err = cmp.Or(failure.Err, fmt.Errorf("%s has an unexpected form", failure.JSONPointer))
	}
	// A newer format explains any other fault, so the version is judged first.
	switch {
	case file.FormatVersion > snapshotVersion:
		return nil, fmt.Errorf("snapshot format version %d is newer than this release reads (%d); upgrade driftcheck",
			file.FormatVersion, snapshotVersion)
	case err != nil:
		return nil, fmt.Errorf("the snapshot is damaged or cut off near byte %d (%w); take it again", decoder.InputOffset(), err)
	case file.FormatVersion < 1 || file.Engine == "" || file.Tables == nil:
		return nil, errors.New("not a snapshot: it lacks format_version, engine or tables; write one with `driftcheck snapshot`")
	}
	file.Catalog.Tables = file.Tables
	return file.Catalog, nil
}

// tableList decodes each table's columns in one reused buffer, which keeps memory low.
type tableList []*Table

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *tableList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return cmp.Or(err, errors.New("tables is not a list"))
	}
	*l = tableList{}
	seen := map[Name]bool{}
	var scratch []Column
	var columns slab.Of[Column]
	for decoder.PeekKind() != ']' {
		t := &Table{Columns: scratch[:0]}
		if err := json.UnmarshalDecode(decoder, t); err != nil {
			return err
		}
		scratch, t.Columns = t.Columns, append(columns.Make(len(t.Columns)), t.Columns...)
		if t.Name == "" || seen[t.ID()] {
			return fmt.Errorf("table %d has no name, or one that was used before", len(*l)+1)
		}
		if err := t.wellFormed(); err != nil {
			return err
		}
		seen[t.ID()], *l = true, append(*l, t)
	}
	_, err := decoder.ReadToken()
	return err
}

func (t *Table) wellFormed() error {
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Name == "" || c.Type == "" {
			return fmt.Errorf("column %d of %s lacks a name or a type", i+1, t.ID())
		}
	}
	if level := t.Partitioning; level != nil && (level.Count < 0 || level.Count > 1<<20) {
		return fmt.Errorf("%s has an impossible number of partitions", t.ID())
	}
	for _, k := range t.Constraints {
		if k.Kind == ForeignKey && k.References == nil {
			return fmt.Errorf("a foreign key of %s references nothing", t.ID())
		}
	}
	return nil
}
