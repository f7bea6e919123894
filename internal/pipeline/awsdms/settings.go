package awsdms

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

// taskSettings is from the user guide's pages on task settings.
var taskSettings = settinglist.Parse(`
	[judged]
	TargetMetadata.TargetSchema TargetMetadata.SupportLobs TargetMetadata.FullLobMode TargetMetadata.LobMaxSize
	ChangeProcessingDdlHandlingPolicy.*
	ErrorBehavior.DataErrorPolicy ErrorBehavior.DataTruncationErrorPolicy
	ErrorBehavior.ApplyErrorInsertPolicy ErrorBehavior.ApplyErrorUpdatePolicy
	[no bearing]
	TargetMetadata.LimitedSizeLobMode TargetMetadata.LobChunkSize TargetMetadata.InlineLobMaxSize TargetMetadata.LoadMaxFileSize
	TargetMetadata.Parallel* TargetMetadata.TaskRecoveryTableEnabled TargetMetadata.BatchApplyEnabled
	FullLoadSettings.* Logging.* ControlTablesSettings.* StreamBufferSettings.* ChangeProcessingTuning.*
	ValidationSettings.* TTSettings.* BeforeImageSettings.* PostProcessingRules FailTaskWhenCleanTaskResourceFailed
	ErrorBehavior.*Escalation* ErrorBehavior.Recoverable* ErrorBehavior.EventErrorPolicy ErrorBehavior.TableErrorPolicy
	ErrorBehavior.ApplyErrorDeletePolicy ErrorBehavior.ApplyErrorFailOnTruncationDdl ErrorBehavior.FullLoadIgnoreConflicts
	ErrorBehavior.FailOn* ErrorBehavior.DataMaskingErrorPolicy
	[not judged]
	CharacterSetSettings.* LoopbackPreventionSettings.*`)

// usualLOBLimit is LobMaxSize by default.
const usualLOBLimit = "32"

// The policies for errors, of which the first is the default.
var policies = []string{"log_error", "ignore_record", "suspend_table", "stop_task"}

const (
	policyOfData       = "DataErrorPolicy"
	policyOfTruncation = "DataTruncationErrorPolicy"
	policyOfInsert     = "ApplyErrorInsertPolicy"
	policyOfUpdate     = "ApplyErrorUpdatePolicy"
)

func (t *task) reviewSettings() error {
	where := schema.Location{File: t.settingsFile}
	for _, setting := range []string{policyOfData, policyOfTruncation, policyOfInsert, policyOfUpdate} {
		policy, err := t.settings.Choice(strings.ToLower(setting), policies...)
		if err != nil {
			return err
		}
		if policy == "ignore_record" {
			t.problems = append(t.problems, pipeline.Problem{
				Kind:     pipeline.HidesErrors,
				Doubtful: true,
				Object:   setting,
				Source:   strings.ToUpper(policy),
				Message:  setting + " is IGNORE_RECORD, so a row that fails is dropped, and the task carries on.",
				Location: where,
				Fix:      pipeline.Tell("set %s to SUSPEND_TABLE or STOP_TASK", setting),
			})
		}
	}
	if t.settings.Is("migrationtype", "full-load") {
		t.problems = append(t.problems, pipeline.Problem{
			Kind:     pipeline.HarmfulSetting,
			Variant:  variantLoadOnly,
			Doubtful: true,
			Object:   settingType,
			Source:   "full-load",
			Message:  "The task is of the type full-load, so no change after the load reaches the target.",
			Location: where,
		})
	}
	if t.settings.Is("fulllobmode", "true") {
		return nil
	}

	var err error
	t.lobLimit, err = strconv.ParseInt(cmp.Or(t.settings["lobmaxsize"], usualLOBLimit), 10, 32)
	if err != nil || t.lobLimit < 0 {
		return fmt.Errorf("%s cannot be %.40q; give a number of kilobytes", settingLOBSize, t.settings["lobmaxsize"])
	}
	return nil
}

// react goes by the task's policies, which by default only log a row that fails.
func (t *task) react(fault dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	settings := []string{policyOfInsert, policyOfUpdate}
	switch fault {
	case dialect.NoTable, dialect.NoSpace:
		return usual
	case dialect.NoColumn:
		return dialect.Reaction{Silently: "is dropped, or suspends the table"}
	case dialect.TooLong:
		settings = []string{policyOfTruncation}
	case dialect.OutOfRange, dialect.BadDate, dialect.BadValue, dialect.BadCharacter:
		settings = []string{policyOfData}
	}
	for _, setting := range settings {
		policy := cmp.Or(strings.ToUpper(t.settings[strings.ToLower(setting)]), "LOG_ERROR")
		if usual.Silently == "" && (policy == "LOG_ERROR" || policy == "IGNORE_RECORD") {
			return dialect.Reaction{Silently: fmt.Sprintf("is lost while the task carries on, since %s is %s", setting, policy)}
		}
	}
	return usual
}
