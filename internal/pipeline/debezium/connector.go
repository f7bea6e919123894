package debezium

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/tablelist"
	"github.com/driftcheck/driftcheck/schema"
)

// connector is one source connector.
type connector struct {
	*connect.Connector
	reader      Reader
	publication Publication

	schemas filter
	tables  filter
	columns filter
	keys    []customKey
	edits   []columnEdit
	// typedColumns and typedTypes match the columns whose records name their type on the source.
	typedColumns javaregexp.List
	typedTypes   javaregexp.List
	// fullIdentity matches the tables that the connector gives REPLICA IDENTITY FULL.
	fullIdentity javaregexp.List

	qualifier tablelist.Qualifier
	// namedColumns holds the columns that column.include.list names plainly, by their table in lower case.
	namedColumns map[string][]string
	// targetTables is empty when there is no target.
	targetTables pipeline.Tables
}

// filter is the two lists of one level, of which a connector takes only one.
type filter struct {
	include javaregexp.List
	exclude javaregexp.List
}

func (f filter) includes(names ...string) bool {
	return f.include.IsEmpty() || f.include.Match(names...)
}

func (f filter) admits(name string) bool {
	return f.includes(name) && !f.exclude.Match(name)
}

// customKey is an entry of message.key.columns.
type customKey struct {
	tables  javaregexp.List
	columns javaregexp.List
}

func (d *deployment) newConnector(in pipeline.Input, given *connect.Connector) (*connector, error) {
	c := &connector{Connector: given, reader: NewReader(in.Source, given.Settings)}
	_, strategyErr := c.Settings.Choice(objectMiningStrategy, "online_catalog", "redo_log_catalog", "hybrid", "dictionary_from_file")
	err := errors.Join(strategyErr, c.Prepare(Settings(in.Source.Family), d.release),
		c.readFilters(), c.readKeys(), c.readEdits(), c.readOtherLists())
	if err != nil {
		return nil, err
	}

	c.publication = c.reader.Publication(c.Location())
	c.qualifier = tablelist.NewQualifier(in.Source, append(c.lists(), d.tablesInTopics(c))...)
	c.namedColumns = columnsByTable(c.columns.include)
	if in.Target.Catalog != nil {
		c.targetTables = pipeline.TablesOf(in.Target.Catalog)
	}
	c.reviewNames(pipeline.TablesOf(in.Source.Catalog))
	c.reviewSettings()
	c.reviewPublication()
	return c, nil
}

// tablesInTopics lists what the sinks' topics have after the connector's prefix.
func (d *deployment) tablesInTopics(c *connector) javaregexp.List {
	var tables []string
	for _, k := range d.sinks {
		patterns := strings.NewReplacer(`\.`, ".", "[.]", ".").Replace(k.Settings["topics.regex"])
		for _, topic := range append(k.Settings.Items("topics"), strings.TrimLeft(patterns, "^(")) {
			if rest, isOwn := strings.CutPrefix(topic, c.topicPrefix()+"."); isOwn {
				tables = append(tables, regexp.QuoteMeta(rest))
			}
		}
	}
	list, _ := javaregexp.CompileList(tables) // they are quoted
	return list
}

func (c *connector) readOtherLists() error {
	var full []string
	for _, entry := range javaregexp.Split(c.Settings["replica.identity.autoset.values"]) {
		if tables, identity := cutAtLastColon(entry); strings.EqualFold(identity, "FULL") {
			full = append(full, tables)
		}
	}
	var columnsErr, typesErr, fullErr error
	c.typedColumns, columnsErr = javaregexp.CompileList(javaregexp.Split(c.Settings["column.propagate.source.type"]))
	c.typedTypes, typesErr = javaregexp.CompileList(javaregexp.Split(c.Settings["datatype.propagate.source.type"]))
	c.fullIdentity, fullErr = javaregexp.CompileList(full)
	return errors.Join(columnsErr, typesErr, fullErr)
}

// cutAtLastColon parts a pattern from what follows it. The pattern can have a colon too, as in (?:a|b).
func cutAtLastColon(entry string) (pattern, rest string) {
	colon := strings.LastIndex(entry, ":")
	if colon < 0 {
		return entry, ""
	}
	return strings.TrimSpace(entry[:colon]), strings.TrimSpace(entry[colon+1:])
}

