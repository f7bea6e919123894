package migration

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

var (
	// flywayName gives the prefix and the version of a versioned, undo or baseline migration. A repeatable one has neither.
	flywayName = regexp.MustCompile(`(?i)^(?:([VUB])(\d+(?:[._]\d+)*)|R)__`)
	// bareVersion is a versioned migration without a description.
	bareVersion = regexp.MustCompile(`^(V)(\d+(?:[._]\d+)*)$`)
	callback    = regexp.MustCompile(`^((?:before|after)[A-Z][A-Za-z]+|createSchema)(?:__|$)`)
	// trailingZeros do not count: 1.0 is version 1.
	trailingZeros = regexp.MustCompile(`([._]0+)+$`)
)

// stage is a part of Flyway's migrate command.
type stage int

const (
	stageNever stage = iota
	stageConnect
	stageBefore
	stageBaseline
	stageVersioned
	stageBetween
	stageRepeatable
	stageAfterEach
	stageAfter
)

// stageOfCallback has the callbacks of a migration that succeeds. Those for each migration are read once.
var stageOfCallback = map[string]stage{
	"afterConnect":               stageConnect,
	"createSchema":               stageConnect,
	"beforeCreateSchema":         stageConnect,
	"beforeValidate":             stageConnect,
	"afterValidate":              stageConnect,
	"beforeMigrate":              stageBefore,
	"beforeEachMigrate":          stageBefore,
	"beforeEachMigrateStatement": stageBefore,
	"afterVersioned":             stageBetween,
	"beforeRepeatables":          stageBetween,
	"afterEachMigrateStatement":  stageAfterEach,
	"afterEachMigrate":           stageAfterEach,
	"afterMigrateApplied":        stageAfterEach,
	"afterMigrate":               stageAfter,
}

// step is a file's place in a run of Flyway.
type step struct {
	stage stage
	// key orders a stage: by version, or else by description.
	key string
}

// flywayStep reports false for a name that is not of Flyway's kinds.
func flywayStep(stem string) (step, bool) {
	if match := callback.FindStringSubmatch(stem); match != nil {
		return step{stage: stageOfCallback[match[1]], key: stem}, true
	}

	match := flywayName.FindStringSubmatch(stem)
	if match == nil {
		match = bareVersion.FindStringSubmatch(stem)
	}
	if match == nil {
		return step{}, false
	}

	version := naturalKey(trailingZeros.ReplaceAllString(match[2], ""))
	switch strings.ToUpper(match[1]) {
	case "V":
		return step{stage: stageVersioned, key: version}, true
	case "B":
		return step{stage: stageBaseline, key: version}, true
	case "U":
		return step{stage: stageNever}, true
	}
	return step{stage: stageRepeatable, key: strings.ReplaceAll(stem, "_", " ")}, true
}

// followFlyway orders a folder in which most names are Flyway's, as it would on an empty database.
func (f *folder) followFlyway() {
	steps := map[*file]step{}
	hasMigration := false
	for _, file := range f.files {
		if step, isNamed := flywayStep(file.stem); isNamed && !file.isPlanned {
			steps[file] = step
			hasMigration = hasMigration || step.stage == stageBaseline || step.stage == stageVersioned
		}
	}
	if isFlyway := hasMigration && 2*len(steps) >= len(f.files); !isFlyway {
		isRepeatable := func(file *file) bool { return steps[file].stage == stageRepeatable }
		f.moveToEnd(isRepeatable)
		return
	}

	f.leaveOut("not named as Flyway requires, such as V2__name.sql", func(file *file) bool {
		_, isNamed := steps[file]
		return !isNamed
	})
	f.leaveOut("Flyway's callbacks for errors and other commands", func(file *file) bool { return steps[file].stage == stageNever })

	history := f.histories(steps)
	f.startAtBaselines(steps, history)
	slices.SortStableFunc(f.files, func(a, b *file) int {
		return cmp.Or(
			cmp.Compare(steps[a].stage, steps[b].stage),
			cmp.Compare(history[a.dir], history[b.dir]),
			cmp.Compare(steps[a].key, steps[b].key),
		)
	})
}

func (f *folder) moveToEnd(matches func(*file) bool) {
	var first, last []*file
	for _, file := range f.files {
		if matches(file) {
			last = append(last, file)
		} else {
			first = append(first, file)
		}
	}
	f.files = slices.Concat(first, last)
}

// histories numbers the subfolders if they share a version, which Flyway refuses within one history. Otherwise all are 0.
func (f *folder) histories(steps map[*file]step) map[string]int {
	numbers := map[string]int{}
	firstWith := map[step]*file{}
	var clash []string
	for i, file := range f.files {
		if _, isKnown := numbers[file.dir]; !isKnown {
			numbers[file.dir] = i
		}
		step := steps[file]
		first := cmp.Or(firstWith[step], file)
		firstWith[step] = first
		if step.stage == stageVersioned && first.dir != file.dir && clash == nil {
			clash = []string{first.name, file.name}
		}
	}
	if clash == nil {
		return nil
	}

	f.listing.Caveats = append(f.listing.Caveats, schema.Caveat{
		What: "the order of the subfolders of " + f.root,
		Why:  strings.Join(clash, " and ") + " have one version, so each subfolder was read as a history of its own",
	})
	return numbers
}

// startAtBaselines takes out what the latest baseline migration of each history stands for.
func (f *folder) startAtBaselines(steps map[*file]step, history map[string]int) {
	latest := map[int]string{}
	for _, file := range f.files {
		if step := steps[file]; step.stage == stageBaseline {
			latest[history[file.dir]] = max(latest[history[file.dir]], step.key)
		}
	}

	f.leaveOut("covered by Flyway's latest baseline migration", func(file *file) bool {
		step := steps[file]
		baseline := latest[history[file.dir]]
		isOlderBaseline := step.stage == stageBaseline && step.key < baseline
		return isOlderBaseline || step.stage == stageVersioned && step.key <= baseline
	})
}
