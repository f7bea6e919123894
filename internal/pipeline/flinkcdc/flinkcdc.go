// Package flinkcdc reads Flink CDC's pipeline files.
//
// A job takes a table through source.tables, then the first transform that matches it, then
// every route that does. Its sources embed Debezium, so what they can read of a table is
// asked of a debezium.Reader. Each value then has one of Flink CDC's own types, and the sinks
// differ in what they make of that: see sinks.go and convert.go.
package flinkcdc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/tablelist"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is Flink CDC.
var Product = &pipeline.Product{
	Kind:      "flink-cdc",
	Recognise: recognise,
	Files:     "a Flink CDC pipeline",
	Build:     build,
	Settings: []string{
		"tables", "tables.exclude", "route-mode",
		"schema.change.behavior", "include.schema.changes", "exclude.schema.changes", "schema-change.enabled",
		"scan.parse.online.schema.changes.enabled", "treat-tinyint1-as-boolean.enabled", "log.mining.strategy", "version",
		"scan.binlog.newly-added-table.enabled", settingChunkKey, settingStartup, "debezium.lob.enabled",
	},
}

// debeziumPrefix starts the options of the source that go to the Debezium which it embeds.
const debeziumPrefix = "debezium."

// job is one pipeline.
type job struct {
	file   file
	source pipeline.Side
	// settings holds the source's, the sink's and the pipeline's options together.
	settings pipeline.Settings
	// connector holds the settings of the embedded Debezium.
	connector   pipeline.Settings
	reader      debezium.Reader
	publication debezium.Publication
	sink        string
	release     pipeline.Release
	// behavior is schema.change.behavior.
	behavior string

	include    javaregexp.List
	exclude    javaregexp.List
	routes     []rule
	transforms []rule
	qualifier  tablelist.Qualifier

	// built is kept since routing a table can add a caveat to it.
	built *pipeline.Pipeline
}

// rule is a route or a transform.
type rule struct {
	settings pipeline.Settings
	location schema.Location
	tables   javaregexp.List
	// exact is how a route matches in newer releases: in its own letter case, and against the table's whole id.
	exact *javaregexp.Pattern
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	parsed, err := readFile(in)
	if err != nil {
		return nil, err
	}

	j := newJob(in, parsed)
	if err := j.compile(); err != nil {
		return nil, configfile.Locate(parsed.name, err)
	}

	j.built = &pipeline.Pipeline{
		Applier:    "the job",
		Traits:     j.traits(),
		Attachment: j.attachment(),
		Caveats:    j.timeZoneCaveats(),
		Route:      j.route,
		React:      j.react,
		Err:        j.timedOut,
		Handle:     j.handle,
		Procedure:  j.procedure,
		Problems:   slices.Concat(j.staleNames(), j.reviewSettings(), j.uncapturedTables()),
	}
	return j.built, nil
}

func (j *job) traits() pipeline.Traits {
	traits := j.reader.Traits()
	// MySQL's first unique key stands in for a primary key.
	traits.Keys.PrimaryOnly = j.source.Family != schema.MySQL
	if j.sink == starRocksSink || j.needsOwnKey() {
		traits.Keyless = pipeline.Refused
	}
	// It demands the whole old row in any case.
	traits.WritesPlaceholders = false
	traits.IgnoresColumnNames = j.writesByPosition()
	traits.FillsRequired = j.fitsRows()
	if j.writesByPosition() {
		traits.Binding = pipeline.ByPosition
	}
	return traits
}

// readFile returns the job's one file, or an empty one if there is none.
func readFile(in pipeline.Input) (file, error) {
	if len(in.Files) == 0 {
		return file{}, nil
	}
	if len(in.Files) > 1 {
		return file{}, fmt.Errorf("%s and %s are two Flink CDC pipelines; check one at a time", in.Files[0].Name, in.Files[1].Name)
	}

	parsed, err := parse(in.Files[0])
	if err != nil {
		return file{}, err
	}
	sourceType := parsed.Source.settings["type"]
	if sourceType != "" && !strings.HasPrefix(strings.ToLower(sourceType), string(in.Source.Family)) {
		return file{}, fmt.Errorf("%s: its source is of type %.20s, and the source given is %s",
			parsed.name, sourceType, in.Source.Engine)
	}
	return parsed, nil
}

