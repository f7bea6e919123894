package pipeline

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Neutral is the pipeline that stands in when none is named. It assumes the worst that
// ordinary pipelines do.
func Neutral() *Pipeline {
	neutral := &Pipeline{
		Traits: Traits{
			UnloggedCascades:      CascadesUnjudged,
			MayDropUnknownColumns: true,
			MaySuppressTriggers:   true,
			TakesAnyLoggedKey:     true,
		},
	}
	neutral.Handle = func(Event) Verdict { return Ignore("no pipeline is named, so DDL replication is taken to be off") }
	neutral.FillDefaults()
	return neutral
}

// FillDefaults gives the neutral behaviour to each function that a product left out.
// Convert and Relog stay nil, since callers do something else without them.
func (p *Pipeline) FillDefaults() {
	if p.Route == nil {
		p.Route = func(*schema.Table) Route { return Route{} }
	}
	if p.React == nil {
		p.React = func(_ dialect.Fault, _ *Delivery, usual dialect.Reaction) dialect.Reaction { return usual }
	}
	if p.Logged == nil {
		p.Logged = func(_ *schema.Table, fromCatalog dialect.Logged) dialect.Logged { return fromCatalog }
	}
	if p.NameKey == nil {
		p.NameKey = func(_, _ schema.Name, _ []string) []Step { return nil }
	}
	if p.OwnsTable == nil {
		p.OwnsTable = func(*schema.Table) bool { return false }
	}
	if p.Err == nil {
		p.Err = func() error { return nil }
	}
	if p.Handle == nil {
		p.Handle = ignoreEveryChange
	}
	if p.Procedure == nil {
		p.Procedure = p.admitAndWait
	}
}

func ignoreEveryChange(Event) Verdict {
	return Ignore("the pipeline is not known to carry DDL")
}

// admitAndWait lets new tables through the stages that block them, and waits for the target.
func (p *Pipeline) admitAndWait(touched []Touched) Procedure {
	return Procedure{
		Adjust:  StepsToAdmit(touched, p.Route),
		CatchUp: WaitFor("wait until the target has caught up", "a row written on the source now has arrived"),
	}
}
