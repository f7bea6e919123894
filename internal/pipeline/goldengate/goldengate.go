package goldengate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is GoldenGate.
var Product = &pipeline.Product{
	Kind:      "goldengate",
	Files:     "GoldenGate parameter, DEFGEN or GGSCI files",
	Folders:   []string{"dirprm"},
	Recognise: func(file pipeline.File) bool { return kindOf(file) != unknownFile },
	Settings:  slices.Concat([]string{settingFormatRelease, settingTimeZone, settingCapture, settingApply}, switchSettings),
	Build:     build,
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	d, err := newDeployment(in)
	if err != nil {
		return nil, err
	}

	*d.pipeline = pipeline.Pipeline{
		Applier:       "Replicat",
		Caveats:       d.pipeline.Caveats,
		HowToLoad:     d.howToLoad,
		HowToBackfill: d.howToBackfill,
		Traits:        d.traits(),
		Attachment:    d.attachment(),
		Route:         d.routeWithRestarts,
		React:         react,
		Relog:         d.relog,
		NameKey:       d.nameKey,
		OwnsTable:     isOwnTable,
		Handle:        d.handle,
		Procedure:     d.procedure,
	}
	if !d.trandata.isEmpty() {
		d.pipeline.Logged = d.logged
	}

	d.pipeline.KnowsState = len(d.running.processes) > 0
	if d.targetFamily() == schema.Oracle {
		d.pipeline.SkipCascades = pipeline.Tell("unless Replicat is integrated, give it DBOPTIONS DEFERREFCONST")
	}
	d.noteMissingRoles()
	d.pipeline.Problems = slices.Concat(d.parameterProblems(), d.sequenceProblems(), d.logdumpProblems(), d.failedProcesses())
	return d.pipeline, nil
}

func (d *deployment) traits() pipeline.Traits {
	traits := pipeline.Traits{
		Keys: pipeline.KeyPolicy{
			Strict:         true,
			Pseudo:         true,
			Validated:      !d.settings.allowNonValidatedKeys,
			VisibleIndexes: !d.settings.allowInvisibleIndexKeys,
			PartlyNullable: d.settings.allowsNullableKeys != schema.Off,
			Nullable:       d.settings.allowsNullableKeys == schema.On,
		},
		ExpectsCascades:   d.expectsCascades(),
		MirrorsStatements: true,
		Lookup:            pipeline.ByLoggedKey,
		Triggers:          schema.On,
		Cascades:          schema.On,
		OverridesIdentity: true,
		ExactNames:        d.settings.exactNames,
	}
	if d.suppressesTriggers() {
		traits.Triggers = schema.Off
	}
	return traits
}

// attachment takes each side's login from the first process that has a USERID. An alias does not show whose it is.
func (d *deployment) attachment() pipeline.Attachment {
	attachment := pipeline.Attachment{Miner: pipeline.CaptureProcess, UsesReplicationServices: true}
	for _, p := range d.processes[pipeline.Captures] {
		attachment.CaptureUser = cmp.Or(attachment.CaptureUser, p.login)
	}
	for _, p := range d.processes[pipeline.Applies] {
		attachment.ApplyUser = cmp.Or(attachment.ApplyUser, p.login)
	}
	return attachment
}

// suppressesTriggers reports whether no Replicat fires triggers. On Oracle that is the default from release 12 on.
func (d *deployment) suppressesTriggers() bool {
	byDefault := schema.Off
	if d.targetFamily() == schema.Oracle && !d.oldestFormat().isBefore(firstWithANSIQuotes) {
		byDefault = schema.On
	}
	fires := func(p *process) bool {
		return cmp.Or(d.settings.suppressesTriggers, p.switches.suppressesTriggers, byDefault) == schema.Off
	}
	if !d.hasRole(pipeline.Applies) {
		return !fires(&process{})
	}
	return !slices.ContainsFunc(d.processes[pipeline.Applies], fires)
}

func (d *deployment) oldestFormat() release {
	oldest := d.settings.format
	for _, p := range slices.Concat(d.processes[pipeline.Captures], d.processes[pipeline.Relays]) {
		for _, written := range p.trails {
			oldest = olderRelease(oldest, written.format)
		}
	}
	return oldest
}

// expectsCascades reports whether every Replicat copes with a child row that the target has deleted already.
func (d *deployment) expectsCascades() bool {
	if !d.hasRole(pipeline.Applies) {
		return d.settings.integratedApply == schema.On
	}
	return !slices.ContainsFunc(d.processes[pipeline.Applies], func(p *process) bool {
		return !p.switches.defersConstraints && d.isIntegrated(p) != schema.On
	})
}

// react gives the error with which Replicat stops on a faulty write. It finds some faults before the target does.
func react(fault dialect.Fault, delivery *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	switch {
	case fault == dialect.NoTable:
		return dialect.Reaction{Code: "OGG-00199"}
	case fault == dialect.KeyUnmapped:
		return dialect.Reaction{Code: "OGG-00918"}
	case fault == dialect.NoColumn && delivery.Binding == pipeline.ByPosition:
		return dialect.Reaction{Code: "OGG-01161"}
	case fault == dialect.NoColumn:
		return dialect.Reaction{Silently: "is left out by Replicat"}
	case fault == dialect.BadCharacter:
		return dialect.Reaction{Code: "OGG-03517"}
	case fault == dialect.TooLong && usual.Silently == "":
		if usual.Code == "" {
			return dialect.Reaction{Code: "OGG-01163"}
		}
		return dialect.Reaction{Code: "OGG-01163 or " + usual.Code}
	default:
		usual.Code = cmp.Or(usual.Code, "OGG-01296")
		return usual
	}
}

// isOwnTable recognises checkpoint and heartbeat tables.
func isOwnTable(table *schema.Table) bool {
	return isCheckpointTable(table) || isHeartbeatTable(table.Name)
}

func isCheckpointTable(table *schema.Table) bool {
	columns := table.Columns
	return len(columns) >= 2 && strings.EqualFold(columns[0].Name, "GROUP_NAME") && strings.EqualFold(columns[1].Name, "GROUP_KEY")
}

func isHeartbeatTable(name string) bool {
	return strings.HasPrefix(strings.ToUpper(name), "GG_HEARTBEAT")
}
