package preflight

import (
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/text/amount"
)

// The checks that several engines share.

// OpenTransaction reports a transaction on the source that has been open for longer than a process may lag.
func OpenTransaction(p *Pass) {
	if !p.IsNamed() || p.Refused(serverstate.Activity, "open transactions") {
		return
	}
	oldest := p.Server.OldestTransaction
	if oldest == nil || time.Duration(oldest.Seconds)*time.Second <= p.Wishes.MaxLag {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.Lags,
		Variant:  "open-transaction",
		Doubtful: true,
		Slows:    true,
		Object:   "open transaction",
		Message: fmt.Sprintf("Session %s on the source has had a transaction open for %s. Its rows are not sent until it ends, "+
			"and a pipeline that starts meanwhile may wait for it.", oldest.Session, amount.Seconds(oldest.Seconds)),
		Fix: pipeline.Tell("have session %s commit or roll back", oldest.Session),
	})
}

// fewConnections is what a reader of the log, a load and one retry need between them.
const fewConnections = 3

// Connections returns the check of a server that has almost no connection left. The setting is the one that limits them.
func Connections(setting string) Check {
	return func(p *Pass) {
		free := p.Server.FreeConnections
		if !p.IsClient() || free == nil || *free >= fewConnections {
			return
		}
		p.ReportFact("nearly used up", pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "connections",
			Doubtful: true,
			Stops:    true,
			Object:   setting,
			Message: fmt.Sprintf("The %s has fewer than %d connections free. The pipeline fails when it needs more.",
				p.Place, fewConnections),
			Fix: pipeline.Tell("raise %s on the %s, or close idle connections", setting, p.Place),
		})
	}
}

// Unreplicated names what holds rows on the source, and is left out of the comparison because no pipeline reads it.
func Unreplicated(p *Pass) {
	if !p.IsNamed() || p.Refused(serverstate.Objects, "materialized views and the like") {
		return
	}
	for _, object := range p.Server.Unreplicated {
		if !p.InScope(object.Name) {
			continue
		}
		p.Report(pipeline.Problem{
			Kind:     pipeline.CannotCapture,
			Variant:  "no-table",
			IsAdvice: true,
			Table:    object.Name,
			Source:   object.Kind,
			Message: fmt.Sprintf("The rows of the %s %s are not replicated, so a target has to fill its own.",
				object.Kind, object.Name.Name),
		})
	}
}

// Timeout describes a limit that cuts a long first load short. The fix lifts it.
func Timeout(p *Pass, setting string, limit time.Duration, fix []pipeline.Step) {
	p.ReportFact(limit.String(), pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "timeout",
		IsAdvice: true,
		Stops:    true,
		Object:   setting,
		Message: fmt.Sprintf("%s is %s on the %s. A first load that takes or pauses for longer is cut off.",
			setting, amount.Span(limit), p.Place),
		Fix: fix,
	})
}
