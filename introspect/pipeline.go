package introspect

import (
	"context"
	"fmt"

	"github.com/driftcheck/driftcheck/introspect/internal/kafkaconnect"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// ReadPipeline asks a running pipeline for its configuration and its state, by a URL such as connect+http://host:8083.
// It returns what a file among the pipeline's inputs would hold, and a name for that which has no password.
// The text does hold passwords.
func ReadPipeline(ctx context.Context, location string) (name string, text []byte, err error) {
	address, err := live.ParseAddress(location)
	if err != nil {
		return "", nil, err
	}
	name = address.String()
	if address.Scheme != "connect+http" && address.Scheme != "connect+https" {
		return "", nil, fmt.Errorf("%s: a pipeline's URL starts with connect+http:// or connect+https://", name)
	}
	text, err = kafkaconnect.Read(ctx, address)
	if err == nil {
		return name, text, nil
	}
	if ctx.Err() != nil {
		err = whyEnded(ctx)
	}
	return "", nil, fmt.Errorf("%s: %w", name, live.HideSecrets(err, address.Password))
}
