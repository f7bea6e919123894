package introspect

import (
	"context"
	"errors"
	"fmt"

	"github.com/driftcheck/driftcheck/introspect/internal/kafkaconnect"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/oggrest"
)

// ReadPipeline asks a running pipeline for its configuration and its state, by a URL such as connect+http://host:8083
// or ogg+https://user@host:9001.
// It returns what a file among the pipeline's inputs would hold, and a name for that which has no password.
// The text does hold passwords.
func ReadPipeline(ctx context.Context, location string) (name string, text []byte, err error) {
	address, err := live.ParseAddress(location)
	if err != nil {
		return "", nil, err
	}
	name = address.String()
	switch address.Scheme {
	case "connect+http", "connect+https":
		text, err = kafkaconnect.Read(ctx, address)
	case "ogg+http", "ogg+https":
		text, err = oggrest.Read(ctx, address)
	default:
		err = errors.New("a pipeline's URL starts with connect+http://, connect+https://, ogg+http:// or ogg+https://")
	}
	if err == nil {
		return name, text, nil
	}
	if ctx.Err() != nil {
		err = whyEnded(ctx)
	}
	return "", nil, fmt.Errorf("%s: %w", name, live.HideSecrets(err, address.Password))
}
