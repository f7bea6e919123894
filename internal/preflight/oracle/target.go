package oracle

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

func checkTargetSettings(p *preflight.Pass) {
	if !p.IsNamed() && !p.Wishes.Cutover || p.Refused(serverstate.Settings, whatSettings) {
		return
	}
	checkContainer(p)
	if p.UsesReplicationServices {
		checkReplicationParameter(p)
	}
	mode := p.Server.Oracle.OpenMode
	if mode == "READ WRITE" || mode == "" {
		return
	}
	p.Report(pipeline.Problem{
		Kind:    pipeline.RefusesWrites,
		Variant: "read-only",
		Stops:   true,
		Object:  "open_mode",
		Target:  mode,
		Message: fmt.Sprintf("The target is open %s, so the first write fails with ORA-16000.", mode),
		Fix:     pipeline.Tell("open the target READ WRITE, or point the pipeline at its primary"),
	})
}

func checkApplyErrors(p *preflight.Pass) {
	if !p.UsesReplicationServices || p.Refused(serverstate.Processes, "the apply error queue") {
		return
	}
	for _, name := range p.Server.Oracle.AppliesWithErrors {
		p.Report(pipeline.Problem{
			Kind:     pipeline.HidesErrors,
			Variant:  "error-queue",
			Doubtful: !p.Wishes.Cutover,
			Object:   name,
			Target:   "transactions in the error queue",
			Message:  fmt.Sprintf("Apply process %s has transactions in the error queue. Their rows may be missing on the target.", name),
			Fix:      pipeline.Tell("read DBA_APPLY_ERROR for %s, mend the causes, and apply those transactions again", name),
		})
	}
}

func checkIndexKinds(p *preflight.Pass) {
	if !p.IsNamed() || p.Refused(serverstate.Objects, "kinds of index") {
		return
	}
	kinds := map[schema.Name][]string{}
	for _, object := range p.Server.Oracle.Storage {
		if strings.HasSuffix(object.Kind, " index") {
			kinds[object.Name] = append(kinds[object.Name], object.Kind)
		}
	}
	for _, flow := range p.Flows {
		for _, target := range flow.Targets {
			for _, kind := range kinds[target.ID()] {
				p.Report(pipeline.Problem{
					Kind:     pipeline.UnfitServer,
					Variant:  "index-kind",
					IsAdvice: true,
					Slows:    true,
					Table:    flow.Source.ID(),
					Object:   target.Name,
					Target:   kind,
					Message: fmt.Sprintf("%s has a %s on the target, which slows the apply, and can make a direct-path load fail.",
						target.Name, kind),
				})
			}
		}
	}
}
