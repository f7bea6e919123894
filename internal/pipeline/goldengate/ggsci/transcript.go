package ggsci

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// The lines that end a reply.
var (
	// Its groups are the host and the command.
	promptLine = pattern(`^(?:GGSCI|OGG) ?(?:\(([^ )]*).*\))? ?\d* ?> ?(.*)`)
	// The group of each is a process's name.
	rolloverCommand   = pattern(`(?:^|\becho (?:-e )?["']?)ALTER (?:EXT |EXTRACT )?([\w$#]+).*\bETROLLOVER`)
	repositionCommand = pattern(`^ALTER (?:EXT |EXTRACT |REP |REPLICAT )?([\w$#]+).*\bEXTSEQNO`)
	// A row of INFO ALL: the service and its status.
	serviceRow = pattern(`^(MANAGER|ADMINSRVR|DISTSRVR|PMSRVR|RECVSRVR) (?:is )?(RUNNING|STOPPED|DOWN)\b`)
	// A row of INFO ALL: the program, its status, the name and the rest.
	groupRow = pattern(`^(EXTRACT|REPLICAT) ` + statusPart + ` ([\w$#]+)(.*)`)
	// The first line of INFO for a group: the program, the name, what happened last, when, and the status.
	replyHeading = pattern(`^(EXTRACT|REPLICAT) ([\w$#]+) (Last Started|Initialized) ` + timestampPart + `.*\bStatus ` + statusPart)
)

// rolloverMessage is the code of the answer to an ETROLLOVER. It names no group.
const rolloverMessage = "OGG-01520"

// transcriptReader follows one transcript.
type transcriptReader struct {
	chain *Chain
	at    schema.Location
	// host is from the last prompt.
	host string
	// site and inAdminClient are from it too, and listsPaths is set if its command was INFO DISTPATH.
	site          string
	inAdminClient bool
	listsPaths    bool
	// afterRollover is set when the last command was an ETROLLOVER.
	afterRollover bool
	// open reads the reply that has not ended yet, if there is one.
	open *replyReader
}

// Read takes in a transcript, and reports whether it showed a process. What comes later replaces what came before.
func (c *Chain) Read(name, text string) bool {
	r := &transcriptReader{chain: c, at: schema.Location{File: name}}
	found := false
	for rawLine := range strings.Lines(text) {
		r.at.Line++
		line := squeeze(rawLine)
		if line == "" {
			continue
		}

		showsProcess := r.readOuterLine(line)
		if showsProcess {
			found = true
		} else if r.open != nil {
			r.open.readLine(line, strings.HasSuffix(rawLine, "\n"))
		}
	}

	r.endReply()
	c.sortByRole()
	return found
}

// readOuterLine reads a command, a row of INFO ALL or a reply's heading, and reports whether it showed a process.
func (r *transcriptReader) readOuterLine(line string) bool {
	if match := promptLine.FindStringSubmatch(line); match != nil {
		r.endReply()
		r.host = match[1]
		r.readSite(line)
		r.listsPaths = pathCommand.MatchString(match[2])
		r.afterRollover = false
		line = match[2]
	}

	if match := rolloverCommand.FindStringSubmatch(line); match != nil {
		r.endReply()
		r.noteRollover(match[1])
		return true
	}
	if match := repositionCommand.FindStringSubmatch(line); match != nil {
		r.endReply()
		r.noteReposition(match[1])
		return false
	}
	if strings.Contains(line, rolloverMessage) && !r.afterRollover {
		r.chain.unnamedRollover = true
	}

	if match := serviceRow.FindStringSubmatch(line); match != nil {
		r.endReply()
		service := r.chain.service(match[1], cmp.Or(r.host, r.at.File), r.at)
		service.Status = parseStatus(match[2])
		r.inAdminClient = r.inAdminClient || service.Name != "MANAGER"
		return true
	}
	if match := groupRow.FindStringSubmatch(line); match != nil {
		r.endReply()
		r.readGroupRow(match)
		return true
	}
	if match := replyHeading.FindStringSubmatch(line); match != nil {
		r.endReply()
		r.startReply(match)
		return true
	}
	return r.readPathRow(line)
}

func (r *transcriptReader) noteRollover(name string) {
	writer := r.chain.group(Extract, name, r.at)
	writer.rolledOver = true
	writer.rolledSinceReply = writer.lastReplyFile == r.at.File
	r.afterRollover = true
}

func (r *transcriptReader) noteReposition(name string) {
	if p := r.chain.find(name); p != nil && p.lastReplyFile == r.at.File {
		p.repositioned = true
	}
}

func (r *transcriptReader) readGroupRow(match []string) {
	p := r.placed(r.chain.group(parseRole(match[1]), match[3], r.at))
	p.Status = parseStatus(match[2])

	rest := match[4]
	p.mode = cmp.Or(p.mode, strings.ToUpper(modeForm.FindString(rest)))
	spans := parseSpans(rest)
	if len(spans) > 0 {
		p.Lag = spans[0]
	}
	if len(spans) > 1 {
		p.Idle = spans[1]
	}
}

func (r *transcriptReader) startReply(heading []string) {
	started := &reply{
		role:     parseRole(heading[1]),
		name:     strings.ToUpper(heading[2]),
		status:   parseStatus(heading[5]),
		location: r.at,
	}
	if strings.EqualFold(heading[3], "Last Started") {
		started.started = parseTimestamp(heading[4])
	}
	r.open = &replyReader{reply: started}
}

// endReply merges the open reply into its process.
func (r *transcriptReader) endReply() {
	if r.open == nil {
		return
	}
	ended := r.open.finish()
	r.open = nil
	r.placed(r.chain.group(ended.role, ended.name, ended.location)).merge(ended)
}
