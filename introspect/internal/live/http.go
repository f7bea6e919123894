package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// maxReply bounds one reply, or one metadata file after it is unpacked.
const maxReply = 128 << 20

// Web is a server that speaks HTTP.
type Web struct {
	client *http.Client
	// Header is sent with every request.
	Header http.Header
}

// NewWeb follows no redirect, so that credentials go only where the URL says.
func NewWeb(a Address) (*Web, error) {
	config, err := a.TLS()
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig, transport.MaxIdleConnsPerHost = config, 16
	return &Web{Header: http.Header{}, client: &http.Client{Transport: transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}, nil
}

// Do sends a GET, or with a body a POST, and returns the status and the whole reply.
// A reply that breaks off is returned as far as it came, with an error.
func (w *Web) Do(ctx context.Context, address, body string) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""], address, strings.NewReader(body))
	if err != nil {
		return 0, nil, errors.New("the URL's host or path is malformed")
	}
	request.Header = w.Header.Clone()
	response, err := w.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return 0, nil, failure.Err // the URL around it adds nothing
	} else if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	if reply, err = ReadLimited(response.Body); err != nil {
		err = fmt.Errorf("the reply broke off: %w", err)
	}
	return response.StatusCode, reply, err
}

// ReadLimited reads to the end, or fails at maxReply.
func ReadLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxReply+1))
	if len(data) > maxReply {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxReply>>20)
	}
	return data, err
}

// Close implements Server.
func (w *Web) Close() { w.client.CloseIdleConnections() }
