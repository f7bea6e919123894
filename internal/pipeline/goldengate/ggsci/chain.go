package ggsci

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// Chain is the processes of some transcripts, in the order in which data passes them. Its zero value is empty.
type Chain struct {
	Processes []*Process
	// unnamedRollover is set by the reply to an ETROLLOVER whose command is not shown, as in piped output.
	unnamedRollover bool
}

// find returns a group, or nil.
func (c *Chain) find(name string) *Process {
	for _, p := range c.Processes {
		if p.Role != Service && strings.EqualFold(p.Name, name) {
			return p
		}
	}
	return nil
}

// group returns a group, and adds it if it is new. A pump counts as an Extract, since INFO ALL calls it one.
func (c *Chain) group(role Role, name string, at schema.Location) *Process {
	name = strings.ToUpper(name)
	for _, p := range c.Processes {
		sameProgram := p.Role != Service && (p.Role == Replicat) == (role == Replicat) && (p.Role == Path) == (role == Path)
		if sameProgram && p.Name == name {
			p.Location = cmp.Or(at, p.Location)
			return p
		}
	}

	added := &Process{Role: role, Name: name, Location: at}
	c.Processes = append(c.Processes, added)
	return added
}

// service is group for a service. Each host has its own, so that one Manager that runs does not hide another that is down.
func (c *Chain) service(name, host string, at schema.Location) *Process {
	name = strings.ToUpper(name)
	for _, p := range c.Processes {
		if p.Role == Service && p.Name == name && p.host == host {
			return p
		}
	}

	added := &Process{Role: Service, Name: name, Location: at, host: host}
	c.Processes = append(c.Processes, added)
	return added
}

func (c *Chain) sortByRole() {
	order := []Role{Service, Extract, Pump, Path, Replicat}
	slices.SortStableFunc(c.Processes, func(a, b *Process) int {
		return slices.Index(order, a.Role) - slices.Index(order, b.Role)
	})
}

// Adopt takes in the rows of a checkpoint table, which is committed with the data and so is never behind it.
func (c *Chain) Adopt(rows []schema.Checkpoint) {
	committed := map[string]Position{}
	for _, row := range rows {
		committed[strings.ToUpper(row.Group)] = Position{Sequence: &row.Sequence, RBA: &row.RBA}
	}

	for _, name := range slices.Sorted(maps.Keys(committed)) {
		replicat := c.group(Replicat, name, schema.Location{})
		shown := cmp.Or(replicat.Reads, &Trail{})
		if !shown.Position.known() || shown.Position.compare(committed[name]) < 0 {
			replicat.Reads = &Trail{Path: shown.Path, Position: committed[name]}
		}
	}
}

// Writer finds the process that writes a reader's trail, and its place in that trail.
// It returns nil when there is none, or when two are equally likely.
func (c *Chain) Writer(reader *Process) (*Process, Trail) {
	if reader.Reads == nil {
		return nil, Trail{}
	}

	var writer *Process
	var written Trail
	best := 0
	tied := false
	for _, candidate := range c.Processes {
		for _, trail := range candidate.Writes {
			score := trailLikeness(reader, candidate, trail)
			if score > best {
				best = score
				tied = false
				writer = candidate
				written = trail
			} else if score == best {
				tied = true
			}
		}
	}
	if writer == nil || tied {
		return nil, Trail{}
	}

	skipsPump := reader.Role == Replicat && writer.Role == Extract && written.kind != remoteTrail
	if skipsPump && c.isPumpedToUnknown(written) {
		return nil, Trail{}
	}
	return writer, written
}

// What speaks for a written trail being the one that is read. The same name can stand for a local trail
// and a remote one, and another host can spell its path otherwise, so the side outweighs the path.
const (
	sameNameScore   = 1
	samePathScore   = 1
	sameFolderScore = 1
	sameSideScore   = 3
)

// trailLikeness scores a writer's trail as the one that a reader reads. It is 0 if it cannot be.
func trailLikeness(reader, writer *Process, written Trail) int {
	read := reader.Reads
	// A checkpoint table gives no path.
	otherName := read.Path != "" && !strings.EqualFold(written.name(), read.name())
	isOutOfReach := reader.isApartFrom(writer) && !writer.forwards() && !reader.forwards()
	if writer == reader || !written.Position.known() || otherName || isOutOfReach {
		return 0
	}

	score := sameNameScore
	if path.Clean(written.Path) == path.Clean(read.Path) {
		score += samePathScore
	}
	if written.folder() == read.folder() {
		score += sameFolderScore
	}
	writtenOnTarget := written.kind == remoteTrail || writer.forwards()
	readOnTarget := reader.Role == Replicat
	if writtenOnTarget == readOnTarget {
		score += sameSideScore
	}
	return score
}

// isPumpedToUnknown reports whether a pump takes a trail to somewhere unknown, where it may well have the same name.
func (c *Chain) isPumpedToUnknown(trail Trail) bool {
	return slices.ContainsFunc(c.Processes, func(p *Process) bool {
		readsIt := p.Reads != nil && p.Reads.name() == trail.name()
		return p.forwards() && readsIt && (len(p.Writes) == 0 || !p.Writes[0].Position.known())
	})
}

// readers returns the processes that read one of a writer's trails.
func (c *Chain) readers(writer *Process, trail Trail) []*Process {
	var readers []*Process
	for _, p := range c.Processes {
		itsWriter, itsTrail := c.Writer(p)
		if itsWriter == writer && itsTrail.Path == trail.Path {
			readers = append(readers, p)
		}
	}
	return readers
}
