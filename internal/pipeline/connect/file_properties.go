package connect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/magiconair/properties"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
)

// serverSource is the prefix of the connector's settings in Debezium Server.
const serverSource = "debezium.source."

// parseProperties reads a standalone connector's file, a worker's, Debezium Server's, or that of an
// application which embeds the engine.
func parseProperties(file pipeline.File) (File, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(file.Text))
	if err != nil {
		return File{}, invalid(file, configfile.LineOf(err), configfile.Properties)
	}
	all := pipeline.Settings{}
	var prefixes []string
	for key, text := range loaded.Map() {
		key = strings.ToLower(key)
		all[key] = strings.TrimSpace(text)
		if prefix, isClass := strings.CutSuffix(key, "connector.class"); isClass {
			prefixes = append(prefixes, prefix)
		}
	}
	if len(prefixes) == 0 {
		return File{Worker: all}, nil
	}

	// A longer prefix belongs to a profile, as in %test.debezium.source.
	prefix := slices.MinFunc(prefixes, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	if prefix == serverSource {
		return File{Connectors: serverConnectors(all.Under("debezium."))}, nil
	}
	settings := all.Under(prefix)
	return File{Connectors: []*Connector{{Settings: settings, IsEmbedded: prefix != "" || settings.Has("offset.storage")}}}, nil
}

// serverFormats gives the converter behind each of Debezium Server's formats.
var serverFormats = map[string]string{
	"json": "org.apache.kafka.connect.json.JsonConverter",
	"avro": "io.confluent.connect.avro.AvroConverter",
}

// serverConnectors takes Debezium Server's settings without "debezium.".
// Its JDBC sink is Debezium's connector, fed with no converter.
func serverConnectors(settings pipeline.Settings) []*Connector {
	source := &Connector{Settings: settings.Under("source."), IsEmbedded: true}
	for key, text := range settings {
		if strings.HasPrefix(key, "transforms") || strings.HasPrefix(key, "predicates") {
			source.Settings[key] = text
		}
	}
	if settings.Is("sink.type", "jdbc") {
		sink := &Connector{Settings: settings.Under("sink.jdbc."), IsEmbedded: true}
		sink.Settings["connector.class"] = "io.debezium.connector.jdbc.JdbcSinkConnector"
		sink.Settings["topics.regex"] = ".*"
		return []*Connector{source, sink}
	}

	if class := serverFormats[strings.ToLower(cmp.Or(settings["format.value"], "json"))]; class != "" {
		source.Settings[valueConverter] = class
		for _, prefix := range []string{"format.", "format.value."} {
			for key, text := range settings.Under(prefix) {
				source.Settings[valueConverter+"."+key] = text
			}
		}
	}
	return []*Connector{source}
}
