package ggsci

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// Line is a GGSCI command under its reason, or with no command a remark.
type Line struct{ Command, Note string }

type script []Line

func (s *script) run(why, format string, args ...any) {
	*s = append(*s, Line{fmt.Sprintf(format, args...), why})
}

func (s *script) note(format string, args ...any) {
	*s = append(*s, Line{Note: fmt.Sprintf(format, args...)})
}

// Rebuild gives the commands that re-create a group at its saved position. With threads 0 an Extract keeps the number that it has.
func (c *Chain) Rebuild(group string, threads int) ([]Line, error) {
	p := c.Find(group)
	if p == nil {
		var names []string
		for _, known := range c.Processes {
			if known.Role != Service {
				names = append(names, known.Name)
			}
		}
		return nil, fmt.Errorf("the transcripts show no group %s (they show %s)%s", group, cmp.Or(strings.Join(names, ", "), "none"), suggest.Hint(group, names))
	}
	// Positions from two looks do not fit together, so all come from one.
	latest, wasActive := p, p.isActive()
	if p.saved != nil {
		p, wasActive = new(*p.saved), wasActive || p.saved.isActive()
		p.Status, p.Mode, p.CheckpointTable = latest.Status, latest.Mode, latest.CheckpointTable
	}
	if missing := p.missing(); len(missing) > 0 {
		return nil, fmt.Errorf("%s: the output for %s is cut off or is no SHOWCH: it lacks %s; give the whole of INFO %s, SHOWCH",
			p.Location, p.Title(), strings.Join(missing, ", and "), p.program())
	}
	if threads != 0 && (p.Role != Extract || p.Mode != "") {
		return nil, fmt.Errorf("only a classic Extract has threads, and %s is not one", p.Title())
	}
	var s script
	s.note("These commands were not tested against GoldenGate. Keep this transcript and a copy of dirchk.")
	if wasActive {
		s.note("WARNING: %s was running when the transcript was taken, so these positions are stale, and would repeat records. Stop it, take SHOWCH again, and rebuild from that.", p.Title())
	} else if latest.movedOn || latest.rolledSince || latest.altered {
		s.note("WARNING: later output shows that %s was moved or has run since, so these positions are stale. Take SHOWCH again, and rebuild from that.", p.Title())
	}
	if p.Role != Replicat && p.outputs == 0 {
		s.note("The output ends before its Header block. Check that the group has no trail beyond the %d here.", len(p.Writes))
	}
	switch {
	case p.Mode != "" && (p.Role != Replicat || p.Mode != "INTEGRATED"):
		s.routeOnly(p)
	case p.Role == Extract:
		s.extract(p, cmp.Or(threads, len(p.Threads)))
	default:
		s.reader(p)
	}
	s.rollover(c, latest)
	return s, nil
}

// missing names what a rebuild needs and the transcript lacks.
func (p *Process) missing() (missing []string) {
	lacks := func(absent bool, format string, args ...any) {
		if absent {
			missing = append(missing, fmt.Sprintf(format, args...))
		}
	}
	whole := func(t Trail) bool { return t.Known() && len(t.prefix()) >= 2 && t.Path != "" }
	lacks(p.cut, "the end of its last line")
	if p.Role == Extract {
		lacks(len(p.Threads) == 0 || len(p.Threads) < p.listed, "Read Checkpoint #%d", len(p.Threads)+1)
		for _, t := range p.Threads {
			lacks(p.Mode == "" && !t.Recovery.Known() || p.Mode != "" && t.Recovery.SCN == 0, "the Recovery Checkpoint of thread %d", t.Number)
			lacks(!t.Current.Known() && p.Mode == "", "the Current Checkpoint of thread %d", t.Number)
		}
	} else {
		lacks(p.Reads == nil || p.unfinished || !whole(*p.Reads), "the read checkpoint")
	}
	lacks(p.Role != Replicat && len(p.Writes) < max(p.outputs, 1), "Write Checkpoint #%d", len(p.Writes)+1)
	for i, t := range p.Writes {
		lacks(!whole(t), "the position or the trail of Write Checkpoint #%d", i+1)
	}
	return missing
}

func (s *script) delete(p *Process) {
	if p.isActive() {
		s.run("Only a stopped group can be deleted.", "STOP %s", p.program())
	}
	s.run("Its parameter file and its trail files stay.", "DELETE %s", p.program())
}

func (s *script) trails(p *Process) {
	for _, t := range p.Writes {
		kind, size := p.typeOf(t), ""
		if t.Type == "" {
			s.note("The transcript does not say whether %s is local or remote. Check that the parameter file has it as %s.", t.Path, kind)
		}
		if t.Megabytes != "" {
			size = ", MEGABYTES " + t.Megabytes
		}
		s.run("The trail goes on at its write checkpoint.", "ADD %s %s, EXTRACT %s%s, SEQNO %d, RBA %d", kind, t.Path, p.Name, size, *t.Sequence, *t.RBA)
	}
}

func (s *script) start(p *Process) {
	s.run("Every checkpoint must equal the saved one. Do not go on otherwise.", "INFO %s, SHOWCH", p.program())
	s.run("", "START %s", p.program())
}

