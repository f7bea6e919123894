package oracle

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	plainName = regexp.MustCompile(`^[A-Z][A-Z0-9_$#]*$`)
	reserved  = dialect.Words(`ACCESS ADD ALL ALTER AND ANY AS ASC AUDIT BETWEEN BY CHAR CHECK CLUSTER COLUMN COMMENT COMPRESS CONNECT
		CONSTRAINT CREATE CURRENT DATE DECIMAL DEFAULT DELETE DESC DISTINCT DROP ELSE EXCLUSIVE EXISTS FILE FLOAT FOR FROM GRANT GROUP
		HAVING IDENTIFIED IMMEDIATE IN INCREMENT INDEX INITIAL INSERT INTEGER INTERSECT INTO IS LEVEL LIKE LOCK LONG MAXEXTENTS MINUS
		MLSLABEL MODE MODIFY NOAUDIT NOCOMPRESS NOT NOWAIT NULL NUMBER OF OFFLINE ON ONLINE OPTION OR ORDER PCTFREE PRIOR PRIVILEGES PUBLIC
		RAW RENAME RESOURCE REVOKE ROW ROWID ROWNUM ROWS SELECT SESSION SET SHARE SIZE SMALLINT START SUCCESSFUL SYNONYM SYSDATE TABLE THEN
		TO TRIGGER UID UNION UNIQUE UPDATE USER VALIDATE VALUES VARCHAR VARCHAR2 VIEW WHENEVER WHERE WITH`)
)

func quote(name string) string {
	if plainName.MatchString(name) && !reserved[name] {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// literal keeps a text on one line, because SQL*Plus reads commands even inside a literal.
func literal(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "'", "''") {
		if unicode.IsControl(r) {
			fmt.Fprintf(&out, "' || CHR(%d) || '", r)
		} else {
			out.WriteRune(r)
		}
	}
	return "'" + out.String() + "'"
}

func column(w dialect.Writer, c schema.Column) string {
	text := quote(c.Name) + dialect.When(c.Type != "DERIVED", " "+w.TypeName(c.Type)) + dialect.When(c.Collation != "", " COLLATE "+quote(c.Collation))
	text += dialect.When(c.Invisible, " INVISIBLE")
	switch {
	case c.Generated != "":
		text += " GENERATED ALWAYS AS (" + w.Expression(c.Generated) + ") VIRTUAL"
	case c.Identity != "":
		text += " GENERATED " + strings.ToUpper(string(c.Identity)) + " AS IDENTITY"
	case c.Default != "":
		text += " DEFAULT " + dialect.When(c.DefaultOnNull, "ON NULL ") + w.Expression(c.Default)
	}
	return text + dialect.When(c.NotNull, " NOT NULL")
}

// sqlPlusLine is the longest line that every release of SQL*Plus reads.
const sqlPlusLine = 2499

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	statements := statementsFor(w, op)
	for i, s := range statements {
		if why := unrunnable(s.SQL); why != "" {
			statements[i].Manual, statements[i].Hazard = true, why
		}
	}
	return statements
}

func unrunnable(statement string) string {
	const misread = "SQL*Plus would misread a name, a literal or a long line in it; run it from another client"
	for _, t := range ddl.Tokenize(Syntax, statement) {
		if strings.HasPrefix(t.Raw, `"`) && strings.Count(t.Raw, `"`) > 2 {
			return "a name cannot hold a double quote; choose another and map it"
		} else if strings.ContainsAny(t.Raw, "\r\n") {
			return misread
		}
	}
	return dialect.When(slices.ContainsFunc(strings.Split(statement, "\n"), func(line string) bool { return len(line) >= sqlPlusLine }), misread)
}

