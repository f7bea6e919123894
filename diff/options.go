package diff

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// Options says what to compare and how. The zero value compares everything, with no pipeline named.
type Options struct {
	// Schemas are "SRC" or "SRC=TGT".
	Schemas []string
	// Tables and Exclude are globs, "table" or "schema.table", that ignore case.
	Tables, Exclude []string
	Mappings        []Mapping
	Pipeline        Pipeline

	// AsOf is today, for date partitions. The default is when the catalog was read.
	AsOf time.Time
	// Horizon is how far ahead date partitions must reach. The default is 45 days.
	Horizon time.Duration

	// Rules changes the severity of rules, by id.
	Rules map[string]Severity
	// FailOn is the least severity for which Report.Failed is true. The default is Error.
	FailOn Severity
}

// Mapping says where a table goes, when that is not the table of the same name.
type Mapping struct {
	// Source is a glob. Target is "table" or "schema.table", where * is the source's name.
	Source, Target string
	// Columns maps source columns to target columns.
	Columns map[string]string
	// Omit lists the source columns that are not replicated.
	Omit []string
	// Key names the columns that identify a row, where no constraint does.
	Key []string
}

// Pipeline names what carries the rows.
type Pipeline struct {
	// Inputs are kinds, such as "goldengate", and paths in Files of a pipeline's own files or folders.
	Inputs []string
	Files  fs.FS
	// Settings are the product's settings, which win over its files.
	Settings map[string]string
}

const defaultHorizon = 45 * 24 * time.Hour

func (o Options) validate() error {
	if o.FailOn != "" && o.FailOn.rank() < 0 {
		return fmt.Errorf("cannot fail on %q; use error, warning, info or never", o.FailOn)
	}
	var ids []string
	for _, r := range rules {
		ids = append(ids, r.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(o.Rules)) {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("unknown rule %q%s", id, suggest.Hint(id, ids))
		}
		if severity := o.Rules[id]; severity != Off && severity.rank() < 1 {
			return fmt.Errorf("rule %s cannot be %q; use error, warning, info or off", id, severity)
		}
	}
	return nil
}
