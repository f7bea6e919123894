// Package columnpool lets tables that have the same columns share one copy of them.
//
// Columns are two thirds of a catalog's memory. Most tables of a target are as on the source, and shards and tenants
// repeat theirs too. Whoever asks for sharing must never write to a column, so only the command does: a caller of the
// library gets columns of its own.
package columnpool

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/driftcheck/driftcheck/internal/program/slab"
	"github.com/driftcheck/driftcheck/schema"
)

// Pool stores columns. The zero value shares none.
type Pool struct {
	lock    sync.Mutex
	storage slab.Of[schema.Column]
	// byHash has the columns that were last stored under each hash. It is nil in a pool that does not share.
	byHash map[uint64][]schema.Column
	hash   maphash.Hash
}

type contextKey struct{}

// Share returns a context in which all reads use one pool.
func Share(ctx context.Context) context.Context {
	return context.WithValue(ctx, contextKey{}, &Pool{byHash: map[uint64][]schema.Column{}})
}

// For returns the pool of a read.
func For(ctx context.Context) *Pool {
	if pool, isShared := ctx.Value(contextKey{}).(*Pool); isShared {
		return pool
	}
	return &Pool{}
}

// Store returns a copy of a table's columns, so that the caller can use its own slice again.
func (p *Pool) Store(columns []schema.Column) []schema.Column {
	p.lock.Lock()
	defer p.lock.Unlock()

	if p.byHash == nil {
		return p.copyOf(columns)
	}
	hash := p.hashOf(columns)
	if !slices.Equal(p.byHash[hash], columns) {
		p.byHash[hash] = p.copyOf(columns)
	}
	return p.byHash[hash]
}

func (p *Pool) copyOf(columns []schema.Column) []schema.Column {
	return append(p.storage.Make(len(columns)), columns...)
}

// hashOf covers the fields that most often tell tables apart. A default may name its table's sequence.
func (p *Pool) hashOf(columns []schema.Column) uint64 {
	p.hash.Reset()
	for i := range columns {
		p.hash.WriteString(columns[i].Name)
		p.hash.WriteString(columns[i].Type)
		p.hash.WriteString(columns[i].Default)
	}
	return p.hash.Sum64()
}
