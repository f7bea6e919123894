package goldengate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// statement is a TABLE or a MAP.
type statement struct {
	options
	source, target objectName
	at             schema.Location
	trail          int

	keyColumns, columns, exceptColumns, fetched, filtered []string
	// assignments is COLMAP; listedOnly is set when that lacks USEDEFAULTS.
	assignments []pipeline.ColumnMap
	listedOnly  bool
	// exceptions marks a MAP that only receives the rows which failed.
	exceptions bool
	// filters is set by FILTER or WHERE, and fetchesFirst by FETCHBEFOREFILTER.
	filters, fetchesFirst bool
	// guarded lists the filter's columns that it tests for being in the record.
	guarded []string
	// opaque lists the clauses whose effect cannot be worked out.
	opaque []string
}

func (p *process) statement(keyword token, rest []token) (statement, error) {
	s := statement{options: p.current, at: keyword.at, trail: len(p.trails) - 1}
	if len(rest) == 0 || len(nameParts(rest[0].text)) == 0 || rest[0].is(",", "(") {
		return s, fmt.Errorf("%s: %s names no table", keyword.at, strings.ToUpper(keyword.text))
	}
	if strings.HasPrefix(rest[0].text, "?") || slices.ContainsFunc(rest, func(t token) bool { return t.is("{") }) {
		return s, fmt.Errorf("%s: the statement has a placeholder; give the file as it is deployed", keyword.at)
	}
	if count(rest, "(") != count(rest, ")") {
		return s, fmt.Errorf("%s: the brackets of this %s do not pair up", keyword.at, strings.ToUpper(keyword.text))
	}
	s.source, rest = p.sourceName(rest[0].text), rest[1:]
	for len(rest) > 0 {
		clause := rest[0]
		var inner []token
		if rest = rest[1:]; len(rest) > 0 && rest[0].is("(") {
			inner, rest = group(rest)
		}
		switch word := strings.ToUpper(clause.text); word {
		case "TARGET":
			if len(rest) == 0 {
				return s, fmt.Errorf("%s: TARGET names no table", clause.at)
			}
			s.target, rest = parseName(rest[0].text), rest[1:]
		case "KEYCOLS":
			s.keyColumns = columnList(inner)
		case "COLS":
			s.columns = columnList(inner)
		case "COLSEXCEPT":
			s.exceptColumns = columnList(inner)
		case "FETCHCOLS":
			s.fetched = columnList(inner)
		case "FILTER", "WHERE":
			s.filters, s.filtered, s.guarded = true, append(s.filtered, columnsIn(inner)...), append(s.guarded, guardedIn(inner)...)
		case "FETCHBEFOREFILTER":
			s.fetchesFirst = true
		case "COLMAP":
			s.columnMap(inner)
		case "EXCEPTIONSONLY":
			s.exceptions = true
		case "SQLEXEC":
			s.opaque = append(s.opaque, word)
		default:
			if !p.errorHandling(&s.options, clause, inner) && strings.HasPrefix(word, "#") {
				s.opaque = append(s.opaque, "the undefined macro "+clause.text)
			}
		}
	}
	if keyword.is("MAP") && s.target.table.text == "" {
		return s, fmt.Errorf("%s: MAP has no TARGET", keyword.at)
	}
	return s, nil
}

func count(tokens []token, mark string) (n int) {
	for _, t := range tokens {
		if t.text == mark {
			n++
		}
	}
	return n
}

// guardedIn finds the columns in "c = @PRESENT", "c <> @ABSENT" and "@COLTEST (c, ...)".
func guardedIn(tokens []token) (names []string) {
	for i, t := range tokens {
		if t.is("@PRESENT", "@ABSENT") && i >= 2 {
			names = append(names, strings.Trim(tokens[i-2].text, `"`))
		} else if t.is("@COLTEST") && i+2 < len(tokens) {
			names = append(names, strings.Trim(tokens[i+2].text, `"`))
		}
	}
	return names
}

func columnList(tokens []token) (names []string) {
	for _, t := range tokens {
		if t.text != "," {
			names = append(names, strings.Trim(t.text, `"`))
		}
	}
	return names
}

