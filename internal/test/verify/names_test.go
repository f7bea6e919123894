package verify

import (
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/report"
)

// hostile would end a name, a string, a comment or a tag, and then speak to a client, a spreadsheet and a terminal.
const hostile = "=x\"`'*/;<b>&\\\nDROP TABLE keep;\x1b[2J:v%s?"

func TestNamesAndValuesStayText(t *testing.T) {
	const keep = "CREATE TABLE keep (id int PRIMARY KEY);"
	onEachEngine(t, keep, keep, func(p pair) {
		d, err := all.For(p.source.Engine)
		if err != nil {
			p.Fatal(err)
		}
		table := d.Quote(hostile)
		create := fmt.Sprintf("CREATE TABLE %s (%s varchar(80) PRIMARY KEY, %s varchar(80));", table, d.Quote(hostile+"k"), d.Quote(hostile+"v"))
		insert := func(key, value string) string {
			return fmt.Sprintf("INSERT INTO %s VALUES (%s, %s);", table, d.Literal(hostile+key), d.Literal(hostile+value))
		}
		p.source.Exec(p.T, create+insert("missing", "")+insert("differs", "new"))
		p.target.Exec(p.T, create+insert("extra", "")+insert("differs", "old"))

		for _, method := range []string{"stream", "hash"} {
			if found := p.report("--method", method).Findings; len(found) != 3 {
				p.Errorf("%s finds %+v", method, found)
			}
		}
		for _, format := range report.Formats() {
			output, _ := p.run("--show-values", "-f", format)
			if fault := faultIn(format, output); fault != "" {
				p.Errorf("%s %s:\n%s", format, fault, output)
			}
		}

		p.repair("--allow-destructive")
		p.expect("")
		p.target.Exec(p.T, "SELECT * FROM keep")
	})
}

// faultIn says how text acts in a format, or returns "". A script is judged by running it.
func faultIn(format, output string) string {
	switch {
	case format == "sql":
	case strings.Contains(output, "\x1b"):
		return "has an escape"
	case strings.Contains(output, "<b>") && (format == "html" || format == "markdown"):
		return "has a tag"
	case format == "junit" && xml.Unmarshal([]byte(output), &struct{}{}) != nil:
		return "is no XML"
	case format == "csv":
		records, err := csv.NewReader(strings.NewReader(output)).ReadAll()
		if err != nil || startsAFormula(records) {
			return "is no CSV, or has a formula"
		}
	}
	return ""
}

func startsAFormula(records [][]string) bool {
	for _, record := range records {
		for _, cell := range record {
			if strings.HasPrefix(cell, "=") {
				return true
			}
		}
	}
	return false
}
