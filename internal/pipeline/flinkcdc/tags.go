package flinkcdc

import (
	"fmt"
	"slices"
	"strings"
)

const (
	settingIncluded = "include.schema.changes"
	settingExcluded = "exclude.schema.changes"
)

// eventFamilies are the tags that stand for several events.
var eventFamilies = map[string][]string{
	"add":    {"add.column"},
	"alter":  {alterColumnType},
	"create": {createTable},
	"drop":   {"drop.column", "drop.table"},
	"rename": {"rename.column"},
	"table":  {createTable, "drop.table", "truncate.table", "alter.table.comment"},
	"column": {"add.column", alterColumnType, "drop.column", "rename.column"},
}

func eventsOf(tag string) []string {
	all := slices.Concat(eventFamilies["table"], eventFamilies["column"])
	switch {
	case tag == "all":
		return all
	case slices.Contains(all, tag):
		return []string{tag}
	default:
		return eventFamilies[tag]
	}
}

// checkEventTags refuses a tag that Flink CDC would.
func (j *job) checkEventTags() error {
	for _, setting := range []string{settingIncluded, settingExcluded} {
		for _, tag := range j.settings.List(setting) {
			if len(eventsOf(tag)) == 0 {
				return fmt.Errorf("%s cannot have %.40q; use all, table, column, add, alter, create, drop, rename, or one of %s",
					setting, tag, strings.Join(eventsOf("all"), ", "))
			}
		}
	}
	return nil
}

func (j *job) listsEvent(setting, event string) bool {
	return slices.ContainsFunc(j.settings.List(setting), func(tag string) bool { return slices.Contains(eventsOf(tag), event) })
}

// accepts reports whether the sink's two lists let an event through. An exclusion beats an inclusion.
func (j *job) accepts(event string) bool {
	isIncluded := event == createTable || !j.settings.Has(settingIncluded) || j.listsEvent(settingIncluded, event)
	return isIncluded && !j.listsEvent(settingExcluded, event)
}

// excludesByDefault reports whether lenient leaves an event out. It does so only while the file excludes nothing itself.
func (j *job) excludesByDefault(event string) bool {
	_, hasExclusions := j.settings[settingExcluded]
	return j.behavior == lenient && !hasExclusions && (event == "truncate.table" || event == "drop.table")
}