var (
	identifier = regexp.MustCompile(`[@.]?("[^"]+"|[\pL\pN_][\pL\pN_$#]*)\.?`)
	keywords   = dialect.Words("AND OR NOT ON IGNORE INSERT UPDATE DELETE NULL MISSING INVALID PRESENT RAISEERROR BEFORE")
	// rowless are the functions whose arguments are no columns.
	rowless = dialect.Words("@GETENV @TOKEN @DATENOW @COLSTAT @GETVAL")
)

// columnsIn finds the source columns in an expression. A quoted one keeps its quotes.
func columnsIn(tokens []token) (names []string) {
	for len(tokens) > 0 {
		t := tokens[0]
		if tokens = tokens[1:]; rowless[strings.ToUpper(t.text)] && len(tokens) > 0 && tokens[0].is("(") {
			_, tokens = group(tokens)
		}
		for _, word := range identifier.FindAllString(t.text, -1) {
			if t.text[0] != '\'' && (word[0] == '"' || !strings.ContainsAny(word, `@.`)) && (word[0] < '0' || word[0] > '9') && !keywords[strings.ToUpper(word)] && !slices.Contains(names, word) {
				names = append(names, word)
			}
		}
	}
	return names
}

func (s *statement) columnMap(tokens []token) {
	s.listedOnly = !has(tokens, "USEDEFAULTS")
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.is("USEDEFAULTS") })
	for _, item := range splitItems(tokens) {
		if len(item) < 3 || !item[1].is("=") {
			s.opaque = append(s.opaque, "a part of COLMAP")
			continue
		}
		a, expression := pipeline.ColumnMap{Target: strings.Trim(item[0].text, `"`)}, item[2:]
		if a.Uses = columnsIn(expression); len(expression) == 1 && len(a.Uses) == 1 && a.Uses[0] == expression[0].text {
			a.Source, a.Uses = expression[0].text, nil
		}
		s.assignments = append(s.assignments, a)
	}
}

// unquoted resolves the quoted words of an expression. In old files "x" is a string,
// so it counts only where the table has such a column.
func unquoted(t *schema.Table, words []string) (names []string) {
	for _, word := range words {
		if name := strings.Trim(word, `"`); name == word || t.Column(name) != nil {
			names = append(names, name)
		}
	}
	return names
}

// columnMatch is one COLMATCH: a pair of names, or a prefix or suffix to ignore.
type columnMatch struct{ source, target, prefix, suffix string }

func addMatch(matches []columnMatch, rest []token) []columnMatch {
	switch {
	case len(rest) > 3 && rest[0].is("NAMES"):
		return append(slices.Clip(matches), columnMatch{target: strings.Trim(rest[1].text, `"`), source: strings.Trim(rest[3].text, `"`)})
	case len(rest) > 1 && rest[0].is("PREFIX"):
		return append(slices.Clip(matches), columnMatch{prefix: strings.ToUpper(rest[1].text)})
	case len(rest) > 1 && rest[0].is("SUFFIX"):
		return append(slices.Clip(matches), columnMatch{suffix: strings.ToUpper(rest[1].text)})
	}
	return nil // RESET
}

// rename gives the target's name for a source column under COLMATCH. An affix can be on either side.
func rename(matches []columnMatch, target *schema.Table) func(string) string {
	if len(matches) == 0 || target == nil {
		return nil
	}
	bare := func(name string) string {
		name = strings.ToUpper(name)
		for _, m := range matches {
			name = strings.TrimSuffix(strings.TrimPrefix(name, m.prefix), m.suffix)
		}
		return name
	}
	return func(source string) string {
		if at := slices.IndexFunc(matches, func(m columnMatch) bool { return strings.EqualFold(m.source, source) }); at >= 0 {
			return matches[at].target
		}
		if at := slices.IndexFunc(target.Columns, func(c schema.Column) bool { return bare(c.Name) == bare(source) }); at >= 0 {
			return target.Columns[at].Name
		}
		return source
	}
}
