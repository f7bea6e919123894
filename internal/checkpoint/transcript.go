package checkpoint

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Lines are matched with their blanks squeezed and in any case, never by their columns.
const (
	stamp    = `(\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?)`
	statuses = `(STARTING|RUNNING|STOPPED|ABENDED|ABEND|KILLED|STOPPING)`
)

func pattern(text string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + text) }

var (
	prompt      = pattern(`^(?:GGSCI|OGG) ?\(.*\) ?\d+ ?> ?(.*)`)
	rollover    = pattern(`^ALTER (?:EXT|EXTRACT) ([\w$#]+).*\bETROLLOVER`)
	groupRow    = pattern(`^(EXTRACT|REPLICAT) ` + statuses + ` ([\w$#]+)(.*)`)
	serviceRow  = pattern(`^(MANAGER|ADMINSRVR|DISTSRVR|PMSRVR|RECVSRVR) (?:is )?(RUNNING|STOPPED|DOWN)\b`)
	heading     = pattern(`^(EXTRACT|REPLICAT) ([\w$#]+) (Last Started|Initialized) ` + stamp + `.*\bStatus ` + statuses)
	spans       = pattern(`\b(\d+):(\d\d):(\d\d)\b|\bunknown\b`)
	summary     = pattern(`^Log Read Checkpoint (?:File (.+)|(.*))`)
	summaryPart = pattern(`^(?:` + stamp + `[\d.]*|First Record|Not Available)? ?(?:Thread (\d+), )?(?:Seqno (\d+), )?(?:RBA (\d+))?(?:,? ?SCN (.*))?$`)
	trailRow    = pattern(`^(\S.*?) (\d+) (\d+) (\d+)(?: (EXTTRAIL|RMTTRAIL))?$`)
	blockStart  = pattern(`^(.*)\bCheckpoint\b[^:#]*:$`)
	section     = pattern(`^(Read|Write) Checkpoint #\d+`)
	field       = pattern(`^(Thread #|Sequence #|RBA|Timestamp|SCN|Extract Trail|Trail Type) ?: ?(.*)`)
	outputCount = pattern(`^# Output Checkpoints = (\d+)`)
	tableLine   = pattern(`^Checkpoint table = ([\w$#."]+)`)
	scnForms    = pattern(`^(?:(\d+)\.)?(\d+)`)
	usualTrail  = pattern(`dirdat[/\\]\w\w\s*$`)
	firstStamp  = pattern(stamp)
)

// reader follows one transcript.
type reader struct {
	*Chain
	at schema.Location
	p  *Process
	// position takes the fields that come next, thread or trail is what it belongs to, and inSummary marks the lines under Log Read Checkpoint.
	position            *Position
	thread              *Thread
	trail               *Trail
	inSummary, inTrails bool
}

// Read takes in a transcript, and reports whether it showed a process. What comes later replaces what came before.
func (c *Chain) Read(name, text string) (found bool) {
	r := &reader{Chain: c, at: schema.Location{File: name}}
	for line := range strings.Lines(text) {
		// A last line without its end may have lost part of a trail's name.
		if r.at.Line++; !strings.HasSuffix(line, "\n") && strings.Contains(strings.ToUpper(line), "EXTRACT TRAIL") && !usualTrail.MatchString(line) {
			break
		}
		if line = strings.Join(strings.Fields(line), " "); line != "" && r.top(line) {
			found = true
		} else if line != "" && r.p != nil {
			r.inside(line)
		}
	}
	slices.SortStableFunc(c.Processes, func(a, b *Process) int {
		order := []Role{Service, Extract, Pump, Replicat}
		return slices.Index(order, a.Role) - slices.Index(order, b.Role)
	})
	return found
}

func roleOf(word string) Role {
	if strings.EqualFold(word, "EXTRACT") {
		return Extract
	}
	return Replicat
}

func statusOf(word string) string {
	word = strings.ToUpper(word)
	return cmp.Or(map[string]string{"ABEND": Abended, "KILLED": Abended, "DOWN": Stopped}[word], word)
}

