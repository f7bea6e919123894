package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagGroup is a heading in a command's help, with the flags that stand under it.
type flagGroup struct {
	title string
	flags string
}

// flagGroups follow the flags that are in none, which are a command's own.
var flagGroups = []flagGroup{
	{title: "Which tables", flags: "schema table exclude tables-from pair"},
	{title: "The pipeline", flags: "pipeline set group capture-user apply-user"},
	{title: "Reading files", flags: "encoding source-encoding target-encoding source-charset target-charset max-age"},
	{title: "Dates", flags: "as-of horizon"},
	{title: "Reading rows", flags: "probe probe-on probe-rows probe-timeout jobs max-rows-per-second method resume settle"},
	{title: "What fails", flags: "fail-on baseline update-baseline"},
	{title: "Output", flags: "format output all on allow-destructive show-values"},
}

// fewFlags need no headings.
const fewFlags = 10

// The functions of templates are the process's own, so this is added once.
func init() { cobra.AddTemplateFunc("groupedFlags", groupedFlags) }

func groupFlagsInHelp(root *cobra.Command) {
	const flatList = "Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}"
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), flatList, "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(all *pflag.FlagSet) string {
	var flags []*pflag.Flag
	all.VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag) })

	groups := append([]flagGroup{{title: "Flags"}}, flagGroups...)
	sets := make([]pflag.FlagSet, len(groups))
	for _, flag := range flags {
		hasIt := func(group flagGroup) bool {
			return len(flags) > fewFlags && slices.Contains(strings.Fields(group.flags), flag.Name)
		}
		sets[max(slices.IndexFunc(groups, hasIt), 0)].AddFlag(flag)
	}

	var sections []string
	for i := range sets {
		if sets[i].HasAvailableFlags() {
			sections = append(sections, groups[i].title+":\n"+strings.TrimRight(sets[i].FlagUsages(), "\n"))
		}
	}
	return strings.Join(sections, "\n\n")
}
