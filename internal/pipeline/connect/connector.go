package connect

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

// Connector is one connector's configuration.
type Connector struct {
	// File is "" when the settings come from no file.
	File     string
	Settings pipeline.Settings
	// IsEmbedded is set when an application or Debezium Server runs it, so that no worker's converters apply.
	IsEmbedded bool
	// Status is nil unless a worker has reported on it.
	Status *Status

	// Problems are those of its settings, each once.
	Problems []pipeline.Problem

	transforms []transform
	patterns   []*javaregexp.Pattern
	unknown    []settinglist.Unknown
}

// Class is connector.class.
func (c *Connector) Class() string { return c.Settings["connector.class"] }

// Name is the connector's name or, if it has none, its file's.
func (c *Connector) Name() string { return cmp.Or(c.Settings["name"], c.File) }

// Location is its place for a finding.
func (c *Connector) Location() schema.Location { return schema.Location{File: c.File} }

//go:embed runtime.txt
var runtimeSettings string

// SettingList adds the settings that every connector has to its own.
func SettingList(own ...string) func() *settinglist.List {
	return settinglist.Parse(append(own, runtimeSettings)...)
}

// Prepare reads the transforms, and judges what all connectors share. The list is from SettingList.
func (c *Connector) Prepare(list *settinglist.List, release pipeline.Release) error {
	c.unknown = list.Unknown("", c.Settings)
	if err := c.readTransforms(release); err != nil {
		return err
	}
	if c.Settings.Is(settingTolerance, "all") {
		c.NoteHiddenErrors(settingTolerance, "a record that a converter or a transform fails on is dropped")
	}
	return nil
}

// Unknown lists the settings that Prepare could not place.
func (c *Connector) Unknown() []settinglist.Unknown { return c.unknown }

// Pattern compiles a setting that is matched against topics.
func (c *Connector) Pattern(setting string) (*javaregexp.Pattern, error) {
	pattern, err := javaregexp.CompileExact(c.Settings[setting])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	c.patterns = append(c.patterns, pattern)
	return pattern, nil
}

// Err reports a pattern that has run out of time.
func (c *Connector) Err() error {
	for _, pattern := range c.patterns {
		if err := pattern.Err(); err != nil {
			return configfile.Locate(c.File, err)
		}
	}
	return nil
}

// HasPlaceholder reports whether a value has a part that is filled in when the connector starts.
func HasPlaceholder(text string) bool { return strings.Contains(text, "${") }

// Literal returns "" for a value that has a placeholder.
func Literal(text string) string {
	if HasPlaceholder(text) {
		return ""
	}
	return strings.TrimSpace(text)
}

// Note adds a problem of the connector as a whole, unless it has that already.
func (c *Connector) Note(problem pipeline.Problem) {
	problem.Location = c.Location()
	isSame := func(other pipeline.Problem) bool {
		return other.Variant == problem.Variant && other.Object == problem.Object && other.Source == problem.Source
	}
	if !slices.ContainsFunc(c.Problems, isSame) {
		c.Problems = append(c.Problems, problem)
	}
}

// Harm is what a setting, or its default, does to the rows.
type Harm struct {
	Variant string
	Setting string
	Message string
	Cure    string
	Stops   bool
	// IsDeliberate lowers it to a warning.
	IsDeliberate bool
}

// NoteHarm adds a harmful setting.
func (c *Connector) NoteHarm(harm Harm) {
	c.Note(pipeline.Problem{
		Kind:     pipeline.HarmfulSetting,
		Variant:  harm.Variant,
		Object:   harm.Setting,
		Source:   cmp.Or(c.Settings[strings.ToLower(harm.Setting)], factDefault),
		Target:   c.Settings["name"],
		Message:  harm.Message,
		Stops:    harm.Stops,
		Doubtful: harm.IsDeliberate,
		Fix:      pipeline.Tell("%s", harm.Cure),
	})
}

// NoteRefusal adds a setting with which the connector does not start. Why completes "It does not start, since ...".
func (c *Connector) NoteRefusal(setting, why, cure string) {
	c.NoteHarm(Harm{
		Variant: variantDoesNotStart,
		Setting: setting,
		Message: "The connector does not start, since " + why + ".",
		Cure:    cure,
		Stops:   true,
	})
}

// NoteHiddenErrors adds a setting that turns a stop into silence. The consequence is a clause.
func (c *Connector) NoteHiddenErrors(setting, consequence string) {
	c.Note(pipeline.Problem{
		Kind:     pipeline.HidesErrors,
		Doubtful: true,
		Object:   setting,
		Source:   c.Settings[setting],
		Target:   c.Settings["name"],
		Message:  fmt.Sprintf("%s is %s, so %s, and the connector carries on.", setting, c.Settings[setting], consequence),
		Fix:      pipeline.Tell("remove %s, or watch the log for what it passes over", setting),
	})
}

// NoteDoubt adds a setting whose effect is unknown; why completes "The SETTING ...".
func (c *Connector) NoteDoubt(variant, setting, why string) {
	c.Note(pipeline.Problem{
		Kind:     pipeline.CannotEvaluate,
		Variant:  variant,
		Doubtful: true,
		Object:   setting,
		Source:   setting,
		Message:  "The " + setting + " " + why + ".",
	})
}
