package cases

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const anyObject = "*"

// selector picks findings. It is written RULE OBJECT [SEVERITY] [EFFECT], and each word may list alternatives.
type selector struct {
	rules []string
	// objects are "table", "table.column" or anyObject, in lower case.
	objects    []string
	severities []string
	effects    []string
}

// parseSelector refuses a selector that no finding could match, since a check that denies it would always pass.
func parseSelector(text string, c *Case, knownRules []string) (selector, error) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) < 2 {
		return selector{}, errors.New("it needs a rule and an object; * is any object")
	}
	s := selector{rules: alternatives(words[0]), objects: alternatives(words[1])}

	for _, rule := range s.rules {
		if !slices.Contains(knownRules, rule) {
			return selector{}, fmt.Errorf("there is no rule %q", rule)
		}
	}
	for _, object := range s.objects {
		if err := checkObject(object, c); err != nil {
			return selector{}, err
		}
	}
	for _, word := range words[2:] {
		values := alternatives(word)
		switch {
		case s.severities == nil && isSubset(values, severities):
			s.severities = values
		case s.effects == nil && isSubset(values, effects):
			s.effects = values
		default:
			return selector{}, fmt.Errorf("%q is not a severity or an effect, or is a second one", word)
		}
	}
	return s, nil
}

func checkObject(object string, c *Case) error {
	if object == anyObject {
		return nil
	}
	names := strings.Split(object, ".")
	if len(names) > 2 || slices.Contains(names, "") {
		return fmt.Errorf("%q is not table or table.column", object)
	}
	for _, name := range names {
		if !c.mentions(name) {
			return fmt.Errorf("no file of the case mentions %q", name)
		}
	}
	return nil
}

func (s selector) matches(f Finding) bool {
	table := strings.ToLower(f.Table)
	column := table + "." + strings.ToLower(f.Column)
	isObject := slices.Contains(s.objects, anyObject) || slices.Contains(s.objects, table) || slices.Contains(s.objects, column)
	hasSeverity := s.severities == nil || slices.Contains(s.severities, f.Severity)
	hasEffect := s.effects == nil || slices.Contains(s.effects, f.Effect)
	return slices.Contains(s.rules, f.Rule) && isObject && hasSeverity && hasEffect
}

// count counts the matches. One at info counts only if the selector names a severity.
func (s selector) count(findings []Finding) int {
	count := 0
	for _, f := range findings {
		if s.matches(f) && (f.isHarmful() || s.severities != nil) {
			count++
		}
	}
	return count
}

func alternatives(word string) []string { return strings.Split(word, "|") }

func isSubset(values, known []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(known, value) })
}
