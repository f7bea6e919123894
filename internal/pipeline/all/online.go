package all

import (
	"fmt"
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/shell"
	"github.com/driftcheck/driftcheck/schema"
)

// onlineToolSetting is the one setting that belongs to no product: the tool that makes a planned change.
const onlineToolSetting = "online-ddl"

var (
	ghost = &pipeline.OnlineTool{
		Name:    "gh-ost",
		Shadow:  "_%s_gho",
		Refuses: ghostRefuses,
		Command: ghostCommand,
	}
	percona = &pipeline.OnlineTool{
		Name:    "pt-online-schema-change",
		Shadow:  "_%s_new",
		Refuses: refusesKeyless,
		Command: perconaCommand,
	}

	// onlineTools are by the setting's value.
	onlineTools = map[string]*pipeline.OnlineTool{"gh-ost": ghost, "pt-osc": percona}
)

// chooseOnlineTool returns nil when no tool is named.
func chooseOnlineTool(in pipeline.Input) (*pipeline.OnlineTool, error) {
	allowed := append([]string{""}, slices.Sorted(maps.Keys(onlineTools))...)
	name, err := in.Settings.Choice(onlineToolSetting, allowed...)
	if err != nil {
		return nil, err
	}
	if name != "" && in.Source.Family != schema.MySQL {
		return nil, fmt.Errorf("%s works on MySQL, and the source is %s", name, in.Source.Title)
	}
	return onlineTools[name], nil
}

func ghostCommand(table schema.Name, actions string) string {
	return fmt.Sprintf("gh-ost <connection options> --database=%s --table=%s --alter=%s --execute",
		databaseOf(table), shell.Quote(table.Name), shell.Quote(actions))
}

func perconaCommand(table schema.Name, actions string) string {
	return fmt.Sprintf("pt-online-schema-change <connection options> --alter %s D=%s,t=%s --execute",
		shell.Quote(actions), databaseOf(table), shell.Quote(table.Name))
}

func databaseOf(table schema.Name) string {
	if table.Schema == "" {
		return "<database>"
	}
	return shell.Quote(table.Schema)
}

func ghostRefuses(table *schema.Table) string {
	isForeignKey := func(constraint schema.Constraint) bool { return constraint.Kind == schema.ForeignKey }
	if slices.ContainsFunc(table.Constraints, isForeignKey) {
		return "it does not work on a table with foreign keys"
	}
	return refusesKeyless(table)
}

func refusesKeyless(table *schema.Table) string {
	if len(catalog.UniqueKeys(table)) == 0 {
		return "it needs a primary or unique key"
	}
	return ""
}
