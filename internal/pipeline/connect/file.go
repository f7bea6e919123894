package connect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
)

// File is what one file configures.
type File struct {
	Connectors []*Connector
	// Worker holds a worker's own settings, if the file is that.
	Worker pipeline.Settings
	// IsListing is set for a worker's list of all its connectors, most of which may be another pipeline's.
	IsListing bool
}

var (
	namesClass = regexp.MustCompile(`connector\.class["']?\s*[=:]|io\.debezium\.connector\.|` +
		`kind["']?\s*:\s*["']?(KafkaConnector|DebeziumServer)\b`)
	// isWorkers matches the file of a worker, in which no connector is named.
	isWorkers     = regexp.MustCompile(`(?m)^\s*value\.converter\s*[=:]`)
	classProperty = regexp.MustCompile(`(?m)^\s*[\w.%-]*connector\.class\s*[=:]`)
	yamlNesting   = regexp.MustCompile(`(?m)^spec\s*:|^\s*config\s*:`)
	// selectionKey matches the settings that would capture everything if a list in their place were skipped.
	selectionKey = regexp.MustCompile(`(?i)^([a-z.]+(list|columns)|topics|transforms)$`)
)

// Recognise reports whether a file configures connectors, or their worker.
func Recognise(file pipeline.File) bool {
	return namesClass.MatchString(file.Text) || isWorkers.MatchString(file.Text)
}

// Parse reads a file. Its errors never repeat the text, which holds passwords.
func Parse(file pipeline.File) (File, error) {
	text := strings.TrimSpace(file.Text)
	var parsed File
	var err error
	// "key: value" is a line of either format, so only nesting tells YAML.
	isFlat := classProperty.MatchString(text) || isWorkers.MatchString(text)
	switch {
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["):
		parsed, err = parseJSON(file)
	case isFlat && !yamlNesting.MatchString(text):
		parsed, err = parseProperties(file)
	default:
		parsed, err = parseYAML(file)
	}
	parsed.Connectors = slices.DeleteFunc(parsed.Connectors, func(c *Connector) bool { return c.Class() == "" })
	for _, c := range parsed.Connectors {
		c.File = file.Name
	}
	return parsed, err
}

func notText(file pipeline.File, key string) error {
	return fmt.Errorf("%s: %s must be one text, with commas between its items", file.Name, key)
}

func invalid(file pipeline.File, line int, format configfile.Format) error {
	return configfile.Invalid(file, line, "a connector's configuration", format)
}
