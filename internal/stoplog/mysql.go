package stoplog

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	mysqlLine = regexp.MustCompile(`^\s*\d{4}-\d\d-\d\d[ T][\d :.+Z-]+ \[(ERROR|Warning|Note|System)\] ` +
		`(?:\[MY-0*(\d+)\] \[\w+\] )?(.*)`)
	// Its groups are MariaDB's connection, the product's word for a replica, the thread, MySQL's channel, and the text.
	replicaMessage = regexp.MustCompile(`^(?:Master '(.*?)': )?(Replica|Slave) (SQL|I/O)(?: for channel '(.*?)')?: (.*)`)
	threadStart    = regexp.MustCompile(`^(?:Master '(.*?)': )?(?:Replica|Slave) (SQL|I/O|receiver) thread(?: for channel '(.*?)')?` +
		`:? (?:initialized|connected to)`)
	statusField = regexp.MustCompile(`^\s*(Last_(?:SQL|IO)_Err(?:no|or)|Replica_SQL_Running|Channel_Name): ?(.*)`)

	mysqlCode     = regexp.MustCompile(`(?:Error_code|error code): (?:MY-)?0*(\d+)`)
	mysqlTable    = regexp.MustCompile(`event on table ([^\s;]+)|of table '(.+?)'|Table '(.+?)' doesn't exist`)
	mysqlPosition = regexp.MustCompile(`(?:source|master) log ([^\s,]+), end_log_pos (\d+)`)
)

// mysqlReader reads a replica's error log, and the output of SHOW REPLICA STATUS\G.
type mysqlReader struct {
	processes
	// shown has the stops of a status whose channel may yet be named, and shownCode the number of the next one.
	shown     []threadStop
	shownCode string
	// saysReplica is set once the product has used its newer words.
	saysReplica bool
}

type threadStop struct {
	*Stop
	thread string
}

func threadName(thread, channel string) string {
	name := "the replica's SQL thread"
	if thread != "SQL" {
		name = "the replica's I/O thread"
	}
	if channel != "" {
		name += " for channel " + channel
	}
	return name
}

func (r *mysqlReader) read(line string, at schema.Location) bool {
	if strings.Contains(line, "Last_") || strings.Contains(line, "_Running:") || strings.Contains(line, "Channel_Name:") {
		if match := statusField.FindStringSubmatch(line); match != nil {
			r.readStatus(match[1], strings.TrimSpace(match[2]), at)
			return true
		}
	}
	if !strings.Contains(line, "] ") {
		return false
	}
	match := mysqlLine.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	if start := threadStart.FindStringSubmatch(match[3]); start != nil {
		r.noteStart(threadName(start[2], start[1]+start[3]), timeIn(line))
	}
	if message := replicaMessage.FindStringSubmatch(match[3]); message != nil && match[1] == "ERROR" {
		r.saysReplica = message[2] == "Replica"
		stop := mysqlStop(cmp.Or(firstGroup(mysqlCode, message[5]), match[2]), message[5], at)
		stop.Time = timeIn(line)
		r.keep(threadStop{Stop: stop, thread: message[3]}, message[1]+message[4], message[1] != "")
	}
	return true
}

func mysqlStop(code, text string, at schema.Location) *Stop {
	stop := &Stop{Product: "mysql-replication", Location: at, Table: parseName(firstGroup(mysqlTable, text))}
	stop.setCode("MySQL " + code)
	stop.setWording(text, "MySQL")
	if stop.Cause == nil {
		stop.Text = withoutValues(text)
	}
	if match := mysqlPosition.FindStringSubmatch(text); match != nil {
		stop.Position = "the event that ends at " + match[1] + ":" + match[2]
	}
	return stop
}

// keep takes MariaDB's connections for channels, which its statements name otherwise.
func (r *mysqlReader) keep(stop threadStop, channel string, isConnection bool) {
	statement := "START SLAVE"
	if r.saysReplica {
		statement = "START REPLICA"
	}
	if isConnection {
		statement += " " + mysql.Dialect.Literal(channel)
	} else if channel != "" {
		statement += " FOR CHANNEL " + mysql.Dialect.Literal(channel)
	}
	stop.Process = threadName(stop.thread, channel)
	stop.Restart = []pipeline.Step{{On: pipeline.OnTarget, Run: statement, Why: "it goes on from the same transaction"}}
	// The coordinator's message, which follows a worker's, only points to that.
	known := r.stopped[stop.Process]
	if known == nil || stop.Table.Name != "" || secondsBetween(known.Time, stop.Time) > 1 {
		r.noteStop(stop.Stop)
	}
}

func (r *mysqlReader) readStatus(field, text string, at schema.Location) {
	switch {
	case field == "Replica_SQL_Running":
		r.saysReplica = true
	case field == "Channel_Name":
		r.endStatus(text)
	case strings.HasSuffix(field, "Errno"):
		r.shownCode = text
	case text != "":
		thread := strings.Split(field, "_")[1]
		r.shown = append(r.shown, threadStop{Stop: mysqlStop(r.shownCode, text, at), thread: thread})
	}
}

func (r *mysqlReader) endStatus(channel string) {
	for _, stop := range r.shown {
		r.keep(stop, channel, false)
	}
	r.shown = nil
}

func (r *mysqlReader) endFile() { r.endStatus("") }
