package goldengate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/option"
)

// share is the part of a table's rows that FILTER (@RANGE (number, total)) takes. The zero value is no such filter.
type share struct {
	number, total int
}

// mostShares is far above any real split. It keeps a mistyped total from being counted through.
const mostShares = 1000

func parseShare(filter []token) share {
	const numbers = 2
	at := slices.IndexFunc(filter, func(t token) bool { return t.is("@RANGE") })
	if at < 0 {
		return share{}
	}
	inside, _ := cutBrackets(filter[at+1:])
	arguments := without(inside, ",")
	if len(arguments) < numbers {
		return share{}
	}
	number, numberErr := strconv.Atoi(arguments[0].text)
	total, totalErr := strconv.Atoi(arguments[1].text)
	if numberErr != nil || totalErr != nil || total > mostShares {
		return share{}
	}
	return share{number: number, total: total}
}

// checkShares is given the statements that send a table to one place, and finds the rows that none of them takes.
func (r *router) checkShares(selections []selection) {
	first := selections[0]
	total := first.statement.share.total
	taken := map[int]bool{}
	for _, selected := range selections {
		if selected.statement.share.total != total {
			return
		}
		taken[selected.statement.share.number] = true
	}
	var missing []string
	for number := 1; number <= total; number++ {
		if !taken[number] {
			missing = append(missing, strconv.Itoa(number))
		}
	}
	if len(missing) == 0 {
		return
	}
	listed := strings.Join(missing, factSeparator)
	r.report(pipeline.Problem{
		Kind:    pipeline.LeavesOut,
		Variant: variantMissingShare,
		// One file alone may be given without its siblings.
		Doubtful: len(r.deployment.processes[first.process.role]) == 1,
		Object:   objectRange,
		Source:   listed,
		Location: first.statement.at,
		Message: fmt.Sprintf("%s is split by @RANGE into %d shares, and no statement takes share %s. Those rows never arrive.",
			r.table.Name, total, listed),
		Fix: pipeline.Tell("add the missing share, or give the file of the process that has it"),
	})
}

// checkReplicats is given the MAPs that select a table.
func (r *router) checkReplicats(selections []selection) {
	d := r.deployment
	rest := slices.Clone(selections)
	for len(rest) > 0 {
		first := rest[0]
		goesElsewhere := func(other selection) bool {
			isOtherDatabase := !d.isChosen && other.process.destination() != first.process.destination()
			return isOtherDatabase || other.statement.targetFor(r.name, d.folding) != first.statement.targetFor(r.name, d.folding)
		}
		together := slices.DeleteFunc(slices.Clone(rest), goesElsewhere)
		rest = slices.DeleteFunc(rest, func(other selection) bool { return !goesElsewhere(other) })
		r.checkShares(together)
		r.checkAppliedTwice(together)
	}
	r.checkOtherLogins(selections)
}

// checkAppliedTwice finds two Replicats that write the same rows into one table.
func (r *router) checkAppliedTwice(together []selection) {
	for i, later := range together {
		for _, earlier := range together[:i] {
			a := earlier.statement
			b := later.statement
			takeSameRows := !a.hasFilter && !b.hasFilter || a.share.total > 0 && a.share == b.share
			if earlier.process == later.process || !takeSameRows {
				continue
			}
			// Wildcards in Replicats that each read a trail of their own are usual, and sound.
			readOneTrail := r.readOneTrail(earlier.process, later.process)
			if readOneTrail || !a.source.isWildcard() && !b.source.isWildcard() {
				r.reportAppliedTwice(earlier, later, readOneTrail)
				return
			}
		}
	}
}

func (r *router) readOneTrail(a, b *process) bool {
	d := r.deployment
	if d.trailReadBy(a) != "" && d.trailReadBy(b) != "" {
		return d.trailReadBy(a) == d.trailReadBy(b)
	}
	extracts := d.processes[pipeline.Captures]
	return len(extracts) == 1 && len(extracts[0].trails) == 1 && len(d.processes[pipeline.Relays]) <= 1
}

func (r *router) reportAppliedTwice(earlier, later selection, readOneTrail bool) {
	r.report(pipeline.Problem{
		Kind:     pipeline.HarmfulSetting,
		Variant:  variantAppliedTwice,
		Doubtful: !readOneTrail || later.process.destination() == "",
		Stops:    len(uniqueColumnLists(r.table)) > 0 && !later.statement.options.errors.hidesDuplicates(),
		Object:   later.process.title(),
		Source:   earlier.process.title(),
		Location: later.statement.at,
		Message: fmt.Sprintf("%s and %s both apply %s to one table, so each insert comes twice.",
			earlier.process.title(), later.process.title(), r.table.Name),
		Fix: pipeline.Tell("keep %s out of one of them with MAPEXCLUDE", r.table.Name),
	})
}

// checkOtherLogins finds a table that reaches only some of the databases, any of which could be the target.
func (r *router) checkOtherLogins(selections []selection) {
	d := r.deployment
	if d.isChosen || d.target.Catalog == nil {
		return
	}
	for _, p := range d.processes[pipeline.Applies] {
		hasIt := slices.ContainsFunc(selections, func(s selection) bool { return s.process.destination() == p.destination() })
		if hasIt || p.statementForSchema(r.name.Schema) == nil || len(p.exclusions.matching(r.name)) > 0 {
			continue
		}
		r.report(pipeline.Problem{
			Kind:     pipeline.NeverApplied,
			Variant:  variantOtherLogin,
			Doubtful: true,
			Object:   p.title(),
			Source:   factLeftOut,
			Location: p.at,
			Message: fmt.Sprintf("%s maps %s, and %s, which has another login, does not. The files do not say which feeds this target.",
				selections[0].process.title(), r.table.Name, p.title()),
			Fix: pipeline.Tell("%s", option.WithFlags(option.Errorf("name this target's Replicats with %s", option.Groups))),
		})
		return
	}
}
