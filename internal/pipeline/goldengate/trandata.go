package goldengate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// trandata is what INFO TRANDATA and INFO SCHEMATRANDATA said.
type trandata struct {
	// tables holds a group for each line about a table. One of no kind says that its logging is disabled.
	tables  nameIndex[schema.LogGroup]
	schemas []schema.SchemaLogging
}

// Messages are matched by their text, because their numbers vary.
var (
	tableDisabledLine = regexp.MustCompile(`(?i)\bLogging of supplemental \w+ log data is disabled for table (.+?)\.?$`)
	allColumnsLine    = regexp.MustCompile(`(?i)\bAll columns supplementally logged for table (.+?)\.?$`)
	columnListLine    = regexp.MustCompile(`(?i)(?:^|OGG-\d+ )Columns supplementally logged for table (.+?) ?:(.*?)\.?$`)
	// Its groups are the state, the schema and the rest.
	schemaLine = regexp.MustCompile(`(?i)Schema level supplemental logging.* is (enabled|disabled) ` +
		`on schema ("[^"]+"|[^\s,]+?)\.?( .*)?$`)
	// A long list of columns can be wrapped after a comma.
	wrappedList = regexp.MustCompile(`,[ \t]*\n`)
)

func (t *trandata) isEmpty() bool {
	return len(t.tables.entries) == 0 && len(t.schemas) == 0
}

func (t *trandata) read(transcript string) {
	for line := range strings.Lines(wrappedList.ReplaceAllString(transcript, ", ")) {
		t.readLine(strings.Join(strings.Fields(line), " "))
	}
}

func (t *trandata) readLine(line string) {
	if match := tableDisabledLine.FindStringSubmatch(line); match != nil {
		t.tables.add(parseName(match[1]), schema.LogGroup{})
		return
	}
	if match := allColumnsLine.FindStringSubmatch(line); match != nil {
		t.tables.add(parseName(match[1]), schema.LogGroup{Kind: schema.LogAll})
		return
	}
	if match := columnListLine.FindStringSubmatch(line); match != nil {
		t.tables.add(parseName(match[1]), parseLoggedColumns(match[2]))
		return
	}
	if match := schemaLine.FindStringSubmatch(line); match != nil {
		t.schemas = append(t.schemas, parseSchemaLogging(match[2], match[1], match[3]))
	}
}

func parseLoggedColumns(list string) schema.LogGroup {
	if strings.EqualFold(strings.TrimSpace(list), "ALL") {
		return schema.LogGroup{Kind: schema.LogAll}
	}
	isSeparator := func(r rune) bool { return r == ',' || r == ' ' || r == '"' }
	return schema.LogGroup{Kind: schema.LogColumns, Always: true, Columns: strings.FieldsFunc(list, isSeparator)}
}

func parseSchemaLogging(name, state, rest string) schema.SchemaLogging {
	level := schema.Supplemental{PrimaryKey: schema.Off}
	if strings.EqualFold(state, "enabled") {
		level.PrimaryKey = schema.On
	}
	if strings.Contains(strings.ToLower(rest), "all columns") {
		level.All = schema.On
	}
	return schema.SchemaLogging{Schema: parseName(name).table.text, Supplemental: level}
}

// logged adds the transcripts to the catalog's own evidence, and lets the dialect judge the sum.
func (d *deployment) logged(table *schema.Table, fromCatalog dialect.Logged) dialect.Logged {
	groups := d.trandata.tables.matching(table.ID())
	var levels []schema.SchemaLogging
	for _, level := range d.trandata.schemas {
		if isInSchema(table, level.Schema) {
			levels = append(levels, level)
		}
	}

	schemaIsLogged := slices.ContainsFunc(levels, func(level schema.SchemaLogging) bool { return level.PrimaryKey == schema.On })
	hasEvidence := len(groups) > 0 || schemaIsLogged
	if d.source.Log == nil || !hasEvidence {
		if !fromCatalog.Known {
			d.caveat("the logging of some tables", "the INFO TRANDATA output does not list them")
		}
		return fromCatalog
	}

	catalog := *d.source.Catalog
	catalog.Logging.GroupsRead = true
	catalog.Logging.Schemas = slices.Concat(catalog.Logging.Schemas, levels)
	logged := d.source.Log.Table(&catalog, withLogGroups(table, groups))
	// With the schema's level known too, only the doubt about a frozen list remains.
	if len(levels) > 0 && !logged.FixedList {
		logged.Doubtful = false
	}
	return logged
}

