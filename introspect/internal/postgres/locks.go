package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// lockTries is how often a read starts, while a migration goes on to lock further tables.
const lockTries = 5

var limitLockWait = fmt.Sprint("SET LOCAL lock_timeout = ", live.LockWait.Milliseconds())

// lock is a row of locks.sql: an ACCESS EXCLUSIVE lock on a table or a partition.
type lock struct {
	OID uint32
	// Root is the table that a partition belongs to, and otherwise OID.
	Root uint32
	Name string
	// PID is 0 for a prepared transaction.
	PID     int
	Granted bool
	// Blockers are the processes for which a lock that is not granted waits.
	Blockers string
}

func (l lock) describe() string {
	switch {
	case !l.Granted:
		return fmt.Sprintf("process %d waits for an ACCESS EXCLUSIVE lock on %s, behind process %s", l.PID, l.Name, l.Blockers)
	case l.PID == 0:
		return "a prepared transaction holds an ACCESS EXCLUSIVE lock on " + l.Name
	}
	return fmt.Sprintf("process %d holds an ACCESS EXCLUSIVE lock on %s", l.PID, l.Name)
}

// locks start with the one that says most.
type locks []lock

func (s *server) findLocks(ctx context.Context) (locks, error) {
	var found locks
	err := pgx.BeginTxFunc(ctx, s.conn, pgx.TxOptions{BeginQuery: beginRead}, func(tx pgx.Tx) error {
		rows, err := tx.Query(ctx, live.QueryText(queries, "locks"))
		if err != nil {
			return err
		}
		found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[lock])
		return err
	})
	return found, err
}

// oids is never nil, which would be sent as NULL.
func (ls locks) oids() []uint32 {
	oids := []uint32{}
	for _, l := range ls {
		oids = append(oids, l.OID)
	}
	return oids
}

func (ls locks) byRoot() map[uint32]lock {
	first := map[uint32]lock{}
	for _, l := range ls {
		if _, known := first[l.Root]; !known {
			first[l.Root] = l
		}
	}
	return first
}

// asError is for locks that leaving tables out does not get around, such as one on a system catalog.
func (ls locks) asError() error {
	if len(ls) == 0 {
		return errors.New("the read kept waiting for locks; try again when the DDL has finished")
	}
	return fmt.Errorf("%s; try again when it is released", ls[0].describe())
}
