package connect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"go.yaml.in/yaml/v3"
)

// yamlDocument is a connector as Kafka Connect's API has it (config), or a resource of Strimzi or of Debezium's operator (spec).
type yamlDocument struct {
	Name     string     `yaml:"name"`
	Config   yamlConfig `yaml:"config"`
	Metadata struct {
		Name string `yaml:"name"`
	} `yaml:"metadata"`
	Spec struct {
		Class  string     `yaml:"class"`
		Config yamlConfig `yaml:"config"`

		Source     yamlPart            `yaml:"source"`
		Sink       yamlPart            `yaml:"sink"`
		Format     map[string]yamlPart `yaml:"format"`
		Transforms []yamlPart          `yaml:"transforms"`
		Predicates map[string]yamlPart `yaml:"predicates"`
	} `yaml:"spec"`
}

type yamlConfig map[string]yaml.Node

// yamlPart is a part of a DebeziumServer resource.
type yamlPart struct {
	Class     string     `yaml:"class"`
	Type      string     `yaml:"type"`
	Predicate string     `yaml:"predicate"`
	Negate    string     `yaml:"negate"`
	Config    yamlConfig `yaml:"config"`
}

func parseYAML(file pipeline.File) (File, error) {
	var parsed File
	decoder := yaml.NewDecoder(strings.NewReader(configfile.CleanYAML(file.Text)))
	for {
		var document yamlDocument
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return parsed, nil
		}
		if err != nil {
			return File{}, invalid(file, configfile.LineOf(err), configfile.YAML)
		}
		reader := yamlReader{settings: pipeline.Settings{}}
		parsed.Connectors = append(parsed.Connectors, reader.connectors(document)...)
		if reader.listed != "" {
			return File{}, notText(file, reader.listed)
		}
	}
}

// yamlReader gathers a document's settings.
type yamlReader struct {
	settings pipeline.Settings
	// listed names a setting that is a list where it has to be a text.
	listed string
}

func (r *yamlReader) add(prefix string, config yamlConfig) {
	for key, node := range config {
		if node.Alias != nil {
			node = *node.Alias
		}
		if node.Kind != yaml.ScalarNode && selectionKey.MatchString(key) {
			r.listed = key
		}
		r.settings[strings.ToLower(prefix+key)] = node.Value
	}
}

func (r *yamlReader) connectors(document yamlDocument) []*Connector {
	spec := document.Spec
	if spec.Source.Class == "" {
		r.settings["connector.class"] = spec.Class
		r.settings["name"] = cmp.Or(document.Name, document.Metadata.Name)
		r.add("", document.Config)
		r.add("", spec.Config)
		return []*Connector{{Settings: r.settings}}
	}

	// The operator writes these out as Debezium Server's properties.
	r.settings["source.connector.class"] = spec.Source.Class
	r.add("source.", spec.Source.Config)
	r.settings["sink.type"] = spec.Sink.Type
	r.add("sink."+spec.Sink.Type+".", spec.Sink.Config)
	r.settings["format.value"] = spec.Format["value"].Type
	r.add("format.value.", spec.Format["value"].Config)
	for i, part := range spec.Transforms {
		alias := fmt.Sprint("t", i)
		r.settings["transforms"] += alias + ","
		r.addPart("transforms."+alias+".", part)
	}
	for name, part := range spec.Predicates {
		r.addPart("predicates."+strings.ToLower(name)+".", part)
	}
	return serverConnectors(r.settings)
}

func (r *yamlReader) addPart(prefix string, part yamlPart) {
	r.settings[prefix+"type"] = part.Type
	r.settings[prefix+"predicate"] = part.Predicate
	r.settings[prefix+"negate"] = part.Negate
	r.add(prefix, part.Config)
}
