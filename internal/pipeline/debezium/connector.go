package debezium

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/tablelist"
	"github.com/driftcheck/driftcheck/schema"
)

// connector is one source connector.
type connector struct {
	reader   Reader
	location schema.Location

	schemas filter
	tables  filter
	columns filter
	keys    []customKey

	qualifier tablelist.Qualifier
	// namedColumns holds the columns that column.include.list names plainly, by their table in lower case.
	namedColumns map[string][]string
	// targetTables is empty when there is no target.
	targetTables pipeline.Tables
	// problems are those of its settings.
	problems []pipeline.Problem
}

// filter is the two lists of one level, of which a connector takes only one.
type filter struct {
	include javaregexp.List
	exclude javaregexp.List
}

func (f filter) includes(names ...string) bool {
	return f.include.IsEmpty() || f.include.Match(names...)
}

// customKey is an entry of message.key.columns.
type customKey struct {
	tables  javaregexp.List
	columns []string
}

func newConnector(in pipeline.Input, settings pipeline.Settings, file string) (*connector, error) {
	c := &connector{
		reader:   NewReader(in.Source, settings),
		location: schema.Location{File: file},
	}
	if err := c.readFilters(); err != nil {
		return nil, err
	}
	if err := c.readKeys(); err != nil {
		return nil, err
	}

	c.qualifier = tablelist.NewQualifier(in.Source, c.lists()...)
	c.namedColumns = columnsByTable(c.columns.include)
	if in.Target.Catalog != nil {
		c.targetTables = pipeline.TablesOf(in.Target.Catalog)
	}

	c.reviewNames(pipeline.TablesOf(in.Source.Catalog))
	c.reviewSettings()
	return c, nil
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
	// Whitelist and blacklist are the names from before Debezium 1.3.
	settings := c.reader.settings
	includeText := cmp.Or(settings[level+".include.list"], settings[level+".whitelist"])
	excludeText := cmp.Or(settings[level+".exclude.list"], settings[level+".blacklist"])
	if includeText != "" && excludeText != "" {
		return filter{}, fmt.Errorf("%s.include.list and %[1]s.exclude.list are both set, which the connector refuses", level)
	}
	if hasPlaceholder(includeText) || hasPlaceholder(excludeText) {
		why := "has a placeholder, so every " + level + " is taken to be captured"
		c.cannotEvaluate(variantListPlaceholder, fmt.Sprintf(objectList, level), why)
		return filter{}, nil
	}

	include, includeErr := javaregexp.CompileList(pipeline.SplitList(includeText))
	exclude, excludeErr := javaregexp.CompileList(pipeline.SplitList(excludeText))
	if err := errors.Join(includeErr, excludeErr); err != nil {
		return filter{}, fmt.Errorf("the %s list: %w", level, err)
	}
	return filter{include: include, exclude: exclude}, nil
}

var errKeyColumns = errors.New("message.key.columns must read table:column,column;table:column")

func (c *connector) readKeys() error {
	text := c.reader.settings[objectKeyColumns]
	if hasPlaceholder(text) {
		c.cannotEvaluate(variantKeyPlaceholder, objectKeyColumns, "has a placeholder, so each table is taken to have its own key")
		return nil
	}

	for entry := range strings.SplitSeq(text, ";") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		// The last colon, since a pattern can have one too, as in (?:a|b).
		colon := strings.LastIndex(entry, ":")
		if colon < 0 {
			return errKeyColumns
		}
		tables, err := javaregexp.CompileList(pipeline.SplitList(entry[:colon]))
		if err != nil {
			return errKeyColumns
		}
		c.keys = append(c.keys, customKey{tables: tables, columns: pipeline.SplitList(entry[colon+1:])})
	}
	return nil
}

// hasPlaceholder reports whether a value has a part that Kafka Connect fills in when it starts.
func hasPlaceholder(text string) bool { return strings.Contains(text, "${") }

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
	}
	for _, key := range c.keys {
		lists = append(lists, key.tables)
	}
	return lists
}
