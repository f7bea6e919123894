package report

import (
	"bufio"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/program/version"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	sarifVersion = "2.1.0"
	sarifSchema  = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

	// mostResults is what code scanning takes in one run.
	mostResults = 25_000
)

const (
	levelError   = "error"
	levelWarning = "warning"
	levelNote    = "note"
)

var levelsWorstFirst = []string{levelError, levelWarning, levelNote}

// These are the parts of SARIF that a report fills.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints sarifFingerprints `json:"partialFingerprints"`
	}
	sarifFingerprints struct {
		V1 string `json:"driftcheck/v1"`
	}
	sarifLocation struct {
		Physical *sarifPhysical `json:"physicalLocation,omitempty"`
		Logical  []sarifLogical `json:"logicalLocations"`
	}
	sarifLogical struct {
		Name string `json:"fullyQualifiedName"`
	}
	sarifPhysical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine int `json:"startLine"`
	}
)

func writeSARIF(w *bufio.Writer, pairs []*diff.Report, _ Options) error {
	invocation := sarifInvocation{Successful: true}
	results := []sarifResult{}
	for _, r := range pairs {
		if r.Kind() == diff.KindUnchecked {
			invocation.Successful = false
			invocation.notify(levelError, sarifMessage(r, r.Error))
		}
		for _, line := range caveats(r) {
			invocation.notify(levelNote, sarifMessage(r, "Not checked: "+line))
		}
		// Only new findings: code scanning raises an alert even for a result that is marked as suppressed.
		for i := range r.Findings {
			results = append(results, sarifResultOf(r, &r.Findings[i]))
		}
	}

	if excess := len(results) - mostResults; excess > 0 {
		slices.SortStableFunc(results, func(a, b sarifResult) int {
			return slices.Index(levelsWorstFirst, a.Level) - slices.Index(levelsWorstFirst, b.Level)
		})
		results = results[:mostResults]
		invocation.notify(levelWarning, sarifText{Text: "Cut to fit code scanning: the last " + counted(excess, "finding") + "."})
	}

	run := sarifRun{
		Tool:        sarifTool{Driver: newSARIFDriver()},
		Invocations: []sarifInvocation{invocation},
		Results:     results,
	}
	return newJSONEncoder(w).Encode(sarifLog{Schema: sarifSchema, Version: sarifVersion, Runs: []sarifRun{run}})
}

func (i *sarifInvocation) notify(level string, message sarifText) {
	i.Notifications = append(i.Notifications, sarifNotification{Level: level, Message: message})
}

func newSARIFDriver() sarifDriver {
	driver := sarifDriver{Name: toolName, Version: version.String()}
	for _, rule := range diff.Rules() {
		driver.Rules = append(driver.Rules, sarifRule{
			ID:    rule.ID,
			Short: sarifText{Text: rule.Summary},
			Full:  sarifText{Text: rule.Problem},
			Help:  sarifText{Text: rule.Cure},
		})
	}
	return driver
}

func sarifResultOf(r *diff.Report, f *diff.Finding) sarifResult {
	level := string(f.Severity)
	if f.Severity == diff.Info {
		level = levelNote
	}

	// The same finding in two pairs is two alerts.
	fingerprint := f.Fingerprint
	if r.Name != "" {
		fingerprint += ":" + r.Name
	}

	subject := f.Subject()
	location := sarifLocation{
		Physical: physicalLocation(r, f.Location),
		Logical:  []sarifLogical{{Name: subject}},
	}
	return sarifResult{
		RuleID:       f.Rule,
		Level:        level,
		Message:      sarifMessage(r, subject+": "+f.Message),
		Locations:    []sarifLocation{location},
		Fingerprints: sarifFingerprints{V1: fingerprint},
	}
}

// In a message, brackets make a link and braces a placeholder.
var sarifSpecials = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(r *diff.Report, text string) sarifText {
	if r.Name != "" {
		text = r.Name + ": " + text
	}
	return sarifText{Text: sarifSpecials.Replace(plain.Line(text))}
}

// physicalLocation falls back on the source's name, because code scanning refuses a result without a file.
func physicalLocation(r *diff.Report, location schema.Location) *sarifPhysical {
	file := location.File
	if file == "" && r.Source != nil {
		file = strings.ReplaceAll(r.Source.Name, "://", "/")
	}
	if file == "" {
		return nil
	}

	address := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		address.Scheme = "file"
		address.Path = "/" + strings.TrimPrefix(address.Path, "/") // a Windows path starts with its drive
	}
	return &sarifPhysical{
		Artifact: sarifArtifact{URI: address.String()},
		Region:   sarifRegion{StartLine: max(location.Line, 1)},
	}
}
