package stoplog

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	// Its groups are the level, the code and the rest.
	oggMessage = regexp.MustCompile(`^\s*\d{4}-\d\d-\d\d[ T][\d:.+Z-]+\s+(INFO|WARNING|ERROR)\s+(OGG-\d+)\s+(.*)`)
	// In ggserr.log the rest starts with the program and, for a group, its file.
	oggOrigin  = regexp.MustCompile(`^Oracle GoldenGate ([^,:]+?)(?:, +(?:\S*[/\\])?([^\s/\\]+?)\.(?i:prm))?: +(.*)`)
	oggProcess = regexp.MustCompile(`(?i)^\s*(EXTRACT|REPLICAT) +([\w$#]+)( started|\s*$)`)
	oggBanner  = regexp.MustCompile(`Oracle GoldenGate (Capture|Delivery)\b(?:.* group (\S+) discard)?`)

	oggTable = regexp.MustCompile(`(?i)(?:mapping (?:from |source table )?|replicating )\S+ to (?:target table )?(\S+)|` +
		`transaction on (?:table )?'?([^\s']+\.[^\s']+)|\btable "?([\w$#"]+\.[\w$#".]+)`)
	oracleColumn = regexp.MustCompile(`"[^"]+"\."[^"]+"\."([^"]+)"|ORA-00904: "([^"]+)"|` +
		`[Cc]olumn ([\w$#]+) (?:in table|not found|is missing)`)
	oggPosition  = regexp.MustCompile(`(?i)rba (\d+) in seqno (\d+)|seqno (\d+),? rba (\d+)`)
	oracleCode   = regexp.MustCompile(`ORA-\d{5}`)
	oracleNumber = regexp.MustCompile(`(?:SQL error|Database error|DISCARD on error) (\d+)`)
)

const oggAbending = "OGG-01668"

// message is a warning or an error of one process.
type message struct {
	code, text, time string
	isError          bool
	at               schema.Location
}

// goldenGateReader reads ggserr.log, reports and discard files.
type goldenGateReader struct {
	processes
	// recent has each process's last warnings and errors since it started.
	recent map[string][]message

	// The rest is of the file that is being read. A report or a discard file is of one process.
	program, group string
	// open is a message whose text may go on in the next line, and openProcess its process.
	open        *message
	openProcess string
	// discardTime is that of the discard file's current record, and inValues is set between the stars around its row.
	discardTime string
	inValues    bool
}

func newGoldenGateReader() *goldenGateReader {
	return &goldenGateReader{processes: newProcesses(), recent: map[string][]message{}}
}

func (r *goldenGateReader) endFile() {
	r.endMessage()
	*r = goldenGateReader{processes: r.processes, recent: r.recent}
}

func (r *goldenGateReader) read(line string, at schema.Location) bool {
	trimmed := strings.TrimSpace(line)
	if r.discardTime != "" && (trimmed == "*" || r.inValues) {
		r.inValues = r.inValues != (trimmed == "*")
		return true
	}
	if strings.Contains(line, "OGG-") && r.readMessage(line, at) {
		return true
	}
	// A pasted report wraps its messages, even within a word.
	if r.open != nil && trimmed != "" && trimmed[0] != '*' && len(r.open.text) < longestLine {
		r.open.text += line
		return true
	}
	r.endMessage()
	return r.readHeading(trimmed) || r.readDiscard(trimmed, at)
}

// readHeading learns whose report or discard file it is.
func (r *goldenGateReader) readHeading(line string) bool {
	if strings.HasPrefix(line, "Oracle GoldenGate ") {
		if match := oggBanner.FindStringSubmatch(line); match != nil {
			r.program = match[1]
			r.group = match[2]
			return true
		}
	}
	if r.program != "" && r.group == "" {
		if match := oggProcess.FindStringSubmatch(line); match != nil {
			r.group = match[2]
		}
	}
	return false
}

