package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/schema"
)

// settings are the flags over the configuration, parsed.
type settings struct {
	options diff.Options
	// maxAge is how old a snapshot may be; 0 is any age.
	maxAge time.Duration
	// baseline is the file of accepted findings, or "".
	baseline string
	// tablesFrom names the lists whose tables are in the options, and lists is what they were read through.
	tablesFrom []string
	lists      *textfile.Files
	// caveats say that the configuration or a list may be misread.
	caveats []schema.Caveat
}

func (r *Runner) resolveSettings(configured config.Settings) (settings, error) {
	set, err := config.ParsePipelineSettings(r.Flags.Set)
	if err != nil {
		return settings{}, err
	}
	flags := r.Flags.Settings
	flags.Set = set
	layered := flags.Over(configured)
	if r.Flags.Exact {
		// What the configuration says of the pipeline is for the pair's ordinary comparison.
		layered.Pipeline = nil
		layered.Set = nil
		layered.Map = nil
	}

	var mappings []diff.Mapping
	for _, mapping := range layered.Map {
		if mapping.Source == "" {
			return settings{}, fmt.Errorf("%s: a [[map]] has no source", r.Config.Path)
		}
		mappings = append(mappings, diff.Mapping(mapping))
	}

	lists, err := textfile.NewFiles(textfile.Disk{}, layered.Encoding)
	if err != nil {
		return settings{}, err
	}

	// These mistakes do not depend on each other, so the user hears of all at once.
	horizon, horizonErr := config.ParseSpan("horizon", layered.Horizon)
	maxAge, maxAgeErr := config.ParseSpan("max-age", layered.MaxAge)
	maxLag, maxLagErr := config.ParseSpan("max-lag", layered.MaxLag)
	asOf, asOfErr := config.ParseTime("as-of", r.Flags.AsOf)
	listed, listsErr := readTableLists(lists, layered.TablesFrom)
	overListErr := r.Output.CheckFiles(layered.TablesFrom...)
	overPipelineErr := r.Output.CheckFiles(layered.Pipeline...)
	if err := errors.Join(horizonErr, maxAgeErr, maxLagErr, asOfErr, listsErr, overListErr, overPipelineErr); err != nil {
		return settings{}, err
	}

	options := diff.Options{
		Schemas:  layered.Schemas,
		Tables:   append(slices.Clip(layered.Tables), listed...), // clipped, since a fleet's jobs share the list
		Exclude:  layered.Exclude,
		Mappings: mappings,
		Pipeline: diff.Pipeline{
			Inputs:      layered.Pipeline,
			Files:       diff.Disk(),
			Settings:    layered.Set,
			Groups:      layered.Groups,
			CaptureUser: layered.CaptureUser,
			ApplyUser:   layered.ApplyUser,
		},
		Cutover:  r.Flags.Cutover,
		Exact:    r.Flags.Exact,
		MaxLag:   maxLag,
		AsOf:     asOf,
		Horizon:  horizon,
		Encoding: layered.Encoding,
		Rules:    layered.Rules,
		FailOn:   diff.Severity(layered.FailOn),
	}
	caveats := r.Config.Caveats
	if slices.ContainsFunc(listed, textfile.DependsOnEncoding) {
		caveats = slices.Concat(caveats, lists.Caveats())
	}
	return settings{
		options:    options,
		maxAge:     maxAge,
		baseline:   layered.Baseline,
		tablesFrom: layered.TablesFrom,
		lists:      lists,
		caveats:    caveats,
	}, nil
}

// WithoutPasswords returns pipeline settings, each KEY=VALUE, as they may be shown.
func WithoutPasswords(assignments []string) []string {
	shown := slices.Clone(assignments)
	for i, assignment := range shown {
		key, value, _ := strings.Cut(assignment, "=")
		if secret.MayHold(key+"=x") || secret.MayHold(value) {
			shown[i] = key + "=" + secret.Mask
		}
	}
	return shown
}

func readTableLists(files *textfile.Files, paths []string) ([]string, error) {
	var all []string
	for _, path := range paths {
		text, err := textfile.Read(files, path)
		if err != nil {
			return nil, err
		}
		// A list can be too short for its encoding to be told.
		if strings.ContainsRune(text, 0) {
			return nil, fmt.Errorf("%s holds zero bytes, as UTF-16 does; save it as UTF-8, or give --encoding", path)
		}
		tables := parseTableList(text)
		if len(tables) == 0 {
			return nil, fmt.Errorf("%s names no table; put one name or glob on each line", path)
		}
		all = append(all, tables...)
	}
	return all, nil
}

// aroundTableName is what a name brings along when it is pasted from SQL or from a wiki.
const aroundTableName = " \u00a0\t\n,;"

func parseTableList(text string) []string {
	var tables []string
	for line := range strings.Lines(text) {
		line = strings.Trim(line, aroundTableName)
		isComment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "--")
		if line != "" && !isComment {
			tables = append(tables, line)
		}
	}
	return tables
}
