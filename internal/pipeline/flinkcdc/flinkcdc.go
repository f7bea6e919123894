// Package flinkcdc reads Flink CDC's pipeline files.
package flinkcdc

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is Flink CDC.
var Product = &pipeline.Product{Kind: "flink-cdc", Recognise: recognise, Build: build,
	Settings: []string{"tables", "tables.exclude", "route-mode", "schema.change.behavior", "include.schema.changes", "exclude.schema.changes", "schema-change.enabled",
		"scan.parse.online.schema.changes.enabled", "treat-tinyint1-as-boolean.enabled", "log.mining.strategy", "version"}}

// job is one pipeline.
type job struct {
	*file
	// Settings holds the source's, the sink's and the pipeline's options together.
	pipeline.Settings
	reader           debezium.Reader
	sink, behavior   string
	include, exclude pipeline.Patterns
	routes           []rule
	transforms       []rule
	spell            func(*schema.Table) []string
	flow             *pipeline.Pipeline
}

// rule is a route or a transform.
type rule struct {
	block
	tables pipeline.Patterns
}

func build(in pipeline.Input) (flow *pipeline.Pipeline, err error) {
	j := &job{file: &file{name: "--set"}, Settings: pipeline.Settings{}}
	if len(in.Files) > 1 {
		return nil, fmt.Errorf("%s and %s are two Flink CDC pipelines; check one at a time", in.Files[0].Name, in.Files[1].Name)
	}
	for _, f := range in.Files {
		if j.file, err = parse(f); err != nil {
			return nil, err
		}
	}
	if kind := j.Source.Settings["type"]; kind != "" && !strings.HasPrefix(strings.ToLower(kind), string(in.Source.Kin)) {
		return nil, fmt.Errorf("%s: its source is of type %.20s, and the source given is %s", j.name, kind, in.Source.Engine)
	}
	embedded := pipeline.Settings{"bigint.unsigned.handling.mode": "precise", "include.unknown.datatypes": "true", "lob.enabled": "true"}
	for _, settings := range []pipeline.Settings{j.Source.Settings, j.Sink.Settings, j.Pipeline.Settings, in.Settings} {
		maps.Copy(j.Settings, settings)
		for key, setting := range settings {
			embedded[strings.TrimPrefix(key, "debezium.")] = setting
		}
	}
	if j.reader, j.sink = (debezium.Reader{Side: in.Source, Settings: embedded}), strings.ToLower(j.Sink.Settings["type"]); in.Target.Dialect != nil {
		j.sink = cmp.Or(j.sink, string(in.Target.Engine))
	}
	if err := j.compile(in); err != nil {
		return nil, fmt.Errorf("%s: %w", j.name, err)
	}
	source := pipeline.TablesOf(in.Source.Catalog)
	j.flow = &pipeline.Pipeline{Applier: "the job", Traits: debezium.Traits(in.Source), Route: j.route, Carry: j.carry, Handle: j.handle, Procedure: j.procedure,
		Err: j.timedOut, Problems: source.Stale(j.include, "source.tables", j.at(j.Source))}
	for _, r := range slices.Concat(j.routes, j.transforms) {
		for _, stale := range source.Stale(r.tables, "source-table", j.at(r.block)) {
			if !slices.ContainsFunc(j.flow.Problems, func(known pipeline.Problem) bool { return known.Table == stale.Table }) {
				j.flow.Problems = append(j.flow.Problems, stale)
			}
		}
	}
	if j.flow.Keys.PrimaryOnly = true; j.sink == "starrocks" {
		j.flow.Keyless = pipeline.Refused
	}
	return j.flow, nil
}

func (j *job) compile(in pipeline.Input) error {
	var failures [5]error
	usual := map[bool]string{true: "evolve", false: "lenient"}[j.before("3.2")]
	j.behavior, failures[0] = j.Choice("schema.change.behavior", usual, "lenient", "evolve", "try_evolve", "ignore", "exception")
	_, failures[1] = j.Choice("route-mode", "all_match", "first_match")
	j.include, failures[2] = pipeline.CompileList(j.Settings["tables"], toJava)
	j.exclude, failures[3] = pipeline.CompileList(j.Settings["tables.exclude"], toJava)
	for i, blocks := range [][]block{j.Route, j.Transform} {
		for _, b := range blocks {
			tables, err := pipeline.CompileList(b.Settings["source-table"], toJava)
			if err == nil && (len(tables.All) == 0 || i == 0 && b.Settings["sink-table"] == "") {
				err = errors.New("source-table or sink-table is missing")
			}
			if err != nil {
				failures[4] = fmt.Errorf("line %d: %w", b.line, err)
			}
			list := []*[]rule{&j.routes, &j.transforms}[i]
			*list = append(*list, rule{b, tables})
		}
	}
	j.spell = pipeline.Spellings(in.Source, j.lists()...)
	return errors.Join(failures[:]...)
}

func (j *job) lists() []pipeline.Patterns {
	lists := []pipeline.Patterns{j.include, j.exclude}
	for _, r := range slices.Concat(j.routes, j.transforms) {
		lists = append(lists, r.tables)
	}
	return lists
}

