package health

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

// checkHealthy takes a pair that replicates on default settings.
func checkHealthy(t *testing.T, p *pair) {
	rowsArrive(p)
	report := p.compare()
	for _, f := range report.Findings {
		if f.Severity != diff.Info {
			t.Errorf("%s: %s", describe(f), f.Message)
		}
	}
	isUp := func(stream diff.Stream) bool { return stream.Running && stream.LagBytes != nil }
	if len(report.Streams) == 0 || !isUp(report.Streams[0]) {
		t.Errorf("got the streams %+v", report.Streams)
	}
	if whyNotChecked(report, "the pipeline's state") != "" {
		t.Errorf("the state was read, and yet: %+v", report.NotChecked)
	}

	p.scenario.options = func(options *diff.Options) { options.Pipeline = diff.Pipeline{} }
	if why := whyNotChecked(p.compare(), "the pipeline"); !strings.Contains(why, "--pipeline "+p.kind) {
		t.Errorf("with no pipeline named, the report says %q", why)
	}
}

func whyNotChecked(report *diff.Report, what string) string {
	for _, caveat := range report.NotChecked {
		if caveat.What == what {
			return caveat.Why
		}
	}
	return ""
}

// checkLeastGrants reads both sides as {login}, and then runs the grants that the report asks for, of which one is given.
func checkLeastGrants(t *testing.T, p *pair, wanted string) {
	rowsArrive(p)
	source := p.source
	target := p.target
	p.source = source.As(p.login())
	p.target = target.As(p.login())
	report := p.compare()
	if report.Summary.Error+report.Summary.Warning > 0 {
		t.Errorf("a refusal must be no finding: %+v", report.Findings)
	}

	grants := p.grantWhatIsAskedFor(source, target)
	if !slices.Contains(grants, wanted) {
		t.Errorf("the report asks for %q, and not for %q", grants, wanted)
	}
	// A replica's login is known only now, so its rights are asked for in a second round.
	p.grantWhatIsAskedFor(source, target)
	if more := p.grantWhatIsAskedFor(source, target); len(more) > 0 {
		t.Errorf("the report still asks for %q", more)
	}
}

func (p *pair) grantWhatIsAskedFor(administrators ...dbtest.Database) []string {
	var grants []string
	for _, caveat := range p.compare().NotChecked {
		grant, isRefusal := strings.CutPrefix(caveat.Why, "the login may not read it; ")
		if !isRefusal {
			continue
		}
		grants = append(grants, grant)
		for _, db := range administrators {
			db.Exec(p.t, grant)
		}
	}
	return grants
}
