package config

import (
	"cmp"
	"maps"

	"github.com/driftcheck/driftcheck/diff"
)

// Settings are what the file, a pair and the flags can each say. A nil list says
// nothing, while an empty one overrides the list of a lower layer.
type Settings struct {
	Schemas     []string                 `toml:"schemas"`
	Tables      []string                 `toml:"tables"`
	TablesFrom  []string                 `toml:"tables_from"`
	Exclude     []string                 `toml:"exclude"`
	Pipeline    []string                 `toml:"pipeline"`
	Set         PipelineSettings         `toml:"set"`
	Groups      []string                 `toml:"groups"`
	FailOn      string                   `toml:"fail_on"`
	Horizon     string                   `toml:"horizon"`
	MaxAge      string                   `toml:"max_age"`
	MaxLag      string                   `toml:"max_lag"`
	CaptureUser string                   `toml:"capture_user"`
	ApplyUser   string                   `toml:"apply_user"`
	Baseline    string                   `toml:"baseline"`
	Encoding    string                   `toml:"encoding"`
	Rules       map[string]diff.Severity `toml:"rules"`
	Map         []Mapping                `toml:"map"`
}

// Mapping is a [[map]], with the fields of diff.Mapping.
type Mapping struct {
	Source  string            `toml:"source"`
	Target  string            `toml:"target"`
	Columns map[string]string `toml:"columns"`
	Omit    []string          `toml:"omit"`
	Key     []string          `toml:"key"`
}

// PipelineSettings are a product's settings, by the names that it gives them.
type PipelineSettings map[string]string

// Over returns these settings, with those of below where these say nothing. Set and Rules merge key by key.
func (s Settings) Over(below Settings) Settings {
	if s.Schemas == nil {
		s.Schemas = below.Schemas
	}
	// The two ways to name tables are one setting.
	if s.Tables == nil && s.TablesFrom == nil {
		s.Tables = below.Tables
		s.TablesFrom = below.TablesFrom
	}
	if s.Exclude == nil {
		s.Exclude = below.Exclude
	}
	if s.Pipeline == nil {
		s.Pipeline = below.Pipeline
	}
	if s.Groups == nil {
		s.Groups = below.Groups
	}
	if s.Map == nil {
		s.Map = below.Map
	}

	s.FailOn = cmp.Or(s.FailOn, below.FailOn)
	s.Horizon = cmp.Or(s.Horizon, below.Horizon)
	s.MaxAge = cmp.Or(s.MaxAge, below.MaxAge)
	s.MaxLag = cmp.Or(s.MaxLag, below.MaxLag)
	s.CaptureUser = cmp.Or(s.CaptureUser, below.CaptureUser)
	s.ApplyUser = cmp.Or(s.ApplyUser, below.ApplyUser)
	s.Baseline = cmp.Or(s.Baseline, below.Baseline)
	s.Encoding = cmp.Or(s.Encoding, below.Encoding)

	s.Set = merge(below.Set, s.Set)
	s.Rules = merge(below.Rules, s.Rules)
	return s
}

func merge[M ~map[string]V, V any](below, top M) M {
	merged := M{}
	maps.Copy(merged, below)
	maps.Copy(merged, top)
	return merged
}