func (s *script) extract(p *Process, threads int) {
	// It begins at the oldest open transaction, so that even a rebuild that is broken off skips nothing.
	oldest := slices.MinFunc(p.Threads, func(a, b Thread) int { return a.Recovery.Time.Compare(b.Recovery.Time) }).Recovery.Time
	begin, option := oldest.Format(time.DateTime), ""
	if oldest.IsZero() {
		begin = "<a time before the oldest open transaction>"
	}
	if threads > 1 {
		option = fmt.Sprint(", THREADS ", threads)
	}
	s.delete(p)
	s.run("It is added at its oldest open transaction, and then moved.", "ADD %s, TRANLOG%s, BEGIN %s", p.program(), option, begin)
	s.trails(p)
	for i, t := range slices.SortedFunc(slices.Values(p.Threads), func(a, b Thread) int { return cmp.Compare(a.Number, b.Number) }) {
		if i >= threads {
			s.note("WARNING: thread %d is left out, at %s. Any redo that it has beyond that is lost.", t.Number, t.Recovery)
			continue
		}
		if t.Current.isUnset() {
			s.note("Thread %d has read no redo yet, so it keeps the time at which it is added.", t.Number)
			continue
		}
		thread := ""
		if threads > 1 {
			thread = fmt.Sprint(", THREAD ", t.Number)
		}
		s.run("The current checkpoint comes first, since it overwrites the recovery one.", "ALTER %s%s, EXTSEQNO %d, EXTRBA %d", p.program(), thread, *t.Current.Sequence, *t.Current.RBA)
		if t.Recovery.isUnset() {
			s.note("WARNING: thread %d has no recovery position, only a time. Leave out the ALTER above unless no transaction was open.", t.Number)
			continue
		}
		s.run("The recovery checkpoint keeps the open transactions. The redo from there on must still exist.",
			"ALTER %s%s, IOEXTSEQNO %d, IOEXTRBA %d", p.program(), thread, *t.Recovery.Sequence, *t.Recovery.RBA)
	}
	if threads > len(p.Threads) {
		s.note("WARNING: the transcript has positions for %d of the %d threads. The others start at %s.", len(p.Threads), threads, begin)
	}
	s.start(p)
}

func (s *script) reader(p *Process) {
	source := "EXTTRAILSOURCE " + p.Reads.Path
	if p.Role == Replicat {
		source = strings.TrimPrefix(p.Mode+", EXTTRAIL "+p.Reads.Path, ", ")
		if s.note("Run DBLOGIN first, so that the group's row in the checkpoint table goes with it."); p.CheckpointTable != "" {
			source += ", CHECKPOINTTABLE " + p.CheckpointTable
		} else {
			s.note("The transcript names no checkpoint table. Unless GLOBALS does, give ADD REPLICAT a CHECKPOINTTABLE.")
		}
	}
	s.delete(p)
	s.run("", "ADD %s, %s", p.program(), source)
	s.trails(p)
	if p.Reads.isUnset() && !p.Reads.Time.IsZero() {
		s.run("It was placed by time, and has read nothing yet.", "ALTER %s, BEGIN %s", p.program(), p.Reads.Time.Format(time.DateTime))
	} else {
		s.run("It goes on at its read checkpoint.", "ALTER %s, EXTSEQNO %d, EXTRBA %d", p.program(), *p.Reads.Sequence, *p.Reads.RBA)
	}
	s.start(p)
}

// routeOnly is for the processes whose SHOWCH layout is not confirmed.
func (s *script) routeOnly(p *Process) {
	if p.Role == Replicat {
		s.note("%s is %s, and its threads have positions of their own, so no commands are given. Stop it cleanly; it is then at %s.", p.Title(), strings.ToLower(p.Mode), p.Reads)
		return
	}
	scn := slices.MinFunc(p.Threads, func(a, b Thread) int { return cmp.Compare(a.Recovery.SCN, b.Recovery.SCN) }).Recovery.SCN
	s.note("%s is integrated, and the layout of its SHOWCH is not confirmed, so this is a route and not a script. Its recovery SCN is %d.", p.Title(), scn)
	s.note("After DBLOGIN, delete the group and add it again as integrated, at SCN %d. Do not unregister it; the SCN cannot be below its registration's first.", scn)
	for _, t := range p.Writes {
		s.note("Add the trail %s again, after its write checkpoint at %s.", t.Path, t.Position)
	}
	s.note("Transactions that were committed after that SCN are sent again.")
}

// rollover tells how the readers follow, should the new process start a new trail file.
func (s *script) rollover(c *Chain, p *Process) {
	for _, t := range p.Writes {
		if !t.Known() {
			continue
		}
		s.note("If it does not start on the old file of %s, run ALTER %s, ETROLLOVER. Readers do not follow that by themselves. Let each reach the end of file %d and stop it, then:",
			t.Path, p.program(), *t.Sequence)
		readers := c.Readers(p, t)
		if len(readers) == 0 {
			readers = []*Process{{Role: Pump, Name: "<pump>"}, {Role: Replicat, Name: "<a Replicat that reads this trail>"}}
		}
		for _, reader := range readers {
			s.note("  ALTER %s, EXTSEQNO %d, EXTRBA 0", reader.program(), *t.Sequence+1)
			if reader.Role == Pump {
				s.note("  If the pump is rolled over too, its Replicat follows in the same way, to the remote trail's own next number.")
			}
		}
	}
}
