package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/grid"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

func ruleIDs() (ids []string) {
	for _, rule := range diff.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func (a *app) rulesCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:     "rules [ID | ERROR...]",
		Short:   "Explain the rules, by id or by the error that they predict",
		Example: "  driftcheck rules charset-expansion\n  driftcheck rules OGG-01163",
		Args:    arguments("[ID | ERROR...]"), ValidArgs: ruleIDs(),
		RunE: func(_ *cobra.Command, args []string) error {
			rules, err := findRules(strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.writeRules(rules, format, len(args) > 0)
		},
	}
	command.Flags().StringVarP(&format, "format", "f", "table", "table, markdown or json")
	offer(command, "format", "table", "markdown", "json")
	return command
}

var errorCode = regexp.MustCompile(`^(?:([A-Z]+)[- ]*)?0*([0-9][0-9A-Z]*):?$`)

// sameError compares codes as people type them: ogg-1163, OGG-01163, or just 13146.
func sameError(typed, known string) bool {
	a, b := errorCode.FindStringSubmatch(strings.ToUpper(typed)), errorCode.FindStringSubmatch(strings.ToUpper(known))
	return a != nil && b != nil && a[2] == b[2] && (a[1] == b[1] || a[1] == "" || a[1] == "ERROR" || a[1] == "MY" && b[1] == "MYSQL")
}

func findRules(query string) ([]diff.Rule, error) {
	// An error is often pasted with its text, which is not needed and may hold data.
	if code, _, _ := strings.Cut(query, ": "); code != "" {
		query = code
	}
	rules := slices.DeleteFunc(diff.Rules(), func(rule diff.Rule) bool {
		return query != "" && !strings.EqualFold(rule.ID, query) && !slices.ContainsFunc(rule.Errors, func(code string) bool { return sameError(query, code) })
	})
	if len(rules) == 0 {
		return nil, fmt.Errorf("no rule has the id %s or predicts such an error%s", query, cmp.Or(suggest.Hint(query, ruleIDs()), "; `driftcheck rules` lists them"))
	}
	return rules, nil
}

func (a *app) writeRules(rules []diff.Rule, format string, inFull bool) error {
	width, _ := a.screen()
	width = max(cmp.Or(width, 120), 40)
	out := bufio.NewWriter(a.stdout)
	switch {
	case format == "json":
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(rules)
	case format == "markdown":
		for _, rule := range rules {
			fmt.Fprintf(out, "\n## %s\n\n%s\n", rule.ID, strings.Join(paragraphs(rule), "\n\n"))
		}
	case format != "table":
		return fmt.Errorf("unknown format %q; rules are written as table, markdown or json", format)
	case inFull:
		for _, rule := range rules {
			fmt.Fprintln(out, rule.ID)
			for _, paragraph := range paragraphs(rule) {
				fmt.Fprintf(out, "  %s\n\n", strings.Join(grid.Wrap(paragraph, min(width, 100)-2), "\n  "))
			}
		}
	default:
		rows := [][]string{{"RULE", "DEFAULT", "FIRES WHEN"}}
		for _, rule := range rules {
			rows = append(rows, []string{rule.ID, strings.Trim(strings.Fields(rule.Default)[0], ";,"), rule.Summary})
		}
		if err := grid.Write(out, width, rows); err != nil {
			return err
		}
	}
	return out.Flush()
}

func paragraphs(rule diff.Rule) []string {
	texts := []string{rule.Summary + ". Severity: " + rule.Default + ".", rule.Problem, "Cure: " + rule.Cure}
	if len(rule.Errors) > 0 {
		texts = append(texts, "Predicts: "+strings.Join(rule.Errors, ", ")+".")
	}
	return texts
}