// schemaLevel is what the connector calls the level above tables.
func (c *connector) schemaLevel() string {
	if c.reader.source.Family == schema.MySQL {
		return levelDatabase
	}
	return levelSchema
}

func (c *connector) readFilters() error {
	var err error
	c.schemas, err = c.readFilter(c.schemaLevel())
	if err != nil {
		return err
	}
	c.tables, err = c.readFilter(levelTable)
	if err != nil {
		return err
	}
	c.columns, err = c.readFilter(levelColumn)
	return err
}

func (c *connector) readFilter(level string) (filter, error) {
	includeText := cmp.Or(c.Settings[level+".include.list"], c.oldList(level+".whitelist"))
	excludeText := cmp.Or(c.Settings[level+".exclude.list"], c.oldList(level+".blacklist"))
	if includeText != "" && excludeText != "" {
		return filter{}, fmt.Errorf("%s.include.list and %[1]s.exclude.list are both set, which the connector refuses", level)
	}
	if connect.HasPlaceholder(includeText) || connect.HasPlaceholder(excludeText) {
		why := "has a placeholder, so every " + level + " is taken to be captured"
		c.NoteDoubt(variantListPlaceholder, fmt.Sprintf(objectList, level), why)
		return filter{}, nil
	}

	include, includeErr := javaregexp.CompileList(javaregexp.Split(includeText))
	exclude, excludeErr := javaregexp.CompileList(javaregexp.Split(excludeText))
	if err := errors.Join(includeErr, excludeErr); err != nil {
		return filter{}, fmt.Errorf("the %s list: %w", level, err)
	}
	return filter{include: include, exclude: exclude}, nil
}

// oldList reads a list by its name from before Debezium 1.3. Release 2.0, which brought topic.prefix, no longer does.
func (c *connector) oldList(setting string) string {
	if !c.Settings.Has(setting) || !c.Settings.Has("topic.prefix") {
		return c.Settings[setting]
	}
	c.Note(pipeline.Problem{
		Kind:     pipeline.HarmfulSetting,
		Variant:  variantOldList,
		IsAdvice: true,
		Object:   setting,
		Source:   factIgnored,
		Message:  setting + " is ignored by the releases that have topic.prefix, so more is captured than it says.",
		Fix:      pipeline.Tell("in place of %s, use the include.list or exclude.list of that level", setting),
	})
	return ""
}

var errKeyColumns = errors.New("message.key.columns must read table:column,column;table:column")

func (c *connector) readKeys() error {
	text := c.Settings[objectKeyColumns]
	if connect.HasPlaceholder(text) {
		c.NoteDoubt(variantKeyPlaceholder, objectKeyColumns, "has a placeholder, so each table is taken to have its own key")
		return nil
	}

	for entry := range strings.SplitSeq(text, ";") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		pattern, names := cutAtLastColon(entry)
		tables, tablesErr := javaregexp.CompileList(pipeline.SplitList(pattern))
		columns, columnsErr := javaregexp.CompileList(javaregexp.Split(names))
		if tablesErr != nil || columnsErr != nil || columns.IsEmpty() {
			return errKeyColumns
		}
		c.keys = append(c.keys, customKey{tables: tables, columns: columns})
	}
	return nil
}

func columnsByTable(list javaregexp.List) map[string][]string {
	columns := map[string][]string{}
	for _, pattern := range list.Patterns() {
		name := pattern.Literal()
		if dot := strings.LastIndex(name, "."); dot > 0 {
			table := strings.ToLower(name[:dot])
			columns[table] = append(columns[table], name[dot+1:])
		}
	}
	return columns
}

// lists returns all of the connector's patterns.
func (c *connector) lists() []javaregexp.List {
	lists := []javaregexp.List{
		c.schemas.include, c.tables.include, c.columns.include,
		c.schemas.exclude, c.tables.exclude, c.columns.exclude,
		c.typedColumns, c.typedTypes, c.fullIdentity,
	}
	for _, key := range c.keys {
		lists = append(lists, key.tables)
	}
	for _, edit := range c.edits {
		lists = append(lists, edit.columns)
	}
	return lists
}