// top reads the lines that start a command or a process, and reports whether one showed a process.
func (r *reader) top(line string) bool {
	if m := prompt.FindStringSubmatch(line); m != nil {
		r.p, line = nil, m[1]
	}
	if m := rollover.FindStringSubmatch(line); m != nil {
		r.process(Extract, m[1], r.at).RolledOver = true
		return true
	}
	if m := serviceRow.FindStringSubmatch(line); m != nil {
		r.p, r.process(Service, m[1], r.at).Status = nil, statusOf(m[2])
		return true
	}
	if m := groupRow.FindStringSubmatch(line); m != nil {
		p := r.process(roleOf(m[1]), m[3], r.at)
		r.p, p.Status = nil, statusOf(m[2])
		p.readSpans(m[4])
		return true
	}
	if m := heading.FindStringSubmatch(line); m != nil {
		*r = reader{Chain: r.Chain, at: r.at, p: r.process(roleOf(m[1]), m[2], r.at)}
		// Positions from an earlier look are stale, unless the process has stood still.
		if status := statusOf(m[5]); status != r.p.Status || status == Running {
			r.p.Threads, r.p.Writes, r.p.detailed = nil, nil, false
		}
		if r.p.Status, r.p.listed = statusOf(m[5]), 0; strings.EqualFold(m[3], "Last Started") {
			r.p.Started = parseStamp(m[4])
		}
		return true
	}
	return false
}

func (p *Process) readSpans(text string) {
	for i, m := range spans.FindAllStringSubmatch(text, 2) {
		var span *time.Duration
		if parsed, err := time.ParseDuration(m[1] + "h" + m[2] + "m" + m[3] + "s"); err == nil {
			span = &parsed
		}
		*[]**time.Duration{&p.Lag, &p.Idle}[i] = span
	}
}

func parseStamp(text string) time.Time {
	moment, _ := ddl.ParseTime(firstStamp.FindString(text)) // "Not Available" is the zero time
	return moment
}

// parseSCN reads a number, or wrap.base.
func parseSCN(text string) uint64 {
	m := scnForms.FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	wrap, _ := strconv.ParseUint(m[1], 10, 32) // a plain number has none
	base, _ := strconv.ParseUint(m[2], 10, 64)
	return wrap<<32 + base
}

func (r *reader) inside(line string) {
	p, upper := r.p, strings.ToUpper(line)
	if m := summaryPart.FindStringSubmatch(line); m != nil && r.inSummary {
		r.summaryLine(m)
		return
	}
	r.inSummary = false
	switch {
	case strings.HasPrefix(upper, "CHECKPOINT LAG"):
		p.readSpans(line)
	case upper == "INTEGRATED" || strings.HasPrefix(upper, "COORDINATED") || upper == "PARALLEL":
		p.Mode = strings.Fields(upper)[0]
	case summary.MatchString(line):
		r.startSummary(summary.FindStringSubmatch(line))
	case strings.Contains(upper, "TRAIL NAME SEQNO RBA"):
		r.inTrails = true
		if !p.detailed {
			p.Writes = nil
		}
	case r.inTrails:
		r.trailLine(line)
	case strings.HasPrefix(upper, "CURRENT CHECKPOINT DETAIL"):
		p.Threads, p.Writes, p.detailed, p.outputs, r.position = nil, nil, true, 0, nil
	case section.MatchString(line):
		r.startSection(strings.HasPrefix(upper, "WRITE"))
	case blockStart.MatchString(line):
		r.startBlock(strings.TrimSpace(blockStart.FindStringSubmatch(upper)[1]))
	case outputCount.MatchString(line):
		p.outputs, _ = strconv.Atoi(outputCount.FindStringSubmatch(line)[1]) // an absurd count is none
	case tableLine.MatchString(line):
		p.CheckpointTable = tableLine.FindStringSubmatch(line)[1]
	case field.MatchString(line) && r.position != nil:
		m := field.FindStringSubmatch(line)
		r.field(strings.ToUpper(m[1]), m[2])
	case strings.HasSuffix(line, ":") && !strings.HasPrefix(upper, "REDO FILE"):
		r.position = nil
	}
}

