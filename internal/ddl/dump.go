package ddl

import (
	"fmt"
	"regexp"
	"strings"
)

// Dump describes the comments between which a program writes its script.
type Dump struct {
	Program string
	// Heading matches the comment that starts a dump.
	Heading *regexp.Regexp
	// Closing starts the comment that ends it.
	Closing string
}

// openDump is a dump whose closing line has not come yet.
type openDump struct {
	dump *Dump
	line int32
}

// dumpTracker pairs headings with closing lines. A file may hold several dumps, one after or inside another.
type dumpTracker struct {
	known []Dump
	open  []openDump
}

func (d *dumpTracker) seeComment(comment string, line int32) {
	for i := range d.known {
		dump := &d.known[i]
		last := len(d.open) - 1
		isClosing := strings.HasPrefix(comment, dump.Closing)
		switch {
		case isClosing && last >= 0 && d.open[last].dump == dump:
			d.open = d.open[:last]
		case dump.Heading.MatchString(comment):
			d.open = append(d.open, openDump{dump: dump, line: line})
		}
	}
}

// cutDumpError is a dump that lacks its end.
type cutDumpError struct {
	program string
	lacks   string
}

func (e cutDumpError) Error() string {
	return fmt.Sprintf("the dump that starts here lacks %s, so it was cut short and the rest is unknown; "+
		"run %s again, or put that line back if it was removed on purpose", e.lacks, e.program)
}

func (o openDump) fault() error {
	return cutDumpError{program: o.dump.Program, lacks: fmt.Sprintf("its closing line, %q", o.dump.Closing)}
}

func (d Debt) fault() error {
	return cutDumpError{program: "the dump", lacks: "its closing " + d.What}
}
