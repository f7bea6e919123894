package ddl

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// This file tells whether a script is whole. A text that is cut between two statements
// looks like any other, unless something at its start has announced how it will end.

// Dump describes the comments between which a program writes its script.
type Dump struct {
	Program string
	// Heading matches the comment that starts a dump.
	Heading *regexp.Regexp
	// IsFramed is set if the program puts more comment under its heading.
	// The same words directly above a statement are then a title that someone wrote.
	IsFramed bool
	// Closing starts the comment that ends it.
	Closing string
	// WholeClosing matches the end of that comment, where more may follow Closing. A line break after it is proof enough.
	WholeClosing *regexp.Regexp
}

// debt is something that a whole script still has to hold.
type debt struct {
	key   string
	where schema.Location
	fault error
}

// Owe notes that what starts at a line has to be ended. The fault is reported unless Settle is called with the key.
func (c *Client) Owe(key string, line int32, fault error) {
	where := schema.Location{File: c.file, Line: int(line)}
	if len(c.debts) < maxDebts {
		c.debts = append(c.debts, debt{key: key, where: where, fault: fault})
	}
}

// Owes reports whether a debt with this key is open.
func (c *Client) Owes(key string) bool {
	return slices.ContainsFunc(c.debts, func(d debt) bool { return d.key == key })
}

// Settle ends the latest debt with this key. An earlier one stays, since a whole dump may follow one that was cut.
func (c *Client) Settle(key string) {
	for i, d := range slices.Backward(c.debts) {
		if d.key == key {
			c.debts = slices.Delete(c.debts, i, i+1)
			return
		}
	}
}

// NoteEndlessDump notes that the file is a dump whose program was told to mark neither its start nor its end.
func (c *Client) NoteEndlessDump() { c.isEndlessDump = true }

// CutDump is the fault of a dump that lacks its last line.
func CutDump(program, lastLine string) error {
	return fmt.Errorf("the dump that starts here lacks its closing line (%s), so it was cut short and the rest is unknown; "+
		"run %s again, or put that line back if it was removed on purpose", lastLine, program)
}

var errCutInStatement = errors.New("the dump ends inside this statement, so it was cut short and the rest is unknown; " +
	"make it again, or add the semicolon if nothing else is missing")

func endlessDump(file string) schema.Caveat {
	return schema.Caveat{
		What: "whether " + file + " is whole",
		Why:  "it is a dump without a closing line, as --compact writes it",
	}
}

// followDumps pairs headings with closing lines. It is called at the end of a comment's line.
func (l *Lexer) followDumps(comment string) {
	for i := range l.dumps {
		switch dump := &l.dumps[i]; {
		case dump.Heading.MatchString(comment):
			isTitle := dump.IsFramed && l.nextLineIsCode()
			if !isTitle {
				l.client.Owe(dump.Closing, l.line, CutDump(dump.Program, dump.Closing))
			}
		case !strings.HasPrefix(comment, dump.Closing):
		case l.Byte(0) != eof, dump.WholeClosing == nil, dump.WholeClosing.MatchString(comment):
			l.client.Settle(dump.Closing)
		}
	}
}

// nextLineIsCode is asked at the end of a line.
func (l *Lexer) nextLineIsCode() bool {
	start := 1
	if l.Byte(0) == '\r' && l.Byte(1) == '\n' {
		start = 2
	}
	first := l.Byte(start)
	return first != eof && first != '-' && !isBlank(first)
}

// reportDebts reports the first thing that each file has left open. It waits for the
// end of the outermost file, since one file may begin a transaction that another commits.
func (s *Script) reportDebts() error {
	reported := map[string]bool{}
	for _, d := range s.run.client.debts {
		if reported[d.where.File] {
			continue
		}
		reported[d.where.File] = true
		if err := s.fault(d.where, d.fault); err != nil {
			return err
		}
	}
	return nil
}

// forgiveDebts is for a file whose rest was not read, and may well have settled them.
func (c *Client) forgiveDebts() {
	c.debts = slices.DeleteFunc(c.debts, func(d debt) bool { return d.where.File == c.file })
}

// finishEndlessDump says what can be said of such a dump. A folder may hold one for each table, so only the first is named.
func (s *Script) finishEndlessDump(name string, split *splitter) error {
	if split.client.Unterminated {
		return s.fault(schema.Location{File: name, Line: int(split.lastLine)}, errCutInStatement)
	}
	if !s.notedEndlessDump && !s.KeepText {
		s.notedEndlessDump = true
		s.note(endlessDump(name))
	}
	return nil
}