// processOf names a process by its program and group. Failing the group, a file is named after it.
func processOf(program, group string, at schema.Location) string {
	file := path.Base(strings.ReplaceAll(at.File, `\`, "/"))
	name, _, _ := strings.Cut(file, ".")
	name = strings.ToUpper(cmp.Or(group, name))
	switch {
	case strings.HasPrefix(program, "Capture"):
		return "Extract " + name
	case program == "", strings.HasPrefix(program, "Delivery"):
		return "Replicat " + name
	}
	return ""
}

func (r *goldenGateReader) readMessage(line string, at schema.Location) bool {
	// Most of a long log is of no interest.
	isRoutine := strings.Contains(line, " INFO ") && !strings.Contains(line, " started")
	if isRoutine {
		r.endMessage()
		return strings.Contains(line, "Oracle GoldenGate") || r.program != ""
	}
	match := oggMessage.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	r.endMessage()
	text := match[3]
	process := processOf(r.program, r.group, at)
	if origin := oggOrigin.FindStringSubmatch(text); origin != nil {
		process = processOf(origin[1], origin[2], at)
		text = origin[3]
	}
	switch {
	case process == "":
	case match[1] != "INFO":
		r.open = &message{code: match[2], text: text, time: timeIn(line), isError: match[1] == "ERROR", at: at}
		r.openProcess = process
	case oggProcess.MatchString(text):
		r.noteStart(process, timeIn(line))
		delete(r.recent, process)
	}
	return true
}

func (r *goldenGateReader) endMessage() {
	if r.open != nil {
		r.add(r.openProcess, *r.open)
		r.open = nil
	}
}

// add keeps only the messages of the last minute or so. An older warning is about another row.
func (r *goldenGateReader) add(process string, m message) {
	const mostKept = 30
	recent := slices.DeleteFunc(r.recent[process], func(old message) bool { return secondsBetween(old.time, m.time) > 60 })
	recent = append(recent[max(0, len(recent)-mostKept):], m)
	r.recent[process] = recent
	if m.isError {
		r.noteStop(stopOf(process, recent))
	}
}

func (r *goldenGateReader) readDiscard(line string, at schema.Location) bool {
	if strings.HasPrefix(line, "Current time:") {
		r.discardTime = timeIn(line)
		return r.discardTime != ""
	}
	if r.discardTime == "" || line == "" {
		return false
	}
	m := message{text: line, time: r.discardTime, at: at}
	if strings.HasPrefix(line, "Process Abending") {
		m = message{code: oggAbending, time: cmp.Or(timeIn(line), r.discardTime), isError: true, at: at}
	}
	r.add(processOf(r.program, r.group, at), m)
	return true
}

// stopOf reads the messages up to an error, the latest first.
func stopOf(process string, messages []message) *Stop {
	last := messages[len(messages)-1]
	stop := &Stop{Product: "goldengate", Process: process, Time: last.time, Location: last.at}
	first := messages[slices.IndexFunc(messages, func(m message) bool { return m.isError })]
	stop.setCode(first.code)
	isWrapped := stop.Cause != nil && stop.Cause.IsWrapper()
	if !isWrapped {
		// The warnings before such an error are about something else.
		messages = []message{first}
		stop.Location = first.at
		if first.code != "" && (stop.Cause == nil || len(stop.Cause.Rules) == 0) {
			stop.Text = withoutValues(first.text)
		}
	}
	for _, m := range slices.Backward(messages) {
		stop.learn(m, first.code)
	}
	program, group, _ := strings.Cut(strings.ToUpper(process), " ")
	operand := program + " " + ggsci.GroupWord(group)
	stop.Restart = []pipeline.Step{{
		On:     pipeline.OnConsole,
		Where:  "GGSCI or Admin Client",
		Run:    "START " + operand,
		Why:    "it goes on from its checkpoint, so nothing is lost",
		Verify: "INFO " + operand + " says RUNNING, and its RBA moves on",
	}}
	return stop
}

// learn takes from a message what the stop still lacks. ending is the code of the first error.
func (s *Stop) learn(m message, ending string) {
	if s.Table.Name == "" {
		s.Table = parseName(firstGroup(oggTable, m.text))
	}
	if match := oggPosition.FindStringSubmatch(m.text); match != nil && s.Position == "" {
		s.Position = fmt.Sprintf("seqno %s, RBA %s", match[2]+match[3], match[1]+match[4])
	}
	text, _, _ := strings.Cut(m.text, "SQL <")
	if s.Wrapper != "" {
		return
	}
	s.Column = cmp.Or(s.Column, firstGroup(oracleColumn, text))
	code := oracleCode.FindString(text)
	if number := firstGroup(oracleNumber, text); code == "" && number != "" {
		code = fmt.Sprintf("ORA-%05s", number)
	}
	inner := Stop{Column: s.Column}
	inner.setCode(oracleCode.FindString(text))
	// A driver for another database gives its own words, under a number of no use.
	inner.setWording(text, "")
	if inner.Cause == nil {
		inner.setCode(code)
	}
	if inner.Code == "" && inner.Cause == nil {
		return
	}
	s.Wrapper = ending
	s.Code = inner.Code
	s.Cause = inner.Cause
	s.Column = inner.Column
	s.Location = m.at
	if s.Cause == nil {
		s.Text = withoutValues(text[max(0, strings.Index(text, "ORA-")):])
	}
}
