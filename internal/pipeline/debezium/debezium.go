// Package debezium reads the configuration of Debezium's source connectors and its JDBC sink.
//
// A deployment is any number of source connectors, and at most one sink. A table takes the
// route of the first connector that captures it; the first connector's settings stand for all
// in what concerns values and DDL. [Reader] holds what the connector's engine can read of a
// source, whatever runs it, so the products that embed Debezium use it too.
package debezium

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is Debezium.
var Product = &pipeline.Product{
	Kind:      "debezium",
	Recognise: func(file pipeline.File) bool { return knownClass.MatchString(file.Text) },
	Files:     "a Debezium connector's configuration",
	Build:     build,
	Settings: []string{
		"database.include.list", "database.exclude.list",
		"schema.include.list", "schema.exclude.list",
		"table.include.list", "table.exclude.list",
		"column.include.list", "column.exclude.list",
		"message.key.columns",
		"log.mining.strategy", "lob.enabled", "database.connection.adapter",
		"bigint.unsigned.handling.mode", "decimal.handling.mode", "time.precision.mode", "include.unknown.datatypes",
		"skipped.operations", "schema.history.internal.store.only.captured.tables.ddl", "schema.evolution",
	},
}

// choices keep a misspelt value from passing for the default, which is the first.
var choices = map[string][]string{
	"bigint.unsigned.handling.mode": {"long", "precise"},
	"decimal.handling.mode":         {"precise", "double", "string"},
	"include.unknown.datatypes":     {"false", "true"},
	"lob.enabled":                   {"false", "true"},
}

var (
	knownClass    = regexp.MustCompile(`io\.debezium\.connector\.|JdbcSinkConnector`)
	sourceClasses = map[schema.Engine]*regexp.Regexp{
		schema.Oracle:   regexp.MustCompile(`\.oracle\.`),
		schema.MySQL:    regexp.MustCompile(`\.(mysql|mariadb)\.`),
		schema.Postgres: regexp.MustCompile(`\.postgresql\.`),
	}
)

// deployment is the connectors that were given together.
type deployment struct {
	// connectors has at least one.
	connectors []*connector
	// sink holds the JDBC sink's settings; nil if the sink is not known.
	sink pipeline.Settings
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	if sourceClasses[in.Source.Family] == nil {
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

	var problems []pipeline.Problem
	for _, c := range d.connectors {
		problems = append(problems, c.problems...)
	}
	return &pipeline.Pipeline{
		Applier:    "the sink",
		Traits:     d.reader().Traits(),
		Attachment: d.attachment(),
		Route:      d.route,
		React:      d.react,
		Narrows:    d.reader().Narrows,
		Err:        d.timedOut,
		Handle:     d.handle,
		Procedure:  d.procedure,
		Problems:   problems,
	}, nil
}

func readDeployment(in pipeline.Input) (*deployment, error) {
	d := &deployment{}
	for _, file := range in.Files {
		if err := d.addFile(in, file); err != nil {
			return nil, err
		}
	}
	if len(d.connectors) == 0 {
		if err := d.addConnector(in, pipeline.Settings{}, ""); err != nil {
			return nil, err
		}
	}
	if evolution := in.Settings["schema.evolution"]; evolution != "" {
		d.sink = pipeline.Settings{"schema.evolution": evolution}
	}

	_, evolutionErr := d.sink.Choice("schema.evolution", "none", "basic", "validate-only")
	_, strategyErr := d.reader().settings.Choice("log.mining.strategy",
		"online_catalog", "redo_log_catalog", "hybrid", "dictionary_from_file")
	if err := errors.Join(evolutionErr, strategyErr); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *deployment) addFile(in pipeline.Input, file pipeline.File) error {
	configurations, err := parse(file)
	if err != nil {
		return err
	}

	found := false
	var failure error
	for _, settings := range configurations {
		switch class := settings["connector.class"]; {
		case strings.Contains(class, "JdbcSink"):
			found = true
			d.sink = settings
		case sourceClasses[in.Source.Family].MatchString(class):
			found = true
			failure = errors.Join(failure, d.addConnector(in, settings, file.Name))
		case knownClass.MatchString(class):
			failure = fmt.Errorf("%s: its connector is not one for %s, which the source is", file.Name, in.Source.Title)
		}
	}
	if failure != nil {
		return failure
	}

	// A folder may hold files that only mention a connector, such as a README.
	if !found && !file.InFolder {
		return fmt.Errorf("%s: no connector.class was found in it", file.Name)
	}
	return nil
}

func (d *deployment) addConnector(in pipeline.Input, settings pipeline.Settings, file string) error {
	maps.Copy(settings, in.Settings)
	c, err := newConnector(in, settings, file)
	if err != nil {
		return configfile.Locate(file, err)
	}
	d.connectors = append(d.connectors, c)
	return nil
}

// reader is that of the first connector, which stands for all.
func (d *deployment) reader() Reader { return d.connectors[0].reader }

func (d *deployment) timedOut() error {
	for _, c := range d.connectors {
		if err := javaregexp.TimedOut(c.lists()...); err != nil {
			return configfile.Locate(c.location.File, err)
		}
	}
	return nil
}

// react hedges on a missing column: the JDBC sink stops, but other sinks drop the value.
func (d *deployment) react(fault dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	if fault == dialect.NoColumn && d.sink == nil && usual.Silently == "" {
		return dialect.Reaction{Silently: "stops the sink, or else is dropped"}
	}
	return usual
}
