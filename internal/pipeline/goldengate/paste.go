package goldengate

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	promptLine = regexp.MustCompile(`(?im)^[ \t]*(GGSCI|OGG) ?(\(.*\))? ?\d* ?>.*$`)
	// consoleStart is the shell's command that starts a console, or the console's banner.
	consoleStart  = regexp.MustCompile(`(?im)\b(ggsci|adminclient)(\.exe)?\s*$|Command Interpreter|Administration Client`)
	reportHeading = regexp.MustCompile(`(?i)Running with the following parameters`)
	// afterParameters matches where a report goes on to what the process has done.
	afterParameters = regexp.MustCompile(`(?i)Run Time Messages|resolved \(entry`)
	reportsOwnLine  = regexp.MustCompile(`^\s*(\*|\d{4}-\d\d-\d\d[ T]\d\d:\d\d)`)
)

// onlyParameters blanks the prompts of a paste, and all of a report but its echo of the parameters. The lines keep their numbers.
func onlyParameters(text string) string {
	if !reportHeading.MatchString(text) {
		return promptLine.ReplaceAllString(withoutOpening(text), "")
	}
	var kept strings.Builder
	isInside := false
	for line := range strings.Lines(text) {
		if isInside && afterParameters.MatchString(line) {
			break
		}
		if isInside && !reportsOwnLine.MatchString(line) {
			kept.WriteString(strings.TrimSuffix(line, "\n"))
		}
		kept.WriteByte('\n')
		isInside = isInside || reportHeading.MatchString(line)
	}
	return kept.String()
}

// noteReport finishes a process that was read from its report.
func (p *process) noteReport(report pipeline.File) {
	// The process's own remarks stand among the parameters.
	p.unknown = nil
	at := strings.LastIndex(report.Text, "PROCESS ABENDING")
	if at < 0 {
		return
	}
	p.problems = append(p.problems, pipeline.Problem{
		Kind:     pipeline.IsDown,
		Variant:  variantReportedAbend,
		Stops:    true,
		Object:   p.title(),
		Source:   ggsci.Abended,
		Location: schema.Location{File: report.Name, Line: strings.Count(report.Text[:at], "\n") + 1},
		Message:  "The report of " + p.title() + " ends in an abend.",
		Fix:      pipeline.Tell("give that report to `driftcheck diagnose`"),
	})
}

// withoutOpening blanks what stands above a console's first prompt, such as a title and the banner, unless it has parameters.
func withoutOpening(text string) string {
	first := promptLine.FindStringIndex(text)
	if first == nil {
		return text
	}
	opening := text[:first[0]]
	if !consoleStart.MatchString(opening) || hasParameter(opening) {
		return text
	}
	return strings.Repeat("\n", strings.Count(opening, "\n")) + text[first[0]:]
}

func hasParameter(text string) bool {
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) > 0 && parameterList().Lists(strings.ToUpper(words[0])) {
			return true
		}
	}
	return false
}
