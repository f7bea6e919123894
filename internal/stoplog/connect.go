package stoplog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/limited"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/text/shell"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	// Its groups are the connector, the task's number and the text.
	taskMessage = regexp.MustCompile(`Worker(?:Sink|Source)Task\{id=(.+?)-(\d+)\} (.*)`)
	// A line of a trace that names an exception.
	thrownLine   = regexp.MustCompile(`^(?:Caused by: )?(?:\w+\.)+(\w+(?:Exception|Error))\b(.*)`)
	connectTable = regexp.MustCompile(`(?i)INSERT INTO (\S+?) ?\(|of relation "(.+?)"|relation "(.+?)" does not exist|` +
		`(?:alter|find|in) table:? '?([^\s']+)|Table '(.+?)' doesn't exist`)
)

// The only messages of a task that matter.
const (
	taskStarts = "finished initialization and start"
	taskFails  = "uncaught and unrecoverable exception"
)

// connectReader reads a worker's log, and a saved status of its REST API.
type connectReader struct {
	tasks processes
	// open is the stop whose trace is being read.
	open *Stop
}

func taskName(connector, number string) string {
	return "task " + number + " of connector " + connector
}

func (r *connectReader) stops() []*Stop { return r.tasks.stops() }

func (r *connectReader) endFile() { r.open = nil }

func (r *connectReader) read(line string, at schema.Location) bool {
	if strings.Contains(line, "WorkerSinkTask{id=") || strings.Contains(line, "WorkerSourceTask{id=") {
		if !strings.Contains(line, taskStarts) && !strings.Contains(line, taskFails) {
			r.open = nil
			return true
		}
		if match := taskMessage.FindStringSubmatch(line); match != nil {
			r.readTaskMessage(match, timeIn(line), at)
			return true
		}
	}
	if r.open != nil && timeIn(line) != "" && !strings.Contains(line, "Exception") {
		r.open = nil
	}
	if r.open != nil {
		r.open.learnFromTrace(line)
	}
	return strings.Contains(line, "(org.apache.kafka.connect.")
}

func (r *connectReader) readTaskMessage(match []string, when string, at schema.Location) {
	r.open = nil
	switch {
	case strings.Contains(match[3], taskStarts):
		r.tasks.noteStart(taskName(match[1], match[2]), when)
	case strings.Contains(match[3], taskFails):
		r.open = connectStop(match[1], taskName(match[1], match[2]), at)
		r.open.Time = when
		r.tasks.noteStop(r.open)
	}
}

func connectStop(connector, process string, at schema.Location) *Stop {
	restart := "/connectors/" + url.PathEscape(connector) + "/restart?includeTasks=true&onlyFailed=true"
	return &Stop{Product: "debezium", Process: process, Location: at, Restart: []pipeline.Step{{
		On:   pipeline.ByOperator,
		Kind: pipeline.ShellCommand,
		Run:  `curl -X POST "$CONNECT_URL"` + shell.Quote(restart),
		Why:  "with CONNECT_URL the worker's address; it goes on from its last committed offset",
	}}}
}

// learnFromTrace lets each exception replace those that wrap it. Of an unknown one it keeps only the class.
func (s *Stop) learnFromTrace(line string) {
	match := thrownLine.FindStringSubmatch(line)
	if match == nil {
		return
	}
	if table := firstGroup(connectTable, match[2]); table != "" {
		s.Table = parseName(table)
	}
	var inner Stop
	inner.setWording(match[2], "")
	if inner.Cause != nil || s.Cause == nil {
		s.Wrapper = cmp.Or(s.Wrapper, s.Code)
		s.Code = match[1]
		s.Cause = inner.Cause
		s.Column = cmp.Or(inner.Column, s.Column)
	}
}

func isConnectStatus(head []byte) bool {
	isObject := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
	return isObject && bytes.Contains(head, []byte(`"connector"`)) && bytes.Contains(head, []byte(`"state"`))
}

// readStatus takes the reply for one connector, or the list of all with expand=status.
func (r *connectReader) readStatus(text io.Reader, at schema.Location) error {
	reply, err := limited.ReadAll(text, limited.WholeFile)
	if err != nil {
		return err
	}
	statuses := statusesIn(reply)
	if len(statuses) == 0 {
		return errNoStatus
	}
	for name, status := range statuses {
		if status.Connector.State == "" {
			return errNoStatus
		}
		r.addStatus(name, status, at)
	}
	return nil
}

var errNoStatus = errors.New("it is cut off, or is no status of Kafka Connect; save the whole reply of /connectors/NAME/status")

// statusesIn takes the reply on one connector, or a listing of them all. It gives each status by the connector's name.
func statusesIn(reply []byte) map[string]connect.Status {
	var one struct {
		Name string `json:"name"`
		connect.Status
	}
	if json.Unmarshal(reply, &one) == nil && one.Name != "" {
		return map[string]connect.Status{one.Name: one.Status}
	}

	var listed map[string]struct{ Status connect.Status }
	if json.Unmarshal(reply, &listed) != nil {
		return nil
	}
	statuses := map[string]connect.Status{}
	for name, item := range listed {
		statuses[name] = item.Status
	}
	return statuses
}

func (r *connectReader) addStatus(connector string, status connect.Status, at schema.Location) {
	add := func(process string, state connect.State) {
		if state.State != "FAILED" {
			return
		}
		stop := connectStop(connector, process, at)
		for line := range strings.Lines(state.Trace) {
			stop.learnFromTrace(strings.TrimSpace(line))
		}
		r.tasks.noteStop(stop)
	}
	add("connector "+connector, status.Connector)
	for _, task := range status.Tasks {
		add(taskName(connector, strconv.Itoa(task.ID)), task)
	}
}
