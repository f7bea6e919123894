// Package migration knows the conventions of migration tools and exports: which files of a
// folder run, in what order, and which parts of them are the way back.
package migration

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// ErrNoScript is the error for a folder in which nothing runs.
var ErrNoScript = errors.New("holds no .sql or .ddl file")

// Listing accounts for the files in a folder and below it.
type Listing struct {
	// Scripts are the files that run, in their order.
	Scripts []string
	// Caveats name the files that are left out, with one for each reason.
	Caveats []schema.Caveat
	// Gaps name the migrations that run and cannot be read.
	Gaps []schema.Gap
	// Tags are those by which files were found to be for one engine.
	Tags []string
}

// folder is a listing in the making. Each convention takes files out of it or orders them.
type folder struct {
	disk  fs.FS
	root  string
	files []*file

	// leftOut has the names for each of the reasons, which are in the order of their first use.
	leftOut map[string][]string
	reasons []string
	listing Listing
}

// List tells which files run for the engine that the tags describe.
func List(files fs.FS, root string, tags Tags) (Listing, error) {
	f := &folder{disk: files, root: root, leftOut: map[string][]string{}}
	if err := f.walk(); err != nil {
		return Listing{}, err
	}

	f.keepMigrations()
	f.sortByPath()
	f.keepEngine(tags)
	if err := f.followPlans(); err != nil {
		return Listing{}, err
	}
	f.leaveOutUndo()
	f.leaveOutSchemaDump()
	f.followFlyway()
	return f.finish()
}

// Scripts lists the files that run, for whichever engine.
func Scripts(files fs.FS, root string) ([]string, error) {
	listing, err := List(files, root, Tags{})
	return listing.Scripts, err
}

func (f *folder) pathOf(name string) string { return path.Join(f.root, name) }

// leaveOut takes out the files that match. The reason has to fit one file as well as many.
func (f *folder) leaveOut(reason string, matches func(*file) bool) {
	f.files = slices.DeleteFunc(f.files, func(file *file) bool {
		if !matches(file) {
			return false
		}
		f.note(reason, file.name)
		return true
	})
}

func (f *folder) note(reason, name string) {
	if f.leftOut[reason] == nil {
		f.reasons = append(f.reasons, reason)
	}
	f.leftOut[reason] = append(f.leftOut[reason], name)
}

func (f *folder) addGap(where schema.Location, reason string) {
	f.listing.Gaps = append(f.listing.Gaps, schema.Gap{Kind: schema.Unreadable, Reason: reason, Location: where})
}

func (f *folder) finish() (Listing, error) {
	for _, file := range f.files {
		if file.isScript {
			f.listing.Scripts = append(f.listing.Scripts, f.pathOf(file.name))
			continue
		}
		f.addGap(schema.Location{File: f.pathOf(file.name)}, "this migration is not SQL, and may change any table; "+
			"read the database live, or put its DDL in "+path.Base(file.name)+standInSuffix+" (an empty file if it has none)")
	}

	var explanation strings.Builder
	running := f.patternsOfRunning()
	for _, reason := range f.reasons {
		names := fold(f.leftOut[reason], running)
		if reason == replacedReason {
			names = sample(f.leftOut[reason])
		}
		f.listing.Caveats = append(f.listing.Caveats, schema.Caveat{What: names + " in " + f.root, Why: "left out as " + reason})
		fmt.Fprintf(&explanation, "; left out as %s: %s", reason, names)
	}
	if len(f.listing.Scripts) > 0 {
		return f.listing, nil
	}

	if len(f.listing.Gaps) > 0 {
		first := f.listing.Gaps[0]
		return f.listing, fmt.Errorf("%s %w; %s: %s", f.root, ErrNoScript, first.Location, first.Reason)
	}
	if explanation.Len() > 0 {
		return f.listing, fmt.Errorf("%s %w that runs%s", f.root, ErrNoScript, &explanation)
	}
	return f.listing, fmt.Errorf("%s %w", f.root, ErrNoScript)
}
