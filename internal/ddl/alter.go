package ddl

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// irrelevantActions start the ALTER TABLE actions that change only storage, rights or locking.
var irrelevantActions = set(`OWNER ALGORITHM LOCK FORCE AUTO_INCREMENT ROW_FORMAT KEY_BLOCK_SIZE ORDER DISCARD IMPORT CLUSTER RESET
	MOVE SHRINK PARALLEL NOPARALLEL COMPRESS NOCOMPRESS CACHE NOCACHE MONITORING NOMONITORING PCTFREE PCTUSED INITRANS MAXTRANS
	STORAGE ALLOCATE DEALLOCATE READ FLASHBACK NO INMEMORY ROW COLUMN RESULT_CACHE UPGRADE MINIMIZE NOMINIMIZE ILM TABLESPACE
	STATS_PERSISTENT STATS_AUTO_RECALC STATS_SAMPLE_PAGES MAX_ROWS MIN_ROWS AVG_ROW_LENGTH PACK_KEYS CHECKSUM COMPRESSION ENCRYPTION
	OPTIONS ANNOTATIONS ONLINE UPDATE WITH WITHOUT SECONDARY_ENGINE SECONDARY_LOAD DEFAULT SETTINGS PROPERTIES MATERIALIZE
	DELAY_KEY_WRITE INSERT_METHOD AUTOEXTEND_SIZE TRANSACTIONAL PAGE_CHECKSUM PAGE_COMPRESSED PAGE_COMPRESSION_LEVEL ENCRYPTED
	ENCRYPTION_KEY_ID MEMOPTIMIZE COALESCE OF NOT`)

// alterTable follows ALTER TABLE.
func (p *Parser) alterTable() {
	optional := p.Accept("IF", "EXISTS")
	if p.Is("ALL", "IN") { // it moves tables between tablespaces
		return
	}
	only := p.Accept("ONLY")
	p.Table = p.QualifiedName()
	p.ifExists = optional
	p.actions = p.tokens[p.pos:]
	p.Accept("*")
	if p.onCluster(); p.Syntax.Client == MySQLClient && p.OneOf("WAIT", "NOWAIT") == "WAIT" {
		p.Int()
	}
	p.alterActions()
	for i := range p.changes {
		p.changes[i].Optional, p.changes[i].Only = p.changes[i].Optional || optional, only
	}
	if (p.Syntax.Client == MySQLClient || p.Syntax.Client == Psql) && len(p.changes) > 1 && !slices.ContainsFunc(p.changes, renamesTable) {
		slices.SortStableFunc(p.changes, func(a, b change.Change) int { return pass(a.Op) - pass(b.Op) })
	}
}

func (p *Parser) alterActions() {
	for p.alterAction(); !p.Done(); p.alterAction() {
		p.Accept(",")
	}
}

func renamesTable(c change.Change) bool {
	_, renames := c.Op.(change.RenameTable)
	return renames
}

// pass is when MySQL and PostgreSQL carry out an action, wherever it stands in its statement.
func pass(op change.Op) int {
	switch op := op.(type) {
	case change.DropKey:
		return 0
	case change.SetTable:
		if !op.Convert && (op.Charset != nil || op.Collation != nil) {
			return 0
		}
	case change.AddColumn, change.DropColumn, change.RenameColumn, change.AlterColumn:
		return 1
	}
	return 2
}

