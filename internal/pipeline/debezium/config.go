package debezium

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/magiconair/properties"
	"go.yaml.in/yaml/v3"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
)

var (
	classProperty = regexp.MustCompile(`(?m)^\s*(debezium\.source\.)?connector\.class\s*[=:]`)
	yamlSpec      = regexp.MustCompile(`(?m)^spec\s*:`)
	yamlConfig    = regexp.MustCompile(`(?m)^\s*config\s*:`)
	// selectionKey matches the settings that would capture everything if a list in their place were skipped.
	selectionKey = regexp.MustCompile(`(?i)^[a-z.]+(list|columns)$`)
)

// parse returns the settings of each connector in a file. Its errors never repeat the text, which holds passwords.
func parse(file pipeline.File) ([]pipeline.Settings, error) {
	text := strings.TrimSpace(file.Text)
	isJSON := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	// "key: value" is a line of either format, so only nesting tells YAML.
	isNested := yamlSpec.MatchString(text) || yamlConfig.MatchString(text)

	switch {
	case isJSON:
		return parseJSON(file)
	case classProperty.MatchString(text) && !isNested:
		return parseProperties(file)
	default:
		return parseYAML(file)
	}
}

// parseProperties reads a standalone worker's file, or Debezium Server's with its prefix.
func parseProperties(file pipeline.File) ([]pipeline.Settings, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(file.Text))
	if err != nil {
		return nil, invalid(file, configfile.LineOf(err), configfile.Properties)
	}

	settings := pipeline.Settings{}
	for key, text := range loaded.Map() {
		key = strings.TrimPrefix(strings.ToLower(key), "debezium.source.")
		settings[key] = strings.TrimSpace(text)
	}
	return []pipeline.Settings{settings}, nil
}

// yamlConnector is a connector as Kafka Connect's API (config) or Strimzi (spec) has it.
type yamlConnector struct {
	Config map[string]yaml.Node `yaml:"config"`
	Spec   struct {
		Class  string               `yaml:"class"`
		Config map[string]yaml.Node `yaml:"config"`
	} `yaml:"spec"`
}

func parseYAML(file pipeline.File) ([]pipeline.Settings, error) {
	var connectors []pipeline.Settings
	decoder := yaml.NewDecoder(strings.NewReader(configfile.CleanYAML(file.Text)))
	for {
		var document yamlConnector
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return connectors, nil
		}
		if err != nil {
			return nil, invalid(file, configfile.LineOf(err), configfile.YAML)
		}

		settings, err := document.settings(file)
		if err != nil {
			return nil, err
		}
		connectors = append(connectors, settings)
	}
}

func (c yamlConnector) settings(file pipeline.File) (pipeline.Settings, error) {
	settings := pipeline.Settings{"connector.class": c.Spec.Class}
	for _, config := range []map[string]yaml.Node{c.Config, c.Spec.Config} {
		for key, node := range config {
			if node.Alias != nil {
				node = *node.Alias
			}
			if node.Kind != yaml.ScalarNode && selectionKey.MatchString(key) {
				return nil, notText(file, key)
			}
			settings[strings.ToLower(key)] = node.Value
		}
	}
	return settings, nil
}

// parseJSON reads one connector, or an array of them.
func parseJSON(file pipeline.File) ([]pipeline.Settings, error) {
	text := file.Text
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		text = "[" + text + "]"
	}

	var objects []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &objects); err != nil {
		return nil, invalid(file, jsonLine(text, err), configfile.JSON)
	}

	var connectors []pipeline.Settings
	for _, object := range objects {
		settings, err := jsonSettings(file, object)
		if err != nil {
			return nil, err
		}
		connectors = append(connectors, settings)
	}
	return connectors, nil
}

// jsonLine returns the line of a syntax error, or 0.
func jsonLine(text string, err error) int {
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	if !isSyntax {
		return 0
	}
	return strings.Count(text[:syntax.Offset], "\n") + 1
}

// jsonSettings takes the settings from the object itself, and from its "config".
func jsonSettings(file pipeline.File, object map[string]json.RawMessage) (pipeline.Settings, error) {
	if config, nested := object["config"]; nested {
		if err := json.Unmarshal(config, &object); err != nil {
			return nil, invalid(file, 0, configfile.JSON)
		}
	}

	settings := pipeline.Settings{}
	for key, raw := range object {
		isScalar := raw[0] != '[' && raw[0] != '{'
		if !isScalar && selectionKey.MatchString(key) {
			return nil, notText(file, key)
		}

		var text string
		if err := json.Unmarshal(raw, &text); err != nil {
			text = string(raw) // a number or a boolean, as it was written
		}
		settings[strings.ToLower(key)] = text
	}
	return settings, nil
}

func notText(file pipeline.File, key string) error {
	return fmt.Errorf("%s: %s must be one text, with commas between its items", file.Name, key)
}

func invalid(file pipeline.File, line int, format configfile.Format) error {
	return configfile.Invalid(file, line, "a connector's configuration", format)
}
