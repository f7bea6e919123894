// Package postgreslogical describes PostgreSQL's own logical replication.
package postgreslogical

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is logical replication.
var Product = &pipeline.Product{Kind: "postgres-logical", Build: build,
	Settings: []string{"publication", "subscription", "binary", "publish_via_partition_root", "wal_level"}}

type subscription struct {
	pipeline.Input
	publications []publication
	// targets holds the target's tables and partitions.
	targets         map[schema.Name]*schema.Table
	binary, viaRoot bool
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	if err := in.Needs("postgres-logical", schema.Postgres); err != nil {
		return nil, err
	}
	binary, binaryErr := in.Settings.Switch("binary")
	viaRoot, rootErr := in.Settings.Switch("publish_via_partition_root")
	level, levelErr := in.Settings.Choice("wal_level", "", "logical", "replica", "minimal")
	if err := errors.Join(binaryErr, rootErr, levelErr); err != nil {
		return nil, err
	}
	s := &subscription{Input: in, binary: binary, viaRoot: viaRoot, targets: map[schema.Name]*schema.Table{}}
	logging := in.Source.Catalog.Logging
	logging.WALLevel = cmp.Or(level, logging.WALLevel)
	flow := &pipeline.Pipeline{Applier: "the subscription", Route: s.route, Convert: s.convert, React: react, Logged: s.logged, Handle: s.handle, Procedure: s.procedure, Server: &logging,
		Traits: pipeline.Traits{Binding: pipeline.ByName, Keys: pipeline.KeyPolicy{FromLog: true}, Keyless: pipeline.MatchesEqual, Lookup: pipeline.ByIdentity,
			Triggers: schema.Off, Cascades: schema.Off, ExactNames: true, AsText: true, OverridesIdentity: true}}
	var names []string
	wanted := pipeline.SplitList(in.Settings["publication"])
	for _, p := range in.Source.Catalog.Publications {
		if names = append(names, p.Name); len(wanted) == 0 || slices.Contains(wanted, p.Name) {
			s.publications, flow.SendsGenerated = append(s.publications, indexed(p)), flow.SendsGenerated || p.Generated
			flow.Problems = append(flow.Problems, omissions(p)...)
		}
	}
	for _, name := range wanted {
		if len(names) > 0 && !slices.Contains(names, name) {
			return nil, fmt.Errorf("the source has no publication %s%s", name, suggest.Hint(name, names))
		}
	}
	if len(s.publications) == 0 {
		s.publications = []publication{{Publication: schema.Publication{AllTables: true}}}
		flow.Caveats = append(flow.Caveats, schema.Caveat{What: "publications", Why: "the source has none, so one for all tables is assumed"})
	}
	for i := 0; in.Target.Catalog != nil && i < len(in.Target.Catalog.Tables); i++ {
		t := in.Target.Catalog.Tables[i]
		for _, name := range append(partitionsOf(t, false), full(t.ID())) {
			s.targets[name] = t
		}
	}
	return flow, nil
}

func react(f dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	switch f {
	case dialect.NoColumn, dialect.WritesGenerated:
		return dialect.Reaction{Code: `"is missing replicated column"`}
	case dialect.NoTable, dialect.KeyUnmapped:
		return dialect.Reaction{Code: "SQLSTATE 55000"}
	}
	return usual
}

// convert knows what one type's input function makes of another's output.
func (s *subscription) convert(source, target pipeline.Column) (c pipeline.Conversion) {
	from, to := source.Domain, target.Domain
	for from.Family == value.Array && to.Family == value.Array {
		from, to = from.Elements[0].Domain, to.Elements[0].Domain
	}
	number := func(d value.Domain) bool { return d.Family == value.Number || d.Family == value.Float }
	switch {
	case s.binary && !sameBinaryForm(source, target):
		return pipeline.Conversion{Refused: "has another type on the target, and the subscription has binary = true", Exact: true}
	case from.Family == value.Bool && (number(to) || to.Family == value.Bits), source.Type == "money" && number(to) && target.Type != "money",
		from.Family == value.Array && to.Family == value.JSON:
		return pipeline.Conversion{Refused: "is printed in a form that the target's type does not parse", Code: "SQLSTATE 22P02", Exact: true}
	case from.Family == value.Bits && number(to), (from.Family == value.UUID || from.Family == value.Bits) && to.Family == value.Binary:
		c.Altered, c.Exact = "is printed as text, and the target stores those digits and not the value", true
	case from.Family == value.Timestamp && from.Clock && to.Family == value.Time, from.Family == value.Binary && to.Family == value.Text && to.Chars == 0:
		c.Silently = "is stored in part or in its printed form"
	case number(from) && to.Family == value.JSON, to.Family == value.Binary && from.Family != value.Text && from.Family != value.Binary:
		c.Parses = true
	}
	return c
}

func sameBinaryForm(source, target pipeline.Column) bool {
	from, _ := dialect.SplitType(source.Type)
	to, _ := dialect.SplitType(target.Type)
	return from == to || source.Domain.Family == value.Text && target.Domain.Family == value.Text || source.Domain.Family == value.Enum && target.Domain.Family == value.Enum
}

func (s *subscription) handle(e pipeline.Event) pipeline.Verdict {
	listed := s.listing(e.Table)
	if dropped, isDrop := e.Op.(change.DropColumn); isDrop && (slices.Contains(listed.columns, dropped.Name) || catalog.Mentions(listed.where, dropped.Name)) {
		return pipeline.Verdict{Handling: pipeline.Breaks, Why: "the source refuses to drop a column that publication " + listed.by + " names",
			Cure: "with ALTER PUBLICATION " + listed.by + " SET TABLE, take " + dropped.Name + " out of its column list and row filter"}
	}
	if e.Kind == pipeline.Truncate && listed.sends("truncate") {
		return pipeline.Verdict{Handling: pipeline.Carried, Verbatim: true, Why: "the publication sends truncates"}
	}
	return pipeline.Ignore("logical replication carries no DDL")
}

func (s *subscription) procedure(touched []pipeline.Touched) (p pipeline.Procedure) {
	p.CatchUp = []pipeline.Step{{On: pipeline.ByOperator, Run: "wait until the subscription has caught up", Why: "rows in the old shape may still be on their way",
		Verify: "on the source, confirmed_flush_lsn in pg_replication_slots has passed what pg_current_wal_lsn() gave at the start of this step"}}
	for _, t := range touched {
		if t.After == nil {
			continue
		}
		grown := t.Before == nil || t.Before.ID() != t.After.ID() || !s.listing(t.After).viaRoot && len(partitionsOf(t.After, true)) > len(partitionsOf(t.Before, true))
		if listed := s.listing(t.After); !listed.found && t.Before == nil {
			p.Adjust = append(p.Adjust, s.publish(t.After)[0])
		}
		p.Loads = p.Loads || grown
	}
	if p.Loads {
		name := s.Settings["subscription"]
		p.Adjust = append(p.Adjust, pipeline.Step{On: pipeline.OnTarget, Incomplete: name == "", Why: "a subscription learns of a new table or partition only then, and copies its rows",
			Run:    "ALTER SUBSCRIPTION " + cmp.Or(dialect.When(name != "", s.Source.Quote(name)), "<subscription>") + " REFRESH PUBLICATION",
			Verify: "srsubstate in pg_subscription_rel is r for every table"})
	}
	return p
}
