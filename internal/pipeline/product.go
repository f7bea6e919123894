package pipeline

import (
	"fmt"
	"io/fs"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is a replication product.
type Product struct {
	// Kind is the name that users give it by.
	Kind string
	// Recognise reports whether a file is this product's. It is nil for a product without files.
	Recognise func(f File) bool
	// Files names its files in the error for a file that no product recognises, after "give".
	Files string
	// Folders are where it keeps its files, below a folder that a user names.
	Folders []string
	// Settings are the keys that can be set, in lower case.
	Settings []string
	// Build makes the pipeline. It is also called with no files, when only the Kind was given.
	Build func(in Input) (*Pipeline, error)
}

// File is one of a pipeline's files. Its text can hold passwords, so no message may repeat it.
type File struct {
	Name string
	Text string
	// InFolder is set when it was not named itself.
	InFolder bool
}

// Input is what a pipeline is built from.
type Input struct {
	Files []File
	// FS opens the files that those refer to.
	FS fs.FS
	// Settings win over the files.
	Settings Settings
	Wishes   Wishes
	Source   Side
	// Target is zero when only the source is checked.
	Target Side
}

// Side is a catalog with its dialect.
type Side struct {
	Catalog *schema.Catalog
	*dialect.Dialect
}

// DomainOf returns the values that a column of this side can hold.
func (s Side) DomainOf(column *schema.Column) value.Domain {
	return s.Domain(s.Catalog, column)
}

// RequireEngine refuses a source, or a target if there is one, that is neither the engine nor a fork of it.
func (in Input) RequireEngine(kind string, engine schema.Engine) error {
	const refusal = "%s needs %s on both sides, and the %s is %s"
	if in.Source.Family != engine {
		return fmt.Errorf(refusal, kind, engine, "source", in.Source.Engine)
	}
	if in.Target.Dialect != nil && in.Target.Family != engine {
		return fmt.Errorf(refusal, kind, engine, "target", in.Target.Engine)
	}
	return nil
}
