package all

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// onlineDDL is the one setting that belongs to no product: the tool that makes a planned change.
const onlineDDL = "online-ddl"

var onlineTools = map[string]*pipeline.OnlineTool{
	"gh-ost": {Name: "gh-ost", Shadow: "_%s_gho", Refuses: ghostRefuses, Command: func(table schema.Name, actions string) string {
		return fmt.Sprintf("gh-ost <connection options> --database=%s --table=%s --alter=%s --execute", database(table), shellWord(table.Name), shellWord(actions))
	}},
	"pt-osc": {Name: "pt-online-schema-change", Shadow: "_%s_new", Refuses: needsKey, Command: func(table schema.Name, actions string) string {
		return fmt.Sprintf("pt-online-schema-change <connection options> --alter %s D=%s,t=%s --execute", shellWord(actions), database(table), shellWord(table.Name))
	}},
}

func chooseTool(in pipeline.Input) (*pipeline.OnlineTool, error) {
	name, err := in.Settings.Choice(onlineDDL, "", "gh-ost", "pt-osc")
	if name != "" && in.Source.Kin != schema.MySQL {
		return nil, fmt.Errorf("%s works on MySQL, and the source is %s", name, in.Source.Title)
	}
	return onlineTools[name], err
}

func shellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func database(table schema.Name) string {
	if table.Schema == "" {
		return "<database>"
	}
	return shellWord(table.Schema)
}

func needsKey(t *schema.Table) string {
	if len(catalog.UniqueKeys(t)) == 0 {
		return "it needs a primary or unique key"
	}
	return ""
}

func ghostRefuses(t *schema.Table) string {
	if slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Kind == schema.ForeignKey }) {
		return "it does not work on a table with foreign keys"
	}
	return needsKey(t)
}
