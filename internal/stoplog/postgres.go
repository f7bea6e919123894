package stoplog

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	// verboseCode starts the text in a verbose log.
	verboseCode     = regexp.MustCompile(`^([0-9A-Z]{5}): `)
	postgresProcess = regexp.MustCompile(`\[(\d+)\]`)
	workerStart     = regexp.MustCompile(`^logical replication .*worker for subscription "(.+?)"` +
		`(?:, table "(.+?)")? has (started|finished)`)
	disabledLine  = regexp.MustCompile(`subscription "(.+)" has been disabled`)
	postgresTable = regexp.MustCompile(`(?:target relation|on relation) "(.+?)"|^COPY (\S+?),`)
	anyRelation   = regexp.MustCompile(`relation "(.+?)"`)
	contextColumn = regexp.MustCompile(`" column "(.+?)"|^COPY \S+, line \d+, column (\S+?):`)
	finishedAt    = regexp.MustCompile(`finished at ([0-9A-F]+/[0-9A-F]+)`)
)

// worker is a subscription's, for all its tables or for the first copy of one.
type worker struct {
	subscription, table string
}

func (w worker) process() string {
	if w.table != "" {
		return "the first copy of " + w.table + " for subscription " + w.subscription
	}
	return "subscription " + w.subscription
}

// postgresReader reads a subscriber's log. A worker that fails is started again within seconds, so a start proves little.
type postgresReader struct {
	processes
	// workers is by process id, which is "" in a log that has none.
	workers map[string]worker
	// restarts has the time of each start that followed a stop.
	restarts map[string]string
	// open is the stop whose further lines may follow, and lastTime that of the log's latest line.
	open     *Stop
	lastTime string
}

func newPostgresReader() *postgresReader {
	return &postgresReader{processes: newProcesses(), workers: map[string]worker{}, restarts: map[string]string{}}
}

func (r *postgresReader) endFile() { r.open = nil }

// postgresLine is a line of the log, taken apart. Only a verbose log has codes.
type postgresLine struct {
	prefix, level, code, text string
}

var postgresLevels = []string{"LOG", "ERROR", "FATAL", "DETAIL", "CONTEXT", "HINT", "STATEMENT"}

// splitPostgresLine uses no pattern for the level, which would take most of the time that a log of gigabytes needs.
func splitPostgresLine(line string) (parts postgresLine, isOwn bool) {
	const (
		afterLevel    = ":  "
		longestPrefix = 200
	)
	for end := 0; end <= longestPrefix; end += len(afterLevel) {
		distance := strings.Index(line[end:], afterLevel)
		if distance < 0 {
			break
		}
		end += distance
		parts.prefix = strings.TrimRightFunc(line[:end], unicode.IsLetter)
		parts.level = line[len(parts.prefix):end]
		if len(parts.prefix) <= longestPrefix && slices.Contains(postgresLevels, parts.level) {
			text := line[end+len(afterLevel):]
			parts.code = firstGroup(verboseCode, text)
			parts.text = strings.TrimPrefix(text, verboseCode.FindString(text))
			return parts, true
		}
	}
	return postgresLine{}, false
}

func (l postgresLine) processID() string { return firstGroup(postgresProcess, l.prefix) }

func (r *postgresReader) read(text string, at schema.Location) bool {
	line, isOwn := splitPostgresLine(text)
	if !isOwn {
		return false
	}
	when := timeIn(line.prefix)
	r.lastTime = max(r.lastTime, when)
	switch line.level {
	case "LOG":
		r.open = nil
		if strings.Contains(line.text, "subscription") {
			r.readNotice(line.processID(), line.text, when)
		}
	case "ERROR", "FATAL":
		r.readError(line.processID(), &Stop{Product: "postgres-logical", Time: when, Location: at}, line.code, line.text)
	case "CONTEXT":
		r.readContext(line.text)
	case "STATEMENT":
		r.open = nil
	}
	return true
}

func (r *postgresReader) readNotice(id, text, when string) {
	if name := firstGroup(disabledLine, text); name != "" {
		for _, stop := range r.stopped {
			if strings.HasSuffix(stop.Process, worker{subscription: name}.process()) {
				stop.Restart = enable(name, "disable_on_error has switched it off")
			}
		}
	}
	match := workerStart.FindStringSubmatch(text)
	if match == nil {
		return
	}
	w := worker{subscription: match[1], table: match[2]}
	if match[3] == "finished" {
		r.noteStart(w.process(), when)
		return
	}
	// The ids of workers that have ended are of no more use.
	const mostWorkers = 1000
	if len(r.workers) > mostWorkers {
		clear(r.workers)
	}
	r.workers[id] = w
	if stop := r.stopped[w.process()]; stop != nil && stop.Time <= when {
		r.restarts[w.process()] = when
	}
}

func (r *postgresReader) readError(id string, stop *Stop, code, text string) {
	r.open = nil
	w, isWorker := r.workers[id]
	isOrdered := strings.Contains(text, "due to administrator command")
	if isOrdered {
		return
	}
	if code != "" {
		stop.setCode("SQLSTATE " + code)
	}
	stop.setWording(text, "SQLSTATE")
	if stop.Cause == nil {
		stop.Text = withoutValues(text)
	}
	stop.Table = parseName(cmp.Or(firstGroup(postgresTable, text), firstGroup(anyRelation, text)))
	stop.Process = "a subscription"
	stop.Restart = pipeline.Tell("wait: the worker tries again by itself, from the same transaction")
	if isWorker {
		stop.Process = w.process()
	}
	r.open = stop
	// With no ids, only its words tell a worker's error from a session's.
	if isWorker && id != "" || strings.Contains(text, "logical replication") {
		r.keep(stop)
	}
}

func (r *postgresReader) keep(stop *Stop) {
	r.noteStop(stop)
	if r.restarts[stop.Process] <= stop.Time {
		delete(r.restarts, stop.Process)
	}
}

func (r *postgresReader) readContext(text string) {
	stop := r.open
	if stop == nil {
		return
	}
	if strings.HasPrefix(text, "processing remote data") {
		r.keep(stop)
	}
	if table := firstGroup(postgresTable, text); table != "" {
		stop.Table = parseName(table)
	}
	stop.Column = cmp.Or(firstGroup(contextColumn, text), stop.Column)
	if position := firstGroup(finishedAt, text); position != "" {
		stop.Position = "LSN " + position
	}
}

func enable(subscription, why string) []pipeline.Step {
	return []pipeline.Step{{
		On:  pipeline.OnTarget,
		Run: "ALTER SUBSCRIPTION " + postgres.Dialect.Quote(subscription) + " ENABLE",
		Why: why + "; it goes on from the same transaction",
	}}
}

// stops leaves out those after which a worker has run for a while.
func (r *postgresReader) stops() []*Stop {
	const longEnough = 30
	var standing []*Stop
	for _, stop := range r.processes.stops() {
		restart, hasRestarted := r.restarts[stop.Process]
		stop.MayBeOver = hasRestarted
		if !hasRestarted || secondsBetween(restart, r.lastTime) < longEnough {
			standing = append(standing, stop)
		}
	}
	return standing
}

// secondsBetween is 0 if either time is not known.
func secondsBetween(earlier, later string) float64 {
	from, fromErr := time.Parse(time.DateTime, earlier)
	to, toErr := time.Parse(time.DateTime, later)
	if fromErr != nil || toErr != nil {
		return 0
	}
	return math.Abs(to.Sub(from).Seconds())
}
