package connect

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// format is how a converter writes a record.
type format uint8

const (
	// unstated is the worker's, whose file was not given.
	unstated format = iota
	jsonFormat
	avroFormat
	textFormat
	otherFormat
)

// converter is a connector's converter for keys or for values.
type converter struct {
	connector *Connector
	// prefix is key.converter or value.converter.
	prefix   string
	format   format
	settings pipeline.Settings
}

const (
	keyConverter   = "key.converter"
	valueConverter = "value.converter"
)

var formats = map[string]format{
	"": unstated, "JsonConverter": jsonFormat, "AvroConverter": avroFormat,
	"StringConverter": textFormat, "ByteArrayConverter": textFormat,
}

func (c *Connector) converter(prefix string) converter {
	written, isKnown := formats[SimpleName(Literal(c.Settings[prefix]))]
	if !isKnown {
		written = otherFormat
	}
	return converter{connector: c, prefix: prefix, format: written, settings: c.Settings.Under(prefix + ".")}
}

// Inherit gives the connector a worker's converters, where it names none. It then gets their settings too, and not its own.
func (c *Connector) Inherit(worker pipeline.Settings) {
	for _, prefix := range []string{keyConverter, valueConverter} {
		if c.IsEmbedded || c.Settings.Has(prefix) || !worker.Has(prefix) {
			continue
		}
		maps.DeleteFunc(c.Settings, func(key, _ string) bool { return strings.HasPrefix(key, prefix) })
		for key, text := range worker {
			if strings.HasPrefix(key, prefix) {
				c.Settings[key] = text
			}
		}
	}
}

// NamesConverter reports whether it is known how the connector writes or reads values.
func (c *Connector) NamesConverter() bool { return c.Settings.Has(valueConverter) }

// WritesAvro reports whether the connector's values are written as Avro.
func (c *Connector) WritesAvro() bool { return c.converter(valueConverter).format == avroFormat }

func (v converter) lacksSchemas() bool {
	return v.format == textFormat || v.format == jsonFormat && v.settings.Is("schemas.enable", "false")
}

// replacement is a stage that writes a column's default in place of NULL.
type replacement struct {
	connector *Connector
	// stage starts a clause, as in "the JSON converter".
	stage string
	// cure is a setting with its value.
	cure string
	// isAssumed is set when the stage is the worker's converter, taken to be on its defaults.
	isAssumed bool
}

func (s *Stream) replaceNull(by replacement) {
	if s.nullReplacement.connector == nil || s.nullReplacement.isAssumed && !by.isAssumed {
		s.nullReplacement = by
	}
}

// ReplaceNull notes that a sink writes a column's default in place of NULL, unless the setting is false.
func (c *Connector) ReplaceNull(s *Stream) {
	if !c.Settings.Is(settingKeepsNull, "false") {
		s.replaceNull(replacement{connector: c, stage: "the sink", cure: settingKeepsNull + "=false"})
	}
}

func (v converter) replaceNull(s *Stream) {
	by := replacement{connector: v.connector, cure: valueConverter + "." + settingKeepsNull + "=false"}
	switch {
	case v.format == unstated:
		by.stage = "the worker's converter"
		by.isAssumed = true
	case v.format == jsonFormat && !v.settings.Is(settingKeepsNull, "false"):
		by.stage = "the JSON converter"
	case v.format == avroFormat && !v.settings.Is(settingAvroKeepNull, "true"):
		by.stage = "the Avro converter"
		by.cure = valueConverter + "." + settingAvroKeepNull + "=true"
		// Only Confluent's was read.
		by.isAssumed = !strings.HasPrefix(v.connector.Settings[valueConverter], "io.confluent.")
	default:
		return
	}
	s.replaceNull(by)
}

// Write passes a stream through a source connector's converters. Where those are not
// named, the worker's are assumed only if a sink's file shows that there is a worker.
func (c *Connector) Write(s *Stream, hasSink bool) {
	values := c.converter(valueConverter)
	if values.format != unstated || hasSink && !c.IsEmbedded {
		values.replaceNull(s)
	}
	if values.format == avroFormat {
		c.checkAvroNames(s)
	}
}

// Read passes a stream through a sink's converters.
func (c *Connector) Read(s *Stream) {
	if values := c.converter(valueConverter); !c.IsEmbedded && values.format != avroFormat && !values.lacksSchemas() {
		values.replaceNull(s)
	}
}

var avroName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (c *Connector) checkAvroNames(s *Stream) {
	for _, field := range s.Value {
		if field.Column == "" || avroName.MatchString(field.Name) {
			continue
		}
		s.Problems = append(s.Problems, pipeline.Problem{
			Kind:    pipeline.HarmfulSetting,
			Variant: variantAvroName,
			Stops:   true,
			Column:  field.Column,
			Object:  settingNameMode,
			Source:  factDefault,
			Message: fmt.Sprintf("%q is no name in Avro, which has only letters, digits and underscores. "+
				"The converter fails on the table's first row.", field.Name),
			Location: c.Location(),
			Fix:      pipeline.Tell("set %s=avro, and name the target's column as the field is then named", settingNameMode),
		})
	}
}

// RequireSchemas notes the converters from which a sink gets no schema, for the value and, if it reads that, for the key.
func (c *Connector) RequireSchemas(source *Connector, readsKey bool) {
	prefixes := []string{valueConverter}
	if readsKey {
		prefixes = append(prefixes, keyConverter)
	}
	for _, prefix := range prefixes {
		writes := source.converter(prefix)
		reads := c.converter(prefix)
		atFault := writes
		if reads.lacksSchemas() {
			atFault = reads
		}
		if c.IsEmbedded || !atFault.lacksSchemas() {
			continue
		}
		harm := Harm{
			Variant: variantNoSchemas,
			Setting: prefix,
			Message: "With this " + prefix + " a record has no schema, which the sink needs. Its first record stops it.",
			Cure:    "on both connectors, use a converter that carries schemas, such as JSON with " + prefix + ".schemas.enable=true",
			Stops:   true,
		}
		if !reads.lacksSchemas() && c.Settings.Is(settingTolerance, "all") {
			harm.Message = "With this " + prefix + " a record has no schema, and the sink's errors.tolerance drops each one."
			harm.Stops = false
		}
		atFault.connector.NoteHarm(harm)
	}
}

// LostNulls returns a problem for each column whose NULL arrives as its default.
func (s *Stream) LostNulls() []pipeline.Problem {
	by := s.nullReplacement
	if by.connector == nil {
		return nil
	}
	var problems []pipeline.Problem
	for _, field := range s.Value {
		column := s.Table.Column(field.Column)
		if column == nil || column.NotNull || column.Default == "" || strings.EqualFold(column.Default, "NULL") {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.HarmfulSetting,
			Variant:  variantNullToDefault,
			Doubtful: by.isAssumed,
			Column:   column.Name,
			Object:   settingKeepsNull,
			Source:   column.Default,
			Message: fmt.Sprintf("%s can be NULL and has a default, and %s writes the default in place of a NULL, unless it has %s.",
				column.Name, by.stage, by.cure),
			Location: by.connector.Location(),
			Fix:      pipeline.Tell("set %s, and snapshot the table again", by.cure),
		})
	}
	return problems
}
