// Package proposal reads a proposed change: DDL scripts, or a JSON request for a new table.
//
// A plan prints the user's statements as its steps, so the reading is stricter than that of a
// schema file. A statement that is not understood is an error and not a gap, the statements that
// change only rows are kept, and text that may hold a password is withheld. A request is rendered
// as DDL and read back, so that from there on it is a script like any other.
package proposal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/ddl/migration"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

// Reader reads one side's scripts.
type Reader struct {
	Dialect *dialect.Dialect
	// Catalog is the side as it is now, for which a request's DDL is written.
	Catalog *schema.Catalog
	Files   fs.FS
	Stdin   io.Reader
	// Since, if set, is an older copy of the folder that is read. Only what that lacks is the change.
	Since string

	// Statements and Caveats are what Read has found.
	Statements []*Statement
	Caveats    []schema.Caveat

	script ddl.Script
	// editor has the side as the statements so far leave it, for the guards that ask what exists.
	editor *change.Editor
	// missingInclude is set once a script has named a file that is not there.
	missingInclude error
	// loggingOff is set while the scripts have switched their session's logging off.
	loggingOff bool
}

// Read takes files, folders and "-" in order. What it cannot be sure of is an error.
func (r *Reader) Read(names []string) error {
	r.script = ddl.Script{
		Syntax:   r.Dialect.Syntax,
		Engine:   r.Dialect.Engine,
		Files:    r.Files,
		Version:  r.Catalog.Version,
		Note:     r.addCaveat,
		KeepText: true,
		Each:     r.addStatement,
		Missing: func(name string, where schema.Location) {
			r.missingInclude = fmt.Errorf("%s: it runs %s, which was not found", where, name)
		},
	}

	r.editor = change.NewEditor(r.Catalog, r.Dialect.Syntax.Behavior)
	r.script.Session.Exists = change.NewEditor(r.Catalog, r.Dialect.Syntax.Behavior).Has
	r.script.Session.AnswerGuardsFrom(r.editor)

	for _, name := range names {
		err := r.readInput(name)
		if err != nil || r.missingInclude != nil {
			return errors.Join(err, r.missingInclude)
		}
	}

	if len(r.Statements) > 0 || len(names) == 0 {
		return nil
	}
	// An empty migration keeps the versions of two engines in step. An empty pipe is a command that failed.
	if slices.Contains(names, "-") {
		return fmt.Errorf("- holds no statement; give the change as %s DDL, or as a JSON request", r.Dialect.Title)
	}
	r.addCaveat(schema.Caveat{What: "a change", Why: "there is no new statement in " + strings.Join(names, ", ")})
	return nil
}

func (r *Reader) addCaveat(caveat schema.Caveat) {
	r.Caveats = append(r.Caveats, caveat)
}

func (r *Reader) readInput(name string) error {
	if name == "-" && r.Stdin != nil {
		text, err := textfile.ReadInput(r.Files, r.Stdin, name)
		if err != nil {
			return err
		}
		return r.readText("stdin", text)
	}

	if r.Files == nil {
		return fmt.Errorf("%s: no files were given to read it from", name)
	}
	if info, err := fs.Stat(r.Files, name); err == nil && info.IsDir() {
		return r.readFolder(name)
	}
	text, err := textfile.Read(r.Files, name)
	if err != nil {
		return err
	}
	return r.readText(name, text)
}

// readFolder takes the requests first, since the scripts may go on to alter their tables.
func (r *Reader) readFolder(folder string) error {
	before := len(r.Statements)
	if err := r.readRequestsIn(folder); err != nil {
		return err
	}
	hasRequests := len(r.Statements) > before

	listing, err := migration.List(r.Files, folder, dialects.FileTags(r.Dialect.Engine))
	if errors.Is(err, migration.ErrNoScript) && hasRequests {
		return nil
	}
	if err != nil {
		return err
	}
	if len(listing.Gaps) > 0 {
		return fmt.Errorf("%s: %s", listing.Gaps[0].Location, listing.Gaps[0].Reason)
	}

	r.Caveats = append(r.Caveats, listing.Caveats...)
	for _, script := range listing.Scripts {
		isNew, err := r.isNew(folder, script)
		if err != nil {
			return err
		}
		if !isNew {
			continue
		}
		if err := r.script.ReadFile(script); err != nil {
			return err
		}
	}
	return nil
}

// readRequestsIn passes over hidden folders, and the JSON files of other tools.
func (r *Reader) readRequestsIn(folder string) error {
	return fs.WalkDir(r.Files, folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != folder && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || !strings.HasSuffix(strings.ToLower(path), ".json"):
			return nil
		}

		text, err := textfile.Read(r.Files, path)
		if err != nil {
			return err
		}
		if !strings.Contains(strings.ToLower(text), `"table_name"`) {
			return nil
		}
		if isNew, err := r.isNew(folder, path); !isNew {
			return err
		}
		return r.readText(path, text)
	})
}

func (r *Reader) readText(name, text string) error {
	start := strings.TrimSpace(text)
	if strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		return r.readRequests(name, textfile.PlainSpaces(text))
	}
	return r.script.Read(name, strings.NewReader(text))
}

func (r *Reader) addStatement(parsed change.Statement) error {
	if parsed.Err != nil {
		return fmt.Errorf("%s: %w", parsed.Location, parsed.Err)
	}
	for _, made := range parsed.Changes {
		if _, renames := made.Op.(change.RenameSchema); renames {
			return fmt.Errorf("%s: a plan cannot follow a schema to a new name; "+
				"create the new schema, and move each table with ALTER TABLE ... SET SCHEMA", parsed.Location)
		}
	}
	tokens := ddl.Tokenize(r.Dialect.Syntax, parsed.Text)
	if len(tokens) == 0 {
		return nil
	}

	statement := newStatement(parsed, tokens)
	if statement.Verb == "SET" {
		if off, found := loggingSetting(r.Dialect.Syntax, tokens); found {
			r.loggingOff = off
		}
	}
	statement.Unlogged = r.loggingOff
	if statement.ChangesRows() {
		statement.noteWrites(r.Dialect.Syntax, tokens)
	}
	for _, made := range parsed.Changes {
		_ = r.editor.Apply(made) // the plan reports a change that cannot be made
	}
	r.Statements = append(r.Statements, statement)
	return nil
}
