package ggsci

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Line is a GGSCI command under its reason, or with no command a remark.
type Line struct {
	Command, Note string
}

// script gathers the lines that rebuild a process, all of whose positions are known.
type script struct {
	process *Process
	lines   []Line
}

func (s *script) command(why, format string, args ...any) {
	s.lines = append(s.lines, Line{Command: fmt.Sprintf(format, args...), Note: why})
}

func (s *script) remark(format string, args ...any) {
	s.lines = append(s.lines, Line{Note: fmt.Sprintf(format, args...)})
}

// warnings says how far the saved positions can be trusted.
func (s *script) warnings(saved reply) {
	s.remark("These commands were not tested against GoldenGate. Keep this transcript and a copy of dirchk.")
	if saved.role != Replicat && saved.trailCount == 0 {
		s.remark("The output ends before its Header block. Check that the group has no trail beyond the %d here.", len(saved.writes))
	}
}

func (s *script) deleteGroup() {
	s.command("Its parameter file and its trail files stay.", "DELETE %s", s.process.Operand())
}

func (s *script) addTrails() {
	for _, trail := range s.process.Writes {
		kind := trail.kind
		if kind == "" {
			kind = usualTrailKind(s.process.Role)
			s.remark("The transcript does not say whether %s is local or remote. Check that the parameter file has it as %s.",
				trail.Path, kind)
		}

		size := ""
		if trail.megabytes != "" {
			size = ", MEGABYTES " + trail.megabytes
		}
		s.command("The trail goes on at its write checkpoint.", "ADD %s %s, EXTRACT %s%s, SEQNO %d, RBA %d",
			kind, trailWord(trail.Path), GroupWord(s.process.Name), size, *trail.Position.Sequence, *trail.Position.RBA)
	}
}

func usualTrailKind(writer Role) trailKind {
	if writer == Pump {
		return remoteTrail
	}
	return localTrail
}

func (s *script) startGroup() {
	s.command("Every checkpoint must equal the saved one. Do not go on otherwise.", "INFO %s, SHOWCH", s.process.Operand())
	s.command("", "START %s", s.process.Operand())
}

func (s *script) rebuildExtract(threadCount int) {
	extract := s.process
	begin := oldestRecoveryTime(extract.Threads)
	threadsOption := ""
	if threadCount > 1 {
		threadsOption = fmt.Sprint(", THREADS ", threadCount)
	}

	// It begins at the oldest open transaction, so that even a rebuild that is broken off skips nothing.
	s.deleteGroup()
	s.command("It is added at its oldest open transaction, and then moved.",
		"ADD %s, TRANLOG%s, BEGIN %s", extract.Operand(), threadsOption, begin)
	s.addTrails()

	byNumber := func(a, b Thread) int { return cmp.Compare(a.Number, b.Number) }
	for i, thread := range slices.SortedFunc(slices.Values(extract.Threads), byNumber) {
		if i < threadCount {
			s.positionThread(thread, threadCount)
		} else {
			s.remark("WARNING: thread %d is left out, at %s. Any redo that it has beyond that is lost.", thread.Number, thread.Recovery)
		}
	}
	if threadCount > len(extract.Threads) {
		s.remark("WARNING: the transcript has positions for %d of the %d threads. The others start at %s.",
			len(extract.Threads), threadCount, begin)
	}
	s.startGroup()
}

// oldestRecoveryTime is the argument of BEGIN. It is a placeholder if a thread shows no time.
func oldestRecoveryTime(threads []Thread) string {
	oldest := slices.MinFunc(threads, func(a, b Thread) int { return a.Recovery.Time.Compare(b.Recovery.Time) })
	if oldest.Recovery.Time.IsZero() {
		return "<a time before the oldest open transaction>"
	}
	return oldest.Recovery.Time.Format(time.DateTime)
}

func (s *script) positionThread(thread Thread, threadCount int) {
	if thread.Current.isZero() {
		s.remark("Thread %d has read no redo yet, so it keeps the time at which it is added.", thread.Number)
		return
	}

	operand := s.process.Operand()
	if threadCount > 1 {
		operand += fmt.Sprint(", THREAD ", thread.Number)
	}
	s.command("The current checkpoint comes first, since it overwrites the recovery one.",
		"ALTER %s, EXTSEQNO %d, EXTRBA %d", operand, *thread.Current.Sequence, *thread.Current.RBA)

	if thread.Recovery.isZero() {
		s.remark("WARNING: thread %d has no recovery position, only a time. Leave out the ALTER above unless no transaction was open.",
			thread.Number)
		return
	}
	s.command("The recovery checkpoint keeps the open transactions. The redo from there on must still exist.",
		"ALTER %s, IOEXTSEQNO %d, IOEXTRBA %d", operand, *thread.Recovery.Sequence, *thread.Recovery.RBA)
}

