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
func (s *script) warnings(saved reply, latest *Process) {
	s.remark("These commands were not tested against GoldenGate. Keep this transcript and a copy of dirchk.")

	wasRunning := isActive(saved.status) || isActive(latest.Status)
	hasMoved := latest.movedSinceSaved || latest.rolledSinceReply || latest.repositioned
	if wasRunning {
		s.remark("WARNING: %s was running when the transcript was taken, so these positions are stale, and would repeat records. "+
			"Stop it, take SHOWCH again, and rebuild from that.", s.process.Title())
	} else if hasMoved {
		s.remark("WARNING: later output shows that %s was moved or has run since, so these positions are stale. "+
			"Take SHOWCH again, and rebuild from that.", s.process.Title())
	}

	if saved.role != Replicat && saved.trailCount == 0 {
		s.remark("The output ends before its Header block. Check that the group has no trail beyond the %d here.", len(saved.writes))
	}
}

func (s *script) deleteGroup() {
	if isActive(s.process.Status) {
		s.command("Only a stopped group can be deleted.", "STOP %s", s.process.Operand())
	}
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
			kind, trail.Path, s.process.Name, size, *trail.Position.Sequence, *trail.Position.RBA)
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
	options := "EXTTRAILSOURCE " + reader.Reads.Path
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
	options = append(options, "EXTTRAIL "+replicat.Reads.Path)
	if replicat.checkpointTable != "" {
		options = append(options, "CHECKPOINTTABLE "+replicat.checkpointTable)
	}
	return strings.Join(options, ", ")
}

// describeThreadedReplicat is for a coordinated or parallel Replicat.
func (s *script) describeThreadedReplicat() {
	s.remark("%s is %s, and its threads have positions of their own, so no commands are given. Stop it cleanly; it is then at %s.",
		s.process.Title(), strings.ToLower(s.process.mode), s.process.Reads)
}

// describeIntegratedExtract gives no commands, since the layout of such a SHOWCH is not confirmed.
func (s *script) describeIntegratedExtract() {
	oldest := slices.MinFunc(s.process.Threads, func(a, b Thread) int { return cmp.Compare(a.Recovery.SCN, b.Recovery.SCN) })
	scn := oldest.Recovery.SCN

	s.remark("%s is integrated, and the layout of its SHOWCH is not confirmed, so this is a route and not a script. "+
		"Its recovery SCN is %d.", s.process.Title(), scn)
	s.remark("After DBLOGIN, delete the group and add it again as integrated, at SCN %d. "+
		"Do not unregister it; the SCN cannot be below its registration's first.", scn)
	for _, trail := range s.process.Writes {
		s.remark("Add the trail %s again, after its write checkpoint at %s.", trail.Path, trail.Position)
	}
	s.remark("Transactions that were committed after that SCN are sent again.")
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
