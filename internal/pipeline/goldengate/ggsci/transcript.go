package ggsci

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Lines are matched with their blanks squeezed and in any case, never by their columns.
const (
	stamp    = `(\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?)`
	statuses = `(STARTING|RUNNING|STOPPED|ABENDED|ABEND|KILLED|STOPPING)`
)

func pattern(text string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + text) }

var (
	prompt      = pattern(`^(?:GGSCI|OGG) ?(?:\(([^ )]*).*\))? ?\d* ?> ?(.*)`)
	rollover    = pattern(`(?:^|\becho (?:-e )?["']?)ALTER (?:EXT |EXTRACT )?([\w$#]+).*\bETROLLOVER`)
	reposition  = pattern(`^ALTER (?:EXT |EXTRACT |REP |REPLICAT )?([\w$#]+).*\bEXTSEQNO`)
	modeWord    = pattern(`\b(PARALLEL|COORDINATED|INTEGRATED)\b`)
	groupRow    = pattern(`^(EXTRACT|REPLICAT) ` + statuses + ` ([\w$#]+)(.*)`)
	serviceRow  = pattern(`^(MANAGER|ADMINSRVR|DISTSRVR|PMSRVR|RECVSRVR) (?:is )?(RUNNING|STOPPED|DOWN)\b`)
	heading     = pattern(`^(EXTRACT|REPLICAT) ([\w$#]+) (Last Started|Initialized) ` + stamp + `.*\bStatus ` + statuses)
	spans       = pattern(`\b(\d+):(\d\d):(\d\d)\b|\bunknown\b`)
	summary     = pattern(`^Log Read Checkpoint (?:File (.+)|(.*))`)
	summaryPart = pattern(`^(?:` + stamp + `[\d.]*|First Record|Not Available)? ?(?:Thread (\d+), )?(?:Seqno (\d+), )?(?:RBA (\d+))?(?:,? ?SCN (.*))?$`)
	trailRow    = pattern(`^(\S.*?) (\d+) (\d+) (\d+)(?: (EXTTRAIL|RMTTRAIL))?$`)
	blockStart  = pattern(`^(.*)\bCheckpoint\b[^:#]*:$`)
	section     = pattern(`^(Read|Write) Checkpoint ?# ?(\d+)`)
	field       = pattern(`^(Thread #|Sequence #|RBA|Timestamp|SCN|Extract Trail|Trail Type) ?: ?(.*)`)
	headerCount = pattern(`^# (Input|Output) Checkpoints = (\d+)`)
	tableLine   = pattern(`^Checkpoint table = ([\w$#."]+)`)
	scnForms    = pattern(`^(?:(\d+)\.)?(\d+)`)
	usualTrail  = pattern(`dirdat[/\\]\w\w\s*$`)
	firstStamp  = pattern(stamp)
)

// reader follows one transcript.
type reader struct {
	*Chain
	at schema.Location
	// host is from the last prompt, and p is the look at a process that is being read.
	host string
	p    *Process
	// named is set when the last command was an ETROLLOVER, whose reply names no group.
	named bool
	// position takes the fields that come next, thread or trail is what it belongs to, and inSummary marks the lines under Log Read Checkpoint.
	position            *Position
	thread              *Thread
	trail               *Trail
	inSummary, inTrails bool
	sections            []string
}

// Read takes in a transcript, and reports whether it showed a process. What comes later replaces what came before.
func (c *Chain) Read(name, text string) (found bool) {
	r := &reader{Chain: c, at: schema.Location{File: name}}
	for line := range strings.Lines(text) {
		r.at.Line++
		ended := strings.HasSuffix(line, "\n")
		// A mail client quotes with ">".
		if line = strings.TrimLeft(strings.Join(strings.Fields(line), " "), "> "); line == "" {
			continue
		}
		if r.top(line) {
			found = true
		} else if r.p != nil {
			r.p.cut = !ended && r.mayBeCut(line)
			r.inside(line)
		}
	}
	r.finish()
	slices.SortStableFunc(c.Processes, func(a, b *Process) int {
		order := []Role{Service, Extract, Pump, Replicat}
		return slices.Index(order, a.Role) - slices.Index(order, b.Role)
	})
	return found
}

// mayBeCut reports whether a last line without its end may have lost part of a position or a name.
func (r *reader) mayBeCut(line string) bool {
	upper := strings.ToUpper(line)
	if strings.HasPrefix(upper, "EXTRACT TRAIL") {
		return !usualTrail.MatchString(line)
	}
	return r.inSummary || r.inTrails && !strings.HasSuffix(upper, "TRAIL") || strings.HasPrefix(upper, "CHECKPOINT TABLE")
}

