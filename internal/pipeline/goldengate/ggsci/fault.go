package ggsci

import (
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/timeline"
)

// Kind is a kind of fault.
type Kind uint8

// The kinds.
const (
	Down Kind = iota
	Lagging
	NotDrained
	Broken
)

// Variant tells the causes within one Kind apart.
type Variant string

const (
	serviceDown          Variant = "service-down"
	processAbended       Variant = "process-abended"
	processStopped       Variant = "process-stopped"
	lagOverLimit         Variant = "lag-over-limit"
	noRecentCheckpoint   Variant = "no-recent-checkpoint"
	openTransaction      Variant = "open-transaction"
	unreadRecords        Variant = "unread-records"
	recoveryPastCurrent  Variant = "recovery-past-current"
	readerAhead          Variant = "reader-ahead"
	leftBehindByRollover Variant = "left-behind-by-rollover"
)

// The facts of faults, beside statuses and the paths of trails.
// They are frozen: they are hashed into the fingerprints that baselines store.
const (
	factLag             = "lag"
	factNoCheckpoint    = "no checkpoint"
	factThread          = "thread %d"
	factOpenTransaction = "open transaction in thread %d"
)

// Fault is something wrong with a process or its position.
type Fault struct {
	Kind    Kind
	Variant Variant
	Process *Process
	// Fact is what stays the same while the fault lasts.
	Fact string
	// Reason says what is wrong, without a last full stop.
	Reason string
	// Doubtful is set when the transcript has another explanation, and Silent when GoldenGate gives no error.
	Doubtful, Silent bool
	// Backlog is set when it shows that changes have yet to reach the target.
	Backlog bool
	// Commands are for GGSCI, and Advice is for the operator. Either can be empty.
	Commands []string
	Advice   string
}

// HasFailed reports whether a process is down other than by choice.
func (f Fault) HasFailed() bool {
	return f.Kind == Down && !f.Doubtful
}

// processFaults judges a process by itself.
func processFaults(p *Process, maxLag time.Duration) []Fault {
	var faults []Fault
	for _, thread := range p.Threads {
		faults = append(faults, threadFaults(p, thread, maxLag)...)
	}
	if p.Role == Service {
		return append(faults, serviceFaults(p)...)
	}
	return append(faults, groupFaults(p, maxLag)...)
}

func threadFaults(p *Process, thread Thread, maxLag time.Duration) []Fault {
	recovery := thread.Recovery
	current := thread.Current
	if recovery.known() && current.known() && recovery.compare(current) > 0 {
		return []Fault{{
			Kind:    Broken,
			Variant: recoveryPastCurrent,
			Silent:  true,
			Fact:    fmt.Sprintf(factThread, thread.Number),
			Reason: fmt.Sprintf("In thread %d, the recovery checkpoint of %s (%s) is past its current one (%s). A restart skips redo",
				thread.Number, p.Title(), recovery, current),
			Advice: "set both checkpoints again from an earlier SHOWCH",
		}}
	}

	heldBack := current.Time.Sub(recovery.Time)
	if recovery.Time.IsZero() || heldBack <= maxLag {
		return nil
	}
	return []Fault{{
		Kind:     Lagging,
		Variant:  openTransaction,
		Doubtful: true,
		Fact:     fmt.Sprintf(factOpenTransaction, thread.Number),
		Reason: fmt.Sprintf("An open transaction holds the recovery checkpoint of %s back by %s, at %s. "+
			"A restart needs all the redo from there on", p.Title(), timeline.Span(heldBack), recovery),
		Commands: []string{"SEND " + p.Operand() + ", SHOWTRANS"},
	}}
}

// harmWithoutService leaves out PMSRVR, which only gathers metrics and is often off.
var harmWithoutService = map[string]string{
	"MANAGER":   "no process can be started and no trail received",
	"ADMINSRVR": "no process can be started",
	"DISTSRVR":  "no trail is sent",
	"RECVSRVR":  "no trail is received",
}

func serviceFaults(service *Process) []Fault {
	harm, isNeeded := harmWithoutService[service.Name]
	if !isNeeded || service.Status == Running {
		return nil
	}
	return []Fault{{
		Kind:    Down,
		Variant: serviceDown,
		Fact:    service.Status,
		Reason:  service.Name + " is not running, so " + harm,
		Advice:  "start " + service.Name,
	}}
}

// groupFaults gives the worst that is wrong with a group's status and lag.
func groupFaults(p *Process, maxLag time.Duration) []Fault {
	switch {
	case p.Role == Path && p.Status != "" && p.Status != Running:
		return []Fault{{
			Kind:     Down,
			Variant:  processStopped,
			Doubtful: p.Status != Abended || p.lastReplyFile == "",
			Fact:     p.Status,
			Reason: "Path " + p.Name + " is " + strings.ToLower(p.Status) +
				", so its Replicat reaches the end of a trail that lacks records",
			Advice: "unless that is planned, START " + p.Operand(),
		}}
	case p.Status == Abended:
		return []Fault{{
			Kind:     Down,
			Variant:  processAbended,
			Fact:     p.Status,
			Reason:   p.Title() + " has abended" + lastCheckpointClause(p),
			Commands: []string{"VIEW REPORT " + p.Name},
			Advice:   "give the report to `driftcheck diagnose`, mend the cause, then START " + p.Operand(),
		}}
	case p.Status == Stopped:
		return []Fault{{
			Kind:     Down,
			Variant:  processStopped,
			Doubtful: true,
			Fact:     p.Status,
			Reason:   p.Title() + " is stopped" + lastCheckpointClause(p),
			Advice:   "unless that is planned, START " + p.Operand(),
		}}
	case p.lagsBeyond(maxLag):
		return []Fault{{
			Kind:     Lagging,
			Variant:  lagOverLimit,
			Doubtful: true,
			Fact:     factLag,
			Reason:   fmt.Sprintf("%s is %s behind, and the limit is %s", p.Title(), timeline.Span(*p.Lag), timeline.Span(maxLag)),
			Commands: []string{statusCommand(p)},
		}}
	case p.Idle != nil && *p.Idle > maxLag:
		return []Fault{{
			Kind:     Lagging,
			Variant:  noRecentCheckpoint,
			Doubtful: true,
			Fact:     factNoCheckpoint,
			Reason: fmt.Sprintf("%s has written no checkpoint for %s. It hangs, or is in a long transaction",
				p.Title(), timeline.Span(*p.Idle)),
			Commands: []string{statusCommand(p)},
		}}
	default:
		return nil
	}
}

func statusCommand(p *Process) string {
	if p.Role == Path {
		return "INFO " + p.Operand() + ", DETAIL"
	}
	return "SEND " + p.Operand() + ", STATUS"
}

func lastCheckpointClause(p *Process) string {
	if p.Idle == nil {
		return ""
	}
	return "; its last checkpoint was " + timeline.Span(*p.Idle) + " ago"
}
