package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/program/columnpool"
	"github.com/driftcheck/driftcheck/internal/program/heap"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// job is one source, perhaps a target, and all that is known of how to judge them.
type job struct {
	runner   *Runner
	settings settings

	source introspect.Source
	// target is nil for a job that has none.
	target *introspect.Source
}

// newJob finds the mistakes in the settings and the sides, and connects to nothing.
func (r *Runner) newJob(configured config.Settings, sides config.Sides) (*job, error) {
	settings, err := r.resolveSettings(configured)
	if err != nil {
		return nil, err
	}
	j := &job{runner: r, settings: settings}

	source, err := r.resolveSide(sides.Source)
	if err != nil {
		return nil, err
	}
	j.source = j.asSource(source)

	if sides.HasTarget {
		target, err := r.resolveSide(sides.Target)
		if err != nil {
			return nil, err
		}
		j.target = new(j.asTarget(target))
	}
	return j, nil
}

func (r *Runner) resolveSide(argument string) (introspect.Source, error) {
	side, err := r.Config.Source(argument)
	if err != nil {
		return introspect.Source{}, err
	}
	return side, r.Output.CheckScripts(side.Location)
}

// asSource tells the source how much of it is wanted.
func (j *job) asSource(side introspect.Source) introspect.Source {
	side.Charset = cmp.Or(j.runner.Flags.SourceCharset, side.Charset)
	side.Encoding = j.encodingOf(side, j.runner.Flags.SourceEncoding)
	for _, setting := range j.settings.options.Schemas {
		sourceSchema, _, _ := strings.Cut(setting, "=")
		side.Schemas = append(side.Schemas, sourceSchema)
	}
	return j.asEitherSide(side, "source")
}

// asTarget tells the target how much of it is wanted.
func (j *job) asTarget(side introspect.Source) introspect.Source {
	side.Charset = cmp.Or(j.runner.Flags.TargetCharset, side.Charset)
	side.Encoding = j.encodingOf(side, j.runner.Flags.TargetEncoding)
	for _, setting := range j.settings.options.Schemas {
		sourceSchema, targetSchema, paired := strings.Cut(setting, "=")
		if paired {
			side.Schemas = append(side.Schemas, targetSchema)
		} else {
			// The target may have a schema of the same name, or else its URL decides.
			side.OtherSchemas = append(side.OtherSchemas, sourceSchema)
		}
	}
	side.MayBeEmpty = true
	return j.asEitherSide(side, "target")
}

// encodingOf lets the flags win over the file, and in each the side's own setting over the general one.
func (j *job) encodingOf(side introspect.Source, flagOfSide string) string {
	return cmp.Or(flagOfSide, j.runner.Flags.Settings.Encoding, side.Encoding, j.settings.options.Encoding)
}

func (j *job) asEitherSide(side introspect.Source, role string) introspect.Source {
	side.Stdin = j.runner.Stdin
	side.Cutover = j.runner.Flags.Cutover
	side.Exact = j.runner.Flags.Exact
	side.AskPassword = j.runner.AskPassword
	side.Progress = func(step string) { j.runner.Progress(role + ": " + step) }

	// Where tables are renamed or named by a pipeline, all of them have to be seen.
	options := j.settings.options
	if len(options.Mappings) == 0 && len(options.Pipeline.Inputs) == 0 {
		side.Tables = options.Tables
	}
	return side
}

// report does all of the job but its baseline.
func (j *job) report(ctx context.Context, judge Judge) (*diff.Report, error) {
	probed, err := j.probedDatabase()
	if err != nil {
		return nil, err
	}
	options, err := j.askPipeline(ctx)
	if err != nil {
		return nil, err
	}
	source, target, err := j.load(ctx)
	if err != nil {
		return nil, err
	}
	heap.Settle()
	j.runner.Progress("comparing")
	report, err := judge(source, target, options)
	if err == nil && probed != nil {
		err = j.probe(ctx, *probed, report)
	}

	// A judge takes no context, so an interrupt during its work shows only here.
	if err := errors.Join(err, context.Cause(ctx)); err != nil {
		return nil, j.settings.lists.Explain(err)
	}
	report.NotChecked = append(report.NotChecked, j.settings.caveats...)
	report.Settings.Set = WithoutPasswords(report.Settings.Set)
	return report, nil
}

// unchecked is the report of a job that failed. It names the sides as a report of its success would.
func (j *job) unchecked(err error) *diff.Report {
	report := diff.Unchecked("", secret.Hide(option.WithFlags(err)))
	report.Source = &diff.Side{Name: j.source.Label()}
	if j.target != nil {
		report.Target = &diff.Side{Name: j.target.Label()}
	}
	return report
}

// load reads the source and, if the job has one, the target.
func (j *job) load(ctx context.Context) (source, target *schema.Catalog, err error) {
	ctx, cancel := j.runner.withTimeout(ctx)
	defer cancel()

	if j.target == nil {
		source, err = introspect.Load(ctx, j.source)
		if err != nil {
			return nil, nil, err
		}
		return source, nil, j.checkAge(j.source, source)
	}

	source, target, err = introspect.LoadPair(columnpool.Share(ctx), j.source, *j.target)
	if err != nil {
		return nil, nil, err
	}
	if err := j.checkAge(*j.target, target); err != nil {
		return nil, nil, err
	}
	return source, target, j.checkAge(j.source, source)
}

// checkAge refuses a snapshot that is too old. DDL has no age.
func (j *job) checkAge(side introspect.Source, catalog *schema.Catalog) error {
	hasAge := !side.IsLive() && !catalog.ReadAt.IsZero()
	if !hasAge || j.settings.maxAge == 0 || time.Since(catalog.ReadAt) <= j.settings.maxAge {
		return nil
	}
	return fmt.Errorf("%s was read on %s, which is longer ago than --max-age allows; take a new snapshot",
		catalog.Name, catalog.ReadAt.Format(time.RFC3339))
}
