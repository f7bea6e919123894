package flinkcdc

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/schema"
)

// file is a pipeline's YAML.
type file struct {
	Source    block   `yaml:"source"`
	Sink      block   `yaml:"sink"`
	Route     []block `yaml:"route"`
	Transform []block `yaml:"transform"`
	Pipeline  block   `yaml:"pipeline"`
	// blocks has the names at the top of the file.
	blocks pipeline.Settings
	// name is "" when there is no file, only settings.
	name string
}

// block is a YAML mapping of plain values, with its line.
type block struct {
	settings pipeline.Settings
	line     int
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (b *block) UnmarshalYAML(node *yaml.Node) error {
	var nodes map[string]yaml.Node
	if err := node.Decode(&nodes); err != nil {
		return err
	}

	b.line = node.Line
	b.settings = pipeline.Settings{}
	for key, child := range nodes {
		key = strings.ToLower(key)
		b.settings[key] = textOf(&child)
		// The parser reads only the items of these, and a plain value has none.
		if strings.HasSuffix(key, ".schema.changes") && child.Kind == yaml.ScalarNode {
			b.settings[key] = ""
		}
	}
	return nil
}

// textOf gives a scalar's text, or a list's items with commas between them.
func textOf(node *yaml.Node) string {
	if node.Alias != nil {
		node = node.Alias
	}
	items := []string{node.Value}
	for _, item := range node.Content {
		items = append(items, item.Value)
	}
	return strings.Trim(strings.Join(items, ","), ", \n")
}

var (
	sourceKey = regexp.MustCompile(`(?m)^ *source\s*:`)
	sinkKey   = regexp.MustCompile(`(?m)^ *sink\s*:`)
)

func recognise(given pipeline.File) bool {
	return sourceKey.MatchString(given.Text) && sinkKey.MatchString(given.Text)
}

func parse(given pipeline.File) (file, error) {
	parsed := file{name: given.Name}
	text := []byte(configfile.CleanYAML(given.Text))
	var top block
	if err := cmp.Or(yaml.Unmarshal(text, &parsed), yaml.Unmarshal(text, &top)); err != nil {
		return file{}, configfile.Invalid(given, configfile.LineOf(err), "a Flink CDC pipeline", configfile.YAML)
	}
	// Its keys stand deeper, as in a ConfigMap that holds it.
	if parsed.Source.settings == nil && !top.settings.Has("source") {
		return file{}, fmt.Errorf("%s: source and sink are not at the top of it; give the pipeline's own YAML", given.Name)
	}
	parsed.blocks = top.settings
	return parsed, nil
}

// locate gives a block's place for a finding. Reports name flags, so with no file it is the flag.
func (f file) locate(b block) schema.Location {
	return schema.Location{File: cmp.Or(f.name, option.Settings.Flag()), Line: b.line}
}
