package ggsci

import (
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/schema"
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

// Fault is something wrong with a process or its position.
type Fault struct {
	Kind    Kind
	Process *Process
	// Fact is what stays the same while the fault lasts.
	Fact, Message    string
	Doubtful, Silent bool
	// Backlog is set when it shows that changes have yet to reach the target.
	Backlog bool
	// Commands are for GGSCI, and Advice for the operator.
	Commands []string
	Advice   string
}

// Status is what a chain's checkpoints show.
type Status struct {
	Faults []Fault
	// Drained is on when every trail has been read to its end, and unknown when a position is missing.
	Drained schema.State
	Caveats []schema.Caveat
}

func (p *Process) program() string {
	if p.Role == Replicat {
		return "REPLICAT " + p.Name
	}
	return "EXTRACT " + p.Name
}

// Status judges each process, and each reader against its writer.
func (c *Chain) Status(maxLag time.Duration) (s Status) {
	proven, open := 0, 0
	unknown := func(what, why string) {
		s.Caveats, open = append(s.Caveats, schema.Caveat{What: what, Why: why}), open+1
	}
	for _, p := range c.Processes {
		first, atEnd := len(s.Faults), false
		s.judgeProcess(p, maxLag)
		for _, t := range p.Writes {
			if t.Path == "" || !t.Known() {
				unknown("a trail of "+p.Title(), "the output is cut off in a write checkpoint")
			} else if len(c.Readers(p, t)) == 0 {
				unknown("who reads "+t.Path, "give INFO for its pump or Replicat")
			}
		}
		if (p.Role == Extract || p.Role == Pump) && len(p.Writes) == 0 {
			unknown("where "+p.Title()+" writes", "give INFO EXTRACT ..., SHOWCH or DETAIL")
		}
		switch writer, trail := c.Writer(p); {
		case p.Role == Service || p.Role == Extract:
		case p.Reads == nil || !p.Reads.Known():
			unknown("where "+p.Title()+" reads", "give INFO for that group")
		case writer == nil:
			unknown("who writes the trail of "+p.Title(), "give SHOWCH or DETAIL for the one Extract or pump that does")
		case p.altered:
			unknown("where "+p.Title()+" reads since it was altered", "give INFO for that group again")
		case writer.rolledSince && p.Reads.compare(trail.Position) > 0, writer.staleWrites && p.Reads.compare(trail.Position) >= 0:
			unknown("where "+writer.Title()+" writes now", "it has moved since its trails were shown; give SHOWCH or DETAIL again")
		default:
			if atEnd = s.judgeReader(p, writer, trail, maxLag, c.rolledOver); atEnd {
				proven++
			}
		}
		// Empty trails prove nothing while the Extract has redo to read.
		for i := first; i < len(s.Faults); i++ {
			f := &s.Faults[i]
			if f.Backlog = f.Kind == NotDrained || f.Kind == Broken || !atEnd && p.Role != Service && (p.Status == Abended || p.Lag != nil && *p.Lag > maxLag); f.Backlog {
				s.Drained = schema.Off
			}
		}
	}
	if s.Drained == "" && open == 0 && proven > 0 {
		s.Drained = schema.On
		s.Caveats = append(s.Caveats, schema.Caveat{What: "whether Extract has read all the redo", Why: "a checkpoint cannot show that; SEND EXTRACT ..., LOGEND does"})
	}
	return s
}

func (s *Status) judgeProcess(p *Process, maxLag time.Duration) {
	add := func(f Fault) {
		f.Process = p
		s.Faults = append(s.Faults, f)
	}
	for _, t := range p.Threads {
		held := t.Current.Time.Sub(t.Recovery.Time)
		switch {
		case t.Recovery.Known() && t.Current.Known() && t.Recovery.compare(t.Current) > 0:
			add(Fault{Kind: Broken, Silent: true, Fact: fmt.Sprint("thread ", t.Number),
				Message: fmt.Sprintf("In thread %d, the recovery checkpoint of %s (%s) is past its current one (%s). A restart skips redo.", t.Number, p.Title(), t.Recovery, t.Current),
				Advice:  "set both checkpoints again from an earlier SHOWCH"})
		case !t.Recovery.Time.IsZero() && held > maxLag:
			add(Fault{Kind: Lagging, Doubtful: true, Fact: fmt.Sprint("open transaction in thread ", t.Number), Commands: []string{"SEND " + p.program() + ", SHOWTRANS"},
				Message: fmt.Sprintf("An open transaction holds the recovery checkpoint of %s back by %s, at %s. A restart needs all the redo from there on.", p.Title(), Span(held), t.Recovery)})
		}
	}
	switch {
	case p.Role == Service:
		if harm := serviceHarms[p.Name]; harm != "" && p.Status != Running {
			add(Fault{Kind: Down, Fact: p.Status, Message: p.Name + " is not running, so " + harm + ".", Advice: "start " + p.Name})
		}
	case p.Status == Abended:
		add(Fault{Kind: Down, Fact: p.Status, Commands: []string{"VIEW REPORT " + p.Name}, Advice: "give the report's error to `driftcheck rules`, mend its cause, then START " + p.program(),
			Message: p.Title() + " has abended" + ago(p.Idle) + "."})
	case p.Status == Stopped:
		add(Fault{Kind: Down, Doubtful: true, Fact: p.Status, Message: p.Title() + " is stopped" + ago(p.Idle) + ".", Advice: "unless that is planned, START " + p.program()})
	case p.Lag != nil && *p.Lag > maxLag:
		add(Fault{Kind: Lagging, Doubtful: true, Fact: "lag", Commands: []string{"SEND " + p.program() + ", STATUS"},
			Message: fmt.Sprintf("%s is %s behind, and the limit is %s.", p.Title(), Span(*p.Lag), Span(maxLag))})
	case p.Idle != nil && *p.Idle > maxLag:
		add(Fault{Kind: Lagging, Doubtful: true, Fact: "no checkpoint", Commands: []string{"SEND " + p.program() + ", STATUS"},
			Message: fmt.Sprintf("%s has written no checkpoint for %s. It hangs, or is in a long transaction.", p.Title(), Span(*p.Idle))})
	}
}

// serviceHarms leaves out PMSRVR, which only gathers metrics and is often off.
var serviceHarms = map[string]string{"MANAGER": "no process can be started and no trail received", "ADMINSRVR": "no process can be started",
	"DISTSRVR": "no trail is sent", "RECVSRVR": "no trail is received"}

func ago(idle *time.Duration) string {
	if idle == nil {
		return ""
	}
	return "; its last checkpoint was " + Span(*idle) + " ago"
}

// Span writes a duration without its empty units.
func Span(d time.Duration) string {
	return strings.TrimSpace(emptyUnits.Replace(d.Round(time.Second).String() + " "))
}

var emptyUnits = strings.NewReplacer("h0m0s ", "h", "m0s ", "m")

// judgeReader reports whether a reader is at the end of its trail.
func (s *Status) judgeReader(p, writer *Process, trail Trail, maxLag time.Duration, someRollover bool) bool {
	at := p.Reads.Position
	order := at.compare(trail.Position)
	if order == 0 && !writer.rolledSince {
		return true
	}
	s.Drained = schema.Off
	f := Fault{Process: p, Fact: trail.Path}
	places := fmt.Sprintf("%s is at %s of %s, and %s has written up to %s.", p.Title(), at, trail.Path, writer.Title(), trail.Position)
	if order > 0 {
		// A writer that runs may just have moved on between the two commands.
		f.Doubtful = writer.Status == Running && *at.Sequence-*trail.Sequence <= 1 && (at.Time.IsZero() || trail.Time.IsZero() || at.Time.After(trail.Time))
		f.Kind, f.Silent, f.Advice = Broken, true, "take both positions again, the reader's first; if it is still ahead, find the last record that it applied with logdump, and ALTER it to there"
		f.Message = places + " It is ahead of its writer, and skips what is written up to its position."
		s.Faults = append(s.Faults, f)
		return false
	}
	older, written := *at.Sequence < *trail.Sequence || writer.rolledSince, trail.Time
	if written.IsZero() && len(writer.Threads) > 0 {
		written = writer.Threads[0].Current.Time
	}
	// A reader that waits at the end of a file shows no lag, however far its writer has gone. Only a rollover leaves a writer at RBA 0.
	waits := older && (someRollover || *trail.RBA == 0 || p.Status == Running && p.Lag != nil && *p.Lag == 0 && !at.Time.IsZero() && written.Sub(at.Time) > maxLag)
	if !older || !writer.RolledOver {
		f.Kind, f.Message, f.Commands = NotDrained, places+" A change made now meets the records in between.", []string{"SEND " + p.program() + ", STATUS"}
		s.Faults = append(s.Faults, f)
	}
	if older && (writer.RolledOver || waits) {
		f.Kind, f.Silent, f.Doubtful, f.Commands = Broken, true, !writer.RolledOver, nil
		f.Message = places + " The writer was rolled over. A reader does not follow an ETROLLOVER by itself, so it waits in the old file with no lag."
		if f.Doubtful {
			f.Message = strings.Replace(f.Message, "was rolled", "may have been rolled", 1)
		}
		f.Advice = fmt.Sprintf("if SEND %s, STATUS says At EOF: stop it, run ALTER %[1]s, EXTSEQNO %d, EXTRBA 0, and start it", p.program(), *at.Sequence+1)
		s.Faults = append(s.Faults, f)
	}
	return false
}
