package ggsci

import (
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// Role is what a process does.
type Role string

// The roles. A Service is the Manager, or one of the servers that replace it.
// They are frozen: a process's title starts with its role, and is hashed into fingerprints.
const (
	Extract  Role = "Extract"
	Pump     Role = "pump"
	Replicat Role = "Replicat"
	Service  Role = "service"
	// Path is a distribution path, which does a pump's work in Microservices.
	Path Role = "path"
)

// The statuses that matter. They are frozen: a status is the fact of a process that is down.
const (
	Running = "RUNNING"
	Stopped = "STOPPED"
	Abended = "ABENDED"
)

// The modes that matter.
const (
	classic    = ""
	integrated = "INTEGRATED"
	parallel   = "PARALLEL"
)

// Process is all that the transcripts say of one group.
type Process struct {
	Role   Role
	Name   string
	Status string
	// Started is on the host's own clock, to the minute.
	Started time.Time
	// StartedInUTC is set when it is a true instant instead.
	StartedInUTC bool
	// Site is its host and deployment, as far as a prompt or a link shows them.
	Site            string
	InMicroservices bool
	// Lag is at the last checkpoint, which was Idle ago. Either can be unknown.
	Lag, Idle *time.Duration
	Location  schema.Location

	// An Extract reads redo, in Threads. A pump or a Replicat Reads a trail.
	Threads []Thread
	Reads   *Trail
	Writes  []Trail

	// mode is INTEGRATED, COORDINATED, PARALLEL or classic.
	mode string
	// modeIsKnown is set when a classic mode was stated, and not just no other.
	modeIsKnown     bool
	checkpointTable string
	// host tells one service from another of the same name.
	host string
	// rolledOver is set when a transcript shows its ETROLLOVER.
	rolledOver bool

	// trailTable holds the rows of every DETAIL, which alone give a trail's size.
	trailTable []Trail
	// saved is the reply that a rebuild goes by.
	saved *reply
	// lastReplyFile is the transcript of the latest reply. Only within one file is the order of commands known.
	lastReplyFile string

	// These are set when positions that were shown are out of date.
	movedSinceSaved  bool
	movedSinceWrites bool
	rolledSinceReply bool
	// repositioned is set when an ALTER ... EXTSEQNO follows the latest reply.
	repositioned bool
}

// Thread is an Extract's place in one redo thread.
type Thread struct {
	Number int
	// Recovery is at the oldest open transaction, and Current at the last record that was read.
	Recovery, Current Position
}

// Title names the process in a sentence.
func (p *Process) Title() string {
	if p.Role == Service {
		return p.Name
	}
	return string(p.Role) + " " + p.Name
}

// Operand names the process in a console's command, where a pump is an EXTRACT.
func (p *Process) Operand() string {
	switch p.Role {
	case Replicat:
		return "REPLICAT " + GroupWord(p.Name)
	case Path:
		return "DISTPATH " + GroupWord(p.Name)
	default:
		return "EXTRACT " + GroupWord(p.Name)
	}
}

// Console names where its commands are typed. It is "" for GGSCI on a host that is not known.
func (p *Process) Console() string {
	switch {
	case p.InMicroservices && p.Site != "":
		return "Admin Client, connected to " + p.Site
	case p.InMicroservices:
		return "Admin Client"
	case p.Site != "":
		return "GGSCI on " + p.Site
	}
	return ""
}

// IsIntegrated is unknown for a parallel Replicat, which can be either.
func (p *Process) IsIntegrated() schema.State {
	readsLogFiles := p.Role == Extract && len(p.Threads) > 0 && p.Threads[0].Current.known()
	switch {
	case p.mode == integrated, p.Role == Extract && p.InMicroservices:
		return schema.On
	case p.mode == classic && (p.modeIsKnown || readsLogFiles):
		return schema.Off
	}
	return ""
}

// forwards reports whether it copies one trail into another.
func (p *Process) forwards() bool {
	return p.Role == Pump || p.Role == Path
}

func (p *Process) lagsBeyond(limit time.Duration) bool {
	return p.Lag != nil && *p.Lag > limit
}

// isActive reports whether a process with this status can move.
func isActive(status string) bool {
	return status != "" && status != Stopped && status != Abended
}
