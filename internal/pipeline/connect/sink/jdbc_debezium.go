package sink

import (
	"cmp"
	_ "embed"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

//go:embed jdbc_debezium.txt
var debeziumJDBCSettings string

var debeziumJDBC = class{
	names:    regexp.MustCompile(`^io\.debezium\.connector\.jdbc\.JdbcSinkConnector$|^JdbcSink(Connector)?$`),
	settings: connect.SettingList(debeziumJDBCSettings),
	read:     readDebeziumJDBC,
}

// debeziumSink is Debezium's JDBC sink, which takes events in their envelope as well as flat rows.
type debeziumSink struct {
	*jdbc
	// format gives a table's name, and formatSetting is the one that it comes from.
	format        string
	formatSetting string
	quotes        bool
}

const settingEvolution = "schema.evolution"

func readDebeziumJDBC(k *Sink) error {
	common, commonErr := readJDBC(k, jdbcNames{keyMode: "primary.key.mode", keyFields: "primary.key.fields"})
	evolution, evolutionErr := k.choice(settingEvolution, "none", "none", "basic", "validate-only")
	if err := errors.Join(commonErr, evolutionErr); err != nil {
		return err
	}
	d := debeziumSink{jdbc: common, formatSetting: "collection.name.format", quotes: k.Settings.Is(settingQuote, "true")}
	if !k.Settings.Has(d.formatSetting) && k.Settings.Has("table.name.format") {
		d.formatSetting = "table.name.format"
	}
	d.format = cmp.Or(k.Settings[d.formatSetting], "${topic}")

	k.Login = connect.Literal(k.Settings["connection.username"])
	if evolution == "basic" {
		k.AddsColumns = settingEvolution + "=basic"
		k.CreatesTables = k.AddsColumns
	}
	if k.Settings.Is("truncate.enabled", "true") {
		k.Truncates = "truncate.enabled"
	}
	if k.Settings.Has("field.include.list") && k.Settings.Has("field.exclude.list") {
		k.NoteRefusal("field.exclude.list", "it has both field.include.list and field.exclude.list", "remove one of the two lists")
	}
	k.choose = d.chooseFields
	k.nameTables = d.nameTables
	k.receive = d.receive
	return nil
}

func (d debeziumSink) chooseFields(s *connect.Stream) {
	d.chooseKey(s)
	// An item is a field, or a topic and a field with a colon between them.
	lists := func(setting string, field connect.Field) bool {
		items := d.Settings.Items(setting)
		return slices.Contains(items, field.Name) || slices.Contains(items, s.Topic+":"+field.Name)
	}
	isLeftOut := func(field connect.Field) bool {
		return lists("field.exclude.list", field) || d.Settings.Has("field.include.list") && !lists("field.include.list", field)
	}
	s.Value = slices.DeleteFunc(s.Value, isLeftOut)
	s.DeleteFields = slices.DeleteFunc(slices.Clone(s.DeleteFields), isLeftOut)
}

func (d debeziumSink) nameTables(s *connect.Stream) []schema.Name {
	if s.IsFlat && strings.Contains(d.format, "${source.") {
		d.NoteHarm(connect.Harm{
			Variant: variantNoSourceBlock,
			Setting: d.formatSetting,
			Message: d.formatSetting + " takes a name from the envelope, which a transform has removed. The sink skips every record.",
			Cure:    "take ExtractNewRecordState out of the transforms, since the sink reads the envelope itself",
		})
	}
	written := d.format
	for placeholder, text := range map[string]string{
		"${topic}":         strings.ReplaceAll(s.Topic, ".", "_"),
		"${source.db}":     s.Database,
		"${source.schema}": s.Origin.Schema,
		"${source.table}":  s.Origin.Name,
	} {
		if text != "" {
			written = strings.ReplaceAll(written, placeholder, text)
		}
	}
	names := d.table(d.fold(written))
	if connect.HasPlaceholder(names[0].Name) || d.Settings.Has("collection.naming.strategy", "table.naming.strategy") {
		return unknownTable
	}
	if connect.HasPlaceholder(names[0].Schema) {
		names[0].Schema = ""
	}
	return names
}

// fold spells a table's name as the target takes it.
func (d debeziumSink) fold(name string) string {
	if d.writesTo(schema.MySQL) {
		return name
	}
	return d.columnName(name)
}

// columnName is the spelling under which the sink looks for a field's column. It minds the case even on MySQL.
func (d debeziumSink) columnName(field string) string {
	switch {
	case d.quotes:
		return field
	case d.writesTo(schema.Oracle):
		return strings.ToUpper(field)
	default:
		return strings.ToLower(field)
	}
}

func (d debeziumSink) receive(s *connect.Stream, delivery *pipeline.Delivery) {
	d.receiveRows(s, delivery)
	if !d.Settings.Has("column.naming.strategy") {
		delivery.Spelling = &pipeline.Spelling{Column: d.columnName}
		if !d.quotes {
			delivery.Spelling.Fix = pipeline.Tell("or set %s=true, if the target's names are spelled as the source's", settingQuote)
		}
	}
	binder := binder{sink: d.Sink, stream: s, infersTypes: strings.Contains(d.Settings["connection.url"], "stringtype=unspecified")}
	delivery.Convert = binder.convert
	delivery.Inspect = func(target *schema.Table) []pipeline.Problem {
		return slices.Concat(d.unquotedNames(s), d.fieldsOfDelete(s, target), binder.durations())
	}
}

//go:embed reserved_mysql.txt
var reservedOnMySQLText string

// reservedOnMySQL is from INFORMATION_SCHEMA.KEYWORDS of MySQL 8.4.
var reservedOnMySQL = dialect.Words(reservedOnMySQLText)

// unquotedNames finds the fields that are named by a reserved word. The sink quotes only a name with odd characters by itself.
func (d debeziumSink) unquotedNames(s *connect.Stream) []pipeline.Problem {
	var problems []pipeline.Problem
	for _, field := range d.Fields(s) {
		if d.quotes || !d.needsQuotes(strings.ToLower(field.Name)) {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HarmfulSetting,
			Variant:  variantUnquotedName,
			Stops:    true,
			Column:   cmp.Or(field.Column, field.Name),
			Object:   settingQuote,
			Source:   factUnquoted,
			Message:  field.Name + " needs quotes on the target, and the sink writes none. The first row stops it with a syntax error.",
			Location: d.Location(),
			Fix:      pipeline.Tell("set %s=true", settingQuote),
		})
	}
	return problems
}

