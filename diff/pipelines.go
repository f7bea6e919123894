package diff

import (
	"errors"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func loadPipeline(named Pipeline, _, _ *side) (*pipeline.Pipeline, error) {
	if len(named.Inputs)+len(named.Settings) > 0 {
		return nil, errors.New("no pipeline is known")
	}
	return &pipeline.Pipeline{}, nil
}
