package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// The headings that every help may have. Any other is a group of flags.
const (
	usageHeading    = "Usage"
	examplesHeading = "Examples"
	commandsHeading = "Available Commands"
)

// page is a command's help, taken apart.
type page struct {
	// name is as in driftcheck-history-log.
	name        string
	summary     string
	description []string
	sections    []section
}

type section struct {
	heading string
	lines   []string
}

// entry is a flag or a command, with what it does.
type entry struct {
	term, text string
}

var (
	headingLine = regexp.MustCompile(`^([A-Z][A-Za-z ]+):$`)
	// entryLine does not match the further lines of a long text, which are indented more.
	entryLine = regexp.MustCompile(`^ {2,6}(\S.*?) {2,}(\S.*)$`)
)

func readHelp(words []string, summary, help string) page {
	p := page{name: strings.Join(append([]string{programName}, words...), "-"), summary: summary}
	description, rest, _ := strings.Cut(help, "\n"+usageHeading+":\n")
	p.description = strings.Split(strings.TrimSpace(description), "\n")
	p.sections = []section{{heading: usageHeading}}

	for line := range strings.SplitSeq(rest, "\n") {
		if heading := headingLine.FindStringSubmatch(line); heading != nil {
			p.sections = append(p.sections, section{heading: heading[1]})
		} else if strings.HasPrefix(line, " ") {
			last := &p.sections[len(p.sections)-1]
			last.lines = append(last.lines, line)
		}
	}
	return p
}

func (s section) entries() []entry {
	var entries []entry
	for _, line := range s.lines {
		if parts := entryLine.FindStringSubmatch(line); parts != nil {
			entries = append(entries, entry{term: parts[1], text: parts[2]})
		} else if len(entries) > 0 {
			entries[len(entries)-1].text += " " + strings.TrimSpace(line)
		}
	}
	return entries
}

// commands lists those below the page's own that get a page.
func (p page) commands() []entry {
	var commands []entry
	for _, s := range p.sections {
		for _, e := range s.entries() {
			isCobrasOwn := e.term == "help" || e.term == "completion" // the packages install the completions
			if s.heading == commandsHeading && !isCobrasOwn {
				commands = append(commands, e)
			}
		}
	}
	return commands
}

// write gives the page as roff. The writer keeps its errors.
func (p page) write(out io.Writer, version string) {
	fmt.Fprintf(out, ".TH %s 1 \"\" \"%s %s\"\n.ad l\n.nh\n", strings.ToUpper(p.name), programName, version)
	fmt.Fprintf(out, ".SH NAME\n%s \\- %s\n", p.name, roff(p.summary))

	fmt.Fprintln(out, ".SH SYNOPSIS")
	writeVerbatim(out, p.sections[0].lines)
	fmt.Fprintln(out, ".SH DESCRIPTION")
	for _, line := range p.description {
		if line == "" {
			fmt.Fprintln(out, ".PP")
		} else {
			fmt.Fprintln(out, roff(line))
		}
	}

	for _, s := range p.sections[1:] {
		fmt.Fprintf(out, ".SH %q\n", strings.ToUpper(s.heading))
		if s.heading == examplesHeading {
			writeVerbatim(out, s.lines)
			continue
		}
		for _, e := range s.entries() {
			fmt.Fprintf(out, ".TP\n\\fB%s\\fR\n%s\n", roff(e.term), roff(e.text))
		}
	}

	fmt.Fprintln(out, `.SH "SEE ALSO"`)
	if p.name != programName {
		fmt.Fprintf(out, ".BR %s (1),\n", programName)
	}
	for _, below := range p.commands() {
		fmt.Fprintf(out, ".BR %s-%s (1),\n", p.name, below.term)
	}
	fmt.Fprintln(out, "/usr/share/driftcheck/README.md")
}

func writeVerbatim(out io.Writer, lines []string) {
	fmt.Fprintln(out, ".nf")
	for _, line := range lines {
		fmt.Fprintln(out, roff(strings.TrimPrefix(line, "  ")))
	}
	fmt.Fprintln(out, ".fi")
}

// roffEscapes keep the characters that a shell needs from being typeset as others.
var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`)

// roff starts with an empty character, so that a line which starts with a dot is no request.
func roff(text string) string { return `\&` + roffEscapes.Replace(text) }