func (d debeziumSink) needsQuotes(name string) bool {
	switch {
	case d.writesTo(schema.MySQL):
		return reservedOnMySQL[name]
	case d.writesTo(schema.Postgres):
		return plainWord.MatchString(name) && d.target.Quote(name) != name
	default:
		return false
	}
}

var plainWord = regexp.MustCompile(`^[a-z_]+$`)

// fieldsOfDelete finds the fields that a transform has renamed or dropped from the rows, and that a delete still has.
// The sink looks for a column for each field of a record's schema, even if the record has no value.
func (d debeziumSink) fieldsOfDelete(s *connect.Stream, target *schema.Table) []pipeline.Problem {
	if !s.SendsDelete || !d.Settings.Is(settingDelete, "true") || d.AddsColumns != "" {
		return nil
	}
	var problems []pipeline.Problem
	for _, field := range s.DeleteFields {
		if s.HasField(field.Name) || target.Column(d.columnName(field.Name)) != nil {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:    pipeline.HarmfulSetting,
			Variant: variantFieldOnDelete,
			Stops:   true,
			Column:  field.Column,
			Object:  "transforms",
			Source:  factOnDelete,
			Message: field.Name + " is renamed or dropped only in records that have a value. A delete keeps it in its schema, " +
				"and the target has no such column, so the first delete stops the sink.",
			Location: d.Location(),
			Fix:      pipeline.Tell("unwrap with delete.tombstone.handling.mode=delete-to-tombstone"),
		})
	}
	return problems
}
