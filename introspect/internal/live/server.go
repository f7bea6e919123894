package live

import (
	"context"

	"github.com/driftcheck/driftcheck/internal/rowcheck"

	"github.com/driftcheck/driftcheck/schema"
)

// Server is an open connection.
type Server interface {
	Read(ctx context.Context, request Request) (*schema.Catalog, error)
	Close()
}

// Querier is a Server that can run a read-only query, for probes and checkpoints.
type Querier interface {
	// Query returns each value as text, and NULL as "".
	Query(ctx context.Context, query string) ([][]string, error)
}

// Streamer is a Server that can send the rows of a table, for verify.
type Streamer interface {
	// Stream runs a query in a read-only transaction of its own, in UTC. Each value is text or bytes, and nil for NULL.
	// The row that visit is given lasts only until it returns.
	Stream(ctx context.Context, query string, visit func(row rowcheck.Row)) error
}

// Position is a point in a source's log.
type Position struct {
	// Point is an LSN or a set of GTIDs. File and Offset name the same point of a binlog.
	Point  string
	File   string
	Offset int64
	// Origin tells the server from others, and Slots are its replication slots.
	Origin string
	Slots  []string
}

// Standing is how far a server has followed a source.
type Standing struct {
	// Follows is false if it does not replicate from that source, or has stopped.
	Follows, HasPassed bool
	// Point changes whenever it gets further.
	Point string
}

// Follower is a Server of an engine that has its own replication.
type Follower interface {
	// Position gives a point that is past all that a query could have seen so far.
	Position(ctx context.Context) (Position, error)
	// Standing says whether the server has applied all up to a position of the same engine.
	Standing(ctx context.Context, position Position) (Standing, error)
}
