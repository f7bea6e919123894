package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/stoplog"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// The widths of the rules' text, in columns.
const (
	defaultWidth = 120
	leastWidth   = 40
	// proseWidth keeps paragraphs readable on a wide terminal.
	proseWidth = 100
)

func (a *app) rulesCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "rules [ID | ERROR...]",
		Short: "Explain the rules, by id or by the error that they predict",
		Example: `  driftcheck rules charset-expansion
  driftcheck rules OGG-01296 ORA-12899`,
		Args:      arguments("[ID | ERROR...]"),
		ValidArgs: ruleIDs(),
		// A pasted error may have a connection string in it, which findRules does not repeat.
		Annotations: takesSources(math.MaxInt),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.rules(strings.Join(args, " "), format)
		},
	}
	command.Flags().StringVarP(&format, "format", "f", "table", "table, markdown or json")
	completeValues(command, "format", "table", "markdown", "json")
	return command
}

func (a *app) rules(query, format string) error {
	rules, err := findRules(query)
	if err != nil {
		return err
	}

	switch format {
	case "json":
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(rules)
	case "markdown":
		return writeRulesMarkdown(a.stdout, rules)
	case "table":
		width := max(cmp.Or(a.screenWidth(), defaultWidth), leastWidth)
		if query == "" {
			return writeRulesTable(a.stdout, rules, width)
		}
		if err := writeMeanings(a.stdout, query, min(width, proseWidth)); err != nil {
			return err
		}
		return writeRulesInFull(a.stdout, rules, min(width, proseWidth))
	default:
		return fmt.Errorf("unknown format %q; rules are written as table, markdown or json", format)
	}
}

func ruleIDs() []string {
	var ids []string
	for _, rule := range diff.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// pastedCode matches the codes in a list of them, or in an error's text.
var pastedCode = regexp.MustCompile(`(?i)\b(?:OGG|ORA|MY|MySQL|SQLSTATE|ERROR)[- ]?[0-9][0-9A-Z]*\b`)

// termsOf cuts a query into ids and codes. An error is often pasted with its text, which is not needed and may hold data.
func termsOf(query string) []string {
	if codes := pastedCode.FindAllString(query, -1); len(codes) > 0 {
		return codes
	}
	before, _, _ := strings.Cut(query, ": ")
	return strings.FieldsFunc(cmp.Or(before, query), func(r rune) bool { return r == ' ' || r == ',' })
}

func causeOf(term string) *stoplog.Cause {
	return stoplog.Find(func(code string) bool { return isSameError(term, code) })
}

// findRules returns the rules with those ids, or that predict or explain those errors, or all for "".
func findRules(query string) ([]diff.Rule, error) {
	if query == "" {
		return diff.Rules(), nil
	}
	terms := termsOf(query)
	found := slices.DeleteFunc(diff.Rules(), func(rule diff.Rule) bool {
		return !slices.ContainsFunc(terms, func(term string) bool { return answers(rule, term) })
	})
	if len(found) > 0 {
		return found, nil
	}
	shown := strings.Join(terms, " ")
	if secret.MayHold(query) {
		shown = secret.NotShown
	}
	hint := cmp.Or(suggest.Hint(shown, ruleIDs()), "; `driftcheck rules` lists them")
	return nil, fmt.Errorf("no rule has the id %s or predicts such an error%s", shown, hint)
}

// answers goes by a cause's rules only for a code that no rule names itself.
func answers(rule diff.Rule, term string) bool {
	predicts := func(rule diff.Rule) bool {
		return slices.ContainsFunc(rule.Errors, func(code string) bool { return isSameError(term, code) })
	}
	cause := causeOf(term)
	switch {
	case predicts(rule), strings.EqualFold(rule.ID, term):
		return true
	case cause == nil, slices.ContainsFunc(diff.Rules(), predicts):
		return false
	case len(cause.Rules) == 0:
		return rule.ID == "process-down"
	}
	return slices.Contains(cause.Rules, rule.ID)
}

// writeMeanings says what each known code means.
func writeMeanings(w io.Writer, query string, width int) error {
	for _, term := range termsOf(query) {
		cause := causeOf(term)
		if cause == nil {
			continue
		}
		lines := grid.Wrap(fmt.Sprintf("%s means that %s.", strings.ToUpper(term), cause.Meaning), width)
		if _, err := fmt.Fprintf(w, "%s\n\n", strings.Join(lines, "\n")); err != nil {
			return err
		}
	}
	return nil
}

// errorCode is a code such as OGG-01163, in upper case and without its leading zeros.
type errorCode struct {
	product string
	number  string
}

var errorCodePattern = regexp.MustCompile(`^(?:([A-Z]+)[- ]*)?0*([0-9][0-9A-Z]*):?$`)

func parseErrorCode(text string) (errorCode, bool) {
	match := errorCodePattern.FindStringSubmatch(strings.ToUpper(text))
	if match == nil {
		return errorCode{}, false
	}
	return errorCode{product: match[1], number: match[2]}, true
}

// isSameError compares codes as people type them: ogg-1163, OGG-01163, or just 13146.
func isSameError(typedText, knownText string) bool {
	typed, typedIsCode := parseErrorCode(typedText)
	known, knownIsCode := parseErrorCode(knownText)
	if !typedIsCode || !knownIsCode || typed.number != known.number {
		return false
	}

	switch typed.product {
	case known.product, "", "ERROR":
		return true
	case "MY": // as in MySQL's error log: MY-013146
		return known.product == "MYSQL"
	default:
		return false
	}
}

func writeRulesTable(w io.Writer, rules []diff.Rule, width int) error {
	rows := [][]string{{"RULE", "DEFAULT", "FIRES WHEN"}}
	for _, rule := range rules {
		rows = append(rows, []string{rule.ID, string(rule.DefaultSeverity), rule.Summary})
	}

	// The table's writer passes over a failed write, which Flush reports.
	out := bufio.NewWriter(w)
	if err := grid.Write(out, width, rows); err != nil {
		return err
	}
	return out.Flush()
}

func writeRulesInFull(w io.Writer, rules []diff.Rule, width int) error {
	const indent = "  "

	out := bufio.NewWriter(w)
	for _, rule := range rules {
		fmt.Fprintln(out, rule.ID)
		for _, paragraph := range ruleParagraphs(rule) {
			for _, line := range grid.Wrap(paragraph, width-len(indent)) {
				fmt.Fprintln(out, indent+line)
			}
			fmt.Fprintln(out)
		}
	}
	return out.Flush()
}

func writeRulesMarkdown(w io.Writer, rules []diff.Rule) error {
	out := bufio.NewWriter(w)
	for _, rule := range rules {
		fmt.Fprintf(out, "\n## %s\n\n%s\n", rule.ID, strings.Join(ruleParagraphs(rule), "\n\n"))
	}
	return out.Flush()
}

func ruleParagraphs(rule diff.Rule) []string {
	paragraphs := []string{
		rule.Summary + ". Severity: " + rule.Default + ".",
		rule.Problem,
		"Cure: " + rule.Cure,
	}
	if len(rule.Errors) > 0 {
		paragraphs = append(paragraphs, "Predicts: "+strings.Join(rule.Errors, ", ")+".")
	}
	return paragraphs
}
