package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// readTries is how often a catalog is read while DDL keeps changing it.
	readTries = 3
	// cancelGrace is the time that a driver gets to cancel its query, once the context has ended.
	cancelGrace = 2 * time.Second
)

// remote is a server that has not been connected to yet.
type remote struct {
	// source has its Name filled in.
	source  Source
	reader  liveReader
	address live.Address
}

func newRemote(source Source) (*remote, error) {
	address, err := live.ParseAddress(source.Location)
	if err != nil {
		return nil, err
	}
	reader, err := readerFor(address.Scheme)
	if err != nil {
		return nil, err
	}

	source.Name = cmp.Or(source.Name, address.String())
	address.Password = cmp.Or(address.Password, source.Password)
	return &remote{source: source, reader: reader, address: address}, nil
}

func openServer(source Source) (*input, error) {
	r, err := newRemote(source)
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context) (*schema.Catalog, error) {
		return withServer(ctx, r, r.readCatalog)
	}
	return &input{source: r.source, engine: r.reader.engine, read: read}, nil
}

// readCatalog starts afresh if DDL lands between two catalog queries, and makes them disagree.
func (r *remote) readCatalog(ctx context.Context, server live.Server) (*schema.Catalog, error) {
	request := live.Request{
		Schemas:      r.source.Schemas,
		OtherSchemas: r.source.OtherSchemas,
		Tables:       r.source.Tables,
		Cutover:      r.source.Cutover,
		Exact:        r.source.Exact,
		Progress:     r.source.reportProgress,
	}

	for try := 1; ; try++ {
		request.LastTry = try == readTries
		started := time.Now().UTC().Truncate(time.Second)
		catalog, err := server.Read(ctx, request)
		if err == nil {
			catalog.ReadAt = started
			return catalog, nil
		}
		if request.LastTry || !errors.Is(err, live.ErrChanged) {
			return nil, err
		}
	}
}

// serverWork is something to do on an open connection.
type serverWork[T any] func(context.Context, live.Server) (T, error)

type outcome[T any] struct {
	result T
	err    error
}

// withServer connects, works and disconnects. It returns when the context ends, even if
// a driver does not. Its error names the source, and never holds the password.
func withServer[T any](ctx context.Context, r *remote, work serverWork[T]) (T, error) {
	done := make(chan outcome[T], 1)
	go func() {
		result, err := connectAndWork(ctx, r, work)
		if err != nil {
			err = r.hideSecrets(err)
		}
		done <- outcome[T]{result: result, err: err}
	}()

	out := await(ctx, done)
	if out.err == nil {
		return out.result, nil
	}
	// What a driver says of being interrupted is of less use than the reason.
	if ctx.Err() != nil {
		out.err = whyEnded(ctx)
	}
	return out.result, fmt.Errorf("%s: %w", r.source.Name, out.err)
}

func (r *remote) hideSecrets(err error) error {
	return live.HideSecrets(err, r.address.Password, r.address.Options.Get("token"), r.address.Options.Get("credential"))
}

func await[T any](ctx context.Context, done <-chan outcome[T]) outcome[T] {
	select {
	case out := <-done:
		return out
	case <-ctx.Done():
	}

	select {
	case out := <-done:
		return out
	case <-time.After(cancelGrace):
		return outcome[T]{err: ctx.Err()}
	}
}

// whyEnded takes a context that has ended.
func whyEnded(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return live.Mark(context.Cause(ctx), ErrTimeout)
	}
	return context.Cause(ctx)
}

func connectAndWork[T any](ctx context.Context, r *remote, work serverWork[T]) (result T, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the driver failed on what the server sent: %v", failure)
		}
	}()

	server, err := r.logIn(ctx)
	if err != nil {
		return result, fmt.Errorf("cannot connect: %w", live.MarkNetwork(err))
	}
	defer server.Close()
	return work(ctx, server)
}

// logIn keeps a password that it had to ask for, so that it is hidden in errors and serves the next connection.
func (r *remote) logIn(ctx context.Context) (live.Server, error) {
	server, err := r.reader.connect(ctx, r.address)
	if !errors.Is(err, live.ErrNeedsPassword) || r.source.AskPassword == nil {
		return server, err
	}

	r.address.Password, err = r.source.AskPassword(r.source.Name)
	if err != nil {
		return nil, live.Mark(err, ErrLoginRefused)
	}
	return r.reader.connect(ctx, r.address)
}
