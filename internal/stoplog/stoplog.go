// Package stoplog finds, in the logs of replication products, the stops that still stand.
//
// A log is read a line at a time, by one reader for each product, so its size does not matter. Each reader keeps
// the last stop of every process, and drops it when the process is seen to start again.
//
// Logs hold passwords and the values of rows. A known error is therefore told in the words of cause.go,
// and of any other only the text before its first quoted value is kept.
package stoplog

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/schema"
)

// Known lists the logs that are read.
const Known = "GoldenGate's ggserr.log, report or discard file, the plain text log of a PostgreSQL subscriber " +
	"or a MySQL replica, or the log or a saved status of Kafka Connect"

// Stop is a process that has stopped on an error.
type Stop struct {
	// Product is the kind of its pipeline.
	Product string
	// Process is as in "Replicat RSHOP".
	Process string
	// Time is on the log's own clock, as in 2026-02-03 03:00:09, or "".
	Time string
	// Table is the target's, where the log names both.
	Table    schema.Name
	Column   string
	Position string
	// Code is that of the real error, and Wrapper that of the message which ended the process, if that is another.
	Code, Wrapper string
	// Cause is nil for an error that is not known. Text then has what can be shown of it.
	Cause *Cause
	Text  string
	// MayBeOver is set when the process has started again, and the log ends before it shows how that went.
	MayBeOver bool
	Location  schema.Location
	// Restart starts it again, where it stopped.
	Restart []pipeline.Step
}

// reader follows one product's messages.
type reader interface {
	// read reports whether a line is one of its product's.
	read(line string, at schema.Location) bool
	// endFile finishes the message that a file ends with.
	endFile()
	stops() []*Stop
}

// Logs is the logs that have been read.
type Logs struct {
	readers []reader
	connect *connectReader
}

// New returns an empty set.
func New() *Logs {
	connect := &connectReader{tasks: newProcesses()}
	readers := []reader{newGoldenGateReader(), newPostgresReader(), &mysqlReader{processes: newProcesses()}, connect}
	return &Logs{connect: connect, readers: readers}
}

// longestLine is how much of a line is looked at. The rest is a statement or a row.
const longestLine = 64 << 10

// Read takes in a log, and reports whether it is one.
func (l *Logs) Read(name string, text io.Reader) (isLog bool, err error) {
	lines := bufio.NewReaderSize(&unixLineEnds{text: text}, longestLine)
	at := schema.Location{File: name}
	if head, _ := lines.Peek(longestLine); isConnectStatus(head) { // a failed read shows again below
		return true, l.connect.readStatus(lines, at)
	}
	startsLine := true
	for {
		piece, isCut, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return false, err
		}
		if startsLine {
			at.Line++
			isLog = l.readLine(string(piece), at) || isLog
		}
		startsLine = !isCut
	}
	for _, r := range l.readers {
		r.endFile()
	}
	return isLog, nil
}

func (l *Logs) readLine(line string, at schema.Location) bool {
	return slices.ContainsFunc(l.readers, func(r reader) bool { return r.read(line, at) })
}

// Stops returns those that still stand, the earliest first, since it may have caused the others.
func (l *Logs) Stops() []*Stop {
	var all []*Stop
	for _, r := range l.readers {
		all = append(all, r.stops()...)
	}
	slices.SortStableFunc(all, func(a, b *Stop) int { return cmp.Compare(a.Time, b.Time) })
	return all
}

// processes holds each process's last stop and last start. Files may come in any order, so the times decide.
type processes struct {
	stopped map[string]*Stop
	started map[string]string
}

func newProcesses() processes {
	return processes{stopped: map[string]*Stop{}, started: map[string]string{}}
}

func (p processes) noteStop(stop *Stop) {
	known := p.stopped[stop.Process]
	isOver := stop.Time != "" && p.started[stop.Process] > stop.Time
	if !isOver && (known == nil || stop.Time == "" || stop.Time >= known.Time) {
		p.stopped[stop.Process] = stop
	}
}

func (p processes) noteStart(process, time string) {
	p.started[process] = max(p.started[process], time)
	if known := p.stopped[process]; known != nil && known.Time <= time {
		delete(p.stopped, process)
	}
}

func (p processes) stops() []*Stop {
	var stops []*Stop
	for _, process := range slices.Sorted(maps.Keys(p.stopped)) {
		stops = append(stops, p.stopped[process])
	}
	return stops
}

var timeForm = regexp.MustCompile(`(\d{4}-\d\d-\d\d)[ T] ?(\d?\d:\d\d:\d\d)`)

// timeIn returns the first time near the start of a line, in a form that sorts, or "".
func timeIn(line string) string {
	const reach = 80
	match := timeForm.FindStringSubmatch(line[:min(len(line), reach)])
	if match == nil {
		return ""
	}
	return match[1] + " " + strings.Repeat("0", len("00:00:00")-len(match[2])) + match[2]
}

// firstGroup returns the first group that a pattern has matched with any text, or "".
func firstGroup(pattern *regexp.Regexp, text string) string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return cmp.Or(match[1:]...)
}

// parseName takes the last two parts of a dotted name.
func parseName(text string) schema.Name {
	parts := strings.Split(strings.NewReplacer(`"`, "", "`", "", "'", "").Replace(strings.TrimRight(text, ".,;:")), ".")
	name := schema.Name{Name: parts[len(parts)-1]}
	if len(parts) > 1 {
		name.Schema = parts[len(parts)-2]
	}
	return name
}

// startOfValues matches where a message goes on to a statement or to what may be a row's value.
var startOfValues = regexp.MustCompile(
	`(?i)(^|[ (=])'|: "|SQL <|\bDETAIL\b|\bvalues?\b|\bKey \(|\brow contains|\buserid\b|password`)

// withoutValues keeps the start of an error's text.
func withoutValues(text string) string {
	const longest = 300
	text = strings.TrimSuffix(text, ".")
	if at := startOfValues.FindStringIndex(text); at != nil {
		text = strings.TrimRight(text[:at[0]], " ,:(") + " ..."
	}
	return strings.ToValidUTF8(secret.Hide(text[:min(len(text), longest)]), "")
}