func (j *job) timedOut() error {
	if err := pipeline.TimedOut(j.lists()...); err != nil {
		return fmt.Errorf("%s: %w", j.name, err)
	}
	return nil
}

// before reports whether the job is said to run an older release. Without a version, it is the newest.
func (j *job) before(release string) bool {
	var major, minor, wantMajor, wantMinor int
	n, _ := fmt.Sscanf(j.Settings["version"], "%d.%d", &major, &minor) // anything else is no version
	_, _ = fmt.Sscanf(release, "%d.%d", &wantMajor, &wantMinor)        // a constant
	return n == 2 && (major < wantMajor || major == wantMajor && minor < wantMinor)
}

func (j *job) route(t *schema.Table) pipeline.Route {
	names := j.spell(t)
	if j.exclude.Match(names...) {
		return pipeline.Route{Excluded: true}
	}
	route := pipeline.Route{KeySetting: "primary-keys", Stages: []pipeline.Stage{{Role: pipeline.Captures, Name: "source.tables", Location: j.at(j.Source),
		Passes: len(j.include.All) == 0 || j.include.Match(names...), Fix: pipeline.Tell("add %s to source.tables, and restart from a savepoint with scan.newly-added-table.enabled", t.ID())}}}
	var shape pipeline.Delivery
	// Only the first transform that matches applies.
	if at := slices.IndexFunc(j.transforms, func(r rule) bool { return r.tables.Match(names...) }); at >= 0 {
		shape = j.transform(&route, t, j.transforms[at])
	}
	for _, r := range j.routes {
		if target, matches := r.target(t, names); matches && (len(route.Deliveries) == 0 || !j.Is("route-mode", "first_match")) {
			shape.Target, shape.Location = target, j.at(r.block)
			route.Deliveries = append(route.Deliveries, shape)
		}
	}
	if len(route.Deliveries) == 0 {
		route.Deliveries = []pipeline.Delivery{shape}
	}
	route.Problems = slices.Concat(route.Problems, j.reader.Limits(t, route.Omits), j.sinkLimits(t, route.Omits))
	return route
}

func (r rule) target(t *schema.Table, names []string) (schema.Name, bool) {
	for _, name := range names {
		for _, p := range r.tables.All {
			if !p.Match(name) {
				continue
			}
			sink := r.Settings["sink-table"]
			if symbol := r.Settings["replace-symbol"]; symbol != "" {
				sink = strings.ReplaceAll(sink, symbol, t.Name)
			} else if strings.Contains(sink, "$") {
				sink = p.Replace(name, sink)
			}
			parts := append([]string{""}, strings.Split(sink, ".")...)
			return schema.Name{Schema: parts[len(parts)-2], Name: parts[len(parts)-1]}, true
		}
	}
	return schema.Name{}, false
}

func (j *job) sinkLimits(t *schema.Table, omits func(string) bool) (problems []pipeline.Problem) {
	for i := 0; j.sink == "starrocks" && i < len(t.Columns); i++ {
		c := &t.Columns[i]
		if d := j.reader.Domain(j.reader.Catalog, c); (d.Family == value.Array || d.Family == value.Set || d.Zone == value.Offset && d.Family == value.Timestamp) && (omits == nil || !omits(c.Name)) {
			problems = append(problems, pipeline.Problem{Kind: pipeline.CannotCapture, Stops: true, Column: c.Name, Source: c.Type,
				Message: c.Name + " is " + c.Type + ", which the StarRocks sink has no type for, so the job fails.", Fix: pipeline.Tell("cast %s to STRING in a transform, or leave it out", c.Name)})
		}
	}
	return problems
}

// carry gives the values that survive Flink CDC's own types.
func (j *job) carry(c pipeline.Column) (pipeline.Hop, bool) {
	const flagSetting = "treat-tinyint1-as-boolean.enabled"
	switch d := c.Domain; {
	case d.Flag && !j.Is(flagSetting, "false"):
		return pipeline.Hop{Domain: value.Domain{Family: value.Bool}, Setting: flagSetting, Fix: pipeline.Tell("set %s: false, unless the column is a boolean", flagSetting)}, true
	case d.Family == value.Number && j.reader.Kin != schema.MySQL && (d.Scale == value.AnyScale && !strings.HasPrefix(c.Type, "FLOAT") || d.WholeDigits()+d.Scale > 38 && d.Scale <= 36):
		scale := map[bool]int{true: 19}[j.reader.Kin == schema.Oracle]
		return pipeline.Hop{Domain: value.Decimal(38, scale), Setting: fmt.Sprintf("its type DECIMAL(38, %d)", scale),
			Fix: pipeline.Tell("give %s a precision of at most 38 and a scale on the source%s", c.Name, dialect.When(scale == 0, ", or set debezium.decimal.handling.mode: string"))}, !j.reader.Is("decimal.handling.mode", "string")
	}
	return j.reader.Carry(c)
}
