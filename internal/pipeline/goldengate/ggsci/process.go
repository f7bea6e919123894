// Package ggsci reads what GGSCI and Admin Client print about GoldenGate's
// processes, and says where each stands. No message repeats a line, since a transcript can hold a login.
package ggsci

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// Role is what a process does.
type Role string

// The roles. A Service is the Manager, or one of the servers that replace it.
const (
	Extract  Role = "Extract"
	Pump     Role = "pump"
	Replicat Role = "Replicat"
	Service  Role = "service"
)

// The statuses that matter.
const (
	Running = "RUNNING"
	Stopped = "STOPPED"
	Abended = "ABENDED"
)

// Process is all that the transcripts say of one group.
type Process struct {
	Role         Role
	Name, Status string
	// Started is on the host's own clock, to the minute.
	Started time.Time
	// Lag is at the last checkpoint, which was Idle ago. Either can be unknown.
	Lag, Idle *time.Duration
	// Mode is INTEGRATED, COORDINATED or PARALLEL; empty for a classic process.
	Mode     string
	Location schema.Location

	// An Extract has Threads, and the others Read a trail.
	Threads []Thread
	Reads   *Trail
	Writes  []Trail
	// RolledOver is set when the transcript shows its ETROLLOVER.
	RolledOver      bool
	CheckpointTable string

	// listed is the number of threads in the summary, and outputs that of trails by the closing header.
	listed, outputs int
	// detailed marks a SHOWCH, unfinished one that ends before its read checkpoint does, and cut a last line that may not be whole.
	detailed, unfinished, cut bool
	// summary and tabled are what INFO and DETAIL say beside SHOWCH.
	summary *Trail
	tabled  []Trail

	// saved is the look that a rebuild goes by, and lookedIn the file of the latest.
	saved    *Process
	lookedIn string
	// movedOn is set when it has moved since saved, and staleWrites when it has since its trails were shown.
	movedOn, staleWrites bool
	// rolledSince and altered are set when an ETROLLOVER or an EXTSEQNO follows the latest look.
	rolledSince, altered bool
	// host tells one service from another of the same name.
	host string
}

// Title names the process in a sentence.
func (p *Process) Title() string {
	return strings.TrimPrefix(string(p.Role)+" "+p.Name, string(Service)+" ")
}

// Thread is an Extract's place in one redo thread.
type Thread struct {
	Number            int
	Recovery, Current Position
}

// Position is a place in redo or in a trail.
type Position struct {
	Sequence, RBA *int64
	SCN           uint64
	Time          time.Time
}

// Known reports whether it has a sequence and an RBA.
func (p Position) Known() bool { return p.Sequence != nil && p.RBA != nil }

// isUnset reports the zeros of a process that has not read yet.
func (p Position) isUnset() bool { return p.Known() && *p.Sequence == 0 && *p.RBA == 0 }

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(*p.Sequence, *other.Sequence), cmp.Compare(*p.RBA, *other.RBA))
}

func (p Position) String() string {
	switch {
	case p.Known():
		return fmt.Sprintf("seqno %d, RBA %d", *p.Sequence, *p.RBA)
	case p.SCN > 0:
		return fmt.Sprint("SCN ", p.SCN)
	}
	return "an unknown position"
}

// Trail is a trail, and a place in it.
type Trail struct {
	Path string
	Position
	// Type is EXTTRAIL or RMTTRAIL, or empty in old output.
	Type, Megabytes string
}

const local, remote = "EXTTRAIL", "RMTTRAIL"

// typeOf takes a trail of unknown type to be remote if a pump writes it.
func (p *Process) typeOf(t Trail) string {
	if p.Role == Pump {
		return cmp.Or(t.Type, remote)
	}
	return cmp.Or(t.Type, local)
}

func (t Trail) String() string { return strings.TrimSpace(t.Path + " " + t.Position.String()) }

