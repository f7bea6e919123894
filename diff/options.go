package diff

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// Options says what to compare and how. The zero value compares everything, with no pipeline named.
type Options struct {
	// Schemas are "SRC" or "SRC=TGT".
	Schemas []string
	// Tables and Exclude are globs, "table" or "schema.table", that ignore case.
	Tables, Exclude []string
	Mappings        []Mapping
	Pipeline        Pipeline
	// Encoding is the one that the files of the pipeline and of a proposal were saved in, by its WHATWG or IANA name.
	// Without it, a file that is not UTF-8 is read by a guess, and the report says so if that matters.
	Encoding string

	// AsOf is today, for date partitions. The default is when the catalog was read.
	AsOf time.Time
	// Horizon is how far ahead date partitions must reach. The default is 45 days.
	Horizon time.Duration

	// Cutover says that the target is about to take over. Its sequences, keys, constraints, defaults and indexes
	// must then be the source's, and the pipeline must have caught up.
	Cutover bool
	// Exact asks whether two copies on one engine are the same, in place of what replication would lose.
	// Read the catalogs with introspect.Source.Exact. It takes no pipeline and no mappings.
	Exact bool
	// MaxLag is the most that a subscription, a replica or a slot may be behind. The default is five minutes.
	MaxLag time.Duration

	// Rules changes the severity of rules, by id.
	Rules map[string]Severity
	// FailOn is the least severity for which Report.Failed is true. The default is Error.
	FailOn Severity
}

// Mapping says where a table goes, when that is not the table of the same name.
type Mapping struct {
	// Source is a glob. Target is "table" or "schema.table", where * is the source's name.
	Source, Target string
	// Columns maps source columns to target columns.
	Columns map[string]string
	// Omit lists the source columns that are not replicated.
	Omit []string
	// Key names the columns that identify a row, where no constraint does.
	Key []string
}

// Pipeline names what carries the rows.
type Pipeline struct {
	// Inputs are kinds, such as "goldengate", and paths in Files of a pipeline's own files or folders.
	Inputs []string
	// Files may be Disk().
	Files fs.FS
	// Settings are the product's settings, which win over its files.
	Settings map[string]string
	// CaptureUser and ApplyUser are its logins on the source and the target, where neither its files nor the servers name them.
	CaptureUser, ApplyUser string
	// Groups names the GoldenGate processes that feed this target, where the files have others too.
	Groups []string
}

const defaultHorizon = 45 * 24 * time.Hour

func (o Options) validate() error {
	if o.FailOn != "" && o.FailOn != Never && !o.FailOn.isOfFinding() {
		return fmt.Errorf("cannot fail on %q; use error, warning, info or never", o.FailOn)
	}
	for _, id := range slices.Sorted(maps.Keys(o.Rules)) {
		if err := validateRule(id, o.Rules[id]); err != nil {
			return err
		}
	}
	return nil
}

func validateRule(id string, severity Severity) error {
	if rule.Find(id) == nil {
		var ids []string
		for _, r := range rule.All {
			ids = append(ids, r.ID)
		}
		return fmt.Errorf("unknown rule %q%s", id, suggest.Hint(id, ids))
	}
	if severity != Off && !severity.isOfFinding() {
		return fmt.Errorf("rule %s cannot be %q; use error, warning, info or off", id, severity)
	}
	return nil
}

func (o Options) rulesOff() map[string]bool {
	off := map[string]bool{}
	for id, severity := range o.Rules {
		if severity == Off {
			off[id] = true
		}
	}
	return off
}

func (o Options) forMatch() match.Options {
	options := match.Options{
		Tables:   o.Tables,
		Exclude:  o.Exclude,
		Pipeline: o.pipelineInputs(),
		AsOf:     o.AsOf,
		Horizon:  cmp.Or(o.Horizon, defaultHorizon),
	}
	for _, setting := range o.Schemas {
		source, target, paired := strings.Cut(setting, "=")
		options.Schemas = append(options.Schemas, match.SchemaChoice{Source: source, Target: target, Paired: paired})
	}
	for _, mapping := range o.Mappings {
		options.Mappings = append(options.Mappings, match.Mapping(mapping))
	}
	return options
}

func (o Options) pipelineInputs() match.PipelineInputs {
	return match.PipelineInputs{
		Inputs:   o.Pipeline.Inputs,
		Files:    o.Pipeline.Files,
		Settings: o.Pipeline.Settings,
		Wishes: pipeline.Wishes{
			CaptureUser: o.Pipeline.CaptureUser,
			ApplyUser:   o.Pipeline.ApplyUser,
			Groups:      o.Pipeline.Groups,
			Cutover:     o.Cutover,
			MaxLag:      cmp.Or(o.MaxLag, defaultMaxLag),
		},
	}
}

// Settings says what was asked for, and what was switched off.
type Settings struct {
	Pipeline string `json:"pipeline,omitempty"`
	// Set lists the pipeline's settings that were given outright, as key=value.
	Set     []string `json:"set,omitempty"`
	Scope   []string `json:"scope"`
	Exclude []string `json:"exclude,omitempty"`
	// Omitted lists the columns that mappings leave out, as table.column.
	Omitted  []string `json:"omitted,omitempty"`
	RulesOff []string `json:"rules_off"`
	// Severities lists the rules whose severity was changed, as rule=severity.
	Severities []string  `json:"severities,omitempty"`
	Baseline   string    `json:"baseline,omitempty"`
	FailOn     Severity  `json:"fail_on"`
	AsOf       time.Time `json:"as_of,omitzero"`
	// Horizon is how far ahead partitions had to reach, such as 168h0m0s, if that is not the default.
	Horizon string `json:"horizon,omitempty"`
	Cutover bool   `json:"cutover,omitempty"`
	Exact   bool   `json:"exact,omitempty"`
}

// settings records the options. Scope and RulesOff are never nil, so that JSON always has a list.
func (o Options) settings() Settings {
	s := Settings{
		Scope:    append([]string{}, o.Tables...),
		Exclude:  o.Exclude,
		RulesOff: []string{},
		FailOn:   cmp.Or(o.FailOn, Error),
		AsOf:     o.AsOf,
		Cutover:  o.Cutover,
		Exact:    o.Exact,
	}
	if o.Horizon != 0 && o.Horizon != defaultHorizon {
		s.Horizon = o.Horizon.String()
	}
	for _, key := range slices.Sorted(maps.Keys(o.Pipeline.Settings)) {
		s.Set = append(s.Set, key+"="+o.Pipeline.Settings[key])
	}
	for _, mapping := range o.Mappings {
		for _, column := range mapping.Omit {
			s.Omitted = append(s.Omitted, mapping.Source+"."+column)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(o.Rules)) {
		if severity := o.Rules[id]; severity == Off {
			s.RulesOff = append(s.RulesOff, id)
		} else {
			s.Severities = append(s.Severities, id+"="+string(severity))
		}
	}
	return s
}
