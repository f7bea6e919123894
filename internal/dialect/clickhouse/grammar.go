package clickhouse

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

func readStatement(p *ddl.Parser) bool {
	switch {
	case p.Accept("EXCHANGE", "TABLES"):
		readExchange(p)
	case p.Accept("ATTACH", "TABLE"):
		readAttach(p)
	case p.Is("RENAME", "DATABASE"):
		p.Fail("driftcheck does not follow a database to a new name; read it live or from SHOW CREATE TABLE")
	case p.Accept("DETACH", "TABLE"):
		p.Accept("IF", "EXISTS")
		p.Table = p.QualifiedName()
		p.Fail("driftcheck does not follow a table that is detached; read it live or from SHOW CREATE TABLE")
	default:
		return false
	}
	return true
}

// readAttach reads a table's definition, as the server's own metadata files state it.
func readAttach(p *ddl.Parser) {
	if !ddl.Contains(p.Rest(), "ENGINE") {
		p.Accept("IF", "NOT", "EXISTS")
		p.Table = p.QualifiedName()
		p.Fail("it attaches a table whose definition only the server has; read it live or from SHOW CREATE TABLE")
	}
	p.CreateTable(nil)
}

func readExchange(p *ddl.Parser) {
	p.Each(func() {
		p.Table = p.QualifiedName()
		p.Expect("AND")
		p.SwapWith(p.QualifiedName())
	})
	skipUUIDAndCluster(p)
	if !p.Done() {
		p.FailAtClause("EXCHANGE TABLES")
	}
}

func skipUUIDAndCluster(p *ddl.Parser) {
	if p.Accept("UUID") {
		p.Next()
	}
	if p.Accept("ON", "CLUSTER") && !p.SkipVariable() {
		p.Next()
	}
}

// readAsTable reads CREATE TABLE t AS other, which is ClickHouse's LIKE.
func readAsTable(p *ddl.Parser, d *ddl.TableDefinition) bool {
	if d.Uncaptured || p.Is("AS", "SELECT") || !p.Accept("AS") {
		return false
	}
	d.Like = &change.Copy{From: p.QualifiedName(), Keys: true, Defaults: true}
	return true
}

// skipSecondaryItem passes over an index, constraint or projection, none of which is in the model.
func skipSecondaryItem(p *ddl.Parser) bool {
	// A column can be called index or projection, so the rest of the item decides.
	ahead := *p
	item := ahead.SkipItem()
	isIndex := p.Is("INDEX") && ddl.Contains(item, "TYPE")
	isProjection := p.Is("PROJECTION") && ddl.Contains(item, "SELECT")
	if !isIndex && !isProjection && !p.Is("CONSTRAINT") {
		return false
	}
	p.SkipItem()
	return true
}

// typedCodecs suit only some types, so they alone can stand in the way of a fix.
var typedCodecs = ddl.NewWords("T64 DELTA DOUBLEDELTA GORILLA GCD FPC")

func readColumnOption(p *ddl.Parser, c *ddl.ColumnDefinition) bool {
	switch {
	case p.IsAny("MATERIALIZED", "ALIAS"):
		c.Stored = p.Next().Is("MATERIALIZED")
		c.Generated = ddl.Join(p.Expression())
	case p.Accept("EPHEMERAL"):
		if !p.AtItemEnd() && !p.Is("COMMENT") {
			c.Default = ddl.Join(p.Expression())
		}
	case p.Accept("CODEC"):
		for _, codec := range p.Group() {
			if typedCodecs[codec.Text] {
				c.Clauses = "CODEC(" + codec.Raw + ")"
			}
		}
	case p.Accept("TTL"):
		p.Expression()
	default:
		return false
	}
	return true
}

func readTableOption(p *ddl.Parser, t *schema.Table) bool {
	layout := layoutOf(t)
	switch {
	case p.Accept("ENGINE"):
		readEngine(p, t)
	case p.Accept("PARTITION", "BY"):
		layout.PartitionBy = readKey(p)
	case p.Accept("ORDER", "BY"):
		layout.SortBy = readKey(p)
	case p.Accept("PRIMARY", "KEY"): // only a prefix of the sort key, unless there is none
		key := readKey(p)
		if layout.SortBy == nil {
			layout.SortBy = key
		}
	case p.Accept("UNIQUE", "KEY"):
		layout.Key = readKey(p)
		if len(layout.Key) > 0 {
			layout.Rows = schema.Replaces
		}
	case p.Accept("SAMPLE", "BY"):
		readKey(p)
	case p.Accept("CLUSTER", "BY"):
		p.Accept("EXPRESSION")
		layout.BucketBy = readKey(p)
	case p.Accept("TTL"):
		readTTL(p, t)
	case p.Accept("SETTINGS"):
		p.Each(func() { readSetting(p, layout) })
	default:
		return false
	}
	return true
}

