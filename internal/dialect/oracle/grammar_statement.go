package oracle

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
)

func readStatement(p *ddl.Parser) bool {
	return readAnonymousBlock(p) || readFlashback(p)
}

// readDrop reads the statements that drop tables along with another object.
func readDrop(p *ddl.Parser) bool {
	switch {
	case p.Is("USER") && p.EndsInCascade():
		p.Next()
		p.Accept("IF", "EXISTS")
		if !p.AtVariable() { // as an installer's clean-up has it
			p.EmitOptional(change.DropSchema{Name: p.Name()}, true)
		}
	case p.Is("TABLESPACE") && ddl.Contains(p.Rest(), "CONTENTS"):
		p.Next()
		p.Accept("IF", "EXISTS")
		if !p.AtVariable() {
			p.Emit(change.DropTablespace{Name: p.Name()})
		}
	case p.Is("CLUSTER") && ddl.Contains(p.Rest(), "TABLES"):
		p.Fail("driftcheck does not know which tables are in a cluster; drop each with DROP TABLE")
	default:
		return false
	}
	return true
}

// readFlashback reads FLASHBACK TABLE, which brings back either rows or a table that was dropped.
func readFlashback(p *ddl.Parser) bool {
	if !p.Accept("FLASHBACK", "TABLE") {
		return false
	}
	p.Each(func() { p.Table = p.QualifiedName() })
	if p.Accept("TO", "BEFORE", "DROP") {
		if p.Accept("RENAME", "TO") {
			p.Table = p.SiblingName()
		}
		p.Fail("it brings a table back from the recycle bin, which driftcheck does not follow; read it live or from an export")
	}

	p.Expect("TO")
	if !p.AcceptAny("SCN", "TIMESTAMP", "RESTORE") {
		p.FailAtClause("FLASHBACK TABLE")
	}
	return true
}
