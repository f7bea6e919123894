package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/driftcheck/driftcheck/internal/file/limited"
)

// idleConnections is more than any reader uses at once, so that none has to be opened twice.
const idleConnections = 16

// Web is a client for a server that speaks HTTP.
type Web struct {
	client *http.Client

	headerLock sync.Mutex
	header     http.Header
}

// Reply is a server's answer. Its status is 0 if there was none.
type Reply struct {
	Status int
	Body   []byte
}

// NewWeb returns a client that sends an Authorization header, unless that is empty.
// It follows no redirect, so that credentials go only where the URL says.
func NewWeb(address Address, authorization string) (*Web, error) {
	config, err := address.TLS()
	if err != nil {
		return nil, err
	}

	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = config
	transport.MaxIdleConnsPerHost = idleConnections

	client := &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	web := &Web{client: client, header: http.Header{}}
	if authorization != "" {
		web.SetHeader("Authorization", authorization)
	}
	return web, nil
}

// Client is for a library that sends its own requests. It sends none of the headers.
func (w *Web) Client() *http.Client { return w.client }

// SetHeader sets a header of all later requests.
func (w *Web) SetHeader(name, text string) {
	w.headerLock.Lock()
	defer w.headerLock.Unlock()
	w.header.Set(name, text)
}

// retryWaits are the pauses before each further try.
var retryWaits = []time.Duration{200 * time.Millisecond, 600 * time.Millisecond, 1800 * time.Millisecond}

// passingStatuses say that a server is busy, or that a worker is being rebalanced.
var passingStatuses = []int{
	http.StatusConflict, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// GetPatiently is Get, tried again while the server's answer is one that passes.
func (w *Web) GetPatiently(ctx context.Context, location string) (Reply, error) {
	reply, err := w.Get(ctx, location)
	for _, wait := range retryWaits {
		if err != nil || !slices.Contains(passingStatuses, reply.Status) {
			break
		}
		select {
		case <-ctx.Done():
			return Reply{}, context.Cause(ctx)
		case <-time.After(wait):
		}
		reply, err = w.Get(ctx, location)
	}
	return reply, err
}

// Get fetches a URL. A reply that breaks off is returned as far as it came, with an error.
func (w *Web) Get(ctx context.Context, location string) (Reply, error) {
	return w.send(ctx, http.MethodGet, location, "")
}

// Post is Get for a request with a body.
func (w *Web) Post(ctx context.Context, location, body string) (Reply, error) {
	return w.send(ctx, http.MethodPost, location, body)
}

// Open sends a request whose reply has no limit. The caller reads and closes its body.
func (w *Web) Open(ctx context.Context, method, location, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, location, strings.NewReader(body))
	if err != nil {
		return nil, errors.New("the URL's host or path is malformed")
	}
	w.headerLock.Lock()
	request.Header = w.header.Clone()
	w.headerLock.Unlock()

	response, err := w.client.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err // the caller names the source
	}
	return response, err
}

func (w *Web) send(ctx context.Context, method, location, body string) (Reply, error) {
	response, err := w.Open(ctx, method, location, body)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()

	reply := Reply{Status: response.StatusCode}
	reply.Body, err = limited.ReadAll(response.Body, limited.Reply)
	if err != nil {
		return reply, fmt.Errorf("the reply broke off: %w", err)
	}
	return reply, nil
}

// Close ends the connections.
func (w *Web) Close() { w.client.CloseIdleConnections() }
