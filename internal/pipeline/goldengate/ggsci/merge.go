package ggsci

import (
	"cmp"
	"slices"
)

// merge takes in a reply for the group. A later reply can show less than an earlier one,
// whose positions are then kept, and marked if the process has moved since.
func (p *Process) merge(latest *reply) {
	moved := p.lastReplyFile != "" && !p.standsAt(latest)
	if moved {
		p.movedSinceWrites = true
		p.movedSinceSaved = true
	}

	// Only its read checkpoint tells a pump from an Extract.
	if latest.role == Pump || len(latest.threads) > 0 {
		p.Role = latest.role
	}
	p.Status = latest.status
	p.Started = latest.started
	p.Lag = cmp.Or(latest.lag, p.Lag)
	p.Idle = cmp.Or(latest.idle, p.Idle)
	p.mode = cmp.Or(latest.mode, p.mode)
	p.checkpointTable = cmp.Or(latest.checkpointTable, p.checkpointTable)
	p.lastReplyFile = latest.location.File

	p.Reads = latest.reads
	p.repositioned = false
	if latest.hasCheckpoints || moved || len(p.Threads) == 0 {
		p.Threads = latest.threads
	}
	if len(latest.writes) > 0 {
		p.Writes = latest.writes
		p.movedSinceWrites = false
		p.rolledSinceReply = false
	}
	if p.rebuildsBetterFrom(latest) {
		p.saved = latest
		p.movedSinceSaved = false
	}

	p.trailTable = append(p.trailTable, latest.trailTable...)
	completeTrails(p.Writes, p.trailTable)
	completeTrails(p.saved.writes, p.trailTable)
}

// standsAt reports whether a reply shows the process where it was.
func (p *Process) standsAt(latest *reply) bool {
	if p.Reads != nil && latest.reads != nil {
		return p.Reads.Position.equal(latest.reads.Position)
	}
	return slices.EqualFunc(p.Threads, latest.threads, func(was, is Thread) bool {
		return was.Current.equal(is.Current)
	})
}

// rebuildsBetterFrom reports whether a reply shows as much as the saved one. For a Replicat the summary is enough.
func (p *Process) rebuildsBetterFrom(latest *reply) bool {
	if p.saved == nil || latest.hasCheckpoints || p.Role == Replicat {
		return true
	}
	return !p.saved.hasCheckpoints && len(latest.writes) > 0
}

// completeTrails adds what DETAIL says of the same trails.
func completeTrails(trails, trailTable []Trail) {
	for _, row := range trailTable {
		i := slices.IndexFunc(trails, func(trail Trail) bool { return trail.Path == row.Path })
		if i >= 0 {
			trails[i].megabytes = row.megabytes
			trails[i].kind = cmp.Or(trails[i].kind, row.kind)
		}
	}
}
