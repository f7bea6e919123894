package diff

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Compare reports what is lost, corrupted or stopped on the way from source to
// target. An error means that nothing could be checked.
func Compare(source, target *schema.Catalog, options Options) (*Report, error) {
	if source == nil || target == nil {
		return nil, errors.New("a comparison needs two catalogs")
	}
	return judge(source, target, options)
}

// Check reports whether a source is fit for capture, with no target to compare it with.
func Check(source *schema.Catalog, options Options) (*Report, error) {
	if source == nil {
		return nil, errors.New("a check needs a catalog")
	}
	return judge(source, nil, options)
}

func judge(source, target *schema.Catalog, options Options) (*Report, error) {
	described := make(chan [2]*Side, 1)
	go func() { described <- [2]*Side{describeSide(source), describeSide(target)} }()
	r, err := newRun(source, target, options)
	if err == nil {
		err = r.examine()
	}
	sides := <-described
	if err != nil {
		return nil, err
	}
	r.fillReport()
	r.report.covers = r.coverage(r.src, r.tgt)
	r.report.Source, r.report.Target = sides[0], sides[1]
	return r.report, nil
}

// run is one comparison in progress.
type run struct {
	options Options
	scope
	// tgt is nil when only the source is checked.
	src, tgt *side
	flow     *pipeline.Pipeline
	asOf     time.Time
	horizon  time.Time

	captures []*capture
	// planning is set in a plan. Then created holds the tables that its change makes, and
	// predates, if not nil, recognises the findings that were there before and are left alone.
	planning bool
	created  map[schema.Name]bool
	predates func(*Finding) bool
	// fed holds the source tables that go into each target table.
	fed  map[*schema.Table][]*capture
	fits map[[2]*value.Domain][]value.Loss

	// spareLinks is the last pair's, for the next one to use again.
	spareLinks []link

	fixes fixer
	// referenced holds the target tables whose keys a foreign key depends on.
	referenced map[string]bool
	// rule is the one that is running; found is what all have found.
	rule   *rule
	active []*rule
	found  []*Finding
	report *Report
}

func newRun(source, target *schema.Catalog, options Options) (r *run, err error) {
	r = &run{options: options, fed: map[*schema.Table][]*capture{}, fits: map[[2]*value.Domain][]value.Loss{}, report: newReport(options.FailOn)}
	if err := options.validate(); err != nil {
		return nil, err
	}
	if r.src, err = newSide(source, pipeline.OnSource); err != nil {
		return nil, err
	}
	r.asOf = cmp.Or(options.AsOf, source.ReadAt)
	if target != nil {
		if r.tgt, err = newSide(target, pipeline.OnTarget); err != nil {
			return nil, err
		}
		r.asOf = cmp.Or(r.asOf, target.ReadAt)
	}
	r.horizon = r.asOf.Add(cmp.Or(options.Horizon, defaultHorizon))
	for _, rule := range rules {
		if options.Rules[rule.ID] != Off {
			r.active = append(r.active, rule)
		}
	}
	if r.flow, err = loadPipeline(options.Pipeline, r.src, r.tgt); err != nil {
		return nil, err
	}
	return r, r.chooseSchemas()
}

// examine runs the rules.
func (r *run) examine() error {
	if err := r.match(); err != nil {
		return err
	}
	r.each(func(rule *rule) { call(rule.server, r) })
	r.reportProblems(nil, r.flow.Problems)
	for _, c := range r.captures {
		r.judgeTable(c)
	}
	r.each(func(rule *rule) { call(rule.whole, r) })
	r.fixes.finish(r)
	r.noteAssumptions()
	return nil
}

func (r *run) each(do func(*rule)) {
	for _, r.rule = range r.active {
		do(r.rule)
	}
}

func call[T any](check func(T), subject T) {
	if check != nil {
		check(subject)
	}
}