func (p *Parser) alterAction() {
	var settings change.SetTable
	second := p.ahead(1)
	switch {
	case p.Syntax.Client == NoClient && p.warehouseAction():
	case p.Accept("PARTITION", "BY"), p.Accept("MODIFY", "PARTITION", "BY"):
		p.emit(change.SetPartitioning{Partitioning: p.Partitioning()}, false)
		p.SkipItem()
	case p.Accept("REMOVE", "PARTITIONING"):
		p.emit(change.SetPartitioning{}, false)
	case (second.Is("PARTITION") || second.Is("PARTITIONS") || second.Is("SUBPARTITION")) && !p.Is("SET") &&
		(p.Syntax.Client != Psql || p.Is("ATTACH") || p.Is("DETACH")):
		p.partitionAction()
	case p.Accept("ADD"):
		p.add()
	case p.Accept("DROP"):
		p.drop()
	case p.Accept("MODIFY"):
		p.modify()
	case p.Accept("CHANGE"):
		p.Accept("COLUMN")
		optional := p.Accept("IF", "EXISTS")
		p.modifyColumn(p.Name(), optional)
	case p.Accept("ALTER"):
		p.alter()
	case p.Accept("RENAME"):
		p.rename()
	case p.Is("ENABLE") || p.Is("DISABLE"):
		p.enable()
	case p.Accept("VALIDATE", "CONSTRAINT"):
		p.emit(change.AlterKey{Key: change.Key{Name: p.Name()}, NotValidated: new(false)}, false)
	case p.Accept("SET", "IDENTIFIER", "FIELDS"):
		key := schema.Constraint{Kind: schema.PrimaryKey, Columns: []string{p.Name()}}
		for p.Accept(",") {
			key.Columns = append(key.Columns, p.Name())
		}
		p.emit(change.AddConstraint{Constraint: key}, false)
	case p.Accept("SET"):
		p.setTable()
	case p.Accept("REPLICA", "IDENTITY"):
		p.replicaIdentity()
	case p.Accept("COMMENT", "COLUMN"):
		p.emit(change.AlterColumn{Name: p.Name(), Comment: new(p.Value())}, false)
	case p.Accept("INHERIT"):
		p.emit(change.SetTable{Inherit: new(p.QualifiedName())}, false)
	case p.Accept("NO", "INHERIT"):
		p.emit(change.SetTable{Disinherit: new(p.QualifiedName())}, false)
	case p.Accept("CONVERT", "TO"):
		settings.Convert = true
		fallthrough
	case p.tableSetting(&settings):
		for p.tableSetting(&settings) {
		}
		p.emit(settings, false)
	case p.Syntax.Client == MySQLClient && p.Accept("ORDER", "BY"): // its commas part columns, not actions
		for p.SkipItem(); p.Is(",") && (p.pos+2 == len(p.tokens) || p.ahead(2).Is(",") || p.ahead(2).Is("ASC") || p.ahead(2).Is("DESC")); p.SkipItem() {
			p.Next()
		}
	case irrelevantActions[p.keyword()]:
		p.Next()
		p.skipAction()
	default:
		p.Expected("an ALTER TABLE action")
	}
}

// skipAction passes over the rest of an action. Oracle's actions and MySQL's
// table options need no comma between them, so it stops at one that matters.
func (p *Parser) skipAction() {
	ofIndex := false
	for !p.AtItemEnd() && !p.atOracleAction() {
		ofIndex = ofIndex || p.Is("USING", "INDEX")
		switch {
		case p.Syntax.Client == SQLPlus && !ofIndex && (p.Is("LOGGING") || p.Is("NOLOGGING")),
			p.Syntax.Client == MySQLClient && (mysqlSettings[p.keyword()] || p.Is("PARTITION", "BY")) && !p.tokens[p.pos-1].Is("BY"):
			return
		}
		p.Skip()
	}
}

var (
	mysqlSettings = set("CHARSET CHARACTER COLLATE COMMENT ENGINE")
	keyWords      = set("CONSTRAINT PRIMARY UNIQUE VALIDATE NOVALIDATE ALL")
)

func (p *Parser) atOracleAction() bool {
	next := p.ahead(1)
	return p.Syntax.Client == SQLPlus && (p.Is("ADD") || p.Is("MODIFY") || p.Is("DROP") && !next.Is("INDEX") ||
		(p.Is("ENABLE") || p.Is("DISABLE")) && keyWords[next.Text] && (!strings.HasSuffix(next.Text, "VALIDATE") || keyWords[p.ahead(2).Text]))
}

