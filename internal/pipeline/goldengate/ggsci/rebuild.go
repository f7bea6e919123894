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
	s.warnings(saved, latest)
	switch {
	case isClassicExtract:
		s.rebuildExtract(cmp.Or(threads, len(p.Threads)))
	case p.Role == Extract:
		s.describeIntegratedExtract()
	case p.Role == Replicat && p.mode != classic && p.mode != integrated:
		s.describeThreadedReplicat()
	default:
		s.rebuildReader()
	}
	s.describeRollover(c, latest)
	return s.lines, nil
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
