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
	r, err := parseURL(target)
	if err != nil {
		return nil, err
	}
	return use(ctx, r, func(server live.Server) (checkpoints []schema.Checkpoint, err error) {
		querier, ok := server.(live.Querier)
		if !ok {
			return nil, fmt.Errorf("a checkpoint table cannot be read from %s", r.engine)
		}
		rows, err := querier.Query(ctx, "SELECT group_name, seqno, rba FROM "+table+" ORDER BY last_update_ts")
		if err != nil {
			return nil, fmt.Errorf("cannot read the checkpoint table %s: %w", table, err)
		}
		for _, row := range rows {
			sequence, sequenceErr := strconv.ParseInt(row[1], 10, 64)
			if rba, err := strconv.ParseInt(row[2], 10, 64); err == nil && sequenceErr == nil { // a group that never ran has none
				checkpoints = append(checkpoints, schema.Checkpoint{Group: strings.TrimSpace(row[0]), Sequence: sequence, RBA: rba})
			}
		}
		if len(checkpoints) == 0 {
			return nil, fmt.Errorf("the checkpoint table %s holds no position; check that it is the one that the Replicat uses", table)
		}
		return checkpoints, nil
	})
}
