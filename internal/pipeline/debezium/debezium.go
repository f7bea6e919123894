// Package debezium reads the configuration of Debezium's source connectors and its JDBC sink.
package debezium

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is Debezium.
var Product = &pipeline.Product{Kind: "debezium", Build: build,
	Recognise: func(f pipeline.File) bool { return connectorClass.MatchString(f.Text) },
	Settings: []string{"database.include.list", "database.exclude.list", "schema.include.list", "schema.exclude.list", "table.include.list", "table.exclude.list",
		"column.include.list", "column.exclude.list", "message.key.columns", "log.mining.strategy", "lob.enabled", "database.connection.adapter",
		"bigint.unsigned.handling.mode", "decimal.handling.mode", "time.precision.mode", "include.unknown.datatypes", "skipped.operations",
		"schema.history.internal.store.only.captured.tables.ddl", "schema.evolution"}}

// choices keeps a misspelt --set value from passing for the default.
var choices = map[string][]string{"lob.enabled": {"false", "true"}, "include.unknown.datatypes": {"false", "true"},
	"bigint.unsigned.handling.mode": {"long", "precise"}, "decimal.handling.mode": {"precise", "double", "string"}}

var classes = map[schema.Engine]*regexp.Regexp{
	schema.Oracle: regexp.MustCompile(`\.oracle\.`), schema.MySQL: regexp.MustCompile(`\.(mysql|mariadb)\.`), schema.Postgres: regexp.MustCompile(`\.postgresql\.`)}

// connector is one source connector.
type connector struct {
	Reader
	at schema.Location
	// The lists, by their level: schema, table and column.
	include, exclude [3]pipeline.Patterns
	keys             []customKey
	spell            func(*schema.Table) []string
	// listed holds the columns that column.include.list names plainly, by their table in lower case.
	listed map[string][]string
	// expected holds the target's tables.
	expected *pipeline.Tables
}

type customKey struct {
	tables  pipeline.Patterns
	columns []string
}

