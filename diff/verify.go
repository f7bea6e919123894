package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/diff/internal/verify"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/schema"
)

// RowScope narrows a verification to some rows.
type RowScope struct {
	// Where is a condition in SQL for both sides. TargetWhere takes its place on the target.
	Where, TargetWhere string
	// Part, from 1, picks one of Parts shares of the work. Between them the shares cover each row once.
	Part, Parts int
}

// Verified counts the rows of one source table.
type Verified struct {
	Schema      string `json:"schema"`
	Table       string `json:"table"`
	TargetTable string `json:"target_table,omitempty"`
	// Rows counts the source's. Where tables merge, the extra rows count for the first.
	Rows      int64 `json:"rows"`
	Equal     int64 `json:"equal"`
	Missing   int64 `json:"missing"`
	Extra     int64 `json:"extra"`
	Different int64 `json:"different"`
	// Changing counts those that could not be judged, since they kept changing.
	Changing int64 `json:"changing"`
}

// Values is what the two sides have in a column or, for a row that one of them lacks, in that row.
type Values struct {
	Source string `json:"source"`
	Target string `json:"target"`
}

// Verification is the first half of the question which rows are wrong.
// Give Tables to introspect.CompareRows, and its result to Report.
type Verification struct {
	work    *verify.Verification
	report  *Report
	options Options
}

// Verify works out which rows of two live databases to compare, by the scope, the pipeline and the types.
func Verify(source, target *schema.Catalog, scope RowScope, options Options) (*Verification, error) {
	if source == nil || target == nil {
		return nil, errors.New("a verification needs two catalogs")
	}
	if scope.Parts < 0 || scope.Parts > 0 && (scope.Part < 1 || scope.Part > scope.Parts) {
		return nil, fmt.Errorf("there is no part %d of %d", scope.Part, scope.Parts)
	}
	if err := options.validate(); err != nil {
		return nil, err
	}
	pipelineFiles, err := options.readPipelineInEncoding()
	if err != nil {
		return nil, err
	}
	comparison, err := match.Build(source, target, options.forMatch())
	if err != nil {
		return nil, pipelineFiles.Explain(err)
	}
	work, err := verify.New(rule.Run(comparison, rule.Options{}), verify.Options(scope))
	if err != nil {
		return nil, err
	}

	report := newReport(options)
	report.Source = describeSide(source)
	report.Target = describeSide(target)
	report.Settings.Pipeline = comparison.Pipeline.Kind
	report.Settings.Scope = scopeOf(comparison.Tables, options)
	report.noteEncoding(pipelineFiles)
	return &Verification{work: work, report: report, options: options}, nil
}

// Tables is what has to be read. It is not for callers to look into.
func (v *Verification) Tables() []rowcheck.Table { return v.work.Tables() }

// Report says which rows are wrong, and why. It can be called once.
func (v *Verification) Report(results [][]rowcheck.Result) (*Report, error) {
	found, counted, err := v.work.Judge(results)
	if err != nil {
		return nil, err
	}
	isOff := v.options.rulesOff()
	found = slices.DeleteFunc(append(found, v.work.Hiding...), func(f *finding.Finding) bool { return isOff[f.Rule] })

	report := v.report
	for _, f := range found {
		f.Probe = nil
	}
	report.Findings = exportFindings(found, nil, v.options)
	report.NotChecked = append(report.NotChecked, v.work.NotChecked.List()...)
	// Verified is never nil, since it is what tells this report from a comparison.
	report.Verified = []Verified{}
	for _, c := range counted {
		report.Verified = append(report.Verified, exportCounts(c))
		report.Summary.Tables++
		report.Summary.Columns += c.Columns
	}
	report.rankAndCount()
	return report, nil
}

func exportCounts(c verify.Counted) Verified {
	verified := Verified{
		Schema:    c.Pair.Source.Schema,
		Table:     c.Pair.Source.Name,
		Rows:      c.Rows,
		Equal:     max(c.Rows-c.Missing.Rows-c.Different-c.Changing-c.Unjudged, 0),
		Missing:   c.Missing.Rows,
		Extra:     c.Extra.Rows,
		Different: c.Different,
		Changing:  c.Changing,
	}
	if !strings.EqualFold(c.Pair.Target.Name, c.Pair.Source.Name) {
		verified.TargetTable = c.Pair.Target.ID().String()
	}
	return verified
}

func (f *Finding) addSamples(samples []rowcheck.Sample) {
	showsValues := slices.ContainsFunc(samples, func(sample rowcheck.Sample) bool { return sample.Source+sample.Target != "" })
	for _, sample := range samples {
		if sample.Key != nil {
			f.Keys = append(f.Keys, sample.Key)
		}
		if showsValues {
			f.Values = append(f.Values, Values{Source: sample.Source, Target: sample.Target})
		}
	}
}