func newJob(in pipeline.Input, parsed file) *job {
	settings := pipeline.Settings{}
	// These are where Flink CDC does not share the limits of Debezium's defaults.
	connector := pipeline.Settings{
		"bigint.unsigned.handling.mode": "precise",
		"plugin.name":                   cmp.Or(parsed.Source.settings["decoding.plugin.name"], "pgoutput"),
	}
	for _, layer := range []pipeline.Settings{parsed.Source.settings, parsed.Sink.settings, parsed.Pipeline.settings, in.Settings} {
		for key, text := range layer {
			settings[key] = text
			connector[strings.TrimPrefix(key, debeziumPrefix)] = text
		}
	}

	sink := strings.ToLower(parsed.Sink.settings["type"])
	if sink == "" && in.Target.Dialect != nil {
		sink = string(in.Target.Engine)
	}

	return &job{
		file:      parsed,
		source:    in.Source,
		settings:  settings,
		connector: connector,
		reader:    debezium.NewReader(in.Source, connector),
		sink:      sink,
	}
}

// compile checks the settings and reads the patterns.
func (j *job) compile() error {
	var releaseErr error
	j.release, releaseErr = j.settings.Release()
	defaultBehavior := lenient
	if j.release.Before(lenientByDefault) {
		defaultBehavior = evolve
	}

	var behaviorErr, includeErr, excludeErr error
	j.behavior, behaviorErr = j.settings.Choice("schema.change.behavior",
		defaultBehavior, lenient, evolve, tryEvolve, ignore, exception)
	_, routeModeErr := j.settings.Choice("route-mode", "all_match", "first_match")
	j.include, includeErr = compileTables(j.settings["tables"])
	j.exclude, excludeErr = compileTables(j.settings["tables.exclude"])
	// The Debezium that it embeds is 1.9, which has no others.
	_, strategyErr := j.connector.Choice("log.mining.strategy", "online_catalog", "redo_log_catalog")
	err := errors.Join(releaseErr, behaviorErr, routeModeErr, includeErr, excludeErr, strategyErr,
		j.checkEventTags(), j.compileRules())
	if err != nil {
		return err
	}

	j.publication = j.reader.Publication(j.file.locate(j.file.Source))
	j.qualifier = tablelist.NewQualifier(j.source, j.lists()...)
	return nil
}

var errIncompleteRule = errors.New("source-table or sink-table is missing")

// compileRules reads the routes and transforms, and returns the last one's fault.
func (j *job) compileRules() error {
	var failure error
	compile := func(b block, hasSink bool) rule {
		tables, err := compileTables(b.settings[objectSourceTable])
		if err == nil && (tables.IsEmpty() || !hasSink) {
			err = errIncompleteRule
		}
		if err != nil {
			failure = fmt.Errorf("line %d: %w", b.line, err)
		}
		return rule{settings: b.settings, location: j.file.locate(b), tables: tables}
	}

	for _, b := range j.file.Route {
		route := compile(b, b.settings["sink-table"] != "")
		if !j.release.Before(routesMatchExactly) {
			route.exact, _ = compileRoute(b.settings[objectSourceTable]) // a pattern that it refuses matches nothing
		}
		j.routes = append(j.routes, route)
	}
	for _, b := range j.file.Transform {
		j.transforms = append(j.transforms, compile(b, true)) // a transform needs no sink-table
	}
	return failure
}

// lists returns all of the job's patterns.
func (j *job) lists() []javaregexp.List {
	lists := []javaregexp.List{j.include, j.exclude}
	for _, r := range slices.Concat(j.routes, j.transforms) {
		lists = append(lists, r.tables)
	}
	return lists
}

// staleNames reports the tables that the file names and the source lacks; a rule does not report one again.
func (j *job) staleNames() []pipeline.Problem {
	source := pipeline.TablesOf(j.source.Catalog)
	problems := tablelist.Stale(j.include, source, objectTables, j.file.locate(j.file.Source))
	for _, r := range slices.Concat(j.routes, j.transforms) {
		for _, stale := range tablelist.Stale(r.tables, source, objectSourceTable, r.location) {
			reported := slices.ContainsFunc(problems, func(other pipeline.Problem) bool { return other.Table == stale.Table })
			if !reported {
				problems = append(problems, stale)
			}
		}
	}
	return problems
}

func (j *job) timedOut() error {
	if err := javaregexp.TimedOut(j.lists()...); err != nil {
		return configfile.Locate(j.file.name, err)
	}
	return nil
}
