package cases

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// outcome is what a run of the program gave.
type outcome struct {
	exitCode int
	stdout   string
	stderr   string
	// report is filled in only if a check needs it.
	report Report
}

// check is a directive that can be held against an outcome.
type check struct {
	directive directive
	holds     func(outcome) bool
}

// expectation is all that the directives below a command ask of its run.
type expectation struct {
	exitCodes []string
	checks    []check
	// needsReport is set by each directive that looks at the JSON report.
	needsReport bool
	// exhaustive is set by find and harm: each error and warning must then be one that is allowed.
	exhaustive bool
	allowed    []func(Finding) bool
	// wanted holds what the lines "find" and "has" ask for.
	wanted []func(Finding) bool
}

var (
	exitCodes        = []string{"0", "1", "2"}
	defaultExitCodes = []string{"0", "1"}
)

// compile turns a command's directives into checks, and refuses those that could not fail.
func compile(c *Case, run *Command, knownRules []string) (*expectation, error) {
	e := &expectation{exitCodes: defaultExitCodes}
	for _, d := range run.directives {
		if err := e.add(d, c, knownRules); err != nil {
			return nil, fmt.Errorf("%s: %w", d, err)
		}
	}

	for _, d := range run.directives {
		if d.word == "may" && !e.exhaustive {
			return nil, fmt.Errorf("%s: without find or harm, any finding is allowed", d)
		}
	}
	return e, nil
}

func (e *expectation) add(d directive, c *Case, knownRules []string) error {
	if d.rest == "" {
		return errors.New("it needs an argument")
	}

	switch d.word {
	case "exit":
		return e.addExit(d)
	case "says", "never":
		return e.addPattern(d)
	}

	e.needsReport = true
	switch d.word {
	case "find", "has", "may", "lacks", "quiet":
		return e.addSelection(d, c, knownRules)
	case "harm":
		return e.addHarm(d)
	case "handling":
		e.addHandling(d)
		return nil
	case "order":
		return e.addOrder(d)
	}
	return errors.New("there is no such directive")
}

func (e *expectation) require(d directive, holds func(outcome) bool) {
	e.checks = append(e.checks, check{directive: d, holds: holds})
}

func (e *expectation) addExit(d directive) error {
	e.exitCodes = alternatives(d.rest)
	if !isSubset(e.exitCodes, exitCodes) {
		return errors.New("the exit codes are 0, 1 and 2")
	}
	return nil
}

func (e *expectation) addPattern(d directive) error {
	pattern, err := regexp.Compile("(?im)" + d.rest)
	if err != nil {
		return err
	}
	wanted := d.word == "says"
	e.require(d, func(o outcome) bool { return pattern.MatchString(o.stdout+o.stderr) == wanted })
	return nil
}

func (e *expectation) addSelection(d directive, c *Case, knownRules []string) error {
	if d.word == "find" {
		e.exhaustive = true
		if d.rest == "nothing" {
			return nil
		}
	}

	s, err := parseSelector(d.rest, c, knownRules)
	if err != nil {
		return err
	}

	switch d.word {
	case "find":
		e.allowed = append(e.allowed, s.matches)
		e.wanted = append(e.wanted, s.matches)
		e.require(d, func(o outcome) bool { return s.count(o.report.Findings) == 1 })
	case "has":
		e.allowed = append(e.allowed, s.matches)
		e.wanted = append(e.wanted, s.matches)
		e.require(d, func(o outcome) bool { return s.count(o.report.Findings) > 0 })
	case "may":
		e.allowed = append(e.allowed, s.matches)
	case "lacks":
		e.require(d, func(o outcome) bool { return s.count(o.report.Findings) == 0 })
	case "quiet":
		e.require(d, func(o outcome) bool { return !slices.ContainsFunc(o.report.Findings, s.matches) })
	}
	return nil
}

// addHarm wants the worst effect that was observed to be predicted, and none that was not observed.
// It cannot ask for each, since a column that both rounds and overflows is one finding, with the worse effect.
func (e *expectation) addHarm(d directive) error {
	e.exhaustive = true
	if d.rest == "none" {
		return nil
	}

	observed := strings.Fields(d.rest)
	if !isSubset(observed, []string{effectSilent, effectStops}) {
		return errors.New("harm is none, or one or both of silent and stops")
	}
	worst := effectStops
	if slices.Contains(observed, effectSilent) {
		worst = effectSilent
	}

	e.allowed = append(e.allowed, func(f Finding) bool { return slices.Contains(observed, f.Effect) })
	e.require(d, func(o outcome) bool {
		return slices.ContainsFunc(o.report.Findings, func(f Finding) bool {
			// The loss of an edge value is info, and counts where the case names it.
			isNamed := slices.ContainsFunc(e.wanted, func(matches func(Finding) bool) bool { return matches(f) })
			return (f.isHarmful() || isNamed) && f.Effect == worst
		})
	})
	return nil
}

func (e *expectation) addHandling(d directive) {
	e.require(d, func(o outcome) bool {
		return slices.EqualFunc(strings.Fields(d.rest), o.report.Changes, func(wanted string, change Change) bool {
			return slices.Contains(alternatives(wanted), change.Handling)
		})
	})
}

func (e *expectation) addOrder(d directive) error {
	var patterns []*regexp.Regexp
	for text := range strings.SplitSeq(d.rest, " > ") {
		pattern, err := regexp.Compile("(?is)" + text)
		if err != nil {
			return err
		}
		patterns = append(patterns, pattern)
	}

	e.require(d, func(o outcome) bool {
		awaited := patterns
		for _, step := range o.report.Steps {
			if len(awaited) > 0 && awaited[0].MatchString(step.On+": "+step.Run) {
				awaited = awaited[1:]
			}
		}
		return len(awaited) == 0
	})
	return nil
}

// faults lists each way in which an outcome falls short.
func (e *expectation) faults(o outcome) []string {
	var faults []string
	if !slices.Contains(e.exitCodes, strconv.Itoa(o.exitCode)) {
		faults = append(faults, fmt.Sprintf("exit %d, wanted %s", o.exitCode, strings.Join(e.exitCodes, " or ")))
	}

	if e.needsReport {
		report, err := ParseReport(o.stdout)
		if err != nil {
			return append(faults, err.Error())
		}
		o.report = report
	}

	for _, check := range e.checks {
		if !check.holds(o) {
			faults = append(faults, "failed: "+check.directive.String())
		}
	}
	for _, f := range o.report.Findings {
		if e.exhaustive && f.isHarmful() && !e.allows(f) {
			faults = append(faults, "surplus: "+f.String())
		}
	}
	return faults
}

func (e *expectation) allows(f Finding) bool {
	return slices.ContainsFunc(e.allowed, func(matches func(Finding) bool) bool { return matches(f) })
}
