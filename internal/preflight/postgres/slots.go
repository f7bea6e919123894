package postgres

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/text/amount"
	"github.com/driftcheck/driftcheck/schema"
)

// The values of a slot's WALStatus that mean trouble.
const (
	walLost       = "lost"
	walUnreserved = "unreserved"
)

// heavySpill is the least that a slot must have spilled to disk before that is worth a word.
// It is the default memory for decoding.
const heavySpill = 64 << 20

// checkSlots judges the pipeline's own slots, and those of others as far as they endanger the server.
func checkSlots(p *preflight.Pass) {
	server := p.Server.Postgres
	for _, slot := range server.Slots {
		isHere := slot.Database == server.Database
		isOwn := isHere && slices.Contains(p.Slots, slot.Name)
		if isOwn || isHere && len(p.Slots) == 0 {
			p.Found(pipeline.Process{
				Name:          slot.Name,
				Kind:          "slot",
				Running:       slot.Active,
				LagSeconds:    slot.LagSeconds,
				LagBytes:      slot.LagBytes,
				RetainedBytes: slot.RetainedBytes,
			})
		}

		switch {
		case slot.WALStatus == walLost && (isOwn || isHere && len(p.Slots) == 0):
			reportLost(p, slot, isOwn)
		case isOwn:
			checkOwnSlot(p, slot)
		case !slot.Active && holdsMuch(server, slot):
			reportIdle(p, slot)
		}
	}
}

func slotObject(slot schema.Slot) string { return "slot " + slot.Name }

// holdsMuch reports whether a slot keeps more WAL than the server is sized for.
func holdsMuch(server *schema.PostgresServer, slot schema.Slot) bool {
	return slot.RetainedBytes != nil && *slot.RetainedBytes > server.MaxWALSizeBytes
}

func reportLost(p *preflight.Pass, slot schema.Slot, isOwn bool) {
	p.Report(pipeline.Problem{
		Kind:     pipeline.LosesLog,
		Variant:  "slot-lost",
		Doubtful: !isOwn,
		Stops:    true,
		Object:   slotObject(slot),
		Source:   walLost,
		Message:  fmt.Sprintf("Slot %s is lost: the source has removed what it needs. Its reader can never go on.", slot.Name),
		Fix:      pipeline.Tell("drop slot %s, set the pipeline up afresh, and copy all its tables again", slot.Name),
	})
}

func reportIdle(p *preflight.Pass, slot schema.Slot) {
	drop := fmt.Sprintf("SELECT pg_drop_replication_slot(%s)", p.Side.Literal(slot.Name))
	p.Report(pipeline.Problem{
		Kind:     pipeline.LosesLog,
		Variant:  "slot-idle",
		Doubtful: true,
		Stops:    true,
		Object:   slotObject(slot),
		Source:   "idle",
		Message: fmt.Sprintf("Nothing reads slot %s, and the source keeps %s of WAL for it. That grows until the disk is full.",
			slot.Name, amount.Bytes(*slot.RetainedBytes)),
		Fix: pipeline.Offer(p.Place, "only if its reader is gone for good, since that can then never resume", drop),
	})
}

func checkOwnSlot(p *preflight.Pass, slot schema.Slot) {
	checkKeptWAL(p, slot)
	checkSpill(p, slot)
	// The state of the server's own replication is known better on its target.
	if p.IsNative && p.Pipeline.KnowsState {
		return
	}
	if !slot.Active {
		p.Report(pipeline.Problem{
			Kind:     pipeline.IsDown,
			Variant:  "slot-unread",
			Doubtful: !p.Wishes.Cutover,
			Stops:    true,
			Object:   slotObject(slot),
			Source:   "idle",
			Message:  fmt.Sprintf("Nothing reads slot %s, so the pipeline is down, or still at its first load.", slot.Name),
			Fix:      pipeline.Tell("see in the pipeline's own log why it does not read slot %s", slot.Name),
		})
		return
	}
	lag := pipeline.Lag{
		Object:  slotObject(slot),
		Seconds: slot.LagSeconds,
		Bytes:   slot.LagBytes,
		MuchLog: p.Server.Postgres.MaxWALSizeBytes,
	}
	for _, problem := range lag.Judge(p.Wishes) {
		p.Report(problem)
	}
}

// checkKeptWAL warns once a slot has used half of what it may keep.
func checkKeptWAL(p *preflight.Pass, slot schema.Slot) {
	limit := p.Server.Postgres.MaxSlotWALKeepBytes
	if limit < 0 || slot.RetainedBytes == nil {
		return
	}
	problem := pipeline.Problem{
		Kind:     pipeline.LosesLog,
		Variant:  "slot-limit",
		Doubtful: true,
		Stops:    true,
		Object:   slotObject(slot),
		Source:   "near max_slot_wal_keep_size",
		Message: fmt.Sprintf("Slot %s keeps %s of WAL, and max_slot_wal_keep_size is %s. Past that it is lost, "+
			"and all its tables have to be copied again.", slot.Name, amount.Bytes(*slot.RetainedBytes), amount.Bytes(limit)),
		Fix: setAndReload(p, "max_slot_wal_keep_size", "-1"),
	}
	problem.Fix[0].Hazard = "a slot that nothing reads can then fill the disk; a larger limit will do too"
	if isAtRisk := slot.WALStatus == walUnreserved || *slot.RetainedBytes > limit/2; !isAtRisk {
		problem.IsAdvice = true
		problem.Source = "under max_slot_wal_keep_size"
	}
	p.Report(problem)
}

func checkSpill(p *preflight.Pass, slot schema.Slot) {
	if slot.SpilledBytes < heavySpill || slot.SpilledBytes < slot.DecodedBytes/2 {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "spill",
		IsAdvice: true,
		Slows:    true,
		Object:   slotObject(slot),
		Source:   "spills",
		Message: fmt.Sprintf("Most of what slot %s decodes does not fit logical_decoding_work_mem: %s went through the disk.",
			slot.Name, amount.Bytes(slot.SpilledBytes)),
		Fix: slices.Concat(
			setAndReload(p, "logical_decoding_work_mem", "512MB"),
			pipeline.Offer(p.Place, "", fmt.Sprintf("SELECT pg_stat_reset_replication_slot(%s)", p.Side.Literal(slot.Name))),
		),
	})
}
