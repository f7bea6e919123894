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
  driftcheck rules OGG-01163`,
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

// findRules returns the rule with that id, or those that predict that error, or all for "".
func findRules(query string) ([]diff.Rule, error) {
	if query == "" {
		return diff.Rules(), nil
	}
	mayHoldPassword := secret.MayHold(query)

	// An error is often pasted with its text, which is not needed and may hold data.
	if code, _, _ := strings.Cut(query, ": "); code != "" {
		query = code
	}

	var found []diff.Rule
	for _, rule := range diff.Rules() {
		predicts := slices.ContainsFunc(rule.Errors, func(code string) bool { return isSameError(query, code) })
		if predicts || strings.EqualFold(rule.ID, query) {
			found = append(found, rule)
		}
	}

	if len(found) == 0 {
		if mayHoldPassword {
			query = secret.NotShown
		}
		hint := cmp.Or(suggest.Hint(query, ruleIDs()), "; `driftcheck rules` lists them")
		return nil, fmt.Errorf("no rule has the id %s or predicts such an error%s", query, hint)
	}
	return found, nil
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
