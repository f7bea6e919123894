package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// job is one source, perhaps a target, and all that is known of how to judge them.
type job struct {
	*app
	sides   []introspect.Source
	options diff.Options
	maxAge  time.Duration
	// baseline is the file of accepted findings.
	baseline string
}

// newJob puts the flags over the settings from the configuration.
func (a *app) newJob(in *inputFlags, below settings, locations ...string) (*job, error) {
	flags, err := in.asSettings()
	if err != nil {
		return nil, err
	}
	s := flags.over(below)
	j := &job{app: a, baseline: s.Baseline, options: diff.Options{Schemas: s.Schemas, Tables: s.Tables, Exclude: s.Exclude, Rules: s.Rules,
		FailOn: diff.Severity(s.FailOn), Pipeline: diff.Pipeline{Inputs: s.Pipeline, Files: textfile.Disk{}, Settings: s.Set}}}
	for _, m := range s.Map {
		if j.options.Mappings = append(j.options.Mappings, diff.Mapping(m)); m.Source == "" {
			return nil, fmt.Errorf("%s: a [[map]] has no source", a.config.path)
		}
	}
	var failures [3]error
	j.options.Horizon, failures[0] = parseSpan("horizon", s.Horizon)
	j.maxAge, failures[1] = parseSpan("max-age", s.MaxAge)
	j.options.AsOf, failures[2] = parseTime("as-of", in.asOf)
	if err := errors.Join(append(failures[:], j.readTableLists(s.TablesFrom), a.spare(s.TablesFrom...), a.spare(s.Pipeline...))...); err != nil {
		return nil, err
	}
	for i, location := range locations {
		source, err := a.config.source(location)
		if err == nil {
			err = a.spareScripts(source.Location)
		}
		if err != nil {
			return nil, err
		}
		j.sides = append(j.sides, j.complete(source, i == 1, in.charsets[i]))
	}
	return j, nil
}

func (j *job) readTableLists(paths []string) error {
	for _, path := range paths {
		text, err := textfile.Read(textfile.Disk{}, path)
		if err != nil {
			return err
		}
		before := len(j.options.Tables)
		for line := range strings.Lines(text) {
			if line = strings.Trim(line, " \t\n,;"); line != "" && line[0] != '#' && !strings.HasPrefix(line, "--") {
				j.options.Tables = append(j.options.Tables, line)
			}
		}
		if len(j.options.Tables) == before {
			return fmt.Errorf("%s names no table; put one name or glob on each line", path)
		}
	}
	return nil
}

// complete tells a source how much of it is wanted.
func (j *job) complete(source introspect.Source, isTarget bool, charset string) introspect.Source {
	role := map[bool]string{false: "source", true: "target"}[isTarget]
	source.Charset, source.Stdin, source.AskPassword = cmp.Or(charset, source.Charset), j.stdin, j.passwordPrompt()
	source.Progress = func(step string) { j.progress.show(role + ": " + step) }
	for _, setting := range j.options.Schemas {
		from, to, paired := strings.Cut(setting, "=")
		switch {
		case !isTarget:
			source.Schemas = append(source.Schemas, from)
		case paired:
			source.Schemas = append(source.Schemas, to)
		default:
			source.OtherSchemas = append(source.OtherSchemas, from)
		}
	}
	// Where tables are renamed or named by a pipeline, all of them have to be seen.
	if len(j.options.Mappings)+len(j.options.Pipeline.Inputs) == 0 {
		source.Tables = j.options.Tables
	}
	return source
}

// load reads the source and, if the job has one, the target.
func (j *job) load(ctx context.Context) (source, target *schema.Catalog, err error) {
	ctx, cancel := j.reading(ctx)
	defer cancel()
	if len(j.sides) == 1 {
		source, err = introspect.Load(ctx, j.sides[0])
	} else {
		source, target, err = introspect.LoadPair(ctx, j.sides[0], j.sides[1])
	}
	for i, cat := range []*schema.Catalog{source, target} {
		if cat != nil && j.maxAge > 0 && !j.sides[i].IsLive() && !cat.ReadAt.IsZero() && time.Since(cat.ReadAt) > j.maxAge {
			err = fmt.Errorf("%s was read on %s, which is longer ago than --max-age allows; take a new snapshot", cat.Name, cat.ReadAt.Format(time.RFC3339))
		}
	}
	return source, target, err
}

// parseSpan reads a duration, which may be in days or weeks.
func parseSpan(name, text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	span, err := time.ParseDuration(text)
	if hours := map[byte]float64{'d': 24, 'w': 7 * 24}[text[len(text)-1]]; hours > 0 {
		var n float64
		n, err = strconv.ParseFloat(text[:len(text)-1], 64)
		span = time.Duration(min(n*hours, 1e6) * float64(time.Hour))
	}
	if err != nil || span < 0 {
		return 0, fmt.Errorf("%s %q is not a length of time; write it like 45d, 12h or 5m", name, text)
	}
	return max(span, time.Nanosecond), nil
}

func parseTime(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if text == "now" {
		return time.Now().UTC().Truncate(time.Second), nil
	}
	moment, ok := value.ParseTime(text)
	if !ok {
		return moment, fmt.Errorf("--%s %q is not a time; write it like 2026-03-01 or 2026-03-01T10:00:00Z", name, text)
	}
	return moment, nil
}
