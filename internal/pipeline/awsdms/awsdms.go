// Package awsdms reads the table mappings and the task settings of AWS Database Migration Service.
//
// The service runs only in AWS, so all of this follows its user guide.
package awsdms

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is AWS DMS.
var Product = &pipeline.Product{
	Kind:      "aws-dms",
	Recognise: recognise,
	Files:     "an AWS DMS task's table mappings or settings",
	Build:     build,
	Settings: []string{
		"supportlobs", "fulllobmode", "lobmaxsize", "migrationtype",
		"dataerrorpolicy", "datatruncationerrorpolicy", "applyerrorinsertpolicy", "applyerrorupdatepolicy",
		"handlesourcetablealtered", "handlesourcetabledropped", "handlesourcetabletruncated",
	},
}

// Fingerprints hash these texts, so they are frozen.
const (
	objectSelection = "the selection rules"
	objectRule      = "rule %s"
	objectKey       = "define-primary-key"
	objectTask      = "task %s"

	settingSupportLOBs = "SupportLobs"
	settingLOBSize     = "LobMaxSize"
	settingType        = "MigrationType"

	factLimit     = "%d KB"
	factInvisible = "invisible"
)

// The variants of problems.
const (
	variantLOBsOff    = "lobs-off"
	variantLOBLimit   = "lob-limit"
	variantInvisible  = "invisible"
	variantRule       = "rule"
	variantPartitions = "partitions"
	variantLoadOnly   = "load-only"
	variantTaskDown   = "task-down"
)

// task is one replication task.
type task struct {
	source pipeline.Side
	rules  []rule
	// settings has the task's, by their own names in lower case, without their groups.
	settings pipeline.Settings
	// settingsFile is "" if the settings are the defaults, or were only given outright.
	settingsFile string
	// lobLimit is in kilobytes, and 0 in full LOB mode.
	lobLimit int64
	// hasStatus is set when the service has reported on the task.
	hasStatus bool

	problems []pipeline.Problem
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	if !slices.Contains([]schema.Engine{schema.Oracle, schema.MySQL, schema.Postgres}, in.Source.Family) {
		return nil, fmt.Errorf("aws-dms has no source endpoint for %s", in.Source.Engine)
	}
	t := &task{source: in.Source, settings: pipeline.Settings{}}
	for _, file := range in.Files {
		if err := t.readFile(file); err != nil {
			return nil, err
		}
	}
	maps.Copy(t.settings, in.Settings)
	if err := t.reviewSettings(); err != nil {
		return nil, configfile.Locate(t.settingsFile, err)
	}
	t.reviewRules()

	return &pipeline.Pipeline{
		Applier: "the task",
		Traits: pipeline.Traits{
			Binding:  pipeline.ByName,
			Keyless:  pipeline.Unmatched,
			Lookup:   pipeline.ByLoggedKey,
			Triggers: schema.On,
			Cascades: schema.On,
		},
		Route:      t.route,
		React:      t.react,
		OwnsTable:  func(table *schema.Table) bool { return strings.HasPrefix(strings.ToLower(table.Name), "awsdms_") },
		Handle:     t.handle,
		KnowsState: t.hasStatus,
		Problems:   t.problems,
		Caveats:    t.caveats(),
	}, nil
}

func (t *task) caveats() []schema.Caveat {
	caveats := []schema.Caveat{{What: "the endpoints' settings", Why: "they are in neither the table mappings nor the task settings"}}
	if t.settingsFile == "" {
		caveats = append(caveats, schema.Caveat{What: "the task settings", Why: "no file has them, so the defaults are assumed"})
	}
	if slices.ContainsFunc(t.rules, func(r rule) bool { return len(r.Filters) > 0 }) {
		caveats = append(caveats, schema.Caveat{
			What: "which rows a selection rule's filter leaves out",
			Why:  "that depends on the values",
		})
	}
	return caveats
}
