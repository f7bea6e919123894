package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

var csvHeader = strings.Fields("severity effect rule schema table column object source target message example rows_at_risk probe fix file line fingerprint status reason pair")

func writeCSV(w *bufio.Writer, reports []*diff.Report, _ Options) error {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = inert(cell)
		}
		_ = out.Write(cells) // a buffer takes every write
	}
	row(slices.Clone(csvHeader)...)
	for _, r := range reports {
		remark := func(status, object, message string) {
			row("", "", "", "", "", "", object, "", "", message, "", "", "", "", "", "", "", status, "", r.Name)
		}
		if r.Error != "" {
			remark("not checked", "everything", r.Error)
		}
		for f := range listing(r) {
			rows, line := "", ""
			if f.RowsAtRisk != nil {
				rows = fmt.Sprint(*f.RowsAtRisk)
			}
			if f.Location.Line > 0 {
				line = fmt.Sprint(f.Location.Line)
			}
			row(string(f.Severity), string(f.Effect), f.Rule, f.Schema, f.Table, f.Column, f.Object, f.Source, f.Target, f.Message, f.Example, rows, f.Probe,
				strings.Join(stepLines(f.Fix), " "), f.Location.File, line, f.Fingerprint, f.standing, f.reason, r.Name)
		}
		for i, line := range stepLines(r.Steps) {
			remark("step", fmt.Sprint(i+1), line)
		}
		for _, caveat := range r.NotChecked {
			remark("not checked", caveat.What, caveat.Why)
		}
	}
	// Without the mark, a spreadsheet reads other characters in its own code page.
	if out.Flush(); utf8.RuneCount(text.Bytes()) != text.Len() {
		fmt.Fprint(w, "\ufeff")
	}
	_, err := text.WriteTo(w)
	return err
}

// In many countries a spreadsheet starts a new cell at each semicolon.
var afterSemicolon = strings.NewReplacer(";=", ";'=", ";+", ";'+", ";-", ";'-", ";@", ";'@")

// inert keeps a cell on one line, and keeps a spreadsheet from taking it for a formula.
func inert(cell string) string {
	cell = plain.Line(strings.ReplaceAll(strings.ReplaceAll(cell, "\n  ", " "), "\n", " "))
	cell = afterSemicolon.Replace(cell)
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(cell)); strings.ContainsRune("=+-@＝＋－＠", first) {
		return "'" + cell
	}
	return cell
}
