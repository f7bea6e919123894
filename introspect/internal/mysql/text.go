package mysql

import (
	"context"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// Text runs a statement outside any transaction, for other servers of this protocol.
func (s server) Text(ctx context.Context, statement string) ([][]string, error) {
	return live.Strings(s.db.QueryContext(ctx, statement))
}