// rebuildReader rebuilds a pump or a Replicat.
func (s *script) rebuildReader() {
	reader := s.process
	options := "EXTTRAILSOURCE " + trailWord(reader.Reads.Path)
	if reader.Role == Replicat {
		options = replicatOptions(reader)
		s.remark("Run DBLOGIN first, so that the group's row in the checkpoint table goes with it.")
		if reader.checkpointTable == "" {
			s.remark("The transcript names no checkpoint table. Unless GLOBALS does, give ADD REPLICAT a CHECKPOINTTABLE.")
		}
	}

	s.deleteGroup()
	s.command("", "ADD %s, %s", reader.Operand(), options)
	s.addTrails()

	at := reader.Reads.Position
	if at.isZero() && !at.Time.IsZero() {
		s.command("It was placed by time, and has read nothing yet.",
			"ALTER %s, BEGIN %s", reader.Operand(), at.Time.Format(time.DateTime))
	} else {
		s.command("It goes on at its read checkpoint.", "ALTER %s, EXTSEQNO %d, EXTRBA %d", reader.Operand(), *at.Sequence, *at.RBA)
	}
	s.startGroup()
}

func replicatOptions(replicat *Process) string {
	var options []string
	if replicat.mode != classic {
		options = append(options, replicat.mode)
	}
	options = append(options, "EXTTRAIL "+trailWord(replicat.Reads.Path))
	if replicat.checkpointTable != "" {
		options = append(options, "CHECKPOINTTABLE "+wordOr(replicat.checkpointTable, "<table>"))
	}
	return strings.Join(options, ", ")
}

// describeThreadedReplicat is for a coordinated or parallel Replicat.
func (s *script) describeThreadedReplicat() {
	s.remark("%s is %s, and its threads have positions of their own, so no commands are given. Stop it cleanly; it is then at %s.",
		s.process.Title(), strings.ToLower(s.process.mode), s.process.Reads)
}

// rebuildIntegratedExtract reads again from the oldest open transaction, and passes over what was committed and sent since.
func (s *script) rebuildIntegratedExtract() {
	extract := s.process
	thread := slices.MinFunc(extract.Threads, func(a, b Thread) int { return cmp.Compare(a.Recovery.SCN, b.Recovery.SCN) })
	if thread.Current.SCN < thread.Recovery.SCN {
		s.remark("WARNING: the output shows no current SCN after the recovery SCN %d. "+
			"Transactions that were committed since would be sent twice, so no commands are given.", thread.Recovery.SCN)
		return
	}
	s.remark("Run DBLOGIN first. Do not unregister the group: its SCN cannot be below its registration's first.")
	s.deleteGroup()
	s.command("It reads from its oldest open transaction. The redo from there on must still exist.",
		"ADD %s, INTEGRATED TRANLOG, SCN %d", extract.Operand(), thread.Recovery.SCN)
	s.addTrails()
	s.command("The recovery and write checkpoints must equal the saved ones. Do not go on otherwise.",
		"INFO %s, SHOWCH", extract.Operand())
	s.command("What was committed up to its current SCN is in the trail already.",
		"START %s, AFTERCSN %d", extract.Operand(), thread.Current.SCN)
}

// describeRepositioning gives the way to put back a group that is still there, as after a clone or a mistaken ALTER.
func (s *script) describeRepositioning() {
	p := s.process
	var move string
	switch {
	case p.Role != Extract:
		move = fmt.Sprintf("EXTSEQNO %d, EXTRBA %d", *p.Reads.Position.Sequence, *p.Reads.Position.RBA)
	case p.mode == classic:
		s.remark("If the group is still there and only has to be put back, stop it and run just the ALTER commands above.")
		return
	case p.Threads[0].Current.SCN >= p.Threads[0].Recovery.SCN:
		move = fmt.Sprint("SCN ", p.Threads[0].Recovery.SCN)
	default:
		return
	}
	s.remark("If the group is still there and only has to be put back, nothing needs rebuilding. Stop it, and run in their place:")
	s.remark("  ALTER %s, %s", p.Operand(), move)
	if p.Role == Extract {
		s.remark("  START %s, AFTERCSN %d", p.Operand(), p.Threads[0].Current.SCN)
	}
}

// describeRollover tells how the readers follow, should the new process start a new trail file.
func (s *script) describeRollover(chain *Chain, writer *Process) {
	for _, trail := range writer.Writes {
		if !trail.Position.known() {
			continue
		}
		sequence := *trail.Position.Sequence
		s.remark("If it does not start on the old file of %s, run ALTER %s, ETROLLOVER. Readers do not follow that by themselves. "+
			"Let each reach the end of file %d and stop it, then:", trail.Path, writer.Operand(), sequence)

		readers := chain.readers(writer, trail)
		if len(readers) == 0 {
			readers = []*Process{{Role: Pump, Name: "<pump>"}, {Role: Replicat, Name: "<a Replicat that reads this trail>"}}
		}
		for _, reader := range readers {
			s.remark("  ALTER %s, EXTSEQNO %d, EXTRBA 0", reader.Operand(), sequence+1)
			if reader.Role == Pump {
				s.remark("  If the pump is rolled over too, its Replicat follows in the same way, to the remote trail's own next number.")
			}
		}
	}
}
