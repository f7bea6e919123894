package ddl

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Script reads files of statements, with the files that they include.
type Script struct {
	Syntax *Syntax
	// Engine and Version describe the server that the script is for, as far as they are known.
	Engine  schema.Engine
	Version string
	Files   fs.FS
	Session Session
	// KeepText keeps the text of each statement, and the statements that change only rows.
	// No statement is then left out, so DDL that is rolled back is an error.
	KeepText bool
	// ReadsDefinitions says that each text is one table's definition, as a server prints it, and so can hide no other.
	ReadsDefinitions bool
	// Each receives the statements in order, and the faults of whole files. An error ends the reading.
	Each func(change.Statement) error
	// Missing receives the included files that could not be opened.
	Missing func(name string, where schema.Location)
	// Watch, if set, reads each statement once more when Each has had it, and those that its code has run.
	Watch func(statement *Parser, changes []change.Change)
	// Note, if set, receives what was not checked.
	Note func(schema.Caveat)

	// transient is set when Each keeps nothing of a statement, so that its memory can be used again.
	transient bool
	// depth counts the files that are open.
	depth int
	// uses holds the files that have been opened, by their clean path.
	uses map[string]*fileUse
	// afterFolder lists the files for FinishFolder.
	afterFolder []string
	databases   databases
	run         clientRun

	// transaction is nil outside one.
	transaction *transaction
	// hasRunDDL is set once a statement has changed something inside a database.
	hasRunDDL        bool
	notedEndlessDump bool
}

// clientRun is the state of the client that runs one file with all that it includes.
type clientRun struct {
	client *Client
	// folder is the client's working folder.
	folder string
	// written holds the files that the script has sent output to.
	written map[string]bool
	// manualCommit is set while the client begins a transaction before each statement that is outside one.
	manualCommit bool
	// undecided is set while it is not known whether the current text runs.
	undecided bool
	exited    bool
}

// Read reads UTF-8 text.
func (s *Script) Read(name string, text io.Reader) error {
	if s.depth > 0 {
		return s.readTranscript(name, text, s.read)
	}

	s.run = clientRun{client: newClient(s.Syntax), folder: filepath.Dir(name), written: map[string]bool{}}
	s.run.client.Engine = s.Engine
	s.run.client.Version = s.Version
	s.databases.startFile()
	if s.Session.state != nil {
		s.Session.state.Reconnect()
	}
	if err := s.readTranscript(name, text, s.read); err != nil {
		return err
	}
	if err := s.abandonTransaction(); err != nil {
		return err
	}
	return s.reportDebts()
}

func (s *Script) read(name string, text io.Reader) error {
	client := s.run.client
	outerFile := client.file
	client.file = name
	s.depth++
	defer func() {
		s.depth--
		client.file = outerFile
	}()

	split := newSplitter(s.Syntax, client, text, s.KeepText)
	parser := &Parser{}
	undecided := s.run.undecided
	for {
		split.keepData = s.KeepText || s.Session.code.callsInRows
		c, more := split.nextChunk()
		if !more {
			return s.finish(name, split)
		}
		c.undecided = c.undecided || undecided
		s.run.undecided = c.undecided

		where := schema.Location{File: name, Line: int(c.line)}
		var err error
		if c.command != nil {
			err = s.obey(c.command, where)
		} else if !split.cutShort() {
			err = s.send(parser, c, where)
		}
		if err != nil {
			return err
		}

		leaves := c.command != nil && (c.command.Action == Leave || c.command.Action == Exit)
		if leaves && !c.undecided || s.run.exited {
			return s.leave(split, where)
		}
	}
}

// obey carries out a command to the client.
func (s *Script) obey(command *Command, where schema.Location) error {
	if command.Err != nil {
		return s.fault(where, command.Err)
	}

	switch command.Action {
	case RunFile:
		return s.include(command, where)
	case WriteFile:
		s.run.written[withoutExtension(command.Name)] = true
	case ChangeFolder:
		s.changeFolder(command.Name)
	case Connect:
		return s.connect(command)
	case CommitByHand, CommitEach:
		s.run.manualCommit = command.Action == CommitByHand
	case Leave, Exit:
		if s.run.undecided {
			return s.mayLeave(where)
		}
		s.run.exited = command.Action == Exit
	}
	return nil
}

// mayLeave follows a command that may or may not end the script. Before all DDL it only
// guards against a wrong start, since with it there would be no schema to compare.
func (s *Script) mayLeave(where schema.Location) error {
	if !s.hasRunDDL && s.transaction == nil {
		return nil
	}
	return s.fault(where, errMayLeave)
}

