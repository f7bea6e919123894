// Package flinkcdc reads Flink CDC's pipeline files.
//
// A job takes a table through source.tables, then the first transform that matches it, then
// every route that does. Its sources embed Debezium, so what they can read of a table is
// asked of a debezium.Reader.
package flinkcdc

import (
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
	},
}

// Fingerprints hash these texts, so they are frozen.
const (
	objectTables      = "source.tables"
	objectSourceTable = "source-table"
	objectPrimaryKeys = "primary-keys"
	objectProjection  = "projection"
	hopBoolean        = "treat-tinyint1-as-boolean.enabled"
	hopDecimal        = "its type DECIMAL(38, %d)"
)

// The variants of problems.
const (
	variantComputedColumn = "computed-column"
	variantSinkType       = "sink-type"
)

// The sinks that behave in their own ways, by their type in the file.
const (
	starRocksSink = "starrocks"
	dorisSink     = "doris"
	icebergSink   = "iceberg"
)

// job is one pipeline.
type job struct {
	file   file
	source pipeline.Side
	// settings holds the source's, the sink's and the pipeline's options together.
	settings pipeline.Settings
	// connector holds the settings of the embedded Debezium.
	connector pipeline.Settings
	reader    debezium.Reader
	sink      string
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

	traits := j.reader.Traits()
	traits.Keys.PrimaryOnly = true
	if j.sink == starRocksSink {
		traits.Keyless = pipeline.Refused
	}

	j.built = &pipeline.Pipeline{
		Applier:    "the job",
		Traits:     traits,
		Attachment: j.attachment(),
		Caveats:    j.timeZoneCaveats(),
		Route:      j.route,
		Narrows:    j.narrows,
		Err:        j.timedOut,
		Handle:     j.handle,
		Procedure:  j.procedure,
		Problems:   j.staleNames(),
	}
	return j.built, nil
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
		"include.unknown.datatypes":     "true",
		"lob.enabled":                   "true",
	}
	for _, layer := range []pipeline.Settings{parsed.Source.settings, parsed.Sink.settings, parsed.Pipeline.settings, in.Settings} {
		for key, text := range layer {
			settings[key] = text
			connector[strings.TrimPrefix(key, "debezium.")] = text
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
	defaultBehavior := lenient
	if j.runsBefore(lenientByDefault) {
		defaultBehavior = evolve
	}

	var behaviorErr, includeErr, excludeErr error
	j.behavior, behaviorErr = j.settings.Choice("schema.change.behavior",
		defaultBehavior, lenient, evolve, tryEvolve, ignore, exception)
	_, routeModeErr := j.settings.Choice("route-mode", "all_match", "first_match")
	j.include, includeErr = compileTables(j.settings["tables"])
	j.exclude, excludeErr = compileTables(j.settings["tables.exclude"])
	rulesErr := j.compileRules()
	if err := errors.Join(behaviorErr, routeModeErr, includeErr, excludeErr, rulesErr); err != nil {
		return err
	}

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
		j.routes = append(j.routes, compile(b, b.settings["sink-table"] != ""))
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
