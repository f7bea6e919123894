package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/schema"
)

// noteAssumptions lists what the catalogs and the pipeline leave unknown.
func (r *runner) noteAssumptions() {
	result := r.result
	c := result.Comparison
	for _, side := range c.Sides() {
		for _, caveat := range side.Catalog.Caveats {
			caveat.What = fmt.Sprintf("%s on the %s", caveat.What, side.Place)
			result.NotChecked.Keep(caveat)
		}
		if !r.assumesUnicode[side] {
			continue
		}
		why := "driftcheck does not know one that it uses, so Unicode is assumed"
		if side.Catalog.Charset == "" {
			why = fmt.Sprintf("its DDL states none, so Unicode is assumed; give --%s-charset", side.Place)
		}
		result.NotChecked.Add(fmt.Sprintf("the %s's character set", side.Place), why)
	}
	for _, caveat := range c.Pipeline.Caveats {
		result.NotChecked.Add(caveat.What, caveat.Why)
	}
}

// noteUnknownState lists what is not known of the running servers and the pipeline.
func (r *runner) noteUnknownState(ofServers []schema.Caveat) {
	c := r.result.Comparison
	notChecked := &r.result.NotChecked
	for _, caveat := range ofServers {
		notChecked.Add(caveat.What, caveat.Why)
	}
	for _, side := range c.Sides() {
		if side.Catalog.Reading > 0 {
			notChecked.Add(fmt.Sprintf("the state of the %s's server and tables", side.Place),
				"an earlier release stored it, and read less; take a new snapshot")
		}
	}
	if c.Pipeline.Kind != "" && !c.Pipeline.KnowsState {
		notChecked.Add("the pipeline's state", "nothing that was read says whether it runs, or how far it is behind")
	}
}