// connect starts a new session. The client's variables outlast the old one.
func (s *Script) connect(command *Command) error {
	err := s.abandonTransaction()
	if s.Session.state != nil {
		s.Session.state.Reconnect()
	}
	if !command.KeepsSchema {
		s.Session.Schema = command.Schema
	}
	if command.Name != "" {
		s.databases.current = command.Name
	}
	s.run.client.Lexicon = s.Syntax.Lexicon
	s.run.client.settings = nil
	return err
}

// leave ends a file at a command that says so.
func (s *Script) leave(split *splitter, where schema.Location) error {
	for split.SkipBlanks(); split.acceptTerminator(); {
		split.SkipBlanks()
	}
	if split.Byte(0) == eof {
		return s.finish(where.File, split)
	}
	s.note(schema.Caveat{What: "the text after " + where.String(), Why: "the client stops there, and never runs it"})
	return nil
}

func (s *Script) note(caveat schema.Caveat) {
	if s.Note != nil {
		s.Note(caveat)
	}
}

// fault reports something that concerns no one table, and that no rollback undoes.
func (s *Script) fault(where schema.Location, err error) error {
	return s.Each(change.Statement{Location: where, Err: err})
}

// finish reports what ended a file, unless that was its end, or else the first thing that is still open there.
func (s *Script) finish(name string, split *splitter) error {
	at := func(line int32) schema.Location { return schema.Location{File: name, Line: int(line)} }
	isEndlessDump := split.client.isEndlessDump
	split.client.isEndlessDump = false

	unclosed, isUnclosed := errors.AsType[unclosedError](split.err)
	switch {
	case isUnclosed:
		split.client.forgiveDebts()
		return s.fault(at(unclosed.line), unclosed)
	case !errors.Is(split.err, io.EOF):
		return fmt.Errorf("%s:%d: %w", name, split.line, split.err)
	case split.executableLine > 0:
		split.client.forgiveDebts()
		return s.fault(at(split.executableLine), unclosedError{what: "comment"})
	case len(split.branches) > 0:
		return s.fault(at(split.branches[0].line), unclosedError{what: "conditional"})
	case isEndlessDump:
		return s.finishEndlessDump(name, split)
	}
	return nil
}

// execute reads a statement and passes it on. It reports whether that was DDL.
func (s *Script) execute(p *Parser, c chunk, where schema.Location) (wasDDL bool, err error) {
	schemaBefore := s.Session.Schema
	statement := s.parse(p, c, where)

	wasDDL = isDDL(statement)
	s.hasRunDDL = s.hasRunDDL || slices.ContainsFunc(statement.Changes, staysInDatabase)
	hasBearing := c.isInDoubt() && (wasDDL || s.Session.Schema != schemaBefore || choosesSchema(c.tokens))
	switch {
	case hasBearing && c.unknownVariable != "":
		statement.Err = unknownVariableError(c.unknownVariable)
		statement.Changes = nil
	case hasBearing && statement.Err == nil:
		statement.Err = errUndecided
	}
	s.databases.confine(&statement)

	// What is left open hides the text after it, which may be about any table.
	hidesOthers := c.hidesText && !s.ReadsDefinitions
	if c.unclosed != nil && (hidesOthers || statement.Err == nil) {
		if statement.Table.Name == "" {
			statement.Err = nil
		}
		if err := s.fault(where, c.unclosed); err != nil {
			return wasDDL, err
		}
	}
	if err := s.Each(statement); err != nil {
		return wasDDL, err
	}
	s.watch(p, statement)
	return wasDDL, nil
}

// isInDoubt reports whether only the client knows what the statement says, or whether it runs.
func (c chunk) isInDoubt() bool { return c.unknownVariable != "" || c.undecided }

func (s *Script) watch(p *Parser, whole change.Statement) {
	if s.Watch == nil || whole.Err != nil || s.databases.isElsewhere() {
		return
	}
	ran := p.ran
	if len(ran) == 0 {
		ran = []effect{{tokens: p.tokens, changes: whole.Changes}}
	}
	for _, statement := range ran {
		s.Watch(&Parser{Syntax: s.Syntax, Session: &s.Session, file: p.file, tokens: statement.tokens}, statement.changes)
	}
}

// isDDL reports whether a statement changes something that a catalog holds, or may do so.
func isDDL(statement change.Statement) bool {
	return statement.Err != nil || slices.ContainsFunc(statement.Changes, func(c change.Change) bool {
		switch op := c.Op.(type) {
		case change.Declare:
			return false
		case change.CreateSchema:
			return op != change.CreateSchema{} // a database with no settings
		}
		return true
	})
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
	} else if err == nil && !p.Done() && !s.onlyEndsTransaction(p) {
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
		statement.Text = JoinLines(c.tokens)
		statement.Actions = JoinLines(p.actions)
	}
	return statement
}