// withLogGroups returns a copy of a table that has a transcript's groups too, under the table's own names for the columns.
func withLogGroups(table *schema.Table, groups []schema.LogGroup) *schema.Table {
	amended := *table
	amended.LogGroups = slices.Clone(table.LogGroups)
	for _, group := range groups {
		if group.Kind == "" {
			continue
		}
		group.Columns = slices.Clone(group.Columns)
		for i, name := range group.Columns {
			group.Columns[i] = storedColumnName(table, name)
		}
		amended.LogGroups = append(amended.LogGroups, group)
	}
	return &amended
}

// storedColumnName finds a column exactly, or else in any case. An unknown one keeps its name.
func storedColumnName(table *schema.Table, name string) string {
	if table.Column(name) != nil {
		return name
	}
	for i := range table.Columns {
		if strings.EqualFold(table.Columns[i].Name, name) {
			return table.Columns[i].Name
		}
	}
	return name
}

// relog redoes a table's TRANDATA. Without COLS it logs what GoldenGate picks: the key, or on a keyless table everything.
func (d *deployment) relog(table *schema.Table, was dialect.Logged, columns []string) []pipeline.Step {
	const why = "in place of the SQL, after DBLOGIN"
	name := d.capturedName(table.ID())
	where := d.placeOfCapture()

	add := pipeline.Step{On: pipeline.OnConsole, Where: where, Run: "ADD TRANDATA " + name}
	if !isWithinPrimaryKey(table, columns) {
		add.Run += ", COLS (" + d.folding.quoteColumns(columns) + ")"
	}
	info := pipeline.Step{On: pipeline.OnConsole, Where: where, Run: "INFO TRANDATA " + name}
	if !was.FixedList {
		add.Why = why
		return []pipeline.Step{add, info}
	}

	remove := pipeline.Step{
		On:    pipeline.OnConsole,
		Where: where,
		Run:   "DELETE TRANDATA " + name,
		Why:   why + "; no write may run until it is added again",
	}
	return []pipeline.Step{remove, add, info}
}

func isWithinPrimaryKey(table *schema.Table, columns []string) bool {
	key := table.PrimaryKey()
	for _, column := range columns {
		if key == nil || !slices.Contains(key.Columns, column) {
			return false
		}
	}
	return true
}

// trandataSteps sets TRANDATA for a new table, and redoes it where a planned change alters the row key.
func (d *deployment) trandataSteps(touched pipeline.Touched) []pipeline.Step {
	isNew := touched.Before == nil
	hasNewKey := touched.After != nil && (isNew || touched.Rekeyed)
	if !hasNewKey || !d.source.HasSupplementalLogging || d.loggingFollowsDDL(touched.After) {
		return nil
	}

	const unlessSchemaLevel = "; not needed under ADD SCHEMATRANDATA"
	name := d.capturedName(touched.After.ID())
	where := d.placeOfCapture()
	addCommand := "ADD TRANDATA " + name
	deleteCommand := "DELETE TRANDATA " + name
	add := pipeline.Step{
		On:     pipeline.OnConsole,
		Where:  where,
		Run:    addCommand,
		Verify: "INFO TRANDATA " + name + " lists the key's columns",
		Undo:   deleteCommand,
	}
	if isNew {
		add.Why = "an update must log the row's key" + unlessSchemaLevel
		return []pipeline.Step{add}
	}

	add.Why = "the row key changed, and a log group is a frozen list" + unlessSchemaLevel
	remove := pipeline.Step{
		On:     pipeline.OnConsole,
		Where:  where,
		Run:    deleteCommand,
		Why:    "after DBLOGIN; note its options first, and let no write run until it is added again",
		Verify: "it reports that logging is disabled",
		Undo:   addCommand,
	}
	return []pipeline.Step{remove, add}
}

// loggingFollowsDDL reports whether a table is known to be logged other than by a list: at the schema's level, or ALL.
func (d *deployment) loggingFollowsDDL(table *schema.Table) bool {
	logged := d.source.Log.Table(d.source.Catalog, table)
	if !d.trandata.isEmpty() {
		logged = d.logged(table, logged)
	}
	logsCurrentKey := !logged.FixedList && len(logged.Columns) > 0
	return logged.Known && (logged.All || logsCurrentKey)
}
