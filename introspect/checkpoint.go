package introspect

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// plainTableName matches the names that can go into a query as they are, on any engine.
var plainTableName = regexp.MustCompile(`^[\pL_][\pL\pN_$#]*(\.[\pL_][\pL\pN_$#]*)?$`)

// ReadCheckpoints reads a Replicat checkpoint table, named as table or schema.table, from a live target.
// A group that was re-created has several rows, and its latest comes last.
func ReadCheckpoints(ctx context.Context, target Source, table string) ([]schema.Checkpoint, error) {
	if !target.IsLive() {
		return nil, errors.New("a checkpoint table holds rows, so it needs a live target, not a file")
	}
	if !plainTableName.MatchString(table) {
		return nil, fmt.Errorf("%q is not a plain name; write the checkpoint table as table or schema.table", table)
	}
	r, err := newRemote(target)
	if err != nil {
		return nil, err
	}

	return withServer(ctx, r, func(ctx context.Context, server live.Server) ([]schema.Checkpoint, error) {
		querier, canQuery := server.(live.Querier)
		if !canQuery {
			return nil, fmt.Errorf("a checkpoint table cannot be read from %s", r.reader.engine)
		}
		return queryCheckpoints(ctx, querier, table)
	})
}

func queryCheckpoints(ctx context.Context, querier live.Querier, table string) ([]schema.Checkpoint, error) {
	rows, err := querier.Query(ctx, "SELECT group_name, seqno, rba FROM "+table+" ORDER BY last_update_ts")
	if err != nil {
		return nil, fmt.Errorf("cannot read the checkpoint table %s: %w", table, err)
	}

	var checkpoints []schema.Checkpoint
	for _, row := range rows {
		group := strings.TrimSpace(row[0])
		sequence, sequenceErr := strconv.ParseInt(row[1], 10, 64)
		rba, rbaErr := strconv.ParseInt(row[2], 10, 64)
		// A group that never ran has no position.
		if sequenceErr == nil && rbaErr == nil {
			checkpoints = append(checkpoints, schema.Checkpoint{Group: group, Sequence: sequence, RBA: rba})
		}
	}

	if len(checkpoints) == 0 {
		return nil, fmt.Errorf("the checkpoint table %s holds no position; check that it is the one that the Replicat uses", table)
	}
	return checkpoints, nil
}
