package ggsci

import (
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// Status is what a chain's checkpoints show.
type Status struct {
	Faults []Fault
	// Drained is on when every trail has been read to its end, and unknown when a position is missing.
	Drained schema.State
	Caveats []schema.Caveat
}

// Status judges each process, and each reader against its writer.
func (c *Chain) Status(maxLag time.Duration) Status {
	var status Status
	someReaderAtEnd := false
	for _, p := range c.Processes {
		faults := processFaults(p, maxLag)
		status.Caveats = append(status.Caveats, c.unknownWrites(p)...)

		atEnd := false
		if p.forwards() || p.Role == Replicat {
			hop, unknown := c.hopInto(p)
			switch {
			case unknown != nil:
				status.Caveats = append(status.Caveats, *unknown)
			case hop.isDrained():
				atEnd = true
				someReaderAtEnd = true
			default:
				faults = append(faults, hop.faults(maxLag, c.unnamedRollover)...)
			}
		}

		// Empty trails prove nothing while the Extract has redo to read.
		isHalted := p.Status == Abended || p.Role == Path && !isActive(p.Status)
		isBehind := !atEnd && (isHalted || p.lagsBeyond(maxLag))
		for _, fault := range faults {
			status.add(p, fault, isBehind)
		}
	}

	if status.Drained != schema.Off && len(status.Caveats) == 0 && someReaderAtEnd {
		status.Drained = schema.On
		status.Caveats = []schema.Caveat{{
			What: "whether Extract has read all the redo",
			Why:  "a checkpoint cannot show that; SEND EXTRACT ..., LOGEND does",
		}}
	}
	return status
}

// add completes a fault of a process, and records it.
func (s *Status) add(p *Process, fault Fault, processIsBehind bool) {
	fault.Process = p
	fault.Backlog = processIsBehind || fault.Kind == NotDrained || fault.Kind == Broken
	if fault.Backlog {
		s.Drained = schema.Off
	}
	s.Faults = append(s.Faults, fault)
}

// unknownWrites says what the transcripts lack about the trails that a process writes.
func (c *Chain) unknownWrites(p *Process) []schema.Caveat {
	isWriter := p.Role == Extract || p.forwards()
	if isWriter && len(p.Writes) == 0 && p.Role == Path {
		return []schema.Caveat{{What: "where " + p.Title() + " writes", Why: "give its checkpoints from the REST API"}}
	}
	if isWriter && len(p.Writes) == 0 {
		return []schema.Caveat{{What: "where " + p.Title() + " writes", Why: "give INFO EXTRACT ..., SHOWCH or DETAIL"}}
	}

	var caveats []schema.Caveat
	for _, trail := range p.Writes {
		if trail.Path == "" || !trail.Position.known() {
			caveats = append(caveats, schema.Caveat{What: "a trail of " + p.Title(), Why: "the output is cut off in a write checkpoint"})
		} else if len(c.readers(p, trail)) == 0 {
			caveats = append(caveats, schema.Caveat{What: "who reads " + trail.Path, Why: "give INFO for its pump or Replicat"})
		}
	}
	return caveats
}