func (r *reader) startSummary(m []string) {
	p := r.p
	r.inSummary, r.thread = true, nil
	if m[1] != "" {
		if p.Reads = new(parseTrailFile(m[1])); p.Role == Extract {
			p.Role = Pump
		}
		r.position = &p.Reads.Position
		return
	}
	if strings.Contains(strings.ToUpper(m[2]), "INTEGRATED") {
		p.Mode = "INTEGRATED"
	}
	if p.listed++; len(p.Threads) < p.listed {
		p.Threads = append(p.Threads, Thread{Number: p.listed})
	}
	r.thread = &p.Threads[p.listed-1]
	r.position = &r.thread.Current
}

func (r *reader) summaryLine(m []string) {
	at := r.position
	at.Time, at.SCN = cmp.Or(parseStamp(m[1]), at.Time), cmp.Or(parseSCN(m[5]), at.SCN)
	at.Sequence, at.RBA = cmp.Or(number(m[3]), at.Sequence), cmp.Or(number(m[4]), at.RBA)
	if n := number(m[2]); n != nil && r.thread != nil {
		r.thread.Number = int(*n)
	}
}

// trailLine reads the table of trails that INFO ... DETAIL prints.
func (r *reader) trailLine(line string) {
	m := trailRow.FindStringSubmatch(line)
	if r.inTrails = m != nil; m == nil {
		return
	}
	if at := slices.IndexFunc(r.p.Writes, func(t Trail) bool { return t.Path == m[1] }); at >= 0 {
		r.p.Writes[at].Megabytes = m[4]
		return
	}
	r.p.Writes = append(r.p.Writes, Trail{Path: m[1], Position: Position{Sequence: number(m[2]), RBA: number(m[3])}, Megabytes: m[4],
		Remote: strings.EqualFold(m[5], "RMTTRAIL") || m[5] == "" && r.p.Role == Pump})
}

func (r *reader) startSection(writes bool) {
	p := r.p
	r.position, r.thread, r.trail = nil, nil, nil
	switch {
	case writes:
		p.Writes = append(p.Writes, Trail{Remote: p.Role == Pump})
		r.trail = &p.Writes[len(p.Writes)-1]
	case p.Role == Extract:
		p.Threads = append(p.Threads, Thread{Number: len(p.Threads) + 1})
		r.thread = &p.Threads[len(p.Threads)-1]
	default:
		p.Reads = cmp.Or(p.Reads, &Trail{})
		r.trail = p.Reads
	}
}

// startBlock passes over the startup checkpoint, and those of bounded recovery.
func (r *reader) startBlock(kind string) {
	switch r.position = nil; {
	case kind == "CURRENT" && r.trail != nil:
		r.position = &r.trail.Position
	case kind == "CURRENT" && r.thread != nil:
		r.position = &r.thread.Current
	case kind == "RECOVERY" && r.thread != nil:
		r.position = &r.thread.Recovery
	}
}

func (r *reader) field(name, text string) {
	switch name {
	case "THREAD #":
		if n := number(text); n != nil && r.thread != nil {
			r.thread.Number = int(*n)
		}
	case "SEQUENCE #":
		r.position.Sequence = number(text)
	case "RBA":
		r.position.RBA = number(text)
	case "TIMESTAMP":
		r.position.Time = parseStamp(text)
	case "SCN":
		r.position.SCN = parseSCN(text)
	case "EXTRACT TRAIL":
		if r.trail != nil {
			r.trail.Path = text
		}
	case "TRAIL TYPE":
		if r.trail != nil {
			r.trail.Remote = strings.HasPrefix(strings.ToUpper(text), "R")
		}
	}
}
