// Package proposal reads a proposed change: DDL scripts, or a JSON request for a new table.
package proposal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/schema"
)

// Statement is a statement that was understood.
type Statement struct {
	change.Statement
	// Verb is its first word, in upper case.
	Verb string
	// Manual is set when Text cannot be run as it stands.
	Manual bool
	// Unlogged is set when the script has switched its session's logging off.
	Unlogged bool
	// Unbounded names the partitions of a request that were given no bounds.
	Unbounded []string
}

// IsDDL reports whether the statement defines something.
func (s *Statement) IsDDL() bool {
	return len(s.Changes) > 0 || slices.Contains([]string{"CREATE", "ALTER", "DROP"}, s.Verb)
}

// ChangesRows reports whether the statement writes rows, or runs code that may.
func (s *Statement) ChangesRows() bool {
	return !s.IsDDL() && dialect.Words("INSERT UPDATE DELETE MERGE REPLACE LOAD COPY WITH CALL DO DECLARE")[s.Verb] || s.Verb == "BEGIN" && s.Manual
}

// OnlySession reports whether nothing of the statement outlasts its session.
func (s *Statement) OnlySession() bool {
	return !s.IsDDL() && !s.ChangesRows() && dialect.Words("USE SET BEGIN START COMMIT END LOCK UNLOCK SELECT")[s.Verb] && !outlasts.MatchString(s.Text)
}

var outlasts = regexp.MustCompile(`(?i)\b(global|persist\w*|password|role|into)\b|\(`)

// Reader reads one side's scripts.
type Reader struct {
	*dialect.Dialect
	Catalog *schema.Catalog
	Files   fs.FS
	Stdin   io.Reader

	Statements []*Statement
	Caveats    []schema.Caveat
	script     ddl.Script
	missing    error
	unlogged   bool
}

// Read takes files, folders and "-" in order. What it cannot be sure of is an error.
func (r *Reader) Read(names []string) error {
	r.script = ddl.Script{Syntax: r.Syntax, Files: r.Files, KeepText: true, Each: r.take, Missing: func(name string, where schema.Location) {
		r.missing = fmt.Errorf("%s: it runs %s, which was not found", where, name)
	}}
	for _, name := range names {
		before := len(r.Statements)
		if err := errors.Join(r.readOne(name), r.missing); err != nil {
			return err
		}
		if len(r.Statements) == before && len(names) == 1 {
			return fmt.Errorf("%s holds no statement; give the change as %s DDL, or as a JSON request", name, r.Title)
		}
	}
	if len(names) > 0 && len(r.Statements) == 0 {
		return errors.New("none of the change's files holds a statement")
	}
	return nil
}

func (r *Reader) readOne(name string) error {
	if name == "-" && r.Stdin != nil {
		text, err := io.ReadAll(textfile.NewReader(r.Stdin))
		if err != nil {
			return fmt.Errorf("stdin: %w", err)
		}
		return r.readText("stdin", string(text))
	}
	if r.Files == nil {
		return fmt.Errorf("%s: no files were given to read it from", name)
	}
	if info, err := fs.Stat(r.Files, name); err != nil || !info.IsDir() {
		text, err := textfile.Read(r.Files, name)
		if err != nil {
			return err
		}
		return r.readText(name, text)
	}
	return r.readFolder(name)
}

// readFolder takes the requests first, since the scripts may go on to alter their tables.
func (r *Reader) readFolder(name string) error {
	before := len(r.Statements)
	err := fs.WalkDir(r.Files, name, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && file != name && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || !strings.HasSuffix(strings.ToLower(file), ".json") {
			return err
		}
		text, err := textfile.Read(r.Files, file)
		if err != nil || !strings.Contains(strings.ToLower(text), `"table_name"`) {
			return err
		}
		return r.readText(file, text)
	})
	if err != nil {
		return err
	}
	scripts, err := ddl.Scripts(r.Files, name)
	if len(scripts) == 0 && len(r.Statements) > before {
		return nil
	}
	for i := 0; err == nil && i < len(scripts); i++ {
		err = r.script.ReadFile(scripts[i])
	}
	return err
}

func (r *Reader) readText(name, text string) error {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		if err := r.readRequests(name, text); err != nil {
			return fmt.Errorf("%s%w", name, err)
		}
		return nil
	}
	return r.script.Read(name, strings.NewReader(text))
}

var mayHoldSecret = regexp.MustCompile(`(?i)passw|pwd|secret|credential|token|\bidentified\b|\bconnection\b`)

var setsLogging = regexp.MustCompile(`(?i)\bsql_log_bin\s*:?=\s*['"]?(0|off|false)?`)

func (r *Reader) take(read change.Statement) error {
	switch {
	case read.Err != nil:
		return fmt.Errorf("%s: %w", read.Location, read.Err)
	case read.Dynamic:
		return fmt.Errorf("%s: it runs DDL from a block of code, so what it does cannot be known; write the statements out", read.Location)
	}
	tokens := ddl.Tokenize(r.Syntax, read.Text)
	if len(tokens) == 0 {
		return nil
	}
	// Code with semicolons of its own needs its client's terminator.
	s := &Statement{Statement: read, Verb: tokens[0].Text, Manual: slices.ContainsFunc(tokens, func(t ddl.Token) bool { return t.Is(";") }) || tokens[0].Is("COPY")}
	if setting := setsLogging.FindStringSubmatch(s.Text); setting != nil && s.Verb == "SET" {
		r.unlogged = setting[1] != ""
	}
	s.Unlogged = r.unlogged
	definesTables := slices.ContainsFunc(s.Changes, func(c change.Change) bool {
		_, onlyDeclares := c.Op.(change.Declare)
		return !onlyDeclares
	})
	if !definesTables && mayHoldSecret.MatchString(s.Text) {
		s.Text, s.Manual = fmt.Sprintf("%s ... (as at %s; not shown, since it may hold a password)", s.Verb, s.Location), true
	} else if hidden := secret.HideInURLs(s.Text); hidden != s.Text {
		s.Text, s.Manual = hidden, true
	}
	r.Statements = append(r.Statements, s)
	return nil
}
