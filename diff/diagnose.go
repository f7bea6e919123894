package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/file/archive"
	"github.com/driftcheck/driftcheck/internal/stoplog"
	"github.com/driftcheck/driftcheck/schema"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Logs are the logs of a pipeline that has stopped.
type Logs struct {
	// Names are paths in Files, or "-" for Stdin. Each may be gzipped.
	Names []string
	Files fs.FS
	Stdin io.Reader
}

// Stop is a process that has stopped, and has not run since.
type Stop struct {
	Process string `json:"process"`
	// Time is on the log's own clock.
	Time     string `json:"time,omitempty"`
	Schema   string `json:"schema,omitempty"`
	Table    string `json:"table,omitempty"`
	Column   string `json:"column,omitempty"`
	Position string `json:"position,omitempty"`
	// Error is the code of the real error, and Wrapper that of the message which ended the process, if that is another.
	Error   string `json:"error,omitempty"`
	Wrapper string `json:"wrapper,omitempty"`
	// Cause says what the error means. It never has a row's values.
	Cause string `json:"cause"`
	// ExplainedBy has the fingerprints of the findings that explain it.
	ExplainedBy []string        `json:"explained_by,omitempty"`
	Location    schema.Location `json:"location,omitzero"`
}

// Diagnose reports the stops that still stand, with the findings that explain them and the steps to run again.
// With nil for both catalogs, it says what the logs show. With no pipeline in the options, the logs' own is taken.
func Diagnose(logs Logs, source, target *schema.Catalog, options Options) (*Report, error) {
	if (source == nil) != (target == nil) {
		return nil, errors.New("a diagnosis takes both the source and the target, or neither")
	}
	if err := options.validate(); err != nil {
		return nil, err
	}
	stops, err := logs.read()
	if err != nil {
		return nil, err
	}

	d := &diagnosis{options: options, report: newReport(options)}
	if source != nil && len(stops) > 0 {
		if len(options.Pipeline.Inputs) == 0 {
			options.Pipeline.Inputs = []string{stops[0].Product}
		}
		// A finding that is switched off still explains a stop.
		options.Rules = maps.Clone(options.Rules)
		maps.DeleteFunc(options.Rules, func(_ string, severity Severity) bool { return severity == Off })
		d.comparison, err = Compare(source, target, options)
		if err != nil {
			return nil, err
		}
		d.report.Source = d.comparison.Source
		d.report.Target = d.comparison.Target
		d.report.Settings = d.comparison.Settings
	}
	d.report.Stops = []Stop{}
	for _, stop := range stops {
		d.add(stop)
	}
	d.finish()
	return d.report, nil
}

func (l Logs) read() ([]*stoplog.Stop, error) {
	if len(l.Names) == 0 {
		return nil, errors.New("no log was given")
	}
	logs := stoplog.New()
	for _, name := range l.Names {
		if err := l.readOne(logs, name); err != nil {
			return nil, err
		}
	}
	return logs.Stops(), nil
}

func (l Logs) readOne(logs *stoplog.Logs, name string) error {
	var stream io.Reader
	switch {
	case name == "-" && l.Stdin != nil:
		name = "stdin"
		stream = l.Stdin
	case l.Files == nil:
		return fmt.Errorf("%s: no files were given to read it from", name)
	default:
		file, err := l.Files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		stream = file
	}
	// A log mixes the encodings of its sessions, and only codes and names are read from it. So only a byte-order mark counts.
	text := transform.NewReader(archive.NewReader(name, stream), unicode.BOMOverride(transform.Nop))
	isLog, err := logs.Read(name, text)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if !isLog {
		return fmt.Errorf("%s is no log that driftcheck knows; give %s", name, stoplog.Known)
	}
	return nil
}

// diagnosis is a report in the making.
type diagnosis struct {
	options Options
	// comparison is nil without the two sides.
	comparison *Report
	report     *Report
	// explaining holds the findings that explain some stop, and lastSteps what follows their fixes.
	explaining []Finding
	lastSteps  []Step
}

func (d *diagnosis) add(found *stoplog.Stop) {
	stop := Stop{
		Process:  found.Process,
		Time:     found.Time,
		Schema:   found.Table.Schema,
		Table:    found.Table.Name,
		Column:   found.Column,
		Position: found.Position,
		Error:    found.Code,
		Wrapper:  found.Wrapper,
		Cause:    causeOf(found),
		Location: found.Location,
	}
	explaining := d.explain(found)
	for _, f := range explaining {
		stop.ExplainedBy = append(stop.ExplainedBy, f.Fingerprint)
		// The warning has come true.
		f.Severity = Severity(finding.ErrorUnless(found.MayBeOver))
		if !slices.ContainsFunc(d.explaining, func(known Finding) bool { return known.Fingerprint == f.Fingerprint }) {
			d.explaining = append(d.explaining, f)
		}
	}
	d.report.Stops = append(d.report.Stops, stop)
	down := exportFindings([]*finding.Finding{d.findingOf(found, explaining)}, nil, d.options)
	d.report.Findings = append(d.report.Findings, down...)

	if len(explaining) == 0 {
		advice := "mend what the message at " + found.Location.String() + " says"
		if found.Cause != nil {
			advice = found.Cause.Advice
		}
		d.lastSteps = append(d.lastSteps, Step{On: ByOperator, Kind: StepInstruction, Run: advice, Why: stop.Cause})
	}
	for _, step := range found.Restart {
		restart := finding.Step{
			On:     step.On,
			Where:  step.Where,
			Kind:   finding.KindOf(step),
			Run:    step.Run,
			Why:    step.Why,
			Verify: step.Verify,
		}
		d.lastSteps = append(d.lastSteps, exportStep(restart))
	}
}

