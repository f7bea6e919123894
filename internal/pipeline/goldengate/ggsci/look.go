package ggsci

import (
	"cmp"
	"slices"
)

// update takes in one INFO for the group. A later look can show less than an earlier one,
// whose positions are then kept, and marked if the process has moved since.
func (p *Process) update(look *Process) {
	moved := p.lookedIn != "" && !p.standsAt(look)
	if look.Role == Pump || len(look.Threads) > 0 {
		p.Role = look.Role
	}
	p.Status, p.Started, p.lookedIn = look.Status, look.Started, look.Location.File
	p.Lag, p.Idle = cmp.Or(look.Lag, p.Lag), cmp.Or(look.Idle, p.Idle)
	p.Mode, p.CheckpointTable = cmp.Or(look.Mode, p.Mode), cmp.Or(look.CheckpointTable, p.CheckpointTable)
	p.Reads, p.tabled, p.altered = look.Reads, append(p.tabled, look.tabled...), false
	if look.detailed || moved || len(p.Threads) == 0 {
		p.Threads = look.Threads
	}
	if p.staleWrites = p.staleWrites || moved; len(look.Writes) > 0 {
		p.Writes, p.staleWrites, p.rolledSince = look.Writes, false, false
	}
	if p.movedOn = p.movedOn || moved; look.detailed || p.Role == Replicat || p.saved == nil || !p.saved.detailed && len(look.Writes) > 0 {
		p.saved, p.movedOn = look, false
	}
	// Only DETAIL has a trail's size.
	for _, writes := range [][]Trail{p.Writes, p.saved.Writes} {
		for _, row := range p.tabled {
			if i := slices.IndexFunc(writes, func(t Trail) bool { return t.Path == row.Path }); i >= 0 {
				writes[i].Megabytes, writes[i].Type = row.Megabytes, cmp.Or(writes[i].Type, row.Type)
			}
		}
	}
}

// standsAt reports whether a look shows the process where it was.
func (p *Process) standsAt(look *Process) bool {
	same := func(a, b Position) bool {
		if a.Known() && b.Known() {
			return a.compare(b) == 0
		}
		return a.SCN == b.SCN
	}
	if p.Reads != nil && look.Reads != nil {
		return same(p.Reads.Position, look.Reads.Position)
	}
	return slices.EqualFunc(p.Threads, look.Threads, func(a, b Thread) bool { return same(a.Current, b.Current) })
}

func (p *Process) isActive() bool {
	return p.Status != "" && p.Status != Stopped && p.Status != Abended
}
