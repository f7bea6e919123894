package flinkcdc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

const identifier = "(`[^`]+`|[\\pL_][\\pL\\pN_$]*)"

var (
	plainColumn = regexp.MustCompile("^" + identifier + "$")
	aliased     = regexp.MustCompile(`(?is)^(.+?)\s+AS\s+` + identifier + "$")
	// builtIn matches the words that look like a column and are none.
	builtIn  = regexp.MustCompile(`(?i)^(__\w+__|op_ts|CURRENT_\w+|LOCALTIME(STAMP)?|NULL|TRUE|FALSE)$`)
	constant = regexp.MustCompile(`^('[^']*'|-?[\d.]+)$`)
)

// projection is what a transform selects of a table.
type projection struct {
	// all is set by a *, or by having no projection.
	all bool
	// copied lists the source columns that are selected as they are, under any name.
	copied []string
	// columns fills the target columns that have a name of their own, or are computed.
	columns []pipeline.ColumnMap
	// computed holds those of them whose values cannot be judged.
	computed []pipeline.ColumnMap
}

// applyTransform puts a transform's projection and keys into a route, and returns the columns' way to the target.
func applyTransform(transform rule, table *schema.Table, route *pipeline.Route) pipeline.Delivery {
	selected := parseProjection(transform.settings[objectProjection], table)
	delivery := pipeline.Delivery{Columns: selected.columns, Location: transform.location}

	route.Location = transform.location
	route.Names = slices.Clone(selected.copied)
	for _, column := range selected.computed {
		route.Problems = append(route.Problems, computedColumn(column, transform.location))
	}
	if selected.all {
		delivery.Columns = besideOriginals(selected.columns, table)
	} else {
		route.Omits = selected.omits
	}

	// Keys are given in the target's names.
	for _, name := range columnList(transform.settings[objectPrimaryKeys]) {
		delivery.Key = append(delivery.Key, name)
		mapped, isMapped := findTarget(delivery.Columns, name)
		switch {
		case !isMapped:
			route.Key = append(route.Key, name)
		case mapped.Source != "":
			route.Key = append(route.Key, mapped.Source)
		}
	}
	for _, name := range columnList(transform.settings["partition-keys"]) {
		if _, isMapped := findTarget(delivery.Columns, name); !isMapped {
			route.Names = append(route.Names, name)
		}
	}
	return delivery
}

func parseProjection(text string, table *schema.Table) projection {
	selected := projection{all: text == ""}
	for _, item := range pipeline.SplitList(text) {
		if isStar(item) {
			selected.all = true
			continue
		}

		expression, target := splitAlias(item)
		if plainColumn.MatchString(expression) && !builtIn.MatchString(expression) {
			selected.addCopy(unquote(expression), target)
		} else {
			selected.addExpression(expression, target, table)
		}
	}
	return selected
}

// splitAlias reads "expression AS name". Without AS, the expression is its own name.
func splitAlias(item string) (expression, name string) {
	match := aliased.FindStringSubmatch(item)
	if match == nil {
		return item, unquote(item)
	}
	return strings.TrimSpace(match[1]), unquote(match[2])
}

func (p *projection) addCopy(source, target string) {
	p.copied = append(p.copied, source)
	if source != target {
		p.columns = append(p.columns, pipeline.ColumnMap{Target: target, Source: source})
	}
}

func (p *projection) addExpression(expression, target string, table *schema.Table) {
	column := pipeline.ColumnMap{Target: target}
	for _, name := range catalog.ColumnNames(table) {
		if catalog.Mentions(expression, name) {
			column.Uses = append(column.Uses, name)
		}
	}

	p.columns = append(p.columns, column)
	if !builtIn.MatchString(expression) && !constant.MatchString(expression) {
		p.computed = append(p.computed, column)
	}
}

func (p *projection) omits(column string) bool {
	return !slices.ContainsFunc(p.copied, func(name string) bool { return strings.EqualFold(name, column) })
}

// besideOriginals gives the columns of a projection with a *. Each original still goes to its own
// column, so a second name for it is just one more column; a column of an original's name replaces it.
func besideOriginals(columns []pipeline.ColumnMap, table *schema.Table) []pipeline.ColumnMap {
	var added []pipeline.ColumnMap
	for _, column := range columns {
		filled := pipeline.ColumnMap{Target: column.Target}
		if table.Column(column.Target) != nil {
			filled.Uses = []string{column.Target}
		}
		added = append(added, filled)
	}
	return added
}

func computedColumn(column pipeline.ColumnMap, where schema.Location) pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.CannotEvaluate,
		Variant:  variantComputedColumn,
		Doubtful: true,
		Column:   column.Target,
		Object:   objectProjection,
		Source:   strings.Join(column.Uses, ", "),
		Message:  column.Target + " is computed by a transform. driftcheck cannot tell whether the result fits.",
		Location: where,
	}
}

func findTarget(columns []pipeline.ColumnMap, target string) (column pipeline.ColumnMap, found bool) {
	for _, column := range columns {
		if strings.EqualFold(column.Target, target) {
			return column, true
		}
	}
	return pipeline.ColumnMap{}, false
}

func columnList(text string) []string {
	names := pipeline.SplitList(text)
	for i, name := range names {
		names[i] = unquote(name)
	}
	return names
}

func unquote(name string) string { return strings.Trim(name, "`") }

// projectedNames lists the columns of a projection in their order. It returns nil if there is no projection.
func projectedNames(text string, table *schema.Table) []string {
	var names []string
	for _, item := range pipeline.SplitList(text) {
		_, name := splitAlias(item)
		switch {
		case isStar(item):
			names = append(names, catalog.ColumnNames(table)...)
		case !slices.Contains(names, name):
			names = append(names, name)
		}
	}
	return names
}

// isStar takes an escaped one too, since YAML would take a leading * for an alias.
func isStar(item string) bool { return item == "*" || item == `\*` }

// noteUnjudged adds a caveat for each part of a transform that acts on rows.
func (j *job) noteUnjudged(transform rule) {
	for _, key := range []string{"filter", "converter-after-transform"} {
		if transform.settings.Has(key) {
			j.addCaveat("what a transform's "+key+" does to the rows", "that depends on the values")
		}
	}
}

func (j *job) addCaveat(what, why string) {
	if caveat := (schema.Caveat{What: what, Why: why}); !slices.Contains(j.built.Caveats, caveat) {
		j.built.Caveats = append(j.built.Caveats, caveat)
	}
}
