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
	options := j.settings.options
	var err error
	options.Pipeline.Inputs, options.Pipeline.Files, err = j.runner.AskPipelines(ctx, options.Pipeline.Inputs, options.Pipeline.Files)
	return options, err
}

// AskPipelines reads each input that is a URL. It returns the inputs as names in files that also hold those replies.
func (r *Runner) AskPipelines(ctx context.Context, inputs []string, files fs.FS) ([]string, fs.FS, error) {
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()
	names := slices.Clone(inputs)
	for i, input := range inputs {
		if !config.IsPipelineURL(input) {
			continue
		}
		r.Progress("pipeline")
		name, text, err := introspect.ReadPipeline(ctx, input)
		if err != nil {
			return nil, nil, err
		}
		names[i] = name
		files = withReply{FS: files, name: name, text: text}
	}
	return names, files, nil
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
