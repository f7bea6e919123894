package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// The statuses of the rows that are no findings.
const (
	statusStep       status = "step"
	statusNotChecked status = "not checked"
)

const byteOrderMark = "\ufeff"

// csvRow is a finding, or a remark in the shape of one.
type csvRow struct {
	pair    string
	finding *diff.Finding
	status  status
	reason  string
}

var csvColumns = []struct {
	name string
	cell func(row csvRow) string
}{
	{name: "severity", cell: func(row csvRow) string { return string(row.finding.Severity) }},
	{name: "effect", cell: func(row csvRow) string { return string(row.finding.Effect) }},
	{name: "rule", cell: func(row csvRow) string { return row.finding.Rule }},
	{name: "schema", cell: func(row csvRow) string { return row.finding.Schema }},
	{name: "table", cell: func(row csvRow) string { return row.finding.Table }},
	{name: "column", cell: func(row csvRow) string { return row.finding.Column }},
	{name: "object", cell: func(row csvRow) string { return row.finding.Object }},
	{name: "source", cell: func(row csvRow) string { return row.finding.Source }},
	{name: "target", cell: func(row csvRow) string { return row.finding.Target }},
	{name: "message", cell: func(row csvRow) string { return row.finding.Message }},
	{name: "example", cell: func(row csvRow) string { return row.finding.Example }},
	{name: "rows_at_risk", cell: csvRow.rowsAtRisk},
	{name: "probe", cell: func(row csvRow) string { return row.finding.Probe }},
	{name: "fix", cell: func(row csvRow) string { return strings.Join(stepLines(row.finding.Fix), " ") }},
	{name: "file", cell: func(row csvRow) string { return row.finding.Location.File }},
	{name: "line", cell: csvRow.line},
	{name: "fingerprint", cell: func(row csvRow) string { return row.finding.Fingerprint }},
	{name: "status", cell: func(row csvRow) string { return string(row.status) }},
	{name: "reason", cell: func(row csvRow) string { return row.reason }},
	{name: "pair", cell: func(row csvRow) string { return row.pair }},
}

func (row csvRow) rowsAtRisk() string {
	if row.finding.RowsAtRisk == nil {
		return ""
	}
	return strconv.FormatInt(*row.finding.RowsAtRisk, 10)
}

func (row csvRow) line() string {
	if row.finding.Location.Line <= 0 {
		return ""
	}
	return strconv.Itoa(row.finding.Location.Line)
}

func writeCSV(w *bufio.Writer, pairs []*diff.Report, _ Options) error {
	var text bytes.Buffer
	records := csv.NewWriter(&text)

	record := make([]string, len(csvColumns))
	for i, column := range csvColumns {
		record[i] = column.name
	}
	if err := records.Write(record); err != nil {
		return err
	}

	for _, r := range pairs {
		for _, row := range csvRows(r) {
			for i, column := range csvColumns {
				record[i] = escapeCell(column.cell(row))
			}
			if err := records.Write(record); err != nil {
				return err
			}
		}
	}
	records.Flush()

	// Without the mark, a spreadsheet reads other characters in its own code page.
	isASCII := utf8.RuneCount(text.Bytes()) == text.Len()
	if !isASCII {
		fmt.Fprint(w, byteOrderMark)
	}
	_, err := text.WriteTo(w)
	return err
}

func csvRows(r *diff.Report) []csvRow {
	remark := func(kind status, object, message string) csvRow {
		return csvRow{pair: r.Name, finding: &diff.Finding{Object: object, Message: message}, status: kind}
	}

	var rows []csvRow
	if r.Kind() == diff.KindUnchecked {
		rows = append(rows, remark(statusNotChecked, "everything", r.Error))
	}
	for _, listed := range listFindings(r) {
		rows = append(rows, csvRow{pair: r.Name, finding: listed.finding, status: listed.status, reason: listed.reason})
	}
	for i, line := range stepLines(r.Steps) {
		rows = append(rows, remark(statusStep, strconv.Itoa(i+1), line))
	}
	for _, caveat := range r.NotChecked {
		rows = append(rows, remark(statusNotChecked, caveat.What, caveat.Why))
	}
	return rows
}

// formulaStarts includes the full-width forms, which East Asian spreadsheets take too.
const formulaStarts = "=+-@＝＋－＠"

// In many countries a spreadsheet starts a new cell at each semicolon.
var formulaAfterSemicolon = strings.NewReplacer(
	";=", ";'=",
	";+", ";'+",
	";-", ";'-",
	";@", ";'@",
)

// escapeCell keeps a cell on one line, and keeps a spreadsheet from taking it for a formula.
func escapeCell(cell string) string {
	cell = strings.ReplaceAll(cell, "\n  ", " ")
	cell = strings.ReplaceAll(cell, "\n", " ")
	cell = formulaAfterSemicolon.Replace(plain.Line(cell))

	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(cell))
	if strings.ContainsRune(formulaStarts, first) {
		return "'" + cell
	}
	return cell
}
