package awsdms

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/configfile"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

var ownKey = regexp.MustCompile(`"(rule-type|TargetMetadata|FullLoadSettings|ErrorBehavior|ReplicationTasks?)"\s*:`)

func recognise(file pipeline.File) bool { return ownKey.MatchString(file.Text) }

// document is table mappings, task settings, or the service's description of a task, which holds both as text.
type document struct {
	Rules            []json.RawMessage `json:"rules"`
	ReplicationTask  *description
	ReplicationTasks []description
}

type description struct {
	ReplicationTaskIdentifier string
	MigrationType             string
	Status                    string
	TableMappings             string
	ReplicationTaskSettings   string
}

func decode[T any](file pipeline.File, into *T) error {
	if err := json.Unmarshal([]byte(file.Text), into); err != nil {
		return configfile.Invalid(file, configfile.LineOfJSON(file.Text, err), "a DMS task's mappings or settings", configfile.JSON)
	}
	return nil
}

func (t *task) readFile(file pipeline.File) error {
	var d document
	if err := decode(file, &d); err != nil {
		return err
	}
	switch {
	case d.ReplicationTask != nil:
		return t.readDescription(file.Name, *d.ReplicationTask)
	case len(d.ReplicationTasks) == 1:
		return t.readDescription(file.Name, d.ReplicationTasks[0])
	case d.ReplicationTasks != nil:
		return fmt.Errorf("%s describes %d tasks; describe just one, with --filters", file.Name, len(d.ReplicationTasks))
	case d.Rules != nil:
		return t.readRules(file.Name, d.Rules)
	default:
		return t.readSettings(file)
	}
}

func (t *task) readDescription(fileName string, d description) error {
	t.settings["migrationtype"] = d.MigrationType
	t.hasStatus = d.Status != ""
	if t.hasStatus && d.Status != "running" {
		t.problems = append(t.problems, pipeline.Problem{
			Kind:     pipeline.IsDown,
			Variant:  variantTaskDown,
			Stops:    true,
			Doubtful: d.Status != "failed" && d.Status != "stopped",
			Object:   fmt.Sprintf(objectTask, d.ReplicationTaskIdentifier),
			Source:   d.Status,
			Message:  fmt.Sprintf("Task %s is %s.", d.ReplicationTaskIdentifier, d.Status),
			Location: schema.Location{File: fileName},
			Fix:      pipeline.Tell("read the task's log, mend the cause, and resume it"),
		})
	}
	for _, text := range []string{d.TableMappings, d.ReplicationTaskSettings} {
		if text == "" {
			continue
		}
		if err := t.readFile(pipeline.File{Name: fileName, Text: text}); err != nil {
			return err
		}
	}
	return nil
}

// readSettings flattens the groups. A name is unique among the groups whose settings are judged.
func (t *task) readSettings(file pipeline.File) error {
	if t.settingsFile != "" {
		return fmt.Errorf("%s and %s are the settings of two tasks; check one at a time", t.settingsFile, file.Name)
	}
	t.settingsFile = file.Name
	var groups map[string]json.RawMessage
	if err := decode(file, &groups); err != nil {
		return err
	}

	stated := pipeline.Settings{}
	for group, raw := range groups {
		var members map[string]json.RawMessage
		if json.Unmarshal(raw, &members) != nil {
			stated[strings.ToLower(group)] = string(raw)
		}
		for name, member := range members {
			// The service writes null, "" or false for all that is not in use.
			text := strings.Trim(string(member), `"`)
			path := strings.ToLower(group + "." + name)
			if taskSettings().IsJudged(path) && text != "null" {
				t.settings[strings.ToLower(name)] = text
			} else if !slices.Contains([]string{"null", "", "false"}, text) {
				stated[path] = text
			}
		}
	}
	t.problems = append(t.problems, settinglist.Report(taskSettings().Unknown("", stated), schema.Location{File: file.Name})...)
	return nil
}
