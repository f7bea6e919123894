package goldengate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// statement is a TABLE or a MAP.
type statement struct {
	source, target objectName
	at             schema.Location
	// trail is the one above it, or nil.
	trail   *trail
	options options

	// These are the lists of KEYCOLS, COLS, COLSEXCEPT and FETCHCOLS.
	keyColumns     []string
	listedColumns  []string
	exceptColumns  []string
	fetchedColumns []string

	// columnMaps is COLMAP, with the source's names still in their quotes. onlyMapped is set when it lacks USEDEFAULTS.
	columnMaps []pipeline.ColumnMap
	onlyMapped bool

	// hasFilter is set by FILTER or WHERE. They use filterColumns, and test guardedColumns for being in the record.
	hasFilter bool
	// conditions has the text of each FILTER and WHERE.
	conditions        []string
	filterColumns     []string
	guardedColumns    []string
	fetchBeforeFilter bool
	share             share

	// conflictColumns are the target's that COMPARECOLS and RESOLVECONFLICT name.
	conflictColumns   []string
	resolvesConflicts bool

	// exceptionsOnly marks a MAP that only receives the rows which failed.
	exceptionsOnly bool
	// opaqueClauses lists the clauses whose effect cannot be worked out.
	opaqueClauses []string
}

func (p *parser) parseStatement(keyword token, arguments []token) (*statement, error) {
	if err := checkStatement(keyword, arguments); err != nil {
		return nil, err
	}
	s := &statement{
		source:  p.sourceName(arguments[0].text),
		at:      keyword.at,
		trail:   p.trail,
		options: p.options,
	}

	rest := arguments[1:]
	for len(rest) > 0 {
		clause := rest[0]
		var inside []token
		inside, rest = cutBrackets(rest[1:])
		if !clause.is("TARGET") {
			p.applyClause(s, clause, inside)
			// These take a word without brackets.
			if clause.is("DEF", "TARGETDEF", "EXITPARAM", "SQLPREDICATE", "CHARSET") && inside == nil && len(rest) > 0 {
				rest = rest[1:]
			}
			continue
		}

		if len(rest) == 0 {
			return nil, fmt.Errorf("%s: TARGET names no table", clause.at)
		}
		s.target = parseName(rest[0].text)
		rest = rest[1:]
	}

	if keyword.is("MAP") && !s.hasTarget() {
		return nil, fmt.Errorf("%s: MAP has no TARGET", keyword.at)
	}
	return s, nil
}

// checkStatement refuses what no clause could be read from.
func checkStatement(keyword token, arguments []token) error {
	table := firstText(arguments)
	if len(splitName(table)) == 0 || table == "," || table == "(" {
		return fmt.Errorf("%s: %s names no table", keyword.at, keyword.upper())
	}
	if strings.HasPrefix(table, "?") || hasWord(arguments, "{") {
		return fmt.Errorf("%s: the statement has a placeholder; give the file as it is deployed", keyword.at)
	}

	depth := 0
	for _, t := range arguments {
		depth += depthChange(t)
	}
	if depth != 0 {
		return fmt.Errorf("%s: the brackets of this %s do not pair up", keyword.at, keyword.upper())
	}
	return nil
}

// applyClause reads one clause, with what stands inside its brackets.
func (p *parser) applyClause(s *statement, clause token, inside []token) {
	if !clause.is(",") && !strings.HasPrefix(clause.text, "#") {
		p.checkKnown("MAP", clause)
	}
	s.options.operations.read(clause)
	s.applyColumnClause(clause, inside)
	switch word := clause.upper(); word {
	case "EXCEPTIONSONLY":
		s.exceptionsOnly = true
	case "SQLEXEC":
		s.opaqueClauses = append(s.opaqueClauses, factSQLExec)
	case "MAPINVISIBLECOLUMNS", "NOMAPINVISIBLECOLUMNS":
		s.options.mapsInvisible = stateOf(word)
	case "HANDLECOLLISIONS", "NOHANDLECOLLISIONS", "INSERTMISSINGUPDATES", "REPERROR":
		p.readErrorSetting(&s.options.errors, clause, inside)
	default:
		if strings.HasPrefix(clause.text, "#") {
			s.opaqueClauses = append(s.opaqueClauses, fmt.Sprintf(factUndefinedMacro, clause.text))
		}
	}
}

