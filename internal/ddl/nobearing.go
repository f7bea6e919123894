package ddl

// NoBearing lists, by its first word, what cannot change which rows and values a
// table holds or logs. The lists are consulted after the grammar, so a word may
// be on one although some of its forms are read.
type NoBearing struct {
	// Statements are whole statements.
	Statements Words
	// Objects follow CREATE, ALTER or DROP.
	Objects Words
	// Actions are those of ALTER TABLE.
	Actions Words
	// Clauses are listed with the shape of their arguments.
	Clauses ClauseLists
}

// ClauseLists has the clauses of no bearing for each place where one can stand. Any other clause there is an error.
type ClauseLists struct {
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
}

// sharedNoBearing holds for every dialect, beside its own lists.
var sharedNoBearing = NoBearing{
	Statements: NewWords(`
		SELECT WITH VALUES INSERT REPLACE UPDATE DELETE MERGE LOAD COPY CALL DO EXECUTE DEALLOCATE
		BEGIN START COMMIT END ROLLBACK SAVEPOINT RELEASE LOCK UNLOCK
		GRANT REVOKE SHOW EXPLAIN DESC DESCRIBE RESET
		ADMIN ANALYZE CHECK CHECKPOINT FLUSH INSTALL OPTIMIZE PURGE REFRESH REPAIR STOP VACUUM
		GO EXIT QUIT`),
	Objects: NewWords(`
		VIEW MATERIALIZED SNAPSHOT SEQUENCE SYNONYM PUBLIC TYPE DOMAIN DICTIONARY STATISTICS OUTLINE PROPERTY
		FUNCTION PROCEDURE PACKAGE ROUTINE AGGREGATE OPERATOR LIBRARY TRIGGER EVENT PREPARE
		ROLE USER GROUP PROFILE POLICY CONTEXT DEFAULT
		SCHEMA DATABASE CATALOG TABLESPACE UNDO DIRECTORY CLUSTER SERVER RESOURCE INSTANCE SYSTEM`),
	Actions: NewWords(`
		OWNER LOCK FORCE ONLINE READ UPDATE AUTO_INCREMENT
		TABLESPACE STORAGE MOVE ORDER CLUSTER COALESCE CACHE NOCACHE COMPRESS NOCOMPRESS
		ROW COLUMN DEFAULT RESET NO NOT WITH WITHOUT`),
}

func (p *Parser) atStatementOfNoBearing() bool {
	return p.atWordOf(sharedNoBearing.Statements, p.Syntax.NoBearing.Statements)
}

func (p *Parser) atActionOfNoBearing() bool {
	return p.atWordOf(sharedNoBearing.Actions, p.Syntax.NoBearing.Actions) || p.atClause(p.clauses().Action)
}

func (p *Parser) expectObjectOfNoBearing() {
	if !p.atWordOf(sharedNoBearing.Objects, p.Syntax.NoBearing.Objects) {
		p.Expected("TABLE, INDEX or another kind of object")
	}
}

func (p *Parser) clauses() *ClauseLists { return &p.Syntax.NoBearing.Clauses }

func (p *Parser) skipActionOfNoBearing() bool { return p.SkipClause(p.clauses().Action) }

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
