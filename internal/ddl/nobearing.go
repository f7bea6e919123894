package ddl

// NoBearing lists what cannot change which rows and values a table holds or logs. Anything
// that is neither read by the grammar nor listed here is an error.
type NoBearing struct {
	// Statements are the first words of whole statements, and Objects follow CREATE, ALTER or DROP.
	// Both are consulted after the grammar, so a word may be listed although some of its forms are read.
	Statements Words
	Objects    Words
	// Clauses are listed with the shape of their arguments.
	Clauses ClauseLists
}

// ClauseLists has the clauses of no bearing for each place where one can stand. Any other clause there is an error.
type ClauseLists struct {
	// Statement holds the statements whose first word does not tell. It is consulted before the shared grammar.
	Statement Clauses
	// Item stands among a table's columns or follows ADD, and Column follows a column's type.
	Item   Clauses
	Column Clauses
	// Table follows a table's columns, Index those of an index or a key, and Partition a bound.
	Table     Clauses
	Index     Clauses
	Partition Clauses
	// Action is an action of ALTER TABLE, ColumnAction follows its ALTER COLUMN, and IndexAction follows ALTER INDEX.
	Action       Clauses
	ColumnAction Clauses
	IndexAction  Clauses
	// AfterKey ends an action on a constraint or index, and AfterPartition one on partitions.
	AfterKey       Clauses
	AfterPartition Clauses
	// AfterTables ends DROP TABLE, TRUNCATE and RENAME, and AfterDrop the DROP of any other object that is read.
	AfterTables Clauses
	AfterDrop   Clauses
}

// sharedNoBearing is standard SQL, and holds for every dialect beside its own lists.
var sharedNoBearing = NoBearing{
	Statements: NewWords("SELECT WITH VALUES INSERT UPDATE DELETE MERGE BEGIN START COMMIT ROLLBACK SAVEPOINT GRANT REVOKE EXPLAIN"),
	Objects:    NewWords("VIEW MATERIALIZED FUNCTION PROCEDURE ROLE USER SCHEMA DATABASE"),
}

// temporalItems say which columns hold the time for which a row is valid.
var temporalItems = NewClauses("PERIOD [IF [NOT] EXISTS] FOR <name> [(...)]", "SYSTEM VERSIONING")

func (p *Parser) atStatementOfNoBearing() bool {
	return p.atWordOf(sharedNoBearing.Statements, p.Syntax.NoBearing.Statements)
}

func (p *Parser) expectObjectOfNoBearing() {
	if !p.atWordOf(sharedNoBearing.Objects, p.Syntax.NoBearing.Objects) {
		p.Expected("TABLE, INDEX or another kind of object")
	}
}

func (p *Parser) clauses() *ClauseLists { return &p.Syntax.NoBearing.Clauses }

func (p *Parser) skipActionOfNoBearing() bool { return p.SkipClause(p.clauses().Action) }

func (p *Parser) skipItemOfNoBearing() bool {
	return p.SkipClause(temporalItems) || p.SkipClause(p.clauses().Item)
}

// endStatement consumes the rest of a statement, which may only be clauses of the list.
func (p *Parser) endStatement(list Clauses) {
	p.SkipClauses(list)
	if !p.Done() {
		p.FailAtClause("this statement")
	}
}

// FailAtClause abandons the statement at a clause that is neither read nor listed. The place is such as "a table".
func (p *Parser) FailAtClause(place string) {
	switch t := p.Peek(); {
	case p.IsAny("CREATE", "ALTER"), p.Is("DROP", "TABLE"), p.Is("INSERT", "INTO"):
		p.Fail("a semicolon is missing before %s", t.Text)
	case p.AtVariable():
		p.Fail("a clause of %s is a substitution variable; replace it with its value", place)
	case t.Kind == Word:
		p.Fail("%.40s starts no clause of %s that driftcheck knows; check it and the file's engine, or remove it", t.Raw, place)
	default:
		p.Expected("a clause of " + place)
	}
}
