package sink

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/schema"
)

// jdbcNames are the settings that the two JDBC sinks name differently.
type jdbcNames struct {
	keyMode   string
	keyFields string
}

// jdbc is what Debezium's and Confluent's JDBC sinks have in common.
type jdbc struct {
	*Sink
	names      jdbcNames
	insertMode string
	keyMode    string
	// usualSchema is where a table goes whose name has none, or "".
	usualSchema string
}

// The modes of keys.
const (
	keyFromKey   = "record_key"
	keyFromValue = "record_value"
)

var (
	jdbcAddress  = regexp.MustCompile(`^jdbc:(\w+):(?://[^/]*/([\w$]+))?`)
	schemaOption = regexp.MustCompile(`[?&]currentSchema=(\w+)`)
	jdbcFamilies = map[string]schema.Engine{
		"mysql": schema.MySQL, "mariadb": schema.MySQL, "postgresql": schema.Postgres, "oracle": schema.Oracle,
	}
)

func readJDBC(k *Sink, names jdbcNames) (*jdbc, error) {
	j := &jdbc{Sink: k, names: names}
	k.needsSchemas = true
	k.WritesEveryField = true
	j.readAddress()

	var insertErr, keyErr error
	j.insertMode, insertErr = k.choice(settingInsert, "upsert", "insert", "upsert", "update")
	j.keyMode, keyErr = k.choice(names.keyMode, keyFromKey, "none", keyFromKey, keyFromValue, "record_header", "kafka")
	if err := errors.Join(insertErr, keyErr); err != nil {
		return nil, err
	}
	k.readsKey = j.keyMode == keyFromKey
	k.NeedsKey = k.readsKey

	switch {
	case k.Settings.Is(settingDelete, "true") && j.keyMode != keyFromKey:
		k.NoteRefusal(names.keyMode, settingDelete+" needs "+names.keyMode+"="+keyFromKey, "set "+names.keyMode+"="+keyFromKey)
	case j.insertMode == "upsert" && j.keyMode == "none":
		k.NoteRefusal(names.keyMode, "an upsert needs a key, and "+names.keyMode+" is none", "set "+names.keyMode+"="+keyFromKey)
	}
	return j, nil
}

// choice reads a setting whose first allowed value is its default. One with a placeholder is taken to be sound.
func (k *Sink) choice(setting, sound string, allowed ...string) (string, error) {
	if connect.HasPlaceholder(k.Settings[setting]) {
		k.NoteDoubt(variantPlaceholder, "setting "+setting, "has a placeholder, so it is taken to be "+sound)
		return sound, nil
	}
	return k.Settings.Choice(setting, allowed...)
}

func (j *jdbc) readAddress() {
	url := j.Settings["connection.url"]
	database := ""
	if address := jdbcAddress.FindStringSubmatch(url); address != nil {
		j.Family = jdbcFamilies[address[1]]
		database = address[2]
	}
	// Warehouses speak MySQL's protocol too.
	if j.Family == schema.MySQL && j.target.Dialect != nil && j.target.Family == schema.StarRocks {
		j.Family = schema.StarRocks
	}

	usual := database
	if j.writesTo(schema.Postgres) {
		usual = j.target.Syntax.Behavior.DefaultSchema
		if option := schemaOption.FindStringSubmatch(url); option != nil {
			usual = option[1]
		}
	}
	if j.tables.schemas[usual] {
		j.usualSchema = usual
	}
}

func (k *Sink) writesTo(family schema.Engine) bool {
	return k.target.Dialect != nil && k.target.Family == family
}

func (j *jdbc) table(written string) []schema.Name {
	name := parseName(written)
	name.Schema = cmp.Or(name.Schema, j.usualSchema)
	return []schema.Name{name}
}

// receiveRows judges the modes that decide what becomes of an update and a delete.
func (j *jdbc) receiveRows(s *connect.Stream, delivery *pipeline.Delivery) {
	j.judgeInsertMode()
	j.judgeDeletes(s)
	if j.insertMode != "upsert" {
		return
	}
	switch {
	case j.writesTo(schema.Postgres):
		delivery.Conflict = pipeline.OnSameKey
	case j.writesTo(schema.MySQL):
		delivery.Conflict = pipeline.OnAnyKey
		delivery.HidesDuplicates = settingInsert + "=upsert"
	}
	for _, field := range s.Key {
		if field.Column == "" {
			delivery.FurtherKey = append(delivery.FurtherKey, field.Name)
		}
	}
}

func (j *jdbc) judgeInsertMode() {
	harm := connect.Harm{
		Variant:      variantNoUpsert,
		Setting:      settingInsert,
		Cure:         "set " + settingInsert + "=upsert and " + j.names.keyMode + "=" + keyFromKey,
		IsDeliberate: j.Settings.Has(settingInsert),
	}
	switch {
	case j.insertMode == "update":
		harm.Message = "insert.mode is update, so a new row finds none to update, and never arrives."
	case j.insertMode == "upsert" && j.keyMode != "kafka":
		return
	case j.tables.anyHasKey:
		harm.Stops = true
		harm.Message = "The sink inserts each change as a new row, as insert.mode has it do. " +
			"The first update stops it on a duplicate key."
	default:
		harm.Message = "The sink inserts each change as a new row, as insert.mode has it do. " +
			"Each update leaves the old row beside the new."
	}
	j.NoteHarm(harm)
}

func (j *jdbc) judgeDeletes(s *connect.Stream) {
	isEnabled := j.Settings.Is(settingDelete, "true") || connect.HasPlaceholder(j.Settings[settingDelete])
	switch {
	case s.MarksDeletes && !s.SendsTombstone:
		j.NoteHarm(connect.Harm{
			Variant:      variantKeepsDeleted,
			Setting:      "transforms",
			Message:      "A delete reaches the sink as a row with __deleted=true, so the row stays on the target.",
			Cure:         "unless the target is meant to keep deleted rows, unwrap with delete.tombstone.handling.mode=tombstone",
			IsDeliberate: true,
		})
	case !isEnabled:
		j.NoteHarm(connect.Harm{
			Variant:      variantKeepsDeleted,
			Setting:      settingDelete,
			Message:      "delete.enabled is not true, so the sink applies no delete. Deleted rows stay on the target.",
			Cure:         "set delete.enabled=true and " + j.names.keyMode + "=" + keyFromKey + ", and remove the rows that were left",
			IsDeliberate: j.Settings.Has(settingDelete),
		})
	}
}

// chooseKey makes the stream's key the one that the sink writes by.
func (j *jdbc) chooseKey(s *connect.Stream) {
	chosen := j.Settings.Items(j.names.keyFields)
	if len(chosen) == 0 || j.keyMode != keyFromKey && j.keyMode != keyFromValue {
		return
	}
	from := s.Key
	if j.keyMode == keyFromValue {
		from = s.Value
	}
	s.Key = slices.DeleteFunc(slices.Clone(from), func(field connect.Field) bool { return !slices.Contains(chosen, field.Name) })
	s.KeySetting = j.names.keyFields
}
