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
	transient bool
	// depth counts the files that are open.
	depth int
	// seen lists the files that have been opened.
	seen []string
}

// ReadFile reads a file, unless another has already included it.
func (s *Script) ReadFile(name string) error {
	path := filepath.Clean(name)
	if slices.Contains(s.seen, path) {
		return nil
	}

	file, err := s.Files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()

	s.seen = append(s.seen, path)
	return s.Read(name, textfile.NewReader(file))
}

// Read reads UTF-8 text.
func (s *Script) Read(name string, text io.Reader) error {
	if s.depth == 0 && s.Session.state != nil {
		s.Session.state.Reconnect()
	}
	s.depth++
	defer func() { s.depth-- }()

	split := newSplitter(s.Syntax, text, s.KeepText)
	parser := &Parser{}
	for {
		c, more := split.nextChunk()
		if !more {
			return s.finish(name, split)
		}

		where := schema.Location{File: name, Line: int(c.line)}
		var err error
		if c.include != "" {
			err = s.include(c.include, where)
		} else if !split.cutShort() {
			err = s.Each(s.parse(parser, c, where))
		}
		if err != nil {
			return err
		}
	}
}

// finish reports what ended a file, unless that was its end.
func (s *Script) finish(name string, split *splitter) error {
	if unclosed, isUnclosed := errors.AsType[unclosedError](split.err); isUnclosed {
		return s.Each(change.Statement{Err: unclosed, Location: schema.Location{File: name, Line: int(unclosed.line)}})
	}
	if !errors.Is(split.err, io.EOF) {
		return fmt.Errorf("%s:%d: %w", name, split.line, split.err)
	}
	return nil
}

// parse reads a statement with the parser of the one before it, whose scratch space it keeps.
func (s *Script) parse(p *Parser, c chunk, where schema.Location) change.Statement {
	if !s.transient {
		p.scratch.columns = nil // the last statement still has them
	}
	*p = Parser{
		Syntax:  s.Syntax,
		Session: &s.Session,
		file:    where.File,
		tokens:  c.tokens,
		scratch: p.scratch,
	}

	err := c.err
	if c.runsResult {
		err = try(func() { p.Block(c.tokens) })
	} else if err == nil {
		err = try(p.statement)
	}
	if failure, isSyntax := errors.AsType[syntaxError](err); isSyntax && failure.line > 0 {
		where.Line = int(failure.line)
	}

	statement := change.Statement{
		Location: where,
		Err:      err,
		Table:    p.Table,
		Dynamic:  p.dynamic,
		IfExists: p.ifExists,
	}
	if err == nil {
		statement.Changes = p.changes
	}
	if s.Session.state != nil {
		statement.Changes = s.Session.state.Observe(statement.Changes)
	}
	if s.KeepText {
		statement.Text = joinLines(c.tokens)
		statement.Actions = joinLines(p.actions)
	}
	return statement
}

func (s *Script) include(name string, where schema.Location) error {
	if s.depth > maxIncludeDepth {
		return fmt.Errorf("%s: includes are nested deeper than the limit of %d", where, maxIncludeDepth)
	}

	path, found := s.find(name, filepath.Dir(where.File))
	if !found {
		s.Missing(name, where)
		return nil
	}
	return s.ReadFile(path)
}

// find looks for an included file beside the one that includes it, then in the working folder.
func (s *Script) find(name, folder string) (path string, found bool) {
	if s.Files == nil {
		return "", false
	}

	local := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	beside := filepath.Join(folder, local)
	for _, path := range []string{beside, beside + ".sql", local, local + ".sql"} {
		info, err := fs.Stat(s.Files, path)
		if err == nil && info.Mode().IsRegular() {
			return path, true
		}
	}
	return "", false
}
