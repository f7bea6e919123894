package schema

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/driftcheck/driftcheck/internal/program/slab"
)

// maxHashPartitions is above the limit of every engine.
const maxHashPartitions = 1 << 20

// snapshotFile is a snapshot as it is decoded.
type snapshotFile struct {
	FormatVersion int `json:"format_version"`
	*Catalog
	Tables tableList `json:"tables"`
}

// ReadSnapshot reads what WriteSnapshot wrote, in this or any earlier release.
func ReadSnapshot(r io.Reader) (*Catalog, error) {
	// Unlike encoding/json, this decoder streams and scans the text once, which takes a third of the time.
	decoder := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), json.MatchCaseInsensitiveNames(true))
	file := snapshotFile{Catalog: &Catalog{}}
	err := file.decode(decoder)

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
	file.Reading = max(file.Reading, firstReading)
	if file.Reading >= LatestReading {
		file.Reading = 0
	}
	return file.Catalog, nil
}

// decode reads one JSON value, which must be all of the input.
func (f *snapshotFile) decode(decoder *jsontext.Decoder) error {
	err := json.UnmarshalDecode(decoder, f)
	_, afterValue := decoder.ReadToken()
	if err != nil {
		return withoutGoTypes(err)
	}
	if !errors.Is(afterValue, io.EOF) {
		return errors.New("text follows its end")
	}
	return nil
}

// withoutGoTypes words a decoder's error in terms of the file.
func withoutGoTypes(err error) error {
	failure, isSemantic := errors.AsType[*json.SemanticError](err)
	switch {
	case !isSemantic:
		return err
	case failure.Err != nil:
		return failure.Err
	}
	return fmt.Errorf("%s has an unexpected form", failure.JSONPointer)
}

// tableList checks each table as it is decoded.
type tableList []*Table

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *tableList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	opening, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if opening.Kind() != '[' {
		return errors.New("tables is not a list")
	}

	*l = tableList{}
	seen := map[Name]bool{}
	// Columns are decoded into one buffer, and then copied to a slice of just their size, which keeps memory low.
	var buffer []Column
	var columns slab.Of[Column]
	for decoder.PeekKind() != ']' {
		table := &Table{Columns: buffer[:0]}
		if err := json.UnmarshalDecode(decoder, table); err != nil {
			return err
		}
		buffer = table.Columns
		table.Columns = append(columns.Make(len(buffer)), buffer...)

		if table.Name == "" || seen[table.ID()] {
			return fmt.Errorf("table %d has no name, or one that was used before", len(*l)+1)
		}
		if err := table.validate(); err != nil {
			return err
		}
		seen[table.ID()] = true
		*l = append(*l, table)
	}

	_, err = decoder.ReadToken()
	return err
}

// validate refuses what no reader produces, and what the checks therefore do not expect.
func (t *Table) validate() error {
	for i := range t.Columns {
		if column := &t.Columns[i]; column.Name == "" || column.Type == "" {
			return fmt.Errorf("column %d of %s lacks a name or a type", i+1, t.ID())
		}
	}
	if level := t.Partitioning; level != nil && (level.Count < 0 || level.Count > maxHashPartitions) {
		return fmt.Errorf("%s has an impossible number of partitions", t.ID())
	}
	for _, constraint := range t.Constraints {
		if constraint.Kind == ForeignKey && constraint.References == nil {
			return fmt.Errorf("a foreign key of %s references nothing", t.ID())
		}
	}
	return nil
}
