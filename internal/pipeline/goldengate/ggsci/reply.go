package ggsci

import (
	"cmp"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// reply is what one INFO command printed for one group. Its first fields are those of a Process.
type reply struct {
	role            Role
	name            string
	status          string
	started         time.Time
	lag, idle       *time.Duration
	location        schema.Location
	threads         []Thread
	reads           *Trail
	writes          []Trail
	mode            string
	checkpointTable string
	trailTable      []Trail

	// hasCheckpoints is set for the reply to SHOWCH.
	hasCheckpoints bool
	// threadCount and trailCount are how many checkpoints there should be, by the summary and SHOWCH's closing header.
	threadCount, trailCount int
	// readUnfinished is set when a SHOWCH ends before the checkpoint in the trail that it reads does.
	readUnfinished bool
	// lastLineCut is set when the last line may have lost part of a position or a name.
	lastLineCut bool
}

// The lines of a plain INFO and of DETAIL.
var (
	// Its groups are a file, or else the kind of redo.
	summaryHeading = pattern(`^Log Read Checkpoint (?:File (.+)|(.*))`)
	// Its groups are the time, the thread, the sequence, the RBA and the SCN, of which a line has some.
	summaryLine = pattern(`^(?:` + timestampPart + `[\d.]*|First Record|Not Available)? ?` +
		`(?:Thread (\d+), )?(?:Seqno (\d+), )?(?:RBA (\d+))?(?:,? ?SCN (.*))?$`)
	// Its groups are the path, the sequence, the RBA, the megabytes and the kind.
	trailRow = pattern(`^(\S.*?) (\d+) (\d+) (\d+)(?: (EXTTRAIL|RMTTRAIL))?$`)
	// A path that ends like this is whole.
	usualTrailPath = pattern(`dirdat[/\\]\w\w\s*$`)
)

// replyReader reads the lines under a reply's heading.
type replyReader struct {
	reply *reply

	// position takes the values that come next. It is part of thread or of trail.
	position *Position
	thread   *Thread
	trail    *Trail

	inSummary    bool
	inTrailTable bool
	// sections lists the sections of SHOWCH so far, and summaryRead is the read checkpoint as it was before them.
	sections    []section
	summaryRead *Trail
}

// readLine reads a squeezed line. Only the transcript's last can lack its line break.
func (r *replyReader) readLine(line string, hasLineBreak bool) {
	r.reply.lastLineCut = !hasLineBreak && r.mayBeCut(line)

	if r.inSummary {
		if match := summaryLine.FindStringSubmatch(line); match != nil {
			r.readSummaryLine(match)
			return
		}
		r.inSummary = false
	}
	if r.inTrailTable {
		r.inTrailTable = trailRow.MatchString(line) || strings.HasPrefix(line, "---")
	}

	upper := strings.ToUpper(line)
	switch {
	case strings.HasPrefix(upper, "CHECKPOINT LAG"):
		r.readLag(line)
	case r.isReplicatMode(upper):
		r.reply.mode = modeForm.FindString(upper)
	case strings.HasPrefix(upper, "ORACLE INTEGRATED REDO"):
		r.reply.mode = integrated
	case summaryHeading.MatchString(line):
		match := summaryHeading.FindStringSubmatch(line)
		r.startSummary(match[1], match[2])
	case strings.Contains(upper, "TRAIL NAME SEQNO RBA"):
		r.inTrailTable = true
	case r.inTrailTable && trailRow.MatchString(line):
		r.readTrailRow(trailRow.FindStringSubmatch(line))
	default:
		r.readShowchLine(line)
	}
}

// mayBeCut reports whether a line that lacks its line break may have lost part of a position or a name.
func (r *replyReader) mayBeCut(line string) bool {
	upper := strings.ToUpper(line)
	if strings.HasPrefix(upper, "EXTRACT TRAIL") {
		return !usualTrailPath.MatchString(line)
	}
	openTrailRow := r.inTrailTable && !strings.HasSuffix(upper, "TRAIL")
	return r.inSummary || openTrailRow || strings.HasPrefix(upper, "CHECKPOINT TABLE")
}

// isReplicatMode recognises the line under a Replicat's heading that starts with its mode.
func (r *replyReader) isReplicatMode(upper string) bool {
	if r.reply.role != Replicat || r.reply.hasCheckpoints {
		return false
	}
	mode := modeForm.FindString(upper)
	return mode != "" && strings.HasPrefix(upper, mode)
}

func (r *replyReader) readLag(line string) {
	spans := parseSpans(line)
	if len(spans) > 0 {
		r.reply.lag = spans[0]
	}
	if len(spans) > 1 {
		r.reply.idle = spans[1]
	}
}

// startSummary starts the lines under "Log Read Checkpoint". An Extract that reads a trail there is a pump.
func (r *replyReader) startSummary(file, redoKind string) {
	r.inSummary = true
	r.thread = nil

	// Old releases name an Extract's redo file here, as they do a pump's trail.
	trail := parseTrailFile(file)
	namedLikeTrail := trail.Position.Sequence != nil && len(trail.name()) <= trailNameLength
	if file != "" && (r.reply.role == Replicat || namedLikeTrail) {
		if r.reply.role == Extract {
			r.reply.role = Pump
		}
		r.reply.reads = &trail
		r.position = &trail.Position
		return
	}

	if strings.Contains(strings.ToUpper(redoKind), integrated) {
		r.reply.mode = integrated
	}
	r.addThread()
	r.reply.threadCount = len(r.reply.threads)
	r.position = &r.thread.Current
}

// addThread adds a thread, numbered by its place until a line says otherwise.
func (r *replyReader) addThread() {
	count := len(r.reply.threads)
	r.reply.threads = append(r.reply.threads, Thread{Number: count + 1})
	r.thread = &r.reply.threads[count]
}

func (r *replyReader) setThreadNumber(text string) {
	if number := parseNumber(text); number != nil && r.thread != nil {
		r.thread.Number = int(*number)
	}
}

func (r *replyReader) readSummaryLine(match []string) {
	at := r.position
	at.Time = cmp.Or(parseTimestamp(match[1]), at.Time)
	r.setThreadNumber(match[2])
	at.Sequence = cmp.Or(parseNumber(match[3]), at.Sequence)
	at.RBA = cmp.Or(parseNumber(match[4]), at.RBA)
	at.SCN = cmp.Or(parseSCN(match[5]), at.SCN)
}

// readTrailRow reads a row of the table of trails that DETAIL prints.
func (r *replyReader) readTrailRow(match []string) {
	trail := Trail{
		Path:      match[1],
		Position:  Position{Sequence: parseNumber(match[2]), RBA: parseNumber(match[3])},
		megabytes: match[4],
		kind:      trailKind(strings.ToUpper(match[5])),
	}
	r.reply.trailTable = append(r.reply.trailTable, trail)
	if !r.reply.hasCheckpoints {
		r.reply.writes = append(r.reply.writes, trail)
	}
}

// finish returns the reply, once it has ended.
func (r *replyReader) finish() *reply {
	// A number that was cut short must not replace the summary's.
	if r.reply.readUnfinished && r.summaryRead != nil {
		r.reply.reads = r.summaryRead
	}
	return r.reply
}
