package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// catchUpWait is longer than a subscriber takes to confirm what it has applied.
	catchUpWait     = 12 * time.Second
	catchUpInterval = 200 * time.Millisecond
)

func (r *stateReader) queueSlots(batch *pgx.Batch) {
	var slot schema.Slot
	r.postgres.Slots = nil
	targets := []any{
		&slot.Name, &slot.Database, &slot.Plugin, &slot.Active, &slot.Login, &slot.WALStatus,
		&slot.RetainedBytes, &slot.LagBytes, &slot.LagSeconds,
	}
	visit := func() error {
		r.postgres.Slots = append(r.postgres.Slots, slot)
		slot = schema.Slot{}
		return nil
	}
	r.queue(batch, "slots", targets, visit, r.catalog.Position)

	if r.version < version14 {
		return
	}
	var (
		name             string
		decoded, spilled int64
	)
	r.queue(batch, "spills", []any{&name, &decoded, &spilled}, func() error {
		if slot := serverstate.SlotOf(r.postgres, name); slot != nil {
			slot.DecodedBytes = decoded
			slot.SpilledBytes = spilled
		}
		return nil
	})
}

// awaitSlots gives the readers of this database time to confirm the position of the read.
// Even an idle server writes some WAL, so at any one instant a slot that has all rows may look behind.
func (r *stateReader) awaitSlots(ctx context.Context) error {
	isBehind := func(slot schema.Slot) bool {
		return slot.Active && slot.Database == r.postgres.Database && slot.LagBytes != nil && *slot.LagBytes > 0
	}
	deadline := time.Now().Add(catchUpWait)
	for slices.ContainsFunc(r.postgres.Slots, isBehind) {
		if time.Now().After(deadline) {
			return nil
		}
		if err := pause(ctx, catchUpInterval); err != nil {
			return err
		}
		if err := r.send(ctx, r.queueSlots); err != nil {
			return err
		}
	}
	return nil
}
