package ggsci

import (
	"slices"
	"strings"
)

// The lines that SHOWCH adds to a reply. It has a section for each thread or trail, in that a block for
// each kind of checkpoint, and in that a field a line. A header with the numbers of sections comes last.
var (
	sectionHeading      = pattern(`^(Read|Write) Checkpoint ?# ?(\d+)`)
	blockHeading        = pattern(`^(.*)\bCheckpoint\b[^:#]*:$`)
	fieldLine           = pattern(`^(Thread #|Sequence #|RBA|Timestamp|SCN|Extract Trail|Trail Type) ?: ?(.*)`)
	sectionCountLine    = pattern(`^# (Input|Output) Checkpoints = (\d+)`)
	checkpointTableLine = pattern(`^Checkpoint table = ([\w$#."]+)`)
)

// section is the heading "Read Checkpoint #1" or "Write Checkpoint #1".
type section struct {
	isWrite bool
	ordinal string
}

func (r *replyReader) readShowchLine(line string) {
	upper := strings.ToUpper(line)
	switch {
	case strings.HasPrefix(upper, "CURRENT CHECKPOINT DETAIL"):
		r.startCheckpoints()
	case sectionHeading.MatchString(line):
		match := sectionHeading.FindStringSubmatch(line)
		r.startCheckpoints()
		r.startSection(section{isWrite: strings.EqualFold(match[1], "Write"), ordinal: match[2]})
	case blockHeading.MatchString(line):
		match := blockHeading.FindStringSubmatch(line)
		r.startBlock(strings.ToUpper(strings.TrimSpace(match[1])))
	case sectionCountLine.MatchString(line):
		match := sectionCountLine.FindStringSubmatch(line)
		r.readSectionCount(match[1], match[2])
	case checkpointTableLine.MatchString(line):
		r.reply.checkpointTable = checkpointTableLine.FindStringSubmatch(line)[1]
	case r.position != nil && fieldLine.MatchString(line):
		match := fieldLine.FindStringSubmatch(line)
		r.readField(strings.ToUpper(match[1]), match[2])
	case strings.HasSuffix(line, ":") && !strings.HasPrefix(upper, "REDO FILE"):
		r.position = nil // any other heading ends the block
	}
}

// startCheckpoints sets the summary aside for the sections.
func (r *replyReader) startCheckpoints() {
	if r.reply.hasCheckpoints {
		return
	}
	r.reply.hasCheckpoints = true
	r.reply.readUnfinished = r.reply.role != Extract
	r.reply.threads = nil
	r.reply.writes = nil

	r.position = nil
	r.thread = nil
	if r.reply.reads != nil {
		r.summaryRead = new(*r.reply.reads)
	}
}

func (r *replyReader) startSection(heading section) {
	r.position = nil
	r.thread = nil
	r.trail = nil

	// SHOWCH n goes on to earlier checkpoints, which are numbered from 1 again.
	if slices.Contains(r.sections, heading) {
		return
	}
	r.sections = append(r.sections, heading)

	switch {
	case heading.isWrite:
		r.reply.writes = append(r.reply.writes, Trail{})
		r.trail = &r.reply.writes[len(r.reply.writes)-1]
	case r.reply.role == Extract:
		r.addThread()
	default:
		if r.reply.reads == nil {
			r.reply.reads = &Trail{}
		}
		r.trail = r.reply.reads
	}
}

// startBlock passes over the startup checkpoint, and those of bounded recovery.
func (r *replyReader) startBlock(kind string) {
	switch {
	case kind == "CURRENT" && r.trail != nil:
		r.position = &r.trail.Position
	case kind == "CURRENT" && r.thread != nil:
		r.position = &r.thread.Current
	case kind == "RECOVERY" && r.thread != nil:
		r.position = &r.thread.Recovery
	default:
		r.position = nil
	}
}

func (r *replyReader) readSectionCount(direction, digits string) {
	count := parseNumber(digits)
	if count == nil {
		return
	}
	if strings.EqualFold(direction, "Input") {
		r.reply.threadCount = max(r.reply.threadCount, int(*count))
	} else {
		r.reply.trailCount = int(*count)
	}
}

func (r *replyReader) readField(name, text string) {
	switch name {
	case "THREAD #":
		r.setThreadNumber(text)
	case "SEQUENCE #":
		r.position.Sequence = parseNumber(text)
	case "RBA":
		r.position.RBA = parseNumber(text)
	case "TIMESTAMP":
		r.position.Time = parseTimestamp(text)
	case "SCN":
		r.position.SCN = parseSCN(text)
	case "EXTRACT TRAIL":
		r.readTrailPath(text)
	case "TRAIL TYPE":
		if r.trail != nil {
			r.trail.kind = parseTrailKind(text)
		}
	}
}

// readTrailPath reads the field that follows a trail's position, and so shows that the position is whole.
func (r *replyReader) readTrailPath(path string) {
	if r.trail == nil {
		return
	}
	r.trail.Path = path

	isWhole := path != "" && !r.reply.lastLineCut
	if isWhole && r.trail == r.reply.reads {
		r.reply.readUnfinished = false
	}
}

// parseTrailKind goes by the first letter, which is all that a cut line may have.
func parseTrailKind(text string) trailKind {
	upper := strings.ToUpper(text)
	switch {
	case strings.HasPrefix(upper, "E"):
		return localTrail
	case strings.HasPrefix(upper, "R"):
		return remoteTrail
	default:
		return ""
	}
}
