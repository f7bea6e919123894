package awsdms

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

// rule is one of the table mappings.
type rule struct {
	Type     string          `json:"rule-type"`
	ID       json.RawMessage `json:"rule-id"`
	Action   string          `json:"rule-action"`
	Target   string          `json:"rule-target"`
	Value    string          `json:"value"`
	OldValue string          `json:"old-value"`
	Locator  struct {
		Schema string `json:"schema-name"`
		Table  string `json:"table-name"`
		Column string `json:"column-name"`
	} `json:"object-locator"`
	Filters    []filter `json:"filters"`
	PrimaryKey struct {
		Columns []string `json:"columns"`
	} `json:"primary-key-def"`
	LOBs *struct {
		Mode  string      `json:"mode"`
		Limit json.Number `json:"bulk-max-size"`
	} `json:"lob-settings"`

	file                     string
	schemas, tables, columns *regexp.Regexp
}

// ruleKeys is from the user guide's pages on table mappings.
var ruleKeys = settinglist.Parse(`
	[judged]
	rule-type rule-id rule-action rule-target object-locator value old-value filters primary-key-def lob-settings
	expression data-type
	[no bearing]
	rule-name load-order parallel-load
	[not judged]
	before-image-def mapping-parameters target-table-name`)

func (t *task) readRules(file string, written []json.RawMessage) error {
	keys := pipeline.Settings{}
	for i, raw := range written {
		r := rule{file: file}
		var own map[string]json.RawMessage
		if json.Unmarshal(raw, &r) != nil || json.Unmarshal(raw, &own) != nil || r.Type == "" {
			return fmt.Errorf("%s: rule number %d has no rule-type, or has a value of the wrong kind", file, i+1)
		}
		if err := r.compile(); err != nil {
			return fmt.Errorf("%s: %s: %w", file, r.name(), err)
		}
		for key := range own {
			keys[strings.ToLower(key)] = ""
		}
		t.rules = append(t.rules, r)
	}
	t.problems = append(t.problems, settinglist.Report(ruleKeys().Unknown("", keys), schema.Location{File: file})...)
	return nil
}

func (r *rule) name() string { return fmt.Sprintf(objectRule, strings.Trim(string(r.ID), `"`)) }

func (r *rule) location() schema.Location { return schema.Location{File: r.file} }

func (r *rule) compile() error {
	var schemaErr, tableErr, columnErr error
	isLiteral := r.Action == "explicit"
	r.schemas, schemaErr = compileWildcards(r.Locator.Schema, isLiteral)
	r.tables, tableErr = compileWildcards(r.Locator.Table, isLiteral)
	r.columns, columnErr = compileWildcards(r.Locator.Column, isLiteral)
	return errors.Join(schemaErr, tableErr, columnErr)
}

var wildcardPart = regexp.MustCompile(`(?s)\[[^\]]+\]|.`)

// compileWildcards reads a name in which % is any text, _ any character, and [ab] one of some. It minds the letter case.
func compileWildcards(name string, isLiteral bool) (*regexp.Regexp, error) {
	expression := wildcardPart.ReplaceAllStringFunc(cmp.Or(name, "%"), func(part string) string {
		switch {
		case isLiteral && name != "":
			return regexp.QuoteMeta(part)
		case part == "%":
			return ".*"
		case part == "_":
			return "."
		case len(part) > 1 && part[0] == '[':
			return part
		default:
			return regexp.QuoteMeta(part)
		}
	})
	compiled, err := regexp.Compile("(?s)^" + expression + "$")
	if err != nil {
		return nil, fmt.Errorf("%.80q is not a valid name with wildcards", name)
	}
	return compiled, nil
}

// locates takes a table that names no schema to be in whichever one the rule means.
func (r *rule) locates(table schema.Name) bool {
	return (table.Schema == "" || r.schemas.MatchString(table.Schema)) && r.tables.MatchString(table.Name)
}

// rename returns what a transformation makes of a name, and whether it is one that renames.
func (r *rule) rename(name string) (renamed string, renames bool) {
	replaced := func(rest string, found bool, before, after string) (string, bool) {
		if !found {
			return name, true
		}
		return before + rest + after, true
	}
	switch r.Action {
	case "rename":
		return r.Value, true
	case "convert-lowercase":
		return strings.ToLower(name), true
	case "convert-uppercase":
		return strings.ToUpper(name), true
	case "add-prefix":
		return r.Value + name, true
	case "add-suffix":
		return name + r.Value, true
	case "remove-prefix":
		return strings.TrimPrefix(name, r.Value), true
	case "remove-suffix":
		return strings.TrimSuffix(name, r.Value), true
	case "replace-prefix":
		rest, found := strings.CutPrefix(name, r.OldValue)
		return replaced(rest, found, r.Value, "")
	case "replace-suffix":
		rest, found := strings.CutSuffix(name, r.OldValue)
		return replaced(rest, found, "", r.Value)
	default:
		return name, false
	}
}

// judgedActions are the transformations that do not rename, and are followed all the same.
var judgedActions = []string{"remove-column", "include-column", "add-column", objectKey}

// isUnderstood is false for a rule that can change values, or send rows elsewhere.
func (r *rule) isUnderstood() bool {
	_, renames := r.rename("")
	switch r.Type {
	case "selection":
		return slices.Contains([]string{"include", "explicit", "exclude"}, r.Action)
	case "transformation":
		// A new name can be an expression, such as ${AR_M_SOURCE_TABLE_NAME}.
		return renames && !strings.Contains(r.Value, "${") || slices.Contains(judgedActions, r.Action)
	default:
		return r.Type == "table-settings" || r.Type == "validation"
	}
}

// reviewRules reports the rules that are not understood, and those that name a table which the source lacks.
func (t *task) reviewRules() {
	tables := pipeline.TablesOf(t.source.Catalog)
	for _, r := range t.rules {
		problem := pipeline.Problem{Variant: variantRule, Object: r.name(), Source: r.Action, Location: r.location()}
		named := schema.Name{Schema: r.Locator.Schema, Name: r.Locator.Table}
		isPlain := r.Type == "selection" && r.Action != "exclude" && named.Name != "" && !strings.ContainsAny(named.String(), "%[")
		isMatched := slices.ContainsFunc(t.source.Catalog.Tables, func(table *schema.Table) bool { return r.locates(table.ID()) })
		switch {
		case !r.isUnderstood():
			problem.Kind = pipeline.CannotEvaluate
			problem.Doubtful = true
			problem.Message = fmt.Sprintf("The %s (%s) can change values or names, and driftcheck does not evaluate it.",
				r.name(), cmp.Or(r.Action, r.Type))
		case isPlain && !isMatched && tables.Lacks(named):
			problem.Kind = pipeline.NamesNothing
			problem.Table = named
			problem.Message = fmt.Sprintf("The %s names %s, which is not on the source.", r.name(), named)
			problem.Fix = pipeline.Tell("correct or remove %s", r.name())
		default:
			continue
		}
		t.problems = append(t.problems, problem)
	}
}
