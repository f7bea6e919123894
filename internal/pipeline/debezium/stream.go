package debezium

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// topicPrefix is "" if the connector's topics are not known.
func (c *connector) topicPrefix() string {
	if c.Settings.Has("topic.naming.strategy") {
		return ""
	}
	return connect.Literal(cmp.Or(c.Settings["topic.prefix"], c.Settings["database.server.name"]))
}

var notInTopic = regexp.MustCompile(`[^A-Za-z0-9._-]`)

func (c *connector) topicOf(origin schema.Name) string {
	prefix := c.topicPrefix()
	if prefix == "" || origin.Schema == "" {
		return ""
	}
	topic := strings.Join([]string{prefix, origin.Schema, origin.Name}, cmp.Or(c.Settings["topic.delimiter"], "."))
	return notInTopic.ReplaceAllString(topic, "_")
}

// stream returns a table's changes as they reach Kafka. The origin is the table or one of its partitions, with its schema.
func (c *connector) stream(table *schema.Table, origin schema.Name, hasSink bool) *connect.Stream {
	name := origin.String()
	s := &connect.Stream{
		Table:          table,
		Origin:         origin,
		Database:       connect.Literal(c.Settings["database.dbname"]),
		Topic:          c.topicOf(origin),
		SendsDelete:    true,
		SendsTombstone: !c.Settings.Is("tombstones.on.delete", "false"),
		WireOf:         func(column pipeline.Column) connect.Wire { return c.wireOf(name, column) },
		IsDuration:     c.isSentAsDuration,
	}
	if c.reader.source.Family == schema.MySQL {
		s.Database = origin.Schema
	}
	for _, column := range table.Columns {
		if c.columns.admits(name + "." + column.Name) {
			s.Value = append(s.Value, c.fieldOf(column.Name))
		}
	}

	// The lists of columns do not bear on the key.
	key := c.customKey(table, name)
	if len(key) > 0 {
		s.KeySetting = objectKeyColumns
	} else if keys := catalog.UniqueKeys(table); len(keys) > 0 {
		key = catalog.PlainColumns(keys[0])
	}
	for _, column := range key {
		s.Key = append(s.Key, c.fieldOf(column))
	}

	c.Transform(s)
	c.Write(s, hasSink)
	return s
}

// customKey returns the columns that message.key.columns gives a table. Of those that it lacks,
// only the ones that are asked of it by name are kept, to be reported: the connector passes over them.
func (c *connector) customKey(table *schema.Table, name string) []string {
	var columns []string
	for _, key := range c.keys {
		if !key.tables.Match(name) {
			continue
		}
		for _, wanted := range key.columns.Patterns() {
			matching := slices.DeleteFunc(catalog.ColumnNames(table), func(column string) bool { return !wanted.Match(column) })
			if len(matching) == 0 && key.tables.HasLiteral(name) {
				matching = []string{wanted.String()}
			}
			columns = append(columns, matching...)
		}
	}
	return columns
}

var (
	notInAvro = regexp.MustCompile(`[^A-Za-z0-9_]`)
	// escapedInAvro has the underscore too, since that starts an escape.
	escapedInAvro = regexp.MustCompile(`^[0-9]|[^A-Za-z0-9]`)
)

func (c *connector) fieldOf(column string) connect.Field {
	field := connect.Field{Name: column, Column: column}
	// Before 2.0, the names were made fit for Avro whenever that was the converter.
	adjustsByItself := c.isBefore2() && c.WritesAvro()
	switch {
	case c.Settings.Is("field.name.adjustment.mode", "avro"), adjustsByItself:
		field.Name = notInAvro.ReplaceAllString(column, "_")
		if strings.IndexAny(column, "0123456789") == 0 {
			field.Name = "_" + field.Name
		}
	case c.Settings.Is("field.name.adjustment.mode", "avro_unicode"):
		field.Name = escapedInAvro.ReplaceAllStringFunc(column, func(char string) string {
			return fmt.Sprintf("_u%04x",
				[]rune(char)[0])
		})
	}
	return field
}

// isBefore2 goes by the setting that release 2.0 renamed.
func (c *connector) isBefore2() bool {
	return c.Settings.Has("database.server.name") && !c.Settings.Has("topic.prefix")
}

func (c *connector) isSentAsDuration(column *schema.Column) bool {
	return isDuration(c.reader.source.DomainOf(column)) && !c.Settings.Is("time.precision.mode", "connect")
}

// asText lists, for a family, the setting and its values by which it is sent as text.
var asText = map[value.Family]struct {
	setting string
	values  []string
}{
	value.Number:    {"decimal.handling.mode", []string{"string"}},
	value.Binary:    {"binary.handling.mode", []string{"base64", "base64-url-safe", "hex"}},
	value.Interval:  {"interval.handling.mode", []string{"string"}},
	value.Timestamp: {"time.precision.mode", []string{"isostring"}},
	value.Time:      {"time.precision.mode", []string{"isostring"}},
}

func (c *connector) wireOf(table string, column pipeline.Column) connect.Wire {
	domain := column.Domain
	mode := asText[domain.Family]
	chosen := strings.ToLower(c.Settings[mode.setting])
	switch {
	case slices.Contains(mode.values, chosen) && !domain.Integer && domain.Zone == value.Naive:
		return connect.Wire{Family: value.Text, Setting: mode.setting + "=" + chosen}
	case domain.Family == value.Bits && domain.Chars == 1:
		return connect.Wire{Family: value.Bool}
	case domain.Family == value.Enum, domain.Family == value.Set:
		return connect.Wire{Family: value.Text}
	case c.reader.source.Family == schema.Postgres && domain.Family == value.Opaque:
		return c.wireOfOpaque(table, column)
	default:
		return connect.Wire{Family: domain.Family, IsStandard: c.Settings.Is("time.precision.mode", "connect")}
	}
}

func (c *connector) wireOfOpaque(table string, column pipeline.Column) connect.Wire {
	name := column.Domain.Name
	namesType := c.typedColumns.Match(table+"."+column.Name) || c.typedTypes.Match(table+"."+name)
	switch {
	case isUnknownOnPostgres(column) && c.Settings.Is("include.unknown.datatypes", "true"):
		return connect.Wire{Family: value.Binary, Setting: "include.unknown.datatypes=true"}
	case textualPostgresType.MatchString(name) && !namesType:
		return connect.Wire{Family: value.Text}
	case name == "hstore" && !namesType && !c.Settings.Is("hstore.handling.mode", "map"):
		return connect.Wire{Family: value.JSON}
	default:
		return connect.Wire{Family: value.Opaque}
	}
}
