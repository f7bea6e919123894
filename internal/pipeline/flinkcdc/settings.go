package flinkcdc

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed settings.txt
var settingsText string

// settingLists has a list for each section of that file, such as "source mysql" or "route".
var settingLists = sync.OnceValue(func() map[string]*settinglist.List {
	texts := map[string][]string{}
	for _, section := range strings.Split(settingsText, "\n== ")[1:] {
		heading, text, _ := strings.Cut(section, "\n")
		for part := range strings.SplitSeq(heading, ", ") {
			texts[part] = append(texts[part], text)
		}
	}
	lists := map[string]*settinglist.List{}
	for part, own := range texts {
		block, _, hasType := strings.Cut(part, " ")
		if hasType {
			own = slices.Concat(own, texts[block])
		}
		lists[part] = settinglist.Parse(own...)()
	}
	return lists
})

// Settings returns the list of a block, such as "pipeline" or "sink doris", or nil if that is not known.
func Settings(block string) *settinglist.List { return settingLists()[block] }

// unknownSettings reports those of the file that are neither judged nor without bearing.
func (j *job) unknownSettings() []pipeline.Problem {
	source := j.file.Source.settings
	unknown := Settings("source "+string(j.source.Family)).Unknown("", source)
	unknown = append(unknown, Settings("sink "+j.sink).Unknown("", j.file.Sink.settings)...)
	// A connector checks the names of its options.
	isRefused := slices.ContainsFunc(unknown, func(u settinglist.Unknown) bool { return !u.IsListed })

	unknown = slices.Concat(unknown,
		debezium.Settings(j.source.Family).Unknown(debeziumPrefix, source.Under(debeziumPrefix)),
		Settings("pipeline").Unknown("", j.file.Pipeline.settings),
		Settings("file").Unknown("", j.file.blocks))
	for _, b := range j.file.Route {
		unknown = append(unknown, Settings("route").Unknown("", b.settings)...)
	}
	for _, b := range j.file.Transform {
		unknown = append(unknown, Settings("transform").Unknown("", b.settings)...)
	}

	problems := settinglist.Report(unknown, schema.Location{File: j.file.name})
	if isRefused && !j.release.Before(refusesUnknownOptions) {
		problems[0].Stops = true
		problems[0].Message += " A source or sink that does not know an option refuses to start."
	}
	return problems
}

// reviewSettings reports the settings with which the job sends less than all changes, or does not start.
func (j *job) reviewSettings() []pipeline.Problem {
	problems := slices.Concat(j.unknownSettings(), j.publication.Problems())
	add := func(where block, problem pipeline.Problem) {
		problem.Location = j.file.locate(where)
		problems = append(problems, problem)
	}
	for _, problem := range j.reader.Problems() {
		add(j.file.Source, problem)
	}
	deliberate := func(variant, setting, consequence string) pipeline.Problem {
		return pipeline.Problem{
			Kind:     pipeline.HarmfulSetting,
			Variant:  variant,
			Doubtful: true,
			Object:   setting,
			Source:   j.settings[setting],
			Message:  fmt.Sprintf("%s is %s, so %s.", setting, j.settings[setting], consequence),
			Fix:      pipeline.Tell("remove %s, unless that is meant", setting),
		}
	}
	const endsEarly = "the job ends after the first load, and no later change reaches the target"
	if j.settings.Is(settingStartup, "snapshot") {
		add(j.file.Source, deliberate(variantEndsEarly, settingStartup, endsEarly))
	} else if j.settings.Is(settingRuntimeMode, "batch") {
		add(j.file.Pipeline, deliberate(variantEndsEarly, settingRuntimeMode, endsEarly))
	}
	if j.sink == dorisSink && j.settings.Is(settingDorisDeletes, "false") {
		add(j.file.Sink, deliberate(variantKeepsDeleted, settingDorisDeletes, "deleted rows stay on the target"))
	}
	for _, pattern := range javaregexp.Split(j.settings["tables"]) {
		if hasBareWildcard(pattern) {
			add(j.file.Source, bareWildcard(pattern))
		}
	}
	return problems
}

func bareWildcard(pattern string) pipeline.Problem {
	return pipeline.Problem{
		Kind:    pipeline.HarmfulSetting,
		Variant: variantBareWildcard,
		Stops:   true,
		Object:  objectTables,
		Source:  pattern,
		Message: "In " + pattern + ` the dot parts the name, which leaves a * with nothing to repeat. The job does not start.`,
		Fix:     pipeline.Tell(`write \.* for any text, as in shop.\.* or shop.order_\.*`),
	}
}

// uncapturedTables reports those that the job leaves out, and that its publication still keeps from being updated.
func (j *job) uncapturedTables() []pipeline.Problem {
	var problems []pipeline.Problem
	for _, table := range j.source.Catalog.Tables {
		if j.source.Family == schema.Postgres && !j.captures(j.qualifier.Names(table)) {
			problems = append(problems, j.publication.Uncaptured(j.source, table)...)
		}
	}
	return problems
}
