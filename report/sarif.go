package report

import (
	"bufio"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/program/version"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/schema"
)

// These are the parts of SARIF 2.1.0 that a report fills.
type (
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name    string      `json:"name"`
				Version string      `json:"version"`
				Rules   []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations [1]struct {
			Successful    bool                `json:"executionSuccessful"`
			Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
		} `json:"invocations"`
		Results []sarifResult `json:"results"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string           `json:"ruleId"`
		Level        string           `json:"level"`
		Message      sarifText        `json:"message"`
		Locations    [1]sarifLocation `json:"locations"`
		Fingerprints struct {
			Own string `json:"driftcheck/v1"`
		} `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical *sarifPhysical `json:"physicalLocation,omitempty"`
		Logical  [1]struct {
			Name string `json:"fullyQualifiedName"`
		} `json:"logicalLocations"`
	}
	sarifPhysical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	}
)

// mostResults is what code scanning takes in one run.
const mostResults = 25_000

// In a message, brackets make a link and braces a placeholder.
var sarifSpecials = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifMessage(r *diff.Report, text string) sarifText {
	return sarifText{sarifSpecials.Replace(plain.Line(dialect.When(r.Name != "", r.Name+": ") + text))}
}

func writeSARIF(w *bufio.Writer, reports []*diff.Report, _ Options) error {
	run := sarifRun{Results: []sarifResult{}}
	driver, invocation := &run.Tool.Driver, &run.Invocations[0]
	driver.Name, driver.Version, invocation.Successful = "driftcheck", version.String(), true
	for _, rule := range diff.Rules() {
		driver.Rules = append(driver.Rules, sarifRule{rule.ID, sarifText{rule.Summary}, sarifText{rule.Problem}, sarifText{rule.Cure}})
	}
	for _, r := range reports {
		if r.Error != "" {
			invocation.Successful, invocation.Notifications = false, append(invocation.Notifications, sarifNotification{"error", sarifMessage(r, r.Error)})
		}
		for _, line := range caveats(r) {
			invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifMessage(r, "Not checked: "+line)})
		}
		// Only new findings: code scanning raises an alert even for a result that is marked as suppressed.
		for i := range r.Findings {
			f := &r.Findings[i]
			result := sarifResult{RuleID: f.Rule, Level: strings.Replace(string(f.Severity), "info", "note", 1), Message: sarifMessage(r, f.Subject()+": "+f.Message)}
			result.Fingerprints.Own = f.Fingerprint + dialect.When(r.Name != "", ":"+r.Name)
			result.Locations[0].Logical[0].Name, result.Locations[0].Physical = f.Subject(), physical(f.Location, r)
			run.Results = append(run.Results, result)
		}
	}
	if cut := len(run.Results) - mostResults; cut > 0 {
		levels := []string{"error", "warning", "note"}
		slices.SortStableFunc(run.Results, func(a, b sarifResult) int { return slices.Index(levels, a.Level) - slices.Index(levels, b.Level) })
		run.Results = run.Results[:mostResults]
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifText{"Cut to fit code scanning: the last " + counted(cut, "finding") + "."}})
	}
	return writeJSON(w, struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// physical falls back on the source's name, because code scanning refuses a result without a file.
func physical(at schema.Location, r *diff.Report) *sarifPhysical {
	if at.File == "" && r.Source != nil {
		at.File = strings.ReplaceAll(r.Source.Name, "://", "/")
	}
	if at.File == "" {
		return nil
	}
	address := url.URL{Path: filepath.ToSlash(at.File)}
	if filepath.IsAbs(at.File) {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
	}
	var p sarifPhysical
	p.Artifact.URI, p.Region.StartLine = address.String(), max(at.Line, 1)
	return &p
}
