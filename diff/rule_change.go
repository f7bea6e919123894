package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var changeIgnored = &rule{
	Rule: Rule{ID: "change-ignored", Default: "error; warning if it depends on the rows",
		Summary: "A planned change does harm that the schemas will not show",
		Problem: "A truncate, a dropped partition, a new column's default and a converted value change rows without logging them. A rename that arrives as a new column or table leaves the old values behind.",
		Cure:    "Make the same change on the target, in the runbook's order, or load the rows again."},
}

var changeRefused = &rule{
	Rule: Rule{ID: "change-refused", Default: "error; warning if it only may fail",
		Summary: "The pipeline or the target fails on a planned statement",
		Problem: "The statement has run on the source by then, so the pipeline stays down until the target is mended by hand.",
		Cure:    "Reword the statement, or make the pipeline pass it by and change the target yourself."},
}

var changeNeedsDrain = &rule{
	Rule: Rule{ID: "change-needs-drain", Default: "error; warning if the pipeline's settings are not known",
		Summary: "Log that is unread when a planned change runs would be misdecoded",
		Problem: "A record has column numbers. One that was written before the change and is read after it gets the wrong names, or none.",
		Cure:    "Stop the writes and let the pipeline read all of the log first.",
		Errors:  []string{"OGG-01028", "OGG-01161", "OGG-01163"}},
}

// harm is a finding that only the course of a change shows.
type harm struct {
	rule *rule
	Finding
}

// harms judges the events by what has been done to the target since.
func (h *rehearsal) harms() (harms []harm) {
	seen := map[string]bool{}
	for _, e := range h.events {
		add := func(r *rule, f Finding, cure ...Step) {
			name := e.Table
			if t := e.table(); t != nil {
				name = t.ID()
			}
			f.Rule, f.Schema, f.Table, f.Location, f.Fix = r.ID, name.Schema, name.Name, e.statement.Location, cure
			if f.Source == "" {
				f.Source, f.Column = string(e.kind), e.column()
			}
			if !seen[f.fingerprint()] {
				seen[f.fingerprint()], harms = true, append(harms, harm{r, f})
			}
		}
		v := e.verdict
		switch {
		case v.Handling == pipeline.Breaks:
			add(changeRefused, Finding{Severity: Error, Effect: Stops, Message: sentence(v.Why)}, cureOf(e))
		case v.Doubt != "":
			add(changeRefused, Finding{Severity: Warning, Effect: Unknown, Message: sentence(v.Doubt)})
		}
		if v.Drain != "" {
			add(changeNeedsDrain, Finding{Severity: choose(v.DrainDoubtful, Warning, Error), Effect: choose(v.DrainDoubtful, Unknown, Silent), Source: "new layout",
				Message: "Unless the pipeline is drained first: " + v.Drain + "."})
		}
		if names := e.statement.Unbounded; len(names) > 0 && e.kind == pipeline.CreateTable {
			add(partitionMissing, Finding{Severity: Warning, Effect: Unknown, Object: someOf(names), Source: "no bounds",
				Message: "The request names the partitions " + someOf(names) + " without bounds or a key, so the table is planned without them."},
				h.instruction(onServer, "give the request a partition_key, and each partition its bounds as less_than; then plan again"))
		}
		if label, _ := e.Op.(change.AlterType); label.OldLabel != "" && !slices.ContainsFunc(h.target.history, renamesLabel(label)) {
			add(changeIgnored, Finding{Severity: Error, Effect: Silent, Object: label.Name.Name, Source: "a renamed label",
				Message: fmt.Sprintf("Rows with the label %s read %s on the source afterwards, and the target's keep the old one.", label.OldLabel, label.Label)},
				h.instruction(onLoading, "on the target, update the rows that have the label "+label.OldLabel+" to "+label.Label))
		}
		for _, p := range e.pairs {
			if f, cure := h.unseenHarm(p, e); f.Message != "" {
				f.Severity, f.Effect = cmp.Or(f.Severity, Error), Silent
				add(changeIgnored, f, cure)
			}
			if f := h.passingHarm(p, e); f.Message != "" {
				add(changeRefused, f, h.instruction(onServer, "let the target have "+cmp.Or(e.column(), e.after.Name)+" for as long as the source does"))
			}
		}
	}
	return harms
}

func renamesLabel(want change.AlterType) func(edit) bool {
	return func(e edit) bool {
		op, _ := e.Op.(change.AlterType)
		return op.OldLabel == want.OldLabel && op.Label == want.Label
	}
}

func cureOf(e *event) Step {
	cure := cmp.Or(e.verdict.Cure, "change the target so that it takes the statement at "+e.statement.Location.String()+", or make the pipeline pass it by; then plan again")
	return Step{On: string(pipeline.ByOperator), Run: cure, Why: e.verdict.Why, Undo: "put the setting or definition back", phase: onServer}
}

func sentence(text string) string {
	if strings.HasPrefix(text, "the ") || strings.HasPrefix(text, "a ") || strings.HasPrefix(text, "this ") || strings.HasPrefix(text, "into ") {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text + "."
}
