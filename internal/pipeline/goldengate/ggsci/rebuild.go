package ggsci

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// Rebuild gives the commands that re-create a group at its saved position.
// With threads 0 an Extract keeps the number that it has.
func (c *Chain) Rebuild(group string, threads int) ([]Line, error) {
	latest := c.find(group)
	if latest == nil {
		return nil, c.noSuchGroup(group)
	}

	if latest.Role == Path {
		return nil, fmt.Errorf("%s is a distribution path; only an Extract, a pump or a Replicat can be rebuilt", latest.Name)
	}
	saved := latest.replyToRebuildFrom()
	p := saved.asProcess()
	p.Status = latest.Status
	if missing := saved.missing(); len(missing) > 0 {
		return nil, fmt.Errorf("%s: the output for %s is cut off or is no SHOWCH: it lacks %s; give the whole of INFO %s, SHOWCH",
			p.Location, p.Title(), strings.Join(missing, ", and "), p.Operand())
	}
	isClassicExtract := p.Role == Extract && p.mode == classic
	if threads != 0 && !isClassicExtract {
		return nil, fmt.Errorf("only a classic Extract has threads, and %s is not one", p.Title())
	}

	s := &script{process: p}
	if why := whyRepeats(saved, latest); why != "" {
		s.remark("WARNING: %s, so no commands are given.", why)
		s.remark("Start it if it is down, stop it cleanly with STOP %s, take SHOWCH again, and rebuild from that.", p.Operand())
		return s.lines, nil
	}
	s.warnings(saved)
	switch {
	case isClassicExtract:
		s.rebuildExtract(cmp.Or(threads, len(p.Threads)))
	case p.Role == Extract:
		s.rebuildIntegratedExtract()
	case p.Role == Replicat && p.mode != classic && p.mode != integrated:
		s.describeThreadedReplicat()
	default:
		s.rebuildReader()
	}
	s.describeRollover(c, latest)
	s.describeRepositioning()
	return s.lines, nil
}

// whyRepeats says why a group that is added again at its saved position could send or apply transactions twice, or "".
func whyRepeats(saved reply, latest *Process) string {
	switch {
	case isActive(saved.status) || isActive(latest.Status):
		return latest.Title() + " was running when the transcript was taken, and these positions are stale and would repeat records"
	case latest.movedSinceSaved || latest.rolledSinceReply || latest.repositioned:
		return "later output shows that " + latest.Title() + " was moved or has run since, and these positions are stale"
	case latest.Status != Abended || latest.mode == classic:
		return ""
	case latest.Role == Replicat:
		return latest.Title() + " has abended, and may have applied transactions beyond its checkpoint. " +
			"Deleting it forgets which, and they would be applied twice"
	}
	return latest.Title() + " has abended, and its trail may hold transactions beyond its checkpoint, which would be sent twice"
}

func (c *Chain) noSuchGroup(group string) error {
	var names []string
	for _, p := range c.Processes {
		if p.Role != Service {
			names = append(names, p.Name)
		}
	}
	shown := cmp.Or(strings.Join(names, ", "), "none")
	return fmt.Errorf("the transcripts show no group %s (they show %s)%s", group, shown, suggest.Hint(group, names))
}

// replyToRebuildFrom returns the saved reply, with the settings that any reply showed.
// Positions from two replies do not fit together, so all come from one.
func (p *Process) replyToRebuildFrom() reply {
	saved := reply{role: p.Role, name: p.Name, location: p.Location}
	if p.saved != nil {
		saved = *p.saved
	}
	saved.mode = p.mode
	saved.checkpointTable = p.checkpointTable
	return saved
}

// asProcess returns the group as this reply alone places it.
func (r *reply) asProcess() *Process {
	return &Process{
		Role:            r.role,
		Name:            r.name,
		Location:        r.location,
		Threads:         r.threads,
		Reads:           r.reads,
		Writes:          r.writes,
		mode:            r.mode,
		checkpointTable: r.checkpointTable,
	}
}

// missing names what a rebuild needs and the reply lacks.
func (r *reply) missing() []string {
	var missing []string
	if r.lastLineCut {
		missing = append(missing, "the end of its last line")
	}

	if r.role == Extract {
		missing = append(missing, r.missingThreads()...)
	} else if r.reads == nil || r.readUnfinished || !r.reads.isComplete() {
		missing = append(missing, "the read checkpoint")
	}

	if r.role != Replicat && len(r.writes) < max(r.trailCount, 1) {
		missing = append(missing, fmt.Sprintf("Write Checkpoint #%d", len(r.writes)+1))
	}
	for i, trail := range r.writes {
		if !trail.isComplete() {
			missing = append(missing, fmt.Sprintf("the position or the trail of Write Checkpoint #%d", i+1))
		}
	}
	return missing
}

func (r *reply) missingThreads() []string {
	var missing []string
	if len(r.threads) < max(r.threadCount, 1) {
		missing = append(missing, fmt.Sprintf("Read Checkpoint #%d", len(r.threads)+1))
	}

	for _, thread := range r.threads {
		hasRecovery := thread.Recovery.known()
		if r.mode != classic {
			hasRecovery = thread.Recovery.SCN != 0
		}
		if !hasRecovery {
			missing = append(missing, fmt.Sprintf("the Recovery Checkpoint of thread %d", thread.Number))
		}
		if r.mode == classic && !thread.Current.known() {
			missing = append(missing, fmt.Sprintf("the Current Checkpoint of thread %d", thread.Number))
		}
	}
	return missing
}