// eachItem reads one item, or several in parentheses.
func (p *Parser) eachItem(item func()) {
	if p.Is("(") {
		p.List(item)
	} else {
		item()
	}
}

func (p *Parser) add() {
	isColumn := p.OneOf("COLUMN", "COLUMNS") != ""
	optional := p.Accept("IF", "NOT", "EXISTS")
	p.eachItem(func() {
		switch {
		case !isColumn && p.atConstraint():
			op, ifAbsent := p.constraint()
			if p.emit(op, ifAbsent); p.Syntax.InlineIndexes {
				p.SkipItem()
			}
		case !isColumn && p.Syntax.TableItem != nil && p.Syntax.TableItem(p, &schema.Table{}):
		case !isColumn && p.atInlineIndex():
			x, ifAbsent := p.inlineIndex()
			p.emit(change.AddIndex{Index: x}, ifAbsent)
		case !isColumn && p.Accept("SUPPLEMENTAL", "LOG"):
			for more := true; more; more = p.Accept(",", "SUPPLEMENTAL", "LOG") {
				for _, g := range p.logGroups() {
					p.emit(change.AddLogGroup{Group: g}, false)
				}
			}
		case p.Is("PERIOD", "FOR"), p.Is("SYSTEM", "VERSIONING"), p.Is("SCOPE", "FOR"), p.Is("OVERFLOW") && p.Syntax.Client == SQLPlus:
			p.SkipItem()
		default:
			var inline schema.Table
			c := p.column(&inline, false)
			p.emit(change.AddColumn{Column: c.Column, Position: c.position}, optional)
			p.emitConstraints(inline.Constraints, optional)
		}
	})
	if p.Is("LOB") || p.Is("XMLTYPE") || p.Is("NESTED") || p.Is("VARRAY") {
		p.skipAction()
	}
}

func (p *Parser) emitConstraints(constraints []schema.Constraint, optional bool) {
	for _, k := range constraints {
		p.emit(change.AddConstraint{Constraint: k}, optional)
	}
}

// key reads the ways to name a constraint.
func (p *Parser) key() (key change.Key, optional, found bool) {
	switch {
	case p.Accept("PRIMARY", "KEY"):
		return change.Key{Kind: schema.PrimaryKey}, false, true
	case p.Accept("UNIQUE"):
		return change.Key{Kind: schema.Unique, Columns: p.Names()}, false, true
	case p.Accept("CONSTRAINT"), p.Accept("FOREIGN", "KEY"), p.Syntax.InlineIndexes && p.OneOf("CHECK", "INDEX", "KEY") != "":
		optional = p.Accept("IF", "EXISTS")
		return change.Key{Name: p.Name()}, optional, true
	}
	return key, false, false
}

func (p *Parser) drop() {
	index := p.Is("INDEX") || p.Is("KEY")
	if key, optional, found := p.key(); found {
		p.emit(change.DropKey{Key: key, Index: index, Cascade: p.Is("CASCADE") && !p.Syntax.Backticks}, optional)
		p.skipAction()
		return
	}
	switch {
	case p.Accept("SUPPLEMENTAL", "LOG"):
		for _, g := range p.logGroups() {
			p.emit(change.DropLogGroup{Group: g}, false)
		}
	case p.Accept("UNUSED", "COLUMNS"), p.Accept("COLUMNS", "CONTINUE"):
		p.emit(change.DropUnused{}, false)
		p.SkipItem()
	case p.Is("PERIOD", "FOR"), p.Is("SYSTEM", "VERSIONING"):
		p.SkipItem()
	default:
		p.dropColumns(false)
	}
}