func statementsFor(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return append(dialect.One("", "%s%s", w.Create(), partitioning(w)), w.CreateIndexes()...)
	case change.AddColumn:
		return w.Alter(dialect.BriefLock, "ADD (%s)", column(w, op.Column))
	case change.AlterColumn:
		return modify(w, op)
	case change.AlterKey:
		if op.Disabled != nil && op.Name != "" {
			return w.Alter(map[bool]string{true: dialect.BriefLock, false: dialect.Scans}[*op.Disabled], "%s CONSTRAINT %s",
				map[bool]string{true: "DISABLE", false: "ENABLE"}[*op.Disabled], quote(op.Name))
		}
	case change.AlterTrigger:
		return dialect.One("", "ALTER TRIGGER %s DISABLE", w.Qualified(schema.Name{Schema: w.Table.Schema, Name: op.Name}))
	case change.SetTable:
		if op.Unlogged != nil {
			return w.Alter("", "%sLOGGING", dialect.When(*op.Unlogged, "NO"))
		} else if op.Comment != nil {
			return w.Comment("", strings.Join(strings.Fields(*op.Comment), " "))
		}
	case change.AddPartition:
		if top := w.Table.Partitioning; op.Parent != "" {
			return w.Alter(dialect.BriefLock, "MODIFY PARTITION %s ADD SUB%s", quote(op.Parent), partition(w, top.Template, op.Partition))
		}
		return w.Alter(dialect.BriefLock, "ADD %s", partition(w, w.Table.Partitioning, op.Partition))
	case change.SetInterval:
		return w.Alter(dialect.BriefLock, "SET INTERVAL (%s)", w.Expression(op.Interval))
	case change.AddLogGroup:
		return w.Alter(dialect.BriefLock, "ADD SUPPLEMENTAL LOG %s", logGroup(w, op.Group))
	case change.DropLogGroup:
		op.Group.Columns, op.Group.Always = nil, false
		return w.Alter(dialect.BriefLock, "DROP SUPPLEMENTAL LOG %s", logGroup(w, op.Group))
	case change.SetLogging:
		return setLogging(op.Logging)
	case change.CreateSchema:
		return []dialect.Statement{{SQL: "CREATE USER " + quote(op.Name) + " NO AUTHENTICATION", Manual: true,
			Hazard: "only if the schema does not exist; it also needs a quota"}}
	}
	return nil
}

// modify states only what changes, because restating NULL or NOT NULL is an error.
func modify(w dialect.Writer, op change.AlterColumn) (statements []dialect.Statement) {
	old := w.Table.Column(op.Name)
	c := op.Applied(*old)
	clauses := dialect.When(c.Type != old.Type, " "+w.TypeName(c.Type)) + dialect.When(c.Collation != old.Collation, " COLLATE "+quote(cmp.Or(c.Collation, "BINARY")))
	if c.Default != old.Default {
		clauses += " DEFAULT " + dialect.When(c.Default == "", "NULL") + w.Expression(c.Default)
	}
	doubtful := old.NotNull && !c.NotNull && wasInPrimaryKey(w, c.Name)
	if c.NotNull != old.NotNull && !doubtful {
		clauses += dialect.When(c.NotNull, " NOT") + " NULL"
	}
	if c.Identity != old.Identity && c.Identity != "" {
		clauses += " GENERATED " + strings.ToUpper(string(c.Identity)) + " AS IDENTITY"
	}
	if clauses != "" {
		statements = w.Alter(dialect.BriefLock+dialect.When(domain(w.Catalog, old).Padded && !domain(w.Catalog, &c).Padded, "; stored values keep their trailing blanks"),
			"MODIFY (%s%s)", quote(c.Name), clauses)
	}
	if doubtful {
		relax := w.Alter("only if the column is declared NOT NULL; if just its old key made it so, it takes NULL already (ORA-01451)", "MODIFY (%s NULL)", quote(c.Name))
		relax[0].Manual = true
		statements = append(statements, relax...)
	}
	if op.Invisible != nil {
		statements = append(statements, w.Alter("changes only the logical order, not how rows are stored; needs 12c or later; stop applying rows until it is visible again",
			"MODIFY (%s %sVISIBLE)", quote(c.Name), dialect.When(*op.Invisible, "IN"))...)
	}
	if c.Comment != old.Comment {
		statements = append(statements, w.Comment(c.Name, strings.Join(strings.Fields(c.Comment), " "))...)
	}
	return statements
}

// wasInPrimaryKey looks at the table as it was read, before any statement of the script.
func wasInPrimaryKey(w dialect.Writer, column string) bool {
	return slices.ContainsFunc(w.Catalog.Tables, func(t *schema.Table) bool {
		return t.ID() == w.Table.ID() && t.PrimaryKey() != nil && slices.Contains(t.PrimaryKey().Columns, column)
	})
}

const withOffset = " WITH TIME ZONE"

