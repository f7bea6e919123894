package starrocks

import (
	"context"
	"errors"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
)

// rowConnection is a Connection that can stream.
type rowConnection interface {
	StreamPlainly(ctx context.Context, query string, visit func(rowcheck.Row)) error
}

// Stream implements live.Streamer. These engines have no read-only transactions, and no type with a time zone.
func (s *server) Stream(ctx context.Context, query string, visit func(rowcheck.Row)) error {
	connection, streams := s.connection.(rowConnection)
	if !streams {
		return errors.New("this connection cannot read rows")
	}
	return connection.StreamPlainly(ctx, query, visit)
}
