package ddl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// This file works out the queries of procedural code: those on constants, and those on one table's part of the catalog.

// result is what a query returns. If count is not known, one row stands for all.
type result struct {
	count codeValue
	// names are those of the columns, in upper case.
	names []string
	rows  [][]codeValue
}

// first gives a column of the only row.
func (q result) first(column int) codeValue {
	switch {
	case len(q.rows) == 0:
		return constant(nullText)
	case len(q.rows) > 1, column >= len(q.rows[0]):
		return unknownFrom(q.count)
	}
	return q.rows[0][column]
}

// queryScope is the row for which a query's expressions are being worked out.
type queryScope struct {
	row   Row
	count codeValue
	// source is the doubt of a field that the row lacks.
	source codeValue
}

func (s *queryScope) field(name string) codeValue {
	if text, known := s.row[name]; known {
		v := codeValue{texts: strings.Split(text, betweenTexts)}
		if len(v.texts) > 1 {
			v.doubt = catalogDoubt
		}
		return v
	}
	return unknownFrom(s.source)
}

var (
	afterSelectList = []string{"FROM", "INTO", "WHERE", "ORDER", "LIMIT"}
	// regroups are the clauses after which the rows that match are not those that are returned.
	regroups   = []string{"GROUP", "HAVING", "OFFSET", "DISTINCT"}
	aggregates = []string{"COUNT", "MIN", "MAX", "SUM", "STRING_AGG", "GROUP_CONCAT", "LISTAGG", "ARRAY_AGG", "BOOL_OR", "BOOL_AND"}
)

// query works out a SELECT, and leaves its INTO to the caller.
func (r *run) query(tokens []Token) result {
	tokens = unwrap(tokens)
	r.spend(len(tokens))
	if !startsWith(tokens, "SELECT", "PERFORM") || indexOutside(tokens, "UNION", "EXCEPT", "INTERSECT", "MINUS") >= 0 {
		count := r.opaque(tokens)
		return result{count: count, rows: [][]codeValue{{count}}}
	}

	list, _ := cutAt(tokens[1:], afterSelectList...)
	items, names := selectItems(list)
	rows, count := r.matchingRows(tokens)
	q := result{count: count, names: names}
	if isAggregate(list) {
		q.count = constant("1")
		rows = []Row{nil}
	}

	outer := r.scope
	defer func() { r.scope = outer }()
	for _, row := range rows {
		r.scope = &queryScope{row: row, count: count, source: r.sourceOf(tokens)}
		r.branch(r.compare(q.count, ">", constant("0")), func() { q.rows = append(q.rows, r.evaluateAll(items)) }, nil)
	}
	return q.unnested(items, r)
}

// unnested turns SELECT unnest(array) into a row for each element.
func (q result) unnested(items [][]Token, r *run) result {
	if _, known := q.count.number(); !known || len(q.rows) != 1 || len(items) != 1 || !startsWith(items[0], "UNNEST") {
		return q
	}
	elements := r.evaluate(items[0][1:]).items
	if elements == nil {
		q.count = unknown(dataDoubt)
		return q
	}
	return listed(q.names, elements)
}

// listed makes a row of each value.
func listed(names []string, values []codeValue) result {
	q := result{count: constant(strconv.Itoa(len(values))), names: names}
	for _, v := range values {
		q.rows = append(q.rows, []codeValue{v})
	}
	return q
}

func isAggregate(list []Token) bool {
	for len(list) > 0 {
		switch {
		case startsWith(list, "(") && startsWith(list[1:], "SELECT"):
			_, list = cutGroup(list)
		case startsWith(list, aggregates...) && startsWith(list[1:], "("):
			return true
		default:
			list = list[1:]
		}
	}
	return false
}

func selectItems(list []Token) (items [][]Token, names []string) {
	if startsWith(list, "DISTINCT", "ALL") {
		list = list[1:]
	}
	for _, item := range splitAt(list, ",") {
		if len(item) == 0 {
			continue
		}
		last := len(item) - 1
		names = append(names, upperName(item[last]))
		mayBeAlias := item[last].Kind == Word && !item[last].IsAny("END", "NULL")
		followsOperand := last > 0 && (item[last-1].Is(")") || item[last-1].Kind == String)
		if mayBeAlias && followsOperand {
			item = item[:last]
		}
		item, _ = cutAt(item, "AS")
		items = append(items, item)
	}
	return items, names
}

