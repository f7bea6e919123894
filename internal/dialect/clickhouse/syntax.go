package clickhouse

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is ClickHouse's and ByteHouse's DDL.
var Syntax = &ddl.Syntax{Backticks: true, EscapesInNames: true, PartitionsAreData: true, Type: parseType, ColumnOption: columnOption, TableItem: tableItem, TableOption: tableOption, Finish: finish,
	Habits: change.Habits{SettleTable: settle}}

var typedCodecs = dialect.Words("T64 DELTA DOUBLEDELTA GORILLA GCD FPC")

func columnOption(p *ddl.Parser, c *schema.Column) bool {
	switch word := p.OneOf("MATERIALIZED", "ALIAS", "EPHEMERAL", "CODEC", "TTL", "SETTINGS", "STATISTICS"); word {
	case "":
		return false
	case "MATERIALIZED", "ALIAS":
		c.Generated, c.Stored = ddl.Join(p.Expression()), word == "MATERIALIZED"
	case "EPHEMERAL":
		if !p.AtItemEnd() && !p.Is("COMMENT") {
			c.Default = ddl.Join(p.Expression())
		}
	case "CODEC":
		// Only the codecs that suit some types alone can stand in a fix's way.
		for _, t := range p.Group() {
			if typedCodecs[t.Text] {
				c.Clauses = "CODEC(" + t.Raw + ")"
			}
		}
	default:
		p.Expression()
	}
	return true
}

func tableItem(p *ddl.Parser, _ *schema.Table) bool {
	// A column can be called index; an index has a TYPE.
	ahead := *p
	item := ahead.SkipItem()
	isIndex := p.Is("INDEX") && slices.ContainsFunc(item, func(t ddl.Token) bool { return t.Is("TYPE") })
	if isIndex || p.Is("CONSTRAINT") || p.Is("PROJECTION") && len(item) > 3 && item[3].Is("SELECT") {
		p.SkipItem()
		return true
	}
	return false
}

var clauseWords = dialect.Words("ENGINE PARTITION PRIMARY ORDER UNIQUE SAMPLE TTL SETTINGS COMMENT CLUSTER AS INTO CREATE ALTER")

// clause reads up to the table's next clause.
func clause(p *ddl.Parser) (tokens []ddl.Token) {
	for depth := 0; !p.Done() && (depth > 0 || len(tokens) == 0 || p.Peek().Kind != ddl.Word || !clauseWords[p.Peek().Text]); {
		if p.Is("(") {
			depth++
		} else if p.Is(")") {
			depth--
		}
		tokens = append(tokens, p.Next())
	}
	return tokens
}

// keyParts reads a key: one expression, or a tuple of them. An empty one is not nil, since it was stated.
func keyParts(p *ddl.Parser) []schema.IndexPart {
	key, parts := p.Sub(clause(p)), []schema.IndexPart{}
	if key.Is("TUPLE", "(") {
		key.Next()
	}
	if whole := *key; whole.Is("(") {
		if inner := whole.Group(); whole.Done() {
			key = p.Sub(inner)
		}
	}
	for ; !key.Done(); key.Accept(",") {
		part, err := ddl.ParsePart(p.Syntax, ddl.Join(key.SkipItem()))
		if err != nil {
			p.Fail("a key: %v", err)
		}
		parts = append(parts, part)
	}
	return parts
}

func tableOption(p *ddl.Parser, t *schema.Table) bool {
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends, KeyPerPartition: true}
	}
	switch l := t.Layout; {
	case p.Accept("ENGINE"):
		engine(p, t)
	case p.Accept("PARTITION", "BY"):
		l.PartitionBy = keyParts(p)
	case p.Accept("ORDER", "BY"):
		l.SortBy = keyParts(p)
	case p.Accept("PRIMARY", "KEY"): // only a prefix of the sort key, unless there is none
		if parts := keyParts(p); l.SortBy == nil {
			l.SortBy = parts
		}
	case p.Accept("UNIQUE", "KEY"):
		if l.Key = keyParts(p); len(l.Key) > 0 {
			l.Rows = schema.Replaces
		}
	case p.Accept("CLUSTER", "BY"):
		l.BucketBy = keyParts(p)
	case p.Accept("TTL"):
		for _, token := range clause(p) {
			if name := word(token); t.Column(name) != nil && !slices.Contains(l.ExpiresBy, name) {
				l.ExpiresBy = append(l.ExpiresBy, name)
			}
		}
	case p.Accept("PARTITION_LEVEL_UNIQUE_KEYS"):
		setting := strings.ToLower(p.Value())
		l.KeyPerPartition = setting != "0" && setting != "false"
	default:
		return false
	}
	return true
}