func causeOf(stop *stoplog.Stop) string {
	switch {
	case stop.Cause == nil:
		return cmp.Or(stop.Text, "driftcheck does not know this error")
	case stop.Text != "":
		return stop.Cause.Meaning + ": " + stop.Text
	}
	return stop.Cause.Meaning
}

// explain returns the findings that predict a stop's error, on its table and its column.
func (d *diagnosis) explain(stop *stoplog.Stop) []Finding {
	if d.comparison == nil || stop.Cause == nil {
		return nil
	}
	var explaining []Finding
	for _, f := range d.comparison.Findings {
		if f.Severity != Info && slices.Contains(stop.Cause.Rules, f.Rule) && isAbout(&f, stop) {
			explaining = append(explaining, f)
		}
	}
	// What only loses values in silence stops nothing, unless the log shows that the prediction was too mild.
	isSilent := func(f Finding) bool { return f.Effect != Stops }
	if stopping := slices.DeleteFunc(slices.Clone(explaining), isSilent); len(stopping) > 0 {
		return stopping
	}
	return explaining
}

func isAbout(f *Finding, stop *stoplog.Stop) bool {
	if f.Table == "" {
		return f.Rule == "target-space"
	}
	target := cmp.Or(f.TargetTable, f.Table)
	targetSchema := f.Schema
	if at := strings.LastIndex(target, "."); at >= 0 {
		targetSchema = target[:at]
		target = target[at+1:]
	}
	agree := func(a, b string) bool { return a == "" || b == "" || strings.EqualFold(a, b) }
	isSource := agree(f.Table, stop.Table.Name) && agree(f.Schema, stop.Table.Schema)
	isTarget := agree(target, stop.Table.Name) && (f.TargetTable == "" || agree(targetSchema, stop.Table.Schema))
	namesSomething := stop.Table.Name != "" || stop.Column != "" || f.Effect == Stops
	return (isSource || isTarget) && agree(f.Column, stop.Column) && namesSomething
}

func (d *diagnosis) findingOf(stop *stoplog.Stop, explaining []Finding) *finding.Finding {
	message := "It has stopped, since " + causeOf(stop) + ". "
	switch {
	case stop.Cause == nil:
		message = "It has stopped on an error that is not known to come from drift."
	case stop.Cause.IsWrapper():
		message = "It has stopped, and these logs do not have the real error."
	case len(stop.Cause.Rules) == 0:
		message = "It has stopped, since " + stop.Cause.Meaning + ". That is no drift."
	case d.comparison == nil:
		message += "Drift can cause that; give --source and --target to find it."
	case len(explaining) == 0:
		message += "No difference between the two definitions explains that."
	default:
		message += "The finding " + explaining[0].Rule + " on " + explaining[0].Subject() + " explains that."
	}
	if stop.MayBeOver {
		message += " It has started again, and the log ends before it shows how that went."
	}
	return &finding.Finding{
		Rule:     rule.ProcessDown.ID,
		Severity: finding.ErrorUnless(stop.MayBeOver),
		Effect:   finding.Stops,
		Variant:  cmp.Or(stop.Code, "logged"),
		Object:   stop.Process,
		Source:   stop.Code,
		Message:  message,
		Location: stop.Location,
	}
}

// finish puts the fixes before the restarts.
func (d *diagnosis) finish() {
	r := d.report
	for _, step := range (&Report{Findings: d.explaining}).Script() {
		step.Why = cmp.Or(step.Why, step.Findings[0].Message)
		r.Steps = append(r.Steps, step.Step)
	}
	r.Steps = append(r.Steps, d.lastSteps...)
	r.Findings = append(r.Findings, d.explaining...)
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return d.options.Rules[f.Rule] == Off })
	if len(r.Stops) > 0 {
		r.addNotChecked("whether a process was started after its log ends", "only the log was read")
	}
	if d.comparison != nil && d.comparison.Summary.Error > len(d.explaining) {
		r.addNotChecked("what stops it next", "the two sides have other errors too; driftcheck compare lists them")
	}
	r.rankAndCount()
}
