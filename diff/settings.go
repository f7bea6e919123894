package diff

import (
	"maps"
	"slices"
	"time"
)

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
}

func (s *Settings) record(o Options) {
	s.Scope, s.Exclude, s.AsOf = append(s.Scope, o.Tables...), o.Exclude, o.AsOf
	if o.Horizon != 0 && o.Horizon != defaultHorizon {
		s.Horizon = o.Horizon.String()
	}
	for _, key := range slices.Sorted(maps.Keys(o.Pipeline.Settings)) {
		s.Set = append(s.Set, key+"="+o.Pipeline.Settings[key])
	}
	for _, m := range o.Mappings {
		for _, column := range m.Omit {
			s.Omitted = append(s.Omitted, m.Source+"."+column)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(o.Rules)) {
		if severity := o.Rules[id]; severity == Off {
			s.RulesOff = append(s.RulesOff, id)
		} else {
			s.Severities = append(s.Severities, id+"="+string(severity))
		}
	}
}