func (p *Parser) alterKeyState() bool {
	key, optional, found := p.key()
	if !found {
		return false
	}
	op := change.AlterKey{Key: key}
	for !p.AtItemEnd() && !p.atOracleAction() {
		switch {
		case p.Accept("ENABLE"), p.Accept("ENFORCED"):
			op.Disabled, op.NotValidated = new(false), new(false)
		case p.Accept("DISABLE"), p.Accept("NOT", "ENFORCED"):
			op.Disabled = new(true)
		case p.Is("VALIDATE") || p.Is("NOVALIDATE"):
			op.NotValidated = new(p.Next().Is("NOVALIDATE"))
		case p.Is("RELY") || p.Is("NORELY"):
			op.Rely = new(p.Next().Is("RELY"))
		case p.Accept("NOT", "DEFERRABLE"):
			op.Deferrable = new(false)
		case p.Accept("DEFERRABLE"):
			op.Deferrable = new(true)
		default:
			p.Skip()
		}
	}
	p.emit(op, optional)
	return true
}

func (p *Parser) rename() {
	if key, _, found := p.key(); found {
		p.Accept("TO")
		p.emit(change.AlterKey{Key: key, To: p.Name()}, false)
		return
	}
	if p.Accept("COLUMN") || p.ahead(1).Is("TO") {
		optional := p.Accept("IF", "EXISTS")
		from := p.Name()
		p.Accept("TO")
		p.emit(change.RenameColumn{From: from, To: p.Name()}, optional)
		return
	}
	p.OneOf("TO", "AS")
	p.renameTable()
}

func (p *Parser) renameTable() {
	to := p.sibling()
	p.emit(change.RenameTable{To: to}, false)
	p.Table = to
}

func (p *Parser) enable() {
	fires, disabled := schema.Firing(""), p.Next().Is("DISABLE")
	switch {
	case disabled:
		fires = schema.FiresNever
	case p.Accept("ALWAYS"):
		fires = schema.FiresAlways
	case p.Accept("REPLICA"):
		fires = schema.FiresOnApply
	}
	notValidated := p.OneOf("VALIDATE", "NOVALIDATE") == "NOVALIDATE"
	if key, _, found := p.key(); found {
		p.emit(change.AlterKey{Key: key, Disabled: &disabled, NotValidated: &notValidated}, false)
	} else if p.Accept("ALL", "TRIGGERS") || p.Accept("TRIGGER", "ALL") || p.Accept("TRIGGER", "USER") {
		p.emit(change.AlterTrigger{Fires: fires}, false)
	} else if p.Accept("TRIGGER") {
		p.emit(change.AlterTrigger{Name: p.Name(), Fires: fires}, false)
	}
	p.skipAction()
}

func (p *Parser) setTable() {
	switch {
	case p.Accept("UNUSED"):
		p.dropColumns(true)
	case p.Is("LOGGED") || p.Is("UNLOGGED"):
		p.emit(change.SetTable{Unlogged: new(p.Next().Is("UNLOGGED"))}, false)
	case p.Accept("SCHEMA"):
		p.emit(change.RenameTable{To: schema.Name{Schema: p.Name()}}, false)
	case p.Accept("INTERVAL"):
		p.emit(change.SetInterval{Interval: Join(p.Group())}, false)
	case p.Accept("PARTITIONING"):
		p.emit(change.SetInterval{Automatic: p.Next().Is("AUTOMATIC")}, false)
	default:
		p.SkipItem()
	}
}

func (p *Parser) replicaIdentity() {
	var identity schema.ReplicaIdentity
	switch {
	case p.Accept("FULL"):
		identity.Kind = "full"
	case p.Accept("NOTHING"):
		identity.Kind = "nothing"
	case p.Accept("USING", "INDEX"):
		identity = schema.ReplicaIdentity{Kind: "index", Index: p.Name()}
	default:
		p.Expect("DEFAULT")
	}
	p.emit(change.SetTable{ReplicaIdentity: &identity}, false)
}