// finish ends the look at a process.
func (r *reader) finish() {
	if look := r.p; look != nil {
		// A number that was cut short must not replace the summary's.
		if look.unfinished && look.summary != nil {
			look.Reads = look.summary
		}
		r.process(look.Role, look.Name, look.Location).update(look)
	}
	*r = reader{Chain: r.Chain, at: r.at, host: r.host, named: r.named}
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
		r.finish()
		r.host, r.named, line = m[1], false, m[2]
	}
	if m := rollover.FindStringSubmatch(line); m != nil {
		r.finish()
		p := r.process(Extract, m[1], r.at)
		p.RolledOver, p.rolledSince, r.named = true, p.lookedIn == r.at.File, true
		return true
	}
	if m := reposition.FindStringSubmatch(line); m != nil {
		if r.finish(); r.Find(m[1]) != nil && r.Find(m[1]).lookedIn == r.at.File {
			r.Find(m[1]).altered = true
		}
		return false
	}
	if strings.Contains(line, "OGG-01520") && !r.named {
		r.rolledOver = true
	}
	if m := serviceRow.FindStringSubmatch(line); m != nil {
		r.finish()
		r.service(m[1], cmp.Or(r.host, r.at.File), r.at).Status = statusOf(m[2])
		return true
	}
	if m := groupRow.FindStringSubmatch(line); m != nil {
		r.finish()
		p := r.process(roleOf(m[1]), m[3], r.at)
		p.Status, p.Mode = statusOf(m[2]), cmp.Or(p.Mode, strings.ToUpper(modeWord.FindString(m[4])))
		p.readSpans(m[4])
		return true
	}
	if m := heading.FindStringSubmatch(line); m != nil {
		r.finish()
		r.p = &Process{Role: roleOf(m[1]), Name: strings.ToUpper(m[2]), Status: statusOf(m[5]), Location: r.at}
		if strings.EqualFold(m[3], "Last Started") {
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
	moment, _ := value.ParseTime(firstStamp.FindString(text)) // "Not Available" is the zero time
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
	r.inSummary, r.inTrails = false, r.inTrails && (trailRow.MatchString(line) || strings.HasPrefix(line, "---"))
	switch {
	case strings.HasPrefix(upper, "CHECKPOINT LAG"):
		p.readSpans(line)
	case p.Role == Replicat && !p.detailed && strings.HasPrefix(upper, cmp.Or(modeWord.FindString(upper), "\n")):
		p.Mode = modeWord.FindString(upper)
	case strings.HasPrefix(upper, "ORACLE INTEGRATED REDO"):
		p.Mode = "INTEGRATED"
	case summary.MatchString(line):
		r.startSummary(summary.FindStringSubmatch(line))
	case strings.Contains(upper, "TRAIL NAME SEQNO RBA"):
		r.inTrails = true
	case r.inTrails && trailRow.MatchString(line):
		r.trailLine(trailRow.FindStringSubmatch(line))
	case strings.HasPrefix(upper, "CURRENT CHECKPOINT DETAIL"):
		r.startDetail()
	case section.MatchString(line):
		r.startDetail()
		r.startSection(strings.HasPrefix(upper, "WRITE"), section.FindStringSubmatch(line)[2])
	case blockStart.MatchString(line):
		r.startBlock(strings.TrimSpace(blockStart.FindStringSubmatch(upper)[1]))
	case headerCount.MatchString(line):
		m := headerCount.FindStringSubmatch(line)
		if n := number(m[2]); n != nil && strings.EqualFold(m[1], "Input") {
			p.listed = max(p.listed, int(*n))
		} else if n != nil {
			p.outputs = int(*n)
		}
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
	// Old releases name an Extract's redo file here, as they do a pump's trail.
	if file := parseTrailFile(m[1]); m[1] != "" && (p.Role == Replicat || file.Sequence != nil && len(file.prefix()) <= 2) {
		if p.Reads = &file; p.Role == Extract {
			p.Role = Pump
		}
		r.position = &p.Reads.Position
		return
	}
	if strings.Contains(strings.ToUpper(m[2]), "INTEGRATED") {
		p.Mode = "INTEGRATED"
	}
	p.Threads = append(p.Threads, Thread{Number: len(p.Threads) + 1})
	p.listed, r.thread = len(p.Threads), &p.Threads[len(p.Threads)-1]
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
func (r *reader) trailLine(m []string) {
	t := Trail{Path: m[1], Position: Position{Sequence: number(m[2]), RBA: number(m[3])}, Megabytes: m[4], Type: strings.ToUpper(m[5])}
	if r.p.tabled = append(r.p.tabled, t); !r.p.detailed {
		r.p.Writes = append(r.p.Writes, t)
	}
}

// startDetail sets the summary aside for the blocks of SHOWCH.
func (r *reader) startDetail() {
	if p := r.p; !p.detailed {
		p.Threads, p.Writes, p.detailed, p.unfinished = nil, nil, true, p.Role != Extract
		if r.position, r.thread = nil, nil; p.Reads != nil {
			p.summary = new(*p.Reads)
		}
	}
}

func (r *reader) startSection(writes bool, ordinal string) {
	p := r.p
	r.position, r.thread, r.trail = nil, nil, nil
	// SHOWCH n goes on to earlier checkpoints, which are numbered from 1 again.
	key := strconv.FormatBool(writes) + ordinal
	if slices.Contains(r.sections, key) {
		return
	}
	r.sections = append(r.sections, key)
	switch {
	case writes:
		p.Writes = append(p.Writes, Trail{})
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
			r.trail.Path, r.p.unfinished = text, r.p.unfinished && (r.trail != r.p.Reads || text == "" || r.p.cut)
		}
	case "TRAIL TYPE":
		if r.trail != nil {
			r.trail.Type = map[string]string{"E": local, "R": remote}[strings.ToUpper(text[:min(1, len(text))])]
		}
	}
}