// word is a name or a string, as it was written but without quotes.
func word(t ddl.Token) string {
	if t.Kind == ddl.Word {
		return t.Raw
	}
	return t.Text
}

func engine(p *ddl.Parser, t *schema.Table) {
	t.Storage = p.Value()
	var names, all []string
	if p.Is("(") {
		for args := p.Sub(p.Group()); !args.Done(); args.Accept(",") {
			arg, text := args.SkipItem(), ""
			if len(arg) == 1 {
				text = word(arg[0])
			}
			if t.Storage == distributed && len(all) == 3 {
				t.Layout.BucketBy = keyParts(p.Sub(arg))
			}
			if all = append(all, text); len(arg) == 1 && (arg[0].Kind == ddl.Word || arg[0].Kind == ddl.QuotedName) {
				names = append(names, text)
			}
		}
	}
	switch l := t.Layout; {
	case t.Storage == distributed && len(all) >= 3:
		l.Cluster, l.Local = all[0], schema.Name{Schema: all[1], Name: all[2]}
	case strings.Contains(t.Storage, "Summing") || strings.Contains(t.Storage, "Aggregating") || strings.Contains(t.Storage, "Coalescing"):
		l.Rows = "aggregate"
	case strings.Contains(t.Storage, "Replacing") || strings.Contains(t.Storage, "Collapsing"):
		l.Rows, l.Control = schema.Replaces, names
	case strings.Contains(t.Storage, "Unique") || strings.HasPrefix(t.Storage, "Cnch"):
		l.Control = names
	}
}

func finish(t *schema.Table, c *schema.Column) {
	if c != nil {
		return
	}
	if t.Layout == nil {
		t.Layout = &schema.Layout{Rows: schema.Appends, KeyPerPartition: true}
	}
	l := t.Layout
	if key := t.PrimaryKey(); key != nil && l.SortBy == nil {
		l.SortBy = catalog.Parts(key.Columns, nil)
	}
	t.Constraints, t.Columns = nil, flattenNested(t.Columns)
}

// settle derives what a copy of another table, or a later ALTER, can still change.
func settle(t *schema.Table) {
	if t.Layout == nil {
		return
	}
	l := new(*t.Layout)
	// Rows are replaced by the whole sort key, unless a UNIQUE KEY says otherwise.
	if l.Rows != schema.Appends && len(l.Key) == 0 {
		l.Key = l.SortBy
	}
	t.Layout, t.Columns = l, flattenNested(t.Columns)
	for _, c := range t.Columns {
		own := slices.Contains([]string{"_version", "_sign", "is_deleted", "_is_deleted", "_delete_flag_"}, c.Name) || strings.HasPrefix(c.Name, "_peerdb_")
		if own && !slices.Contains(l.Control, c.Name) {
			l.Control = append(slices.Clip(l.Control), c.Name)
		}
	}
}

// flattenNested turns Nested(x, y) into the arrays n.x and n.y, as the server does.
func flattenNested(columns []schema.Column) (flat []schema.Column) {
	for _, c := range columns {
		name, fields := dialect.SplitNested(c.Type)
		if name != "Nested" {
			flat = append(flat, c)
			continue
		}
		for _, field := range fields {
			part, declared, _ := strings.Cut(strings.TrimPrefix(field, "`"), "` ")
			flat = append(flat, schema.Column{Name: c.Name + "." + part, Type: "Array(" + declared + ")", NotNull: true, Location: c.Location})
		}
	}
	return flat
}