// applyColumnClause reads a clause that names columns.
func (s *statement) applyColumnClause(clause token, inside []token) {
	switch clause.upper() {
	case "KEYCOLS":
		s.keyColumns = parseColumnList(inside)
	case "COLS":
		s.listedColumns = parseColumnList(inside)
	case "COLSEXCEPT":
		s.exceptColumns = parseColumnList(inside)
	case "FETCHCOLS":
		s.fetchedColumns = parseColumnList(inside)
	case "FILTER", "WHERE":
		s.hasFilter = true
		s.conditions = append(s.conditions, conditionIn(inside))
		s.share = cmp.Or(parseShare(inside), s.share)
		s.filterColumns = append(s.filterColumns, columnsIn(inside)...)
		s.guardedColumns = append(s.guardedColumns, guardedColumnsIn(inside)...)
	case "FETCHBEFOREFILTER":
		s.fetchBeforeFilter = true
	case "COLMAP":
		s.readColumnMap(inside)
	case "COMPARECOLS", "RESOLVECONFLICT":
		s.resolvesConflicts = true
		s.conflictColumns = append(s.conflictColumns, conflictColumnsIn(inside)...)
	}
}

func conflictColumnsIn(tokens []token) []string {
	var names []string
	for i, t := range tokens {
		if t.is("USEMAX", "USEMAXEQ", "USEMIN", "USEMINEQ", "COLS", "KEYINCLUDING", "ALLEXCLUDING") {
			inside, _ := cutBrackets(tokens[i+1:])
			names = append(names, parseColumnList(inside)...)
		}
	}
	return names
}

func parseColumnList(tokens []token) []string {
	var names []string
	for _, t := range without(tokens, ",") {
		names = append(names, unquote(t.text))
	}
	return names
}

// readColumnMap reads items of the form "target = source" or "target = expression".
func (s *statement) readColumnMap(tokens []token) {
	s.onlyMapped = !hasWord(tokens, "USEDEFAULTS")
	for _, item := range splitItems(without(tokens, "USEDEFAULTS")) {
		if len(item) < 3 || !item[1].is("=") {
			s.opaqueClauses = append(s.opaqueClauses, factColumnMapPart)
			continue
		}

		columnMap := pipeline.ColumnMap{Target: unquote(item[0].text)}
		expression := item[2:]
		used := columnsIn(expression)
		isBareColumn := len(expression) == 1 && len(used) == 1 && used[0] == expression[0].text
		if isBareColumn {
			columnMap.Source = used[0]
		} else {
			columnMap.Uses = used
		}
		s.columnMaps = append(s.columnMaps, columnMap)
	}
}

func (s *statement) hasTarget() bool {
	return !s.target.table.isEmpty()
}

// targetFor fills in the wildcards of the target. A * stands for the whole of the source's name.
func (s *statement) targetFor(source schema.Name, f folding) schema.Name {
	pattern := s.target.stored(f)
	return schema.Name{
		Schema: strings.ReplaceAll(pattern.Schema, "*", source.Schema),
		Name:   strings.ReplaceAll(pattern.Name, "*", source.Name),
	}
}

// omits reports whether COLS or COLSEXCEPT leaves a column out.
func (s *statement) omits(column string) bool {
	isUnlisted := len(s.listedColumns) > 0 && !containsFold(s.listedColumns, column)
	return isUnlisted || containsFold(s.exceptColumns, column)
}

// fetches reports whether a column is read from the table where the log lacks it.
func (s *statement) fetches(column string) bool {
	return containsFold(s.fetchedColumns, column) || containsFold(s.fetchedColumns, "*")
}

// trailFormat is the format of the trail that the statement writes to.
func (s *statement) trailFormat() release {
	if s.trail == nil {
		return unknownRelease
	}
	return s.trail.format
}
