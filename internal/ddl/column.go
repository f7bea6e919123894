package ddl

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// ColumnDefinition is a column that is being read.
type ColumnDefinition struct {
	schema.Column
	// Table takes the constraints that are written on the column.
	Table *schema.Table

	// StatesNull and StatesDefault tell a property that was stated from one that was left out, which MODIFY may keep.
	StatesNull       bool
	StatesDefault    bool
	statesVisibility bool
	statesCollation  bool
	position         change.Position
}

// DerivedType stands for a type that the engine works out from an expression. Only a live read can tell it.
const DerivedType = "DERIVED"

// columnOptionWords can start a clause of a column, so they end a default and are no type.
var columnOptionWords = NewWords(`NOT NULL DEFAULT CONSTRAINT PRIMARY UNIQUE KEY REFERENCES CHECK COLLATE CHARSET COMMENT
	GENERATED AS AUTO_INCREMENT ON VISIBLE INVISIBLE ENABLE DISABLE FIRST AFTER STORAGE DROP ADD MODIFY`)

func (p *Parser) atColumnOption() bool {
	return p.atWordOf(columnOptionWords, p.Syntax.Keywords.ColumnOptions)
}

// tableColumn reads a column of a CREATE TABLE.
func (p *Parser) tableColumn(t *schema.Table) schema.Column {
	if p.scratch.column == nil {
		p.scratch.column = new(ColumnDefinition)
	}
	c := p.scratch.column
	*c = ColumnDefinition{Table: t}

	p.columnDefinition(c)
	mayBorrowType := p.Syntax.Traits.UntypedColumns && c.Generated == ""
	if !mayBorrowType {
		p.requireType(c)
	}
	p.finishColumn(c)
	return c.Column
}

// alteredColumn reads a column of an ALTER TABLE. Its constraints are in a table of their own.
func (p *Parser) alteredColumn(needsType bool) *ColumnDefinition {
	c := &ColumnDefinition{Table: &schema.Table{}}
	p.columnDefinition(c)
	if needsType {
		p.requireType(c)
	}
	p.finishColumn(c)
	return c
}

func (p *Parser) columnDefinition(c *ColumnDefinition) {
	c.Location = p.Location()
	c.Name = p.Name()
	for p.Accept(".") { // a field of a nested column
		c.Name += "." + p.Name()
	}

	if !p.AtItemEnd() && !p.atColumnOption() {
		p.cachedType(&c.Column)
	}
	for !p.AtItemEnd() {
		if !p.ColumnOption(c) {
			return
		}
	}
}

func (p *Parser) requireType(c *ColumnDefinition) {
	if c.Type != "" {
		return
	}
	if c.Generated == "" {
		p.Fail("column %s has no type", c.Name)
	}
	c.Type = DerivedType
}

func (p *Parser) finishColumn(c *ColumnDefinition) {
	if p.Syntax.FinishColumn != nil {
		p.Syntax.FinishColumn(c.Table, &c.Column)
	}
}

// ColumnOption reads one clause of a column, and reports whether it did.
func (p *Parser) ColumnOption(c *ColumnDefinition) bool {
	switch {
	case p.Syntax.Grammar.ColumnOption.reads(p, c):
	case p.columnConstraint(c):
	case p.Accept("DEFAULT"):
		c.Default = p.DefaultValue()
		c.StatesDefault = true
	case p.IsAny("GENERATED", "AS"):
		p.generated(c)
	case p.Accept("AUTO_INCREMENT"):
		c.Identity = schema.IdentityByDefault
		c.NotNull = true
		p.SkipGroup()
	case p.Accept("COMMENT"):
		c.Comment = p.Value()
	case p.Accept("COLLATE"):
		c.Collation = p.collation()
		c.statesCollation = true
	case p.Accept("CHARACTER", "SET"), p.Accept("CHARSET"), p.Accept("CHAR", "SET"):
		c.Charset = strings.ToLower(p.Value())
	case p.IsAny("VISIBLE", "INVISIBLE"):
		c.Invisible = p.Next().Is("INVISIBLE")
		c.statesVisibility = true
	case p.Accept("FIRST"):
		c.position.First = true
	case p.Accept("AFTER"):
		c.position.After = p.Name()
	case p.Accept("STORAGE"):
		p.Value()
	default:
		return p.SkipClause(p.clauses().Column)
	}
	return true
}

