package debezium

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect/sink"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// deployment is the connectors that were given together.
type deployment struct {
	// connectors and sinks each have at least one.
	connectors []*connector
	sinks      []*sink.Sink
	// assumesSink is set when no sink's file was given, so that the one sink is a mirror.
	assumesSink bool
	// knowsEvolution is set when a setting says whether that mirror alters tables, as the JDBC sink has one.
	knowsEvolution bool

	release pipeline.Release
	caveats []schema.Caveat
}

func readDeployment(in pipeline.Input) (*deployment, error) {
	release, err := in.Settings.Release()
	if err != nil {
		return nil, err
	}
	d := &deployment{release: release}
	given, err := readFiles(in)
	if err != nil {
		return nil, err
	}

	// The sinks come first, since their topics tell the schema of a table that names none.
	var sources []givenConnector
	var otherSinks []string
	for _, c := range given {
		switch {
		case sourceClasses[in.Source.Family].names.MatchString(c.Class()):
			sources = append(sources, c)
		case sink.Settings(c.Class()) != nil:
			fits, err := d.addSink(in, c.Connector)
			if err != nil {
				return nil, configfile.Locate(c.File, err)
			}
			if !fits && !c.isListed {
				otherSinks = append(otherSinks, c.File)
			}
		case !c.isListed && isSourceOfDebezium(c.Class()):
			return nil, fmt.Errorf("%s: its connector is not one for %s, which the source is", c.File, in.Source.Title)
		default:
			d.passOver(c.Connector, "driftcheck does not know its class as one of this pipeline")
		}
	}
	if len(d.sinks) == 0 && len(otherSinks) > 0 {
		return nil, fmt.Errorf("%s: its sink does not write to %s, which the target is", otherSinks[0], in.Target.Title)
	}
	if len(sources) == 0 && slices.ContainsFunc(given, func(c givenConnector) bool { return c.isListed }) {
		return nil, fmt.Errorf("%s has no Debezium connector for %s, which the source is", given[0].File, in.Source.Title)
	}
	if len(d.sinks) == 0 {
		d.assumeMirror(in)
	}
	return d, d.addSources(in, sources)
}

func isSourceOfDebezium(class string) bool {
	return strings.HasPrefix(class, "io.debezium.connector.") && !strings.Contains(class, "Sink")
}

// givenConnector is a connector of one of the files.
type givenConnector struct {
	*connect.Connector
	// isListed is set when it is merely one of a worker's.
	isListed bool
}

// readFiles returns the chosen connectors, with their worker's converters.
func readFiles(in pipeline.Input) ([]givenConnector, error) {
	var given []givenConnector
	worker := pipeline.Settings{}
	for _, file := range in.Files {
		parsed, err := connect.Parse(file)
		// A folder may hold files that only mention a connector, such as a README.
		if file.InFolder && isProse(file.Name) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if len(parsed.Connectors) == 0 && parsed.Worker == nil && !file.InFolder {
			return nil, fmt.Errorf("%s: no connector.class was found in it", file.Name)
		}
		maps.Copy(worker, parsed.Worker)
		for _, c := range parsed.Connectors {
			given = append(given, givenConnector{Connector: c, isListed: parsed.IsListing})
		}
	}
	for _, key := range ofConverters {
		if in.Settings.Has(key) {
			worker[key] = in.Settings[key]
		}
	}
	if !slices.ContainsFunc(given, func(c givenConnector) bool { return c.isListed || isSource(c.Class()) }) {
		given = append(given, givenConnector{Connector: &connect.Connector{
			Settings: pipeline.Settings{"connector.class": sourceClasses[in.Source.Family].usual},
		}})
	}
	for _, c := range given {
		c.Inherit(worker)
	}
	return choose(given, in.Settings.Items(settingConnectors))
}

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".adoc", ".rst"}, strings.ToLower(path.Ext(name)))
}

