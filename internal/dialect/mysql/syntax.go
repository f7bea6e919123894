package mysql

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is MySQL's and MariaDB's DDL, as the mysql client reads it.
var Syntax = &ddl.Syntax{Client: ddl.MySQLClient, Backticks: true, DoubleQuotedText: true, InlineIndexes: true, ModifyRestates: true,
	Type: parseType, ColumnOption: columnOption,
	Habits: change.Habits{CaseBlindColumns: true, UniqueIsIndex: true, IndexesForeignKeys: true, ShrinksIndexes: true,
		NameKey: nameKey, SettleColumn: settleColumn, ConvertColumn: convertColumn, SettleTable: SettleTable}}

func nameKey(t *schema.Table, kind schema.ConstraintKind, columns []string) string {
	base, format, n := "functional_index", "%s_%d", 1
	switch {
	case kind == schema.PrimaryKey:
		return "PRIMARY"
	case kind == schema.ForeignKey:
		base = t.Name + "_ibfk"
	case kind == schema.Check:
		base = t.Name + "_chk"
	case len(columns) > 0:
		base = columns[0]
	}
	for ; ; n++ {
		name := fmt.Sprintf(format, base, n)
		if kind == "" && n == 1 {
			name = base
		}
		if !slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Name == name }) &&
			!slices.ContainsFunc(t.Indexes, func(x schema.Index) bool { return strings.EqualFold(x.Name, name) }) {
			return name
		}
	}
}

var jsonCheck = regexp.MustCompile("(?i)^json_valid\\(`?(.+?)`?\\)$")

// SettleTable gives DDL and a live read one form.
func SettleTable(t *schema.Table) {
	t.Charset, t.Collation = settleCharset(t.Charset, t.Collation)
	if strings.EqualFold(t.Storage, "InnoDB") {
		t.Storage = ""
	}
	// MariaDB's JSON is LONGTEXT with this check.
	t.Constraints = slices.DeleteFunc(t.Constraints, func(k schema.Constraint) bool {
		if k.Kind != schema.Check {
			return false
		}
		match := jsonCheck.FindStringSubmatch(k.Expression)
		if match == nil || t.Column(match[1]) == nil || t.Column(match[1]).Type != "longtext" {
			return false
		}
		c := t.Column(match[1])
		c.Type, c.Charset, c.Collation = "json", "", ""
		return true
	})
	t.Triggers = slices.DeleteFunc(t.Triggers, func(g schema.Trigger) bool { return strings.HasPrefix(g.Name, "pt_osc_") })
}

func columnOption(p *ddl.Parser, c *schema.Column) bool {
	switch p.OneOf("BINARY", "ASCII", "UNICODE") {
	case "BINARY":
		c.Collation = "_bin"
	case "ASCII":
		c.Charset = "latin1"
	case "UNICODE":
		c.Charset = "ucs2"
	default:
		return false
	}
	return true
}

func settleColumn(t *schema.Table, c *schema.Column) {
	if !isText(c.Type) {
		c.Charset, c.Collation = "", ""
		return
	}
	if c.Charset, c.Collation = settleCharset(c.Charset, c.Collation); c.Charset == "" {
		charset, collation := settleCharset(t.Charset, t.Collation)
		c.Charset, c.Collation = charset, cmp.Or(c.Collation, collation)
	}
	if c.Collation == "_bin" {
		c.Collation = cmp.Or(c.Charset, "utf8mb4") + "_bin"
	}
	if c.Charset == "binary" && c.Type[0] != 'e' && c.Type[0] != 's' {
		c.Type, c.Charset, c.Collation = strings.NewReplacer("char", "binary", "text", "blob").Replace(c.Type), "", ""
	}
}

// convertColumn gives a TEXT the next size, so that it holds as many characters as before.
func convertColumn(c *schema.Column, oldCharset string) {
	size, isLOB := strings.CutSuffix(c.Type, "text")
	if isLOB && size != "long" && charsets.Resolve(c.Charset).MaxWidth > charsets.Resolve(oldCharset).MaxWidth {
		c.Type = lobSizes[slices.Index(lobSizes, size)+1] + "text"
	}
}