func (p *Parser) collation() string {
	if p.Syntax.Traits.CaseBlindCollations {
		return strings.ToLower(p.Value())
	}
	name := p.QualifiedName().Name
	if name == p.Syntax.Traits.DefaultCollation {
		return ""
	}
	return name
}

// DefaultValue consumes the expression after DEFAULT. It gives "" for NULL.
func (p *Parser) DefaultValue() string { return defaultText(p.Expression()) }

// Expression consumes an expression that stands among a column's clauses.
func (p *Parser) Expression() []Token {
	if p.AtItemEnd() {
		p.Expected("an expression")
	}

	start := p.pos
	openCases := 0
	for {
		if p.Is("CASE") {
			openCases++
		} else if p.Is("END") {
			openCases--
		}
		p.Skip()
		if p.AtItemEnd() || openCases <= 0 && p.atExpressionEnd() {
			return p.tokens[start:p.pos]
		}
	}
}

var (
	// operatorWords stand between two operands, or before one.
	operatorWords = NewWords(`AND OR XOR NOT IS IN LIKE ILIKE RLIKE REGEXP SIMILAR ESCAPE BETWEEN DISTINCT FROM DIV MOD OPERATOR
		AT TIME ZONE TO INTERVAL BINARY NEXT PREVIOUS VALUE FOR`)
	// suffixWords end an operand.
	suffixWords = NewWords(`YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MICROSECOND YEARS MONTHS WEEKS DAYS HOURS MINUTES SECONDS
		YEAR_MONTH DAY_HOUR DAY_MINUTE DAY_SECOND HOUR_MINUTE HOUR_SECOND MINUTE_SECOND LOCAL ARRAY ISNULL NOTNULL`)
)

// atExpressionEnd reports whether the next token cannot continue an expression, so that it must start a clause.
func (p *Parser) atExpressionEnd() bool {
	last := p.Previous()
	next := p.Peek()
	switch {
	case last.Kind == Symbol && !last.IsAny(")", "]"), last.IsAny("IS", "NOT"):
		return false
	case p.Is("NOT") && p.Ahead(1).IsAny("IN", "LIKE", "ILIKE", "BETWEEN"):
		return false
	case p.atColumnOption(), p.Is("CHARACTER", "SET"):
		return true
	case !next.Spaced, !next.IsName() && next.Kind != Number: // a suffix, as in 1.5f, or a string after its type
		return false
	}

	continuesCast := p.continuesTypeName(last.Text) || p.IsAny("WITH", "WITHOUT") && p.Ahead(1).IsAny("TIME", "LOCAL")
	followsOperator := last.Kind == Word && operatorWords[last.Text]
	return !continuesCast && !followsOperator && !p.atWordOf(operatorWords, suffixWords)
}

// generated reads an identity or a computed column, from GENERATED or AS on.
func (p *Parser) generated(c *ColumnDefinition) {
	identity := schema.IdentityAlways
	if p.Accept("GENERATED", "BY", "DEFAULT") {
		identity = schema.IdentityByDefault
	} else if p.Accept("GENERATED") {
		p.Accept("ALWAYS")
	}
	p.GeneratedAs(c, identity)
}

// GeneratedAs reads a generated column from AS on. If that is an identity, it is of the given kind.
func (p *Parser) GeneratedAs(c *ColumnDefinition, identity schema.Identity) {
	p.Expect("AS")
	switch {
	case p.Accept("IDENTITY"):
		c.Identity = identity
		c.NotNull = true
		p.skipSequenceOptions()
	case p.Is("ROW", "START"), p.Is("ROW", "END"): // of a system-versioned row
		p.Next()
		c.Generated = "ROW " + p.Next().Text
		c.Stored = true
	case p.Is("("):
		c.Generated = p.GroupText()
		c.Stored = p.AcceptAny("STORED", "PERSISTENT", "MATERIALIZED")
		if !c.Stored {
			p.Accept("VIRTUAL")
		}
	default:
		c.Generated = Join(p.Expression())
	}
}

var sequenceWords = NewWords(`START WITH INCREMENT BY MINVALUE MAXVALUE NOMINVALUE NOMAXVALUE CACHE NOCACHE CYCLE NOCYCLE
	ORDER NOORDER KEEP NOKEEP SCALE NOSCALE EXTEND NOEXTEND LIMIT VALUE`)

func (p *Parser) skipSequenceOptions() {
	for p.IsAny("(", "-") || p.Peek().Kind == Number || sequenceWords[p.Keyword()] {
		p.Skip()
	}
}
