package ddl

import (
	"errors"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// This file follows transactions, where they take in DDL. Statements are held back as tokens until their
// transaction ends. What is rolled back is never parsed, so neither the session nor the catalog needs an undo.

type transaction struct {
	start schema.Location
	// implicit is set if the client began it, and not the script.
	implicit   bool
	held       []heldStatement
	savepoints []savepoint
}

type heldStatement struct {
	chunk
	where schema.Location
	// refusal is the error that its DDL earns, if it holds any.
	refusal *change.Statement
}

type savepoint struct {
	name string
	// held is how many statements came before it.
	held int
}

// ErrUncommitted is the fault of a transaction that is open when its connection closes.
var ErrUncommitted = errors.New("a transaction starts here and is never committed; " +
	"add its COMMIT, or check that the file is whole")

var (
	errRolledBack = errors.New("it rolls back DDL; remove that DDL from the change")
	errTwoPhase   = errors.New("it leaves DDL to a two-phase commit, whose outcome cannot be known; " +
		"use COMMIT, or read the database live")
	errMayUndo = errors.New("whether this undoes DDL depends on a condition whose value the script does not state; " +
		"set its variable at the top of the script, or read the database live")
	errNoSavepoint = errors.New("its transaction has no savepoint of that name")
)

// send does with a statement what the server would.
func (s *Script) send(p *Parser, c chunk, where schema.Location) error {
	head := Parser{tokens: c.tokens}
	begins := s.Syntax.Traits.TransactionalDDL && (head.Is("BEGIN") || head.Is("START", "TRANSACTION"))
	if s.transaction == nil && (begins || s.run.manualCommit) {
		s.transaction = &transaction{start: where, implicit: !begins}
	}
	open := s.transaction
	if open == nil {
		_, err := s.execute(p, c, where)
		return err
	}

	ends := open.follow(&head, &c, where, s.KeepText)
	c.tokens = slices.Clone(c.tokens) // the next statement reuses them
	open.held = append(open.held, heldStatement{chunk: c, where: where})
	if !ends {
		return nil
	}

	_, err := s.endTransaction(p)
	if Contains(c.tokens, "CHAIN") && !Contains(c.tokens, "NO") {
		s.transaction = &transaction{start: where}
	}
	return err
}

// follow takes in a statement before it is held, and reports whether it ends the transaction.
func (t *transaction) follow(head *Parser, c *chunk, where schema.Location, keepAll bool) (ends bool) {
	undoes := head.IsAny("ROLLBACK", "ABORT")
	switch {
	case head.Ahead(1).Is("PREPARED"):
	case head.Is("SAVEPOINT"):
		t.savepoints = append(t.savepoints, savepoint{name: savepointName(c.tokens), held: len(t.held)})
	case head.Is("RELEASE"):
		if at := t.findSavepoint(c); at >= 0 {
			t.savepoints = t.savepoints[:at]
		}
	case undoes && Contains(c.tokens, "TO"):
		if at := t.findSavepoint(c); at >= 0 {
			t.savepoints = t.savepoints[:at+1]
			t.undo(t.savepoints[at].held+1, c, where, keepAll)
		}
	case undoes:
		t.undo(0, c, where, keepAll)
		return true
	case head.Is("PREPARE", "TRANSACTION"):
		t.refuse(0, change.Statement{Location: where, Err: errTwoPhase})
		return true
	}
	return head.IsAny("COMMIT", "END") && !head.Ahead(1).Is("PREPARED")
}

// onlyEndsTransaction reports whether the grammar has nothing to add to what send has done with a statement.
func (s *Script) onlyEndsTransaction(p *Parser) bool {
	return s.Syntax.Traits.TransactionalDDL && (p.Is("ABORT") || p.Is("PREPARE", "TRANSACTION"))
}

func savepointName(tokens []Token) string {
	name := tokens[len(tokens)-1]
	if name.Kind == Word {
		return strings.ToLower(name.Text)
	}
	return name.Text
}

// findSavepoint finds the latest savepoint that a statement names. If there is none, the statement fails.
func (t *transaction) findSavepoint(c *chunk) int {
	name := savepointName(c.tokens)
	for at, point := range slices.Backward(t.savepoints) {
		if point.name == name {
			return at
		}
	}
	c.err = errNoSavepoint
	return -1
}

// undo rolls back the statements from this one on.
func (t *transaction) undo(from int, rollback *chunk, where schema.Location, keepAll bool) {
	from = min(from, len(t.held))
	switch {
	case rollback.undecided:
		t.refuse(from, change.Statement{Location: where, Err: errMayUndo})
	case keepAll:
		t.refuse(from, change.Statement{Location: where, Err: errRolledBack})
	default:
		// A bracket that is left open may hide the end of the transaction.
		kept := slices.DeleteFunc(t.held[from:], func(held heldStatement) bool { return !held.hidesText })
		t.held = t.held[:from+len(kept)]
	}
}

func (t *transaction) refuse(from int, refusal change.Statement) {
	for i := from; i < len(t.held); i++ {
		t.held[i].refusal = &refusal
	}
}

// endTransaction runs what was held and not rolled back, and reports whether that has DDL.
func (s *Script) endTransaction(p *Parser) (hadDDL bool, err error) {
	ended := s.transaction
	s.transaction = nil

	var reported *change.Statement
	for _, held := range ended.held {
		isDDL, err := s.execute(p, held.chunk, held.where)
		if err == nil && isDDL && held.refusal != nil && held.refusal != reported {
			reported = held.refusal
			err = s.Each(*held.refusal)
		}
		if err != nil {
			return false, err
		}
		hadDDL = hadDDL || isDDL
	}
	return hadDDL, nil
}

// abandonTransaction ends a transaction that is open when its connection closes. Its statements
// are run, since a missing COMMIT is likelier than a wish to undo them.
func (s *Script) abandonTransaction() error {
	open := s.transaction
	if open == nil {
		return nil
	}
	hadDDL, err := s.endTransaction(&Parser{})
	if err != nil || open.implicit && !hadDDL {
		return err
	}
	return s.fault(open.start, ErrUncommitted)
}
