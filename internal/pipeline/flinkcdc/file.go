package flinkcdc

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// block is a YAML mapping of plain values, with its line.
type block struct {
	pipeline.Settings
	line int
}

// UnmarshalYAML implements yaml.Unmarshaler. A list becomes its items with commas between them.
func (b *block) UnmarshalYAML(node *yaml.Node) error {
	var values map[string]yaml.Node
	if err := node.Decode(&values); err != nil {
		return err
	}
	b.Settings, b.line = pipeline.Settings{}, node.Line
	for key, value := range values {
		if value.Alias != nil {
			value = *value.Alias
		}
		items := []string{value.Value}
		for _, item := range value.Content {
			items = append(items, item.Value)
		}
		b.Settings[strings.ToLower(key)] = strings.Trim(strings.Join(items, ","), ", \n")
	}
	return nil
}

type file struct {
	Source    block   `yaml:"source"`
	Sink      block   `yaml:"sink"`
	Route     []block `yaml:"route"`
	Transform []block `yaml:"transform"`
	Pipeline  block   `yaml:"pipeline"`
	name      string
}

var (
	sourceKey = regexp.MustCompile(`(?m)^ *source\s*:`)
	sinkKey   = regexp.MustCompile(`(?m)^ *sink\s*:`)
)

func recognise(f pipeline.File) bool {
	return sourceKey.MatchString(f.Text) && sinkKey.MatchString(f.Text)
}

func parse(f pipeline.File) (*file, error) {
	parsed := &file{name: f.Name}
	if err := yaml.Unmarshal([]byte(f.YAML()), parsed); err != nil {
		return nil, f.Invalid("a Flink CDC pipeline", "YAML", err)
	}
	return parsed, nil
}

func (f *file) at(b block) schema.Location { return schema.Location{File: f.name, Line: b.line} }

// toJava translates a table pattern, in which the dots are inverted: a bare dot
// separates the parts of a name, and \. is any character. A third part, the
// database above PostgreSQL's schema, is dropped.
func toJava(pattern string) string {
	parts := []string{""}
	for i := 0; i < len(pattern); i++ {
		last, repeats := &parts[len(parts)-1], i+1 < len(pattern) && (pattern[i+1] == '*' || pattern[i+1] == '+')
		switch {
		case strings.HasPrefix(pattern[i:], `\.`):
			*last, i = *last+".", i+1
		case pattern[i] == '\\' && i+1 < len(pattern):
			*last, i = *last+pattern[i:i+2], i+1
		case pattern[i] != '.':
			*last += pattern[i : i+1]
		case repeats && (len(parts) > 1 || *last == ""): // people write a bare .* too
			*last += "."
		case repeats:
			parts = append(parts, ".")
		default:
			parts = append(parts, "")
		}
	}
	for i, part := range parts {
		// Left bare, an alternative would reach across the dot, and a lone dot would pass for a plain name.
		if strings.Contains(part, "|") || strings.Contains(part, ".") {
			parts[i] = "(?:" + part + ")"
		}
	}
	return strings.Join(parts[max(len(parts)-2, 0):], `\.`)
}
