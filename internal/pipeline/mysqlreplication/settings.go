package mysqlreplication

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlserver"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// hiddenErrors reports the replica's settings that let it go on past a row that it cannot apply.
func (l link) hiddenErrors() []pipeline.Problem {
	target := l.in.Target.Catalog
	var problems []pipeline.Problem
	if l.replica.Idempotent {
		const variable = "replica_exec_mode"
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HidesErrors,
			Variant:  "idempotent",
			Doubtful: true,
			Object:   variable,
			Target:   "IDEMPOTENT",
			Message: mysqlserver.InOwnWords(target, variable) +
				" is IDEMPOTENT, so the replica overwrites a duplicate and passes over a missing row, with no error.",
			Fix: []pipeline.Step{mysqlserver.SetVariable(pipeline.OnTarget, target, variable, "'STRICT'")},
		})
	}
	if skipped := l.replica.SkipErrors; skipped != "" {
		const variable = "replica_skip_errors"
		name := mysqlserver.InOwnWords(target, variable)
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HidesErrors,
			Variant:  "skip-errors",
			Doubtful: true,
			Object:   variable,
			Target:   skipped,
			Message:  fmt.Sprintf("%s is %s, so the replica passes over a change that fails so, with no error.", name, skipped),
			Fix:      pipeline.Tell("take %s out of the target's option file, and restart it", name),
		})
	}
	return problems
}

func (l link) sameServerID() []pipeline.Problem {
	if l.source == nil || l.source.ServerID != l.replica.ServerID {
		return nil
	}
	isOneServer := l.source.UUID == l.replica.UUID && l.source.Port == l.replica.Port
	if isOneServer && len(l.channels) == 0 {
		return nil
	}
	fix := mysqlserver.SetVariable(pipeline.OnTarget, l.in.Target.Catalog, "server_id", fmt.Sprint(l.source.ServerID+1))
	fix.Hazard = "no other replica of the source may have this id"
	return []pipeline.Problem{{
		Kind:     pipeline.UnfitServer,
		Variant:  "same-server-id",
		Doubtful: len(l.channels) == 0,
		Stops:    true,
		Object:   "server_id",
		Source:   fmt.Sprint(l.source.ServerID),
		Target:   fmt.Sprint(l.replica.ServerID),
		Message:  fmt.Sprintf("Both servers have server_id %d, so the replica refuses to read from the source.", l.source.ServerID),
		Fix:      []pipeline.Step{fix},
	}}
}

// settingProblems reports what a channel has been told to leave out, apart from its filters.
func (l link) settingProblems(channel *schema.Channel) []pipeline.Problem {
	object := channelObject(channel)
	subject := pipeline.Sentence(object)
	var problems []pipeline.Problem
	if l.source != nil && slices.Contains(channel.IgnoreServerIDs, l.source.ServerID) {
		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.HarmfulSetting,
			Variant: "ignores-source",
			Object:  object,
			Target:  "IGNORE_SERVER_IDS",
			Message: subject + " has the source's id in IGNORE_SERVER_IDS, so it passes over every change, with no error.",
			Fix:     pipeline.Tell("take %d out of IGNORE_SERVER_IDS, and load the tables afresh", l.source.ServerID),
		})
	}
	if channel.SkipCounter > 0 {
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HidesErrors,
			Variant:  "skip-counter",
			Doubtful: true,
			Object:   object,
			Target:   "skips events",
			Message: fmt.Sprintf("%s has a skip counter of %d, so it passes over the next changes, whatever they are.",
				subject, channel.SkipCounter),
			Fix: pipeline.Offer(pipeline.OnTarget, "", l.command(channel, "STOP", "SQL_THREAD"),
				mysqlserver.InOwnWords(l.in.Target.Catalog, "SET GLOBAL sql_replica_skip_counter = 0"),
				l.command(channel, "START", "SQL_THREAD")),
		})
	}
	if channel.StopsAtPosition && serverstate.Runs(channel) {
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HarmfulSetting,
			Variant:  "until",
			Doubtful: true,
			Stops:    true,
			Object:   object,
			Target:   "UNTIL",
			Message:  subject + " was started with UNTIL, and will stop there.",
			Fix:      pipeline.Offer(pipeline.OnTarget, "", l.command(channel, "STOP", ""), l.command(channel, "START", "")),
		})
	}
	return problems
}