// judgeTable runs the rules on one source table. Its pairs come first, because
// a target's key adds to what the source has to log.
func (r *run) judgeTable(c *capture) {
	before := len(r.found)
	r.each(func(rule *rule) { call(rule.route, c) })
	if c.flows() {
		c.readKey()
		for i := range c.arrivals {
			r.judgeArrival(c, &c.arrivals[i])
		}
		r.each(func(rule *rule) { call(rule.table, c) })
	}
	if !c.route.Excluded && c.blockedAt() == nil {
		r.reportProblems(c, c.route.Problems)
	}
	if len(r.found) > before && len(c.arrivals) == 0 {
		r.report.Drifted = append(r.report.Drifted, Match{Source: c.table})
	}
}

func (r *run) judgeArrival(c *capture, a *arrival) {
	before := len(r.found)
	match := Match{Source: c.table, Target: a.table}
	p := &pair{capture: c, arrival: a}
	r.each(func(rule *rule) { call(rule.arrival, p) })
	if a.table != nil {
		p.linkColumns()
		p.readKey()
		r.each(func(rule *rule) {
			call(rule.pair, p)
			for i := 0; rule.column != nil && i < len(p.links); i++ {
				if p.links[i].source != nil && p.links[i].target != nil {
					rule.column(&p.links[i])
				}
			}
		})
		p.fixColumns()
		for _, fix := range p.afterColumns {
			fix()
		}
	}
	if len(r.found) > before {
		for i := 0; i < len(c.table.Columns) && a.table != nil; i++ {
			match.Columns = append(match.Columns, p.links[i].position)
		}
		r.report.Drifted = append(r.report.Drifted, match)
	}
	if a.table != nil {
		r.spareLinks = p.links
	}
}

// add records a finding of the running rule.
func (r *run) add(f Finding) *Finding {
	f.Rule = r.rule.ID
	if f.Severity == Info && f.Effect == "" {
		f.Effect = None
	}
	r.found = append(r.found, &f)
	return &f
}

func (r *run) fillReport() {
	report, settings := r.report, &r.report.Settings
	report.Findings = make([]Finding, len(r.found))
	for i, f := range r.found {
		f.Severity, f.Fingerprint = cmp.Or(r.options.Rules[f.Rule], f.Severity), f.fingerprint()
		if f.probe != nil {
			f.Probe = r.src.CountQuery(*f.probe, 0)
		}
		report.Findings[i] = *f
	}
	for _, c := range r.captures {
		if !c.route.Excluded {
			report.Summary.Tables++
			report.Summary.Columns += len(c.table.Columns)
		}
		if len(c.route.Stages) > 0 || c.route.Excluded && r.flow.Kind != "" {
			report.Routes = append(report.Routes, c.describeRoute())
		}
		if all := (schema.Name{Schema: c.table.Schema, Name: "*"}).String(); len(r.options.Tables) == 0 && !slices.Contains(settings.Scope, all) {
			settings.Scope = append(settings.Scope, all)
		}
	}
	settings.Pipeline, report.severities = r.flow.Kind, r.options.Rules
	settings.record(r.options)
	report.settle()
}

// noteAssumptions lists what the catalogs and the pipeline leave unknown.
func (r *run) noteAssumptions() {
	for _, s := range []*side{r.src, r.tgt} {
		if s == nil {
			continue
		}
		for _, caveat := range s.catalog.Caveats {
			r.report.notChecked(caveat.What+" on the "+string(s.place), "%s", caveat.Why)
		}
		if r.tgt == nil || s.CharsetName == nil {
			continue
		}
		assumed := false
		for key, d := range s.domains {
			name := cmp.Or(key[1], s.catalog.Charset)
			assumed = assumed || d.Family == value.Text && (name == "" || s.FindCharset(name) == nil)
		}
		if what := "the " + string(s.place) + "'s character set"; assumed && s.catalog.Charset == "" {
			r.report.notChecked(what, "its DDL states none, so Unicode is assumed; give --%s-charset", s.place)
		} else if assumed {
			r.report.notChecked(what, "driftcheck does not know one that it uses, so Unicode is assumed")
		}
	}
	for _, caveat := range r.flow.Caveats {
		r.report.notChecked(caveat.What, "%s", caveat.Why)
	}
}
