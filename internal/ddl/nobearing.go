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
	return p.atWordOf(sharedNoBearing.Actions, p.Syntax.NoBearing.Actions)
}

func (p *Parser) expectObjectOfNoBearing() {
	if !p.atWordOf(sharedNoBearing.Objects, p.Syntax.NoBearing.Objects) {
		p.Expected("TABLE, INDEX or another kind of object")
	}
}
