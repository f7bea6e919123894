package live

import (
	"context"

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