func (t Trail) prefix() string { return path.Base(strings.ReplaceAll(t.Path, `\`, "/")) }

func (t Trail) folder() string { return path.Base(path.Dir(strings.ReplaceAll(t.Path, `\`, "/"))) }

var trailNumber = regexp.MustCompile(`^(.*?)(\d{9}|\d{6})$`)

// parseTrailFile splits a file's name into its trail and its number, which has six digits or nine.
// A trail's own name has two characters, and can end in a digit.
func parseTrailFile(file string) (t Trail) {
	t.Path = file
	name := t.prefix()
	digits := name[min(2, len(name)):]
	if m := trailNumber.FindStringSubmatch(name); m == nil {
		return t
	} else if len(digits) != 6 && len(digits) != 9 {
		digits = m[2]
	}
	t.Path, t.Sequence = strings.TrimSuffix(file, digits), number(digits)
	return t
}

func number(text string) *int64 {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return nil
	}
	return &n
}

// Chain is the processes of some transcripts, in the order in which data passes them.
type Chain struct {
	Processes []*Process
	// rolledOver is set by the reply to an ETROLLOVER whose command is not shown, as in piped output.
	rolledOver bool
}

// Find returns a group, or nil.
func (c *Chain) Find(name string) *Process {
	if at := slices.IndexFunc(c.Processes, func(p *Process) bool { return p.Role != Service && strings.EqualFold(p.Name, name) }); at >= 0 {
		return c.Processes[at]
	}
	return nil
}

// Writer finds the process that writes a reader's trail. The same name can stand
// for a local trail and a remote one, and another host can spell its path otherwise.
func (c *Chain) Writer(reader *Process) (writer *Process, trail Trail) {
	best, ties := 0, 0
	for _, p := range c.Processes {
		for _, t := range p.Writes {
			if p == reader || reader.Reads == nil || !t.Known() || reader.Reads.Path != "" && !strings.EqualFold(t.prefix(), reader.Reads.prefix()) {
				continue
			}
			score := 1
			if path.Clean(t.Path) == path.Clean(reader.Reads.Path) {
				score++
			}
			if t.folder() == reader.Reads.folder() {
				score++
			}
			if (t.Type == remote || p.Role == Pump) == (reader.Role == Replicat) {
				score += 3
			}
			if score > best {
				best, ties, writer, trail = score, 0, p, t
			} else if score == best {
				ties++
			}
		}
	}
	if ties > 0 || reader.Role == Replicat && writer != nil && writer.Role == Extract && trail.Type != remote && c.pumpsUnseen(trail) {
		return nil, Trail{}
	}
	return writer, trail
}

// pumpsUnseen reports whether a pump takes a trail to somewhere unknown, where it may well have the same name.
func (c *Chain) pumpsUnseen(t Trail) bool {
	return slices.ContainsFunc(c.Processes, func(p *Process) bool {
		return p.Role == Pump && len(p.Writes) == 0 && p.Reads != nil && p.Reads.prefix() == t.prefix()
	})
}

// Readers returns the processes that read one of a writer's trails.
func (c *Chain) Readers(writer *Process, trail Trail) []*Process {
	return slices.DeleteFunc(slices.Clone(c.Processes), func(p *Process) bool {
		w, t := c.Writer(p)
		return w != writer || t.Path != trail.Path
	})
}

// Adopt takes in the rows of a checkpoint table, which is committed with the data and so is never behind it.
func (c *Chain) Adopt(rows []schema.Checkpoint) {
	latest := map[string]Position{}
	for _, row := range rows {
		latest[strings.ToUpper(row.Group)] = Position{Sequence: &row.Sequence, RBA: &row.RBA}
	}
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		p := c.process(Replicat, name, schema.Location{})
		if p.Reads = cmp.Or(p.Reads, &Trail{}); !p.Reads.Known() || p.Reads.compare(latest[name]) < 0 {
			p.Reads = &Trail{Path: p.Reads.Path, Position: latest[name]}
		}
	}
}

// service keeps each host's own, so that one Manager that runs does not hide another that is down.
func (c *Chain) service(name, host string, at schema.Location) *Process {
	name = strings.ToUpper(name)
	for _, p := range c.Processes {
		if p.Role == Service && p.Name == name && p.host == host {
			return p
		}
	}
	c.Processes = append(c.Processes, &Process{Role: Service, Name: name, Location: at, host: host})
	return c.Processes[len(c.Processes)-1]
}

func (c *Chain) process(role Role, name string, at schema.Location) *Process {
	name = strings.ToUpper(name)
	for _, p := range c.Processes {
		if p.Name == name && (p.Role == Replicat) == (role == Replicat) && p.Role != Service {
			p.Location = cmp.Or(at, p.Location)
			return p
		}
	}
	c.Processes = append(c.Processes, &Process{Role: role, Name: name, Location: at})
	return c.Processes[len(c.Processes)-1]
}
