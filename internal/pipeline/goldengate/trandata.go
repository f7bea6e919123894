package goldengate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// trandata is what INFO TRANDATA and INFO SCHEMATRANDATA said. Messages are
// matched by their text, because their numbers vary.
type trandata struct {
	names   nameSet
	tables  []schema.LogGroup // one for each name; no kind means disabled
	schemas []schema.SchemaLogging
}

var (
	tableState  = regexp.MustCompile(`(?i)\bLogging of supplemental \w+ log data is disabled for table (.+?)\.?$`)
	tableList   = regexp.MustCompile(`(?i)(?:^|OGG-\d+ )Columns supplementally logged for table (.+?) ?:(.*?)\.?$`)
	tableAll    = regexp.MustCompile(`(?i)\bAll columns supplementally logged for table (.+?)\.?$`)
	schemaState = regexp.MustCompile(`(?i)Schema level supplemental logging.* is (enabled|disabled) on schema ("[^"]+"|[^\s,]+?)\.?( .*)?$`)
)

func (e *trandata) given() bool { return len(e.tables)+len(e.schemas) > 0 }

func (e *trandata) read(text string) {
	// A long list of columns can be wrapped after a comma.
	text = regexp.MustCompile(`,[ \t]*\n`).ReplaceAllString(text, ", ")
	add := func(name string, group schema.LogGroup) {
		e.names.add(parseName(name))
		e.tables = append(e.tables, group)
	}
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		if m := tableState.FindStringSubmatch(line); m != nil {
			add(m[1], schema.LogGroup{})
		} else if m := tableAll.FindStringSubmatch(line); m != nil {
			add(m[1], schema.LogGroup{Kind: schema.LogAll})
		} else if m := tableList.FindStringSubmatch(line); m != nil && strings.EqualFold(strings.TrimSpace(m[2]), "ALL") {
			add(m[1], schema.LogGroup{Kind: schema.LogAll})
		} else if m != nil {
			add(m[1], schema.LogGroup{Kind: schema.LogColumns, Always: true, Columns: strings.FieldsFunc(m[2], func(r rune) bool { return r == ',' || r == ' ' || r == '"' })})
		} else if m := schemaState.FindStringSubmatch(line); m != nil {
			level := schema.SchemaLogging{Schema: parseName(m[2]).table.text, Supplemental: schema.Supplemental{PrimaryKey: schema.Off}}
			if strings.EqualFold(m[1], "enabled") {
				level.PrimaryKey = schema.On
			}
			if strings.Contains(strings.ToLower(m[3]), "all columns") {
				level.All = schema.On
			}
			e.schemas = append(e.schemas, level)
		}
	}
}

// logged adds the transcripts to the catalog's own evidence, and lets the dialect judge the sum.
func (g *chain) logged(t *schema.Table, fromCatalog dialect.Logged) dialect.Logged {
	found := g.trandata.names.matching(t.ID())
	levels := slices.DeleteFunc(slices.Clone(g.trandata.schemas), func(s schema.SchemaLogging) bool { return t.Schema != "" && !strings.EqualFold(s.Schema, t.Schema) })
	covered := slices.ContainsFunc(levels, func(s schema.SchemaLogging) bool { return s.PrimaryKey == schema.On })
	if g.Source.Log == nil || len(found) == 0 && !covered {
		if !fromCatalog.Known {
			g.caveat("the logging of some tables", "the INFO TRANDATA output does not list them")
		}
		return fromCatalog
	}
	cat, table := *g.Source.Catalog, *t
	cat.Logging.GroupsRead, cat.Logging.Schemas = true, slices.Concat(cat.Logging.Schemas, levels)
	for _, i := range found {
		group := g.trandata.tables[i]
		group.Columns = slices.Clone(group.Columns)
		for j, name := range group.Columns {
			if at := slices.IndexFunc(t.Columns, func(c schema.Column) bool { return strings.EqualFold(c.Name, name) }); at >= 0 && t.Column(name) == nil {
				group.Columns[j] = t.Columns[at].Name
			}
		}
		if group.Kind != "" {
			table.LogGroups = append(slices.Clip(table.LogGroups), group)
		}
	}
	logged := g.Source.Log.Table(&cat, &table)
	logged.Doubtful = logged.Doubtful && (len(levels) == 0 || logged.Frozen)
	return logged
}

func console(run, why string) pipeline.Step {
	return pipeline.Step{On: pipeline.OnConsole, Run: run, Why: why}
}

// relog redoes a table's TRANDATA. Without columns it logs what GoldenGate picks: the key, or on a keyless table everything.
func (g *chain) relog(t *schema.Table, was dialect.Logged, columns []string) (steps []pipeline.Step) {
	name, options := g.write(t.Schema, t.Name), ""
	if key := t.PrimaryKey(); len(columns) > 0 && (key == nil || slices.ContainsFunc(columns, func(c string) bool { return !slices.Contains(key.Columns, c) })) {
		options = ", COLS (" + dialect.JoinEach(columns, ", ", func(column string) string { return g.write(column) }) + ")"
	}
	if was.Frozen {
		steps = append(steps, console("DELETE TRANDATA "+name, "in place of the SQL, after DBLOGIN; no write may run until it is added again"))
	}
	return append(steps, console("ADD TRANDATA "+name+options, dialect.When(!was.Frozen, "in place of the SQL, after DBLOGIN")), console("INFO TRANDATA "+name, ""))
}
