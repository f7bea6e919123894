package ddl

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

// Script reads files of statements, with the files that they include.
type Script struct {
	Syntax  *Syntax
	Files   fs.FS
	Session Session
	// KeepText keeps the text of each statement, and the statements that change only rows.
	KeepText bool
	// Each receives the statements in order. An error ends the reading.
	Each func(change.Statement) error
	// Missing receives the included files that could not be opened.
	Missing func(name string, where schema.Location)

	// transient is set when Each keeps nothing of a statement, so that its memory can be used again.
	transient  bool
	open, seen []string
}

// ReadFile reads a file, unless another has already included it.
func (s *Script) ReadFile(name string) error {
	if slices.Contains(s.seen, filepath.Clean(name)) {
		return nil
	}
	file, err := s.Files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	s.seen = append(s.seen, filepath.Clean(name))
	return s.Read(name, textfile.NewReader(file))
}

// Read reads UTF-8 text.
func (s *Script) Read(name string, text io.Reader) error {
	if s.open = append(s.open, name); len(s.open) == 1 {
		clear(s.Session.temporary) // each file has a connection of its own
	}
	defer func() { s.open = s.open[:len(s.open)-1] }()
	split := splitter{lexer: newLexer(s.Syntax, text, 64<<10), keepData: s.KeepText}
	p := &Parser{}
	for c, more := split.nextChunk(); more; c, more = split.nextChunk() {
		where := schema.Location{File: name, Line: int(c.line)}
		var err error
		switch {
		case c.include != "":
			err = s.include(c.include, where)
		case split.err == nil || errors.Is(split.err, io.EOF) || split.at(0) != eof:
			if !s.transient {
				p.columns = nil // the last statement still has them
			}
			*p = Parser{Syntax: s.Syntax, Session: &s.Session, file: name, tokens: c.tokens, columns: p.columns, definition: p.definition}
			err = s.Each(s.parse(p, c, where))
		}
		if err != nil {
			return err
		}
	}
	if unclosed, ok := errors.AsType[unclosedError](split.err); ok {
		return s.Each(change.Statement{Err: unclosed, Location: schema.Location{File: name, Line: int(unclosed.line)}})
	}
	if !errors.Is(split.err, io.EOF) {
		return fmt.Errorf("%s:%d: %w", name, split.line, split.err)
	}
	return nil
}

func (s *Script) parse(p *Parser, c chunk, where schema.Location) change.Statement {
	statement := change.Statement{Location: where, Err: c.err}
	if c.executes {
		statement.Err = try(p.block)
	} else if c.err == nil {
		statement.Err = try(p.statement)
	}
	if failure, ok := errors.AsType[syntaxError](statement.Err); ok && failure.line > 0 {
		statement.Location.Line = int(failure.line)
	}
	if statement.Table, statement.Dynamic = p.Table, p.dynamic; statement.Err == nil {
		statement.Changes = s.Session.withoutTemporary(p.changes)
	}
	for i := 0; s.Session.inTransaction && i < len(statement.Changes); i++ {
		if _, onlyDeclares := statement.Changes[i].Op.(change.Declare); !onlyDeclares {
			s.Session.uncommitted++
		}
	}
	statement.IfExists = p.ifExists
	if s.KeepText {
		statement.Text = joinLines(c.tokens)
		statement.Actions = joinLines(p.actions)
	}
	return statement
}

func (s *Script) include(name string, where schema.Location) error {
	if len(s.open) > maxIncludeDepth {
		return fmt.Errorf("%s: includes are nested deeper than the limit of %d", where, maxIncludeDepth)
	}
	local := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	beside := filepath.Join(filepath.Dir(where.File), local)
	for _, path := range []string{beside, beside + ".sql", local, local + ".sql"} {
		if s.Files == nil {
			break
		}
		if info, err := fs.Stat(s.Files, path); err == nil && info.Mode().IsRegular() {
			return s.ReadFile(path)
		}
	}
	s.Missing(name, where)
	return nil
}

// joinLines is Join for a whole statement, which keeps its line breaks. Some clients limit a line's length.
func joinLines(tokens []Token) string {
	var text strings.Builder
	start := 0
	for i, t := range tokens {
		if t.First && i > 0 {
			text.WriteString(Join(tokens[start:i]) + map[bool]string{true: "\n", false: "\n  "}[t.Is(")")])
			start = i
		}
	}
	return text.String() + Join(tokens[start:])
}