func refuses(w dialect.Writer, op change.Op) string {
	switch op := op.(type) {
	case change.AlterColumn:
		old := w.Table.Column(op.Name)
		c := op.Applied(*old)
		switch {
		case old.NotNull && !c.NotNull && (old.Identity != "" || old.DefaultOnNull):
			return "an identity or DEFAULT ON NULL column stays NOT NULL (ORA-30671, ORA-30666)"
		case old.Generated != c.Generated:
			return "a virtual column cannot become a stored one (ORA-54026)"
		case old.Collation != c.Collation && catalog.Indexed(w.Table, []string{c.Name}):
			return "the collation of an indexed column cannot change"
		case old.Type != c.Type:
			return refusesType(w, old, &c)
		}
	case change.AddConstraint:
		for _, name := range op.Constraint.Columns {
			if c := w.Table.Column(name); c != nil && op.Constraint.Kind != schema.Check && strings.HasSuffix(c.Type, withOffset) {
				return "a TIMESTAMP WITH TIME ZONE cannot be in a key (ORA-02329)"
			}
		}
	case change.AddPartition:
		if top := w.Table.Partitioning; top.Interval != "" && op.Parent == "" {
			return "an interval table takes no ADD PARTITION (ORA-14760)"
		} else if op.Parent != "" && top.Template == nil {
			return "the table has no subpartitions"
		}
	}
	return ""
}

func refusesType(w dialect.Writer, old, c *schema.Column) string {
	from, to := domain(w.Catalog, old), domain(w.Catalog, c)
	isLOB := func(c *schema.Column) bool { return strings.HasSuffix(c.Type, "LOB") }
	switch {
	case catalog.InPartitionKey(w.Table, c.Name):
		return "the type of a partition key cannot change (ORA-14060)"
	case catalog.GeneratedFrom(w.Table, c.Name) != "":
		return "the virtual column " + catalog.GeneratedFrom(w.Table, c.Name) + " uses it (ORA-54033)"
	case slices.ContainsFunc(w.Table.Indexes, func(x schema.Index) bool {
		return catalog.Uses(x.Parts, c.Name) && (x.Method == "domain" || catalog.PlainColumns(x.Parts) == nil)
	}):
		return "a function-based or domain index uses it (ORA-30556, ORA-29885)"
	case old.Type == "LONG" && c.Type == "CLOB":
		return ""
	case isLOB(old) || isLOB(c):
		return "a column cannot be changed to or from a LOB (ORA-22858)"
	case from.Family != to.Family || from.Charset != to.Charset || from.Zone != to.Zone || from.Mantissa != to.Mantissa || (from.Months > 0) != (to.Months > 0):
		return "a column with values cannot change its kind of type (ORA-01439)"
	case from.Family == value.Number && !value.Holds(from, to):
		return "precision and scale cannot be lowered while there are values (ORA-01440)"
	}
	return ""
}

func design(w dialect.Writer) (notes []string) {
	t := w.Table
	for i := range t.Columns {
		switch c := &t.Columns[i]; {
		case !slices.ContainsFunc(catalog.UniqueKeys(t), func(key []schema.IndexPart) bool { return catalog.Uses(key, c.Name) }):
		case strings.HasSuffix(c.Type, "LOB"): // the longest VARCHAR2 is the nearest thing that can be a key
			c.Type = map[bool]string{true: "RAW(2000)", false: "VARCHAR2(4000 BYTE)"}[c.Type == "BLOB"]
			notes = append(notes, c.Name+" is in a key, so it is "+c.Type+" and refuses longer values")
		case strings.HasSuffix(c.Type, withOffset):
			c.Type = strings.TrimSuffix(c.Type, withOffset) + " WITH LOCAL TIME ZONE"
			notes = append(notes, c.Name+" is in a key, so it keeps the instant but not the offset (ORA-02329)")
		}
	}
	return notes
}

// reorder moves columns to the end, which is what making one visible again does.
func reorder(w dialect.Writer, order []string) (ops []change.Op) {
	if before(w.Catalog, 12.1) {
		return nil
	}
	kept := 0
	for i := range w.Table.Columns {
		if kept < len(order) && w.Table.Columns[i].Name == order[kept] {
			kept++
		}
	}
	for _, name := range order[kept:] {
		if !w.Table.Column(name).Invisible {
			ops = append(ops, change.AlterColumn{Name: name, Invisible: new(true)}, change.AlterColumn{Name: name, Invisible: new(false)})
		}
	}
	return ops
}