func readSetting(p *ddl.Parser, layout *schema.Layout) {
	name := p.Name()
	p.Expect("=")
	p.Accept("-")
	setting := strings.ToLower(p.Value())
	p.SkipGroup() // the arguments of disk(...)

	if strings.EqualFold(name, "partition_level_unique_keys") {
		layout.KeyPerPartition = setting != "0" && setting != "false"
	}
}

// readTTL notes the columns by which rows expire.
func readTTL(p *ddl.Parser, t *schema.Table) {
	rules := readClause(p, ttlWords)
	t.Layout.DeletesOldRows = deletesRows(p.Sub(rules))
	for _, token := range rules {
		name := asWritten(token)
		if t.Column(name) != nil && !slices.Contains(t.Layout.ExpiresBy, name) {
			t.Layout.ExpiresBy = append(t.Layout.ExpiresBy, name)
		}
	}
}

// deletesRows reports whether any rule of a TTL does more than move or recompress rows.
func deletesRows(rules *ddl.Parser) bool {
	for !rules.Done() {
		if !ddl.Contains(rules.SkipItem(), "DISK", "VOLUME", "RECOMPRESS") {
			return true
		}
		rules.Accept(",")
	}
	return false
}

// clauseWords start a table's next clause, or the next statement.
var clauseWords = ddl.NewWords("ENGINE PARTITION PRIMARY ORDER UNIQUE SAMPLE TTL SETTINGS COMMENT CLUSTER AS INTO CREATE ALTER")

var (
	// operatorWords stand before an operand, and suffixWords end one.
	operatorWords = ddl.NewWords("AND OR NOT IS IN LIKE ILIKE BETWEEN DIV MOD CASE WHEN THEN ELSE INTERVAL")
	suffixWords   = ddl.NewWords(`NULL END ASC DESC
		SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR SECONDS MINUTES HOURS DAYS WEEKS MONTHS QUARTERS YEARS`)
	// ttlWords say what becomes of rows that expire.
	ttlWords = ddl.NewWords("DELETE RECOMPRESS TO DISK VOLUME IF EXISTS WHERE GROUP BY SET")
)

// atClauseEnd reports whether the next word cannot continue an expression in which further words may stand.
func atClauseEnd(p *ddl.Parser, further ddl.Words) bool {
	word := p.Keyword()
	last := p.Previous()
	if word == "" || operatorWords[word] || suffixWords[word] || further[word] {
		return false
	}
	if last.Kind == ddl.Symbol {
		return last.IsAny(")", "]")
	}
	return clauseWords[word] || !operatorWords[last.Text] && !further[last.Text]
}

// readClause consumes up to the table's next clause. The first token is always part of this one.
func readClause(p *ddl.Parser, further ddl.Words) []ddl.Token {
	var tokens []ddl.Token
	depth := 0
	for !p.Done() {
		if depth <= 0 && len(tokens) > 0 && atClauseEnd(p, further) {
			break
		}
		if p.Is("(") {
			depth++
		} else if p.Is(")") {
			depth--
		}
		tokens = append(tokens, p.Next())
	}
	return tokens
}

// readKey reads one expression, or a tuple of them. An empty key is not nil, since it was stated.
func readKey(p *ddl.Parser) []schema.IndexPart {
	key := p.Sub(readClause(p, nil))
	if key.Is("TUPLE", "(") {
		key.Next()
	}
	if key.Is("(") {
		// In (a + b) * c the parentheses are no tuple.
		ahead := *key
		inner := ahead.Group()
		if ahead.Done() {
			key = p.Sub(inner)
		}
	}

	parts := []schema.IndexPart{}
	for !key.Done() {
		part, err := ddl.ParsePart(p.Syntax, ddl.Join(key.SkipItem()))
		if err != nil {
			p.Fail("a key: %v", err)
		}
		parts = append(parts, part)
		key.Accept(",")
	}
	return parts
}

// asWritten is a name or a string in its own letter case, without quotes.
func asWritten(t ddl.Token) string {
	if t.Kind == ddl.Word {
		return t.Raw
	}
	return t.Text
}