type deployment struct {
	connectors []*connector
	// sink holds the JDBC sink's settings; nil if the sink is not known.
	sink pipeline.Settings
	flow *pipeline.Pipeline
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	class := classes[in.Source.Kin]
	if class == nil {
		return nil, fmt.Errorf("debezium has no connector for %s", in.Source.Engine)
	}
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		if _, err := in.Settings.Choice(key, choices[key]...); err != nil {
			return nil, err
		}
	}
	d := &deployment{flow: &pipeline.Pipeline{Applier: "the sink", Traits: Traits(in.Source)}}
	for _, f := range in.Files {
		found, err := parse(f)
		if err != nil {
			return nil, err
		}
		before := len(d.connectors)
		for _, settings := range found {
			switch name := settings["connector.class"]; {
			case strings.Contains(name, "JdbcSink"):
				d.sink, before = settings, -1
			case class.MatchString(name):
				err = errors.Join(err, d.add(in, settings, f.Name))
			case connectorClass.MatchString(name):
				err = fmt.Errorf("%s: its connector is not one for %s, which the source is", f.Name, in.Source.Title)
			}
		}
		if err == nil && before == len(d.connectors) && !f.InFolder {
			err = fmt.Errorf("%s: no connector.class was found in it", f.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(d.connectors) == 0 {
		if err := d.add(in, pipeline.Settings{}, ""); err != nil {
			return nil, err
		}
	}
	if evolution := in.Settings["schema.evolution"]; evolution != "" {
		d.sink = pipeline.Settings{"schema.evolution": evolution}
	}
	_, evolutionErr := d.sink.Choice("schema.evolution", "none", "basic", "validate-only")
	_, strategyErr := d.connectors[0].Choice("log.mining.strategy", "online_catalog", "redo_log_catalog", "hybrid", "dictionary_from_file")
	flow := d.flow
	flow.Route, flow.Carry, flow.Handle, flow.Procedure, flow.Err, flow.React = d.route, d.connectors[0].Carry, d.handle, d.procedure, d.timedOut, d.react
	return flow, errors.Join(evolutionErr, strategyErr)
}

func (d *deployment) add(in pipeline.Input, settings pipeline.Settings, file string) error {
	maps.Copy(settings, in.Settings)
	c := &connector{Reader: Reader{in.Source, settings}, at: schema.Location{File: file}}
	top := map[bool]string{true: "database", false: "schema"}[in.Source.Kin == schema.MySQL]
	for level, name := range []string{top, "table", "column"} {
		include, exclude := cmp.Or(settings[name+".include.list"], settings[name+".whitelist"]), cmp.Or(settings[name+".exclude.list"], settings[name+".blacklist"])
		if include != "" && exclude != "" {
			return fmt.Errorf("%s: %s.include.list and %[2]s.exclude.list are both set, which the connector refuses", cmp.Or(file, "--set"), name)
		}
		if strings.Contains(include+exclude, "${") {
			d.unevaluated(c, name+" list", "has a placeholder, so every "+name+" is taken to be captured")
			continue
		}
		var failures [2]error
		c.include[level], failures[0] = pipeline.CompileList(include, nil)
		c.exclude[level], failures[1] = pipeline.CompileList(exclude, nil)
		if err := errors.Join(failures[:]...); err != nil {
			return fmt.Errorf("%s: the %s list: %w", cmp.Or(file, "--set"), name, err)
		}
	}
	keys, source := settings["message.key.columns"], pipeline.TablesOf(in.Source.Catalog)
	if strings.Contains(keys, "${") {
		d.unevaluated(c, "message.key.columns", "has a placeholder, so each table is taken to have its own key")
		keys = ""
	}
	for entry := range strings.SplitSeq(keys, ";") {
		at := strings.LastIndex(entry, ":")
		tables, err := pipeline.CompileList(entry[:max(at, 0)], nil)
		if strings.TrimSpace(entry) != "" && (err != nil || at < 0) {
			return fmt.Errorf("%s: message.key.columns must read table:column,column;table:column", cmp.Or(file, "--set"))
		}
		c.keys = append(c.keys, customKey{tables, pipeline.SplitList(entry[at+1:])})
		d.flow.Problems = append(d.flow.Problems, source.Stale(tables, "message.key.columns", c.at)...)
	}
	c.listed = map[string][]string{}
	for _, p := range c.include[2].All {
		if at := strings.LastIndex(p.Literal, "."); at > 0 {
			table := strings.ToLower(p.Literal[:at])
			c.listed[table] = append(c.listed[table], p.Literal[at+1:])
		}
	}
	if in.Target.Catalog != nil {
		c.expected = new(pipeline.TablesOf(in.Target.Catalog))
	}
	c.spell, d.connectors = pipeline.Spellings(in.Source, c.lists()...), append(d.connectors, c)
	d.flow.Problems = append(d.flow.Problems, source.Stale(c.include[1], "table.include.list", c.at)...)
	d.review(c)
	return nil
}

func (c *connector) lists() []pipeline.Patterns {
	lists := slices.Concat(c.include[:], c.exclude[:])
	for _, key := range c.keys {
		lists = append(lists, key.tables)
	}
	return lists
}

func (d *deployment) unevaluated(c *connector, setting, why string) {
	d.flow.Problems = append(d.flow.Problems, pipeline.Problem{Kind: pipeline.CannotEvaluate, Doubtful: true, Object: setting, Source: setting, Location: c.at,
		Message: "The " + setting + " " + why + "."})
}

// review reports the settings that change or drop events.
func (d *deployment) review(c *connector) {
	for _, name := range c.List("transforms") {
		if class := c.Settings["transforms."+name+".type"]; !strings.HasSuffix(class, "ExtractNewRecordState") {
			d.unevaluated(c, "transform "+name, "can rename or drop fields and reroute topics, and driftcheck does not evaluate it")
		}
	}
	skipped := slices.DeleteFunc(c.List("skipped.operations"), func(op string) bool { return op == "t" || op == "none" })
	if len(skipped) > 0 {
		d.flow.Problems = append(d.flow.Problems, pipeline.Problem{Kind: pipeline.LeavesOut, Doubtful: true, Object: "skipped.operations", Source: strings.Join(skipped, ","), Location: c.at,
			Message: "skipped.operations has " + strings.Join(skipped, ", ") + ", so those changes never reach the target."})
	}
	if c.Is("snapshot.mode", "initial_only") {
		d.flow.Problems = append(d.flow.Problems, pipeline.Problem{Kind: pipeline.LeavesOut, Doubtful: true, Object: "snapshot.mode", Source: "initial_only", Location: c.at,
			Message: "snapshot.mode is initial_only, so no change after the snapshot reaches the target."})
	}
	if c.Is("log.mining.strategy", "hybrid") && c.Is("lob.enabled", "true") {
		d.flow.Problems = append(d.flow.Problems, pipeline.Problem{Kind: pipeline.CannotCapture, Stops: true, Object: "log.mining.strategy", Source: "hybrid", Location: c.at,
			Message: "The connector does not start with log.mining.strategy=hybrid and lob.enabled=true."})
	}
}

func (d *deployment) timedOut() (err error) {
	for _, c := range d.connectors {
		if err := pipeline.TimedOut(c.lists()...); err != nil {
			return fmt.Errorf("%s: %w", cmp.Or(c.at.File, "--set"), err)
		}
	}
	return nil
}

func (d *deployment) route(t *schema.Table) (route pipeline.Route) {
	for i, c := range d.connectors {
		if own := c.route(t); i == 0 || route.Excluded || !own.Excluded && own.Stages[0].Passes && !route.Stages[0].Passes {
			route = own
		}
	}
	return route
}

func (c *connector) route(t *schema.Table) pipeline.Route {
	names := c.spell(t)
	passes := func(level int, names ...string) bool {
		return len(c.include[level].All) == 0 || c.include[level].Match(names...)
	}
	if t.Schema != "" && c.exclude[0].Match(t.Schema) || c.exclude[1].Match(names...) {
		return pipeline.Route{Excluded: true}
	}
	if t.Schema != "" && !passes(0, t.Schema) {
		// Another schema is out of scope, unless something expects its table.
		if !c.include[1].Names(names...) && (c.expected == nil || !c.expected.Has(t.ID())) {
			return pipeline.Route{Excluded: true}
		}
		list := map[bool]string{true: "database", false: "schema"}[c.Kin == schema.MySQL] + ".include.list"
		return pipeline.Route{Stages: []pipeline.Stage{{Role: pipeline.Captures, Name: list, Location: c.at, Fix: pipeline.Tell("add %s to %s", t.Schema, list)}}}
	}
	route := pipeline.Route{KeySetting: "message.key.columns", Location: c.at, Stages: []pipeline.Stage{{Role: pipeline.Captures, Name: "table.include.list", Passes: passes(1, names...),
		Location: c.at, Fix: pipeline.Tell("add %s to table.include.list, and take an incremental snapshot of it", strings.ReplaceAll(t.ID().String(), ".", `\.`))}}}
	if len(c.include[2].All)+len(c.exclude[2].All) > 0 {
		route.Omits = func(column string) bool {
			qualified := make([]string, len(names))
			for i, name := range names {
				qualified[i] = name + "." + column
			}
			return !passes(2, qualified...) || c.exclude[2].Match(qualified...)
		}
	}
	for _, name := range names {
		route.Names = append(route.Names, c.listed[strings.ToLower(name)]...)
	}
	if publication := c.unpublished(t); publication != "" && route.Stages[0].Passes {
		route.Stages[0] = pipeline.Stage{Role: pipeline.Captures, Name: "publication " + publication, Location: c.at,
			Fix: pipeline.Tell("add %s to publication %s, and take an incremental snapshot of it", t.ID(), publication)}
	}
	for _, key := range c.keys {
		if key.tables.Match(names...) {
			route.Key = append(route.Key, key.columns...)
		}
	}
	route.Problems = c.Limits(t, route.Omits)
	return route
}

// unpublished names the connector's publication if that exists, lacks the table, and is not kept up by the connector.
func (c *connector) unpublished(t *schema.Table) string {
	name, owner := cmp.Or(c.Settings["publication.name"], "dbz_publication"), cmp.Or(t.Schema, "public")
	if !c.Is("plugin.name", "pgoutput") || c.Is("publication.autocreate.mode", "filtered") || t.Partitioning != nil {
		return ""
	}
	lists := func(entry schema.PublishedTable) bool {
		return entry.Table.Name == t.Name && cmp.Or(entry.Table.Schema, "public") == owner
	}
	for _, p := range c.Catalog.Publications {
		if p.Name == name && !p.AllTables && !slices.Contains(p.Schemas, owner) && !slices.ContainsFunc(p.Tables, lists) {
			return name
		}
	}
	return ""
}

func (d *deployment) react(f dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	if f == dialect.NoColumn && d.sink == nil && usual.Silently == "" {
		return dialect.Reaction{Silently: "stops the sink, or else is dropped"}
	}
	return usual
}
