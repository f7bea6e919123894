package job

import (
	"context"
	"io/fs"
	"slices"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
)

// askPipeline returns the job's options, with a file in the place of each URL among the pipeline's inputs.
func (j *job) askPipeline(ctx context.Context) (diff.Options, error) {
	ctx, cancel := j.runner.withTimeout(ctx)
	defer cancel()

	options := j.settings.options
	options.Pipeline.Inputs = slices.Clone(options.Pipeline.Inputs)
	for i, input := range options.Pipeline.Inputs {
		if !config.IsPipelineURL(input) {
			continue
		}
		j.runner.Progress("pipeline")
		name, text, err := introspect.ReadPipeline(ctx, input)
		if err != nil {
			return diff.Options{}, err
		}
		options.Pipeline.Inputs[i] = name
		options.Pipeline.Files = withReply{FS: options.Pipeline.Files, name: name, text: text}
	}
	return options, nil
}

// withReply adds one file, which is kept in memory since it holds passwords.
type withReply struct {
	fs.FS
	name string
	text []byte
}

// Open implements fs.FS.
func (w withReply) Open(name string) (fs.File, error) {
	if name != w.name {
		return w.FS.Open(name)
	}
	return fstest.MapFS{"reply": {Data: w.text}}.Open("reply")
}

// Stat implements fs.StatFS, so that a file on disk need not be opened for it.
func (w withReply) Stat(name string) (fs.FileInfo, error) {
	if name != w.name {
		return fs.Stat(w.FS, name)
	}
	return fstest.MapFS{"reply": {Data: w.text}}.Stat("reply")
}