// clause gives what follows a keyword of a query, up to the next clause.
func clause(query []Token, keyword string) []Token {
	_, rest := cutAt(query, keyword)
	body, _ := cutAt(rest, afterSelectList...)
	return body
}

// sourceOf tells a query on the catalog from one on rows.
func (r *run) sourceOf(query []Token) codeValue {
	inCatalog := func(t Token) bool { return t.IsName() && r.p.Syntax.Code.Catalog[upperName(t)] }
	from := clause(query, "FROM")
	switch {
	case slices.ContainsFunc(from, inCatalog):
		return unknown(catalogDoubt)
	case readsNoTable(from):
		return codeValue{}
	}
	return unknown(dataDoubt)
}

func readsNoTable(from []Token) bool { return len(from) == 0 || len(from) == 1 && from[0].Is("DUAL") }

// matchingRows applies FROM and WHERE.
func (r *run) matchingRows(query []Token) (rows []Row, count codeValue) {
	from := clause(query, "FROM")
	where := clause(query, "WHERE")
	if readsNoTable(from) && len(where) == 0 {
		return []Row{nil}, constant("1")
	}
	if readsNoTable(from) {
		guard := r.evaluate(where)
		if holds, known := guard.truth(); known && !holds {
			return nil, constant("0")
		}
		return []Row{nil}, guard
	}

	if indexOutside(query, regroups...) < 0 {
		rows, known := r.lookUp(from, where)
		limited := len(rows) > 1 && indexOutside(query, "LIMIT", "ORDER") >= 0
		if known && !limited {
			return rows, constant(strconv.Itoa(len(rows)))
		}
	}
	return []Row{nil}, r.opaque(slices.Concat(from, where)).doubting(r.sourceOf(query))
}

// lookUp answers a query on one view of the catalog from the tables so far.
func (r *run) lookUp(from, where []Token) (rows []Row, known bool) {
	path, alias := cutPath(from)
	if len(path) == 0 || len(alias) > 2 || Contains(alias, ",") || indexOutside(where, "OR", "BETWEEN") >= 0 {
		return nil, false
	}
	view, isView := r.p.Syntax.Code.Views[strings.Join(path, ".")]
	if !isView {
		return nil, false
	}

	name, filters := r.tableAskedFor(view, splitAt(where, "AND"))
	now := r.tableNow(name)
	if !now.known {
		return nil, false
	}
	table := now.table
	if table == nil || r.p.Syntax.Fold != KeepCase && table.Name != name.Name {
		return nil, true
	}

	outer := r.scope
	defer func() { r.scope = outer }()
	for _, row := range view.Rows(table) {
		r.scope = &queryScope{row: row, source: unknown(catalogDoubt)}
		holds, known := junction(false, r.evaluateAll(filters)).truth()
		if !known {
			return nil, false
		}
		if holds {
			rows = append(rows, row)
		}
	}
	return rows, true
}

// tableAskedFor takes the conditions that name a table out of a query's.
func (r *run) tableAskedFor(view View, conditions [][]Token) (name schema.Name, filters [][]Token) {
	inSchema := ""
	for _, condition := range conditions {
		left, right := cutAt(unwrap(condition), "=")
		path, rest := cutPath(left)
		if len(path) == 0 || len(rest) > 0 || len(right) == 0 {
			filters = append(filters, condition)
			continue
		}

		switch path[len(path)-1] {
		case view.Table:
			name = r.tableNamed(r.evaluate(right), view.TableIsPath)
		case view.Schema:
			inSchema, _ = r.evaluate(right).certain()
		default:
			filters = append(filters, condition)
		}
	}
	if inSchema != "" {
		name.Schema = inSchema
	}
	return name, filters
}

// tableNamed gives the table that a text names, or the zero name.
func (r *run) tableNamed(v codeValue, isPath bool) schema.Name {
	text, known := v.certain()
	if !known || v.isNull() {
		return schema.Name{}
	}
	if !isPath {
		return r.p.Qualify([]string{text})
	}

	var name schema.Name
	reader := r.p.Sub(Tokenize(r.p.Syntax, text))
	if try(func() { name = reader.QualifiedName() }) != nil {
		return schema.Name{}
	}
	return name
}