func isSource(class string) bool {
	for _, known := range sourceClasses {
		if known.names.MatchString(class) {
			return true
		}
	}
	return isSourceOfDebezium(class)
}

// choose keeps the connectors that have one of the names, or all if there are none.
func choose(given []givenConnector, wanted []string) ([]givenConnector, error) {
	var names []string
	for _, c := range given {
		names = append(names, c.Name())
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return nil, configfile.Locate("", fmt.Errorf("there is no connector %s%s", name, suggest.Hint(name, names)))
		}
	}
	return slices.DeleteFunc(given, func(c givenConnector) bool {
		return len(wanted) > 0 && c.File != "" && !slices.Contains(wanted, c.Name())
	}), nil
}

// addSink reports whether the sink writes to the target's engine.
func (d *deployment) addSink(in pipeline.Input, c *connect.Connector) (fits bool, err error) {
	if in.Settings.Has(settingEvolution) && sink.Settings(c.Class()).Lists(settingEvolution) {
		c.Settings[settingEvolution] = in.Settings[settingEvolution]
	}
	k, err := sink.New(c, in.Target, d.release)
	if err != nil {
		return false, err
	}
	if k.Family != "" && in.Target.Dialect != nil && k.Family != in.Target.Family && k.Family != in.Target.Engine {
		d.passOver(c, "it does not write to "+in.Target.Title)
		return false, nil
	}
	d.sinks = append(d.sinks, k)
	return true, nil
}

func (d *deployment) passOver(c *connect.Connector, why string) {
	d.caveats = append(d.caveats, schema.Caveat{What: "the connector " + c.Name(), Why: why})
}

func (d *deployment) assumeMirror(in pipeline.Input) {
	evolution := ""
	if in.Settings.Is(settingEvolution, "basic") {
		evolution = settingEvolution + "=basic"
	}
	d.sinks = []*sink.Sink{sink.Mirror(in.Target, evolution)}
	d.assumesSink = true
	d.knowsEvolution = in.Settings.Has(settingEvolution)
	if in.Target.Dialect != nil {
		d.caveats = append(d.caveats, schema.Caveat{
			What: "the sink",
			Why:  "no known sink's file was given, so one that mirrors the source is assumed: it upserts and deletes by the key",
		})
	}
}

func (d *deployment) addSources(in pipeline.Input, sources []givenConnector) error {
	if len(sources) == 0 {
		return configfile.Locate("", fmt.Errorf("%s names no source connector", settingConnectors))
	}
	for _, given := range sources {
		for key, text := range in.Settings {
			if sourceClasses[in.Source.Family].settings().Lists(key) && !slices.Contains(ofConverters, key) {
				given.Settings[key] = text
			}
		}
		c, err := d.newConnector(in, given.Connector)
		if err != nil {
			return configfile.Locate(given.File, err)
		}
		d.connectors = append(d.connectors, c)
	}
	return nil
}

// allCaveats adds what the files leave open.
func (d *deployment) allCaveats() []schema.Caveat {
	caveats := slices.Clone(d.caveats)
	add := func(holds bool, what, why string) {
		if caveat := (schema.Caveat{What: what, Why: why}); holds && !slices.Contains(caveats, caveat) {
			caveats = append(caveats, caveat)
		}
	}
	for _, c := range d.connectors {
		add(!d.assumesSink && c.topicPrefix() == "", "which topics the sink reads, and the tables that it names after them",
			"no source connector's file gives a plain topic.prefix")
		add(c.File != "" && !c.IsEmbedded && !c.NamesConverter(), "the converters",
			"they are the worker's; give its properties file too. On their defaults, they write a column's default in place of NULL")
	}
	for _, c := range d.all() {
		add(c.UnwrapsByDefault() && !d.release.IsKnown(), "Debezium's release", option.WithFlags(option.Errorf(
			"before %s, ExtractNewRecordState drops deletes by default; give %s version=3.1 for such a one",
			connect.UnwrapKeepsDeletes, option.Settings)))
	}
	return caveats
}
