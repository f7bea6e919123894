package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

var targetTrigger = &rule{
	Rule: Rule{ID: "target-trigger", Default: "warning; with no pipeline named, info if the source has it too",
		Summary: "A target trigger or cascading foreign key fires on applied rows, so that work is done twice",
		Problem: "What the source's triggers and cascades did arrives as rows of its own. If the target's fire as well, values are overwritten, rows are doubled, or a row to delete is gone already.",
		Cure:    "Disable it on the target, or have the pipeline's sessions skip triggers.",
		Errors:  []string{"ORA-01403", "ORA-00001"}},
	pair: func(p *pair) {
		for _, g := range p.target().Triggers {
			if g.Fires == schema.FiresNever || g.Fires == "" && p.flow.Triggers == schema.Off {
				continue
			}
			what := fmt.Sprintf("%s %s", g.Timing, strings.Join(g.Events, " or "))
			shared := slices.ContainsFunc(p.table.Triggers, func(other schema.Trigger) bool {
				return strings.EqualFold(other.Name, g.Name) || other.Timing == g.Timing && slices.Equal(other.Events, g.Events)
			})
			f := p.reportFiring(g.Name, what, shared, fmt.Sprintf("Trigger %s (%s) fires on applied rows", g.Name, what), "change or repeat what the source wrote")
			if f.Severity != Info {
				p.suggest(f, p.tgt, p.target(), "unless the target depends on it", change.AlterTrigger{Name: g.Name, Fires: schema.FiresNever})
			}
		}
		for _, k := range p.target().Constraints {
			if !p.cascades(k) {
				continue
			}
			source := p.sourceHas(k)
			shared := source != nil && actions(*source) == actions(k)
			// Where the log lacks cascaded rows, the target has to cascade by itself.
			if !shared || !p.src.CascadesAreUnlogged {
				f := p.reportFiring(k.Name, actions(k), shared, describe(k)+" acts "+actions(k)+" on applied rows", "change child rows ahead of the source's own changes")
				if f.Severity != Info && k.Name != "" {
					p.suggest(f, p.tgt, p.target(), "unless the target depends on it", change.DropKey{Key: change.Key{Name: k.Name, Kind: schema.ForeignKey}})
				}
			}
		}
	},
}

// cascades reports whether a target's constraint changes rows when others are applied.
func (p *pair) cascades(k schema.Constraint) bool {
	return !k.Disabled && actions(k) != "" && p.flow.Cascades != schema.Off
}

func (p *pair) reportFiring(name, what string, shared bool, fires, harm string) *Finding {
	f := Finding{Severity: Warning, Effect: Silent, Object: name, Source: choose(shared, what, "absent"), Target: what,
		Message: fires + choose(p.flow.Kind == "", " unless the pipeline suppresses that", "") + ", and can " + harm + "."}
	if shared && p.flow.Kind == "" {
		f.Severity, f.Effect = Info, Unknown
	}
	return p.about(f)
}
