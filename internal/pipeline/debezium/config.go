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
)

var (
	connectorClass = regexp.MustCompile(`io\.debezium\.connector\.|JdbcSinkConnector`)
	propertyLine   = regexp.MustCompile(`(?m)^\s*(debezium\.source\.)?connector\.class\s*[=:]`)
	yamlSpec       = regexp.MustCompile(`(?m)^spec\s*:`)
	yamlConfig     = regexp.MustCompile(`(?m)^\s*config\s*:`)
	selection      = regexp.MustCompile(`(?i)^[a-z.]+(list|columns)$`)
)

// document is a connector as Kafka Connect's API or Strimzi has it. YAML nodes take a value of any type.
type document struct {
	Config map[string]yaml.Node `yaml:"config"`
	Spec   struct {
		Class  string               `yaml:"class"`
		Config map[string]yaml.Node `yaml:"config"`
	} `yaml:"spec"`
}

// parse returns the connectors in a file. Its errors never repeat the text, which holds passwords.
func parse(f pipeline.File) (connectors []pipeline.Settings, err error) {
	switch text := strings.TrimSpace(f.Text); {
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["):
		return parseJSON(f)
	case propertyLine.MatchString(text) && !yamlSpec.MatchString(text) && !yamlConfig.MatchString(text):
		loaded, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes([]byte(f.Text))
		if err != nil {
			return nil, syntaxError(f, "properties", err)
		}
		settings := pipeline.Settings{}
		for key, value := range loaded.Map() {
			settings[strings.TrimPrefix(strings.ToLower(key), "debezium.source.")] = strings.TrimSpace(value)
		}
		return []pipeline.Settings{settings}, nil
	}
	for decoder := yaml.NewDecoder(strings.NewReader(f.YAML())); ; {
		var d document
		if err := decoder.Decode(&d); errors.Is(err, io.EOF) {
			return connectors, nil
		} else if err != nil {
			return nil, syntaxError(f, "YAML", err)
		}
		settings := pipeline.Settings{"connector.class": d.Spec.Class}
		for _, config := range []map[string]yaml.Node{d.Config, d.Spec.Config} {
			for key, node := range config {
				if node.Alias != nil {
					node = *node.Alias
				}
				if node.Kind != yaml.ScalarNode && selection.MatchString(key) {
					return nil, notText(f, key)
				}
				settings[strings.ToLower(key)] = node.Value
			}
		}
		connectors = append(connectors, settings)
	}
}

func parseJSON(f pipeline.File) (connectors []pipeline.Settings, err error) {
	text := f.Text
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		text = "[" + text + "]"
	}
	var objects []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &objects); err != nil {
		if failure, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d", strings.Count(text[:failure.Offset], "\n")+1)
		}
		return nil, syntaxError(f, "JSON", err)
	}
	for _, object := range objects {
		if config, nested := object["config"]; nested {
			if err := json.Unmarshal(config, &object); err != nil {
				return nil, syntaxError(f, "JSON", err)
			}
		}
		settings := pipeline.Settings{}
		for key, raw := range object {
			if (raw[0] == '[' || raw[0] == '{') && selection.MatchString(key) {
				return nil, notText(f, key)
			}
			value := strings.TrimPrefix(string(raw), "null")
			_ = json.Unmarshal(raw, &value) // a number or a boolean keeps its text
			settings[strings.ToLower(key)] = value
		}
		connectors = append(connectors, settings)
	}
	return connectors, nil
}

func notText(f pipeline.File, key string) error {
	return fmt.Errorf("%s: %s must be one text, with commas between its items", f.Name, key)
}

func syntaxError(f pipeline.File, format string, err error) error {
	return f.Invalid("a connector's configuration", format, err)
}
