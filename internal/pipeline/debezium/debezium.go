// Package debezium reads the configuration of Debezium's source connectors, and follows each table into the sinks.
//
// A deployment is any number of source connectors and sinks. Each connector that captures a table
// starts a stream of it. The stream passes that connector's transforms and converters, and then
// those of each sink that reads its topic; the packages connect and sink have those stages. With no
// sink's file, one that mirrors the source is assumed.
//
// [Reader] holds what the connector's engine can read of a source, whatever runs it, so the products
// that embed Debezium use it too.
package debezium

import (
	"fmt"
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is Debezium.
var Product = &pipeline.Product{
	Kind:      "debezium",
	Recognise: connect.Recognise,
	Files:     "a Debezium connector's configuration",
	Build:     build,
	Settings: slices.Concat(ofConverters, []string{
		"database.include.list", "database.exclude.list",
		"schema.include.list", "schema.exclude.list",
		"table.include.list", "table.exclude.list",
		"column.include.list", "column.exclude.list",
		"message.key.columns", "topic.prefix",
		"log.mining.strategy", "lob.enabled", "database.connection.adapter",
		"bigint.unsigned.handling.mode", "decimal.handling.mode", "time.precision.mode", "include.unknown.datatypes",
		"skipped.operations", "schema.history.internal.store.only.captured.tables.ddl",
		settingEvolution, settingVersion, settingConnectors,
	}),
}

// The settings that belong to no source connector.
const (
	settingEvolution = "schema.evolution"
	settingVersion   = "version"
	// settingConnectors chooses connectors by their names.
	settingConnectors = "connectors"
)

// ofConverters stand in for a worker's file.
var ofConverters = []string{
	"value.converter", "value.converter.replace.null.with.default", "value.converter.ignore.default.for.nullables",
}

// choices keep a misspelt value from passing for the default, which is the first.
var choices = map[string][]string{
	"bigint.unsigned.handling.mode": {"long", "precise"},
	"decimal.handling.mode":         {"precise", "double", "string"},
	"include.unknown.datatypes":     {"false", "true"},
	"lob.enabled":                   {"false", "true"},
	"time.precision.mode": {
		"adaptive_time_microseconds", "adaptive", "connect", "isostring", "microseconds", "nanoseconds",
	},
	settingEvolution: {"none", "basic", "validate-only"},
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	if sourceClasses[in.Source.Family].names == nil {
		return nil, fmt.Errorf("debezium has no connector for %s", in.Source.Engine)
	}
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		if _, err := in.Settings.Choice(key, choices[key]...); err != nil {
			return nil, err
		}
	}
	d, err := readDeployment(in)
	if err != nil {
		return nil, err
	}

	// Some faults of a setting show only in a stream that meets it. They are reported once, and not with each table.
	if len(in.Files) > 0 {
		for _, table := range in.Source.Catalog.Tables {
			d.route(table)
		}
	}
	built := &pipeline.Pipeline{
		Applier:    "the sink",
		Traits:     d.traits(),
		Attachment: d.attachment(),
		Route:      d.route,
		React:      d.react,
		Logged:     d.logged,
		OwnsTable:  d.ownsTable,
		Err:        d.timedOut,
		Handle:     d.handle,
		Procedure:  d.procedure,
		Problems:   d.problems(),
		Caveats:    d.allCaveats(),
	}
	d.reportState(built)
	return built, nil
}

func (d *deployment) traits() pipeline.Traits {
	first := d.connectors[0].reader
	traits := first.Traits()
	for _, c := range d.connectors {
		traits.WritesPlaceholders = traits.WritesPlaceholders || c.reader.Traits().WritesPlaceholders
	}
	for _, k := range d.sinks {
		if k.NeedsKey {
			traits.Keyless = pipeline.Refused
		}
		traits.SendsGenerated = traits.SendsGenerated || k.WritesEveryField && first.source.LogsGenerated
	}
	return traits
}

// all returns the source connectors and the sinks.
func (d *deployment) all() []*connect.Connector {
	var all []*connect.Connector
	for _, c := range d.connectors {
		all = append(all, c.Connector)
	}
	for _, k := range d.sinks {
		all = append(all, k.Connector)
	}
	return all
}

func (d *deployment) problems() []pipeline.Problem {
	var problems []pipeline.Problem
	var files []string
	unknown := map[string][]settinglist.Unknown{}
	for _, c := range d.all() {
		problems = slices.Concat(problems, c.Problems, c.Down())
		if !slices.Contains(files, c.File) {
			files = append(files, c.File)
		}
		unknown[c.File] = append(unknown[c.File], c.Unknown()...)
	}
	for _, file := range files {
		problems = append(problems, settinglist.Report(unknown[file], schema.Location{File: file})...)
	}
	return problems
}

// reportState passes on what a worker has said of the connectors.
func (d *deployment) reportState(built *pipeline.Pipeline) {
	for _, c := range d.all() {
		if c.Status != nil {
			built.Processes = append(built.Processes, pipeline.Process{Name: c.Name(), Kind: "connector", Running: c.Runs()})
		}
	}
	if len(built.Processes) > 0 {
		built.KnowsState = true
		built.Caveats = append(built.Caveats, schema.Caveat{What: "how far the sink is behind", Why: "Kafka Connect does not tell"})
	}
}

func (d *deployment) timedOut() error {
	for _, c := range d.connectors {
		if err := javaregexp.TimedOut(c.lists()...); err != nil {
			return configfile.Locate(c.File, err)
		}
	}
	for _, c := range d.all() {
		if err := c.Err(); err != nil {
			return err
		}
	}
	return nil
}

// react hedges on a missing column where the sink is not known: the JDBC sink stops, but others drop the value.
func (d *deployment) react(fault dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	if fault != dialect.NoColumn || usual.Silently != "" {
		return usual
	}
	switch k := d.sinks[0]; {
	case d.assumesSink && !d.knowsEvolution:
		return dialect.Reaction{Silently: "stops the sink, or else is dropped"}
	case !d.assumesSink && !k.WritesEveryField:
		return dialect.Reaction{Silently: "is dropped"}
	default:
		return usual
	}
}

func (d *deployment) ownsTable(table *schema.Table) bool {
	return slices.ContainsFunc(d.connectors, func(c *connector) bool { return c.signalsBy(table) })
}

func (d *deployment) logged(table *schema.Table, logged dialect.Logged) dialect.Logged {
	for _, c := range d.connectors {
		if c.fullIdentity.Match(c.qualifier.Names(table)...) {
			logged.All = true
			logged.Columns = nil
		}
	}
	return logged
}
