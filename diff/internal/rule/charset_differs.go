package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/value"
)

var charsetDiffers = &Rule{
	ID:           "charset-differs",
	Summary:      "Character sets differ and everything converts",
	Severity:     finding.Info,
	SeverityText: "info; error if the pipeline copies raw bytes that mean something else on the target",
	Problem:      "This is harmless if the pipeline converts text. One that copies the bytes garbles every character outside ASCII.",
	Cure:         "Give the column the source's character set.",
	Errors:       []string{"MySQL 13146"},
	NeedsTarget:  true,

	column: checkCharsetDiffers,
}

func checkCharsetDiffers(pass *Pass, column *match.ColumnPair) {
	types := column.Types
	bothText := types.Source.Family == value.Text && types.Target.Family == value.Text
	if !bothText || types.Source.Charset == types.Target.Charset || len(types.CharsetLosses) > 0 {
		return
	}

	f := finding.Finding{
		Severity: finding.Info,
		Source:   pass.Source.CharsetName(types.Source),
		Target:   pass.Target.CharsetName(types.Target),
	}
	onlyCharsetDiffers := column.Source.Type == column.Target.Type && types.LosesNothing()
	garbled := garbledCharacter(types)
	switch {
	case types.IsRefused() && onlyCharsetDiffers:
		stateRefusal(pass, column, &f)
		pass.Fix.Retype(pass.ReportColumn(column, f), column)
	case garbled != "":
		reportGarbled(pass, column, f, garbled)
	case usesDatabaseCharset(pass.Source, types.Source) && usesDatabaseCharset(pass.Target, types.Target):
		// One cause, one finding: it is the two databases that differ.
		if pass.First(finding.FactCharacterSet) {
			f.Object = finding.FactCharacterSet
			f.Message = "The databases have different character sets, and every character converts."
			pass.Report(f)
		}
	default:
		f.Message = column.Source.Name + " has another character set on the target, and every character converts."
		pass.ReportColumn(column, f)
	}
}

// garbledCharacter returns a character whose bytes the pipeline copies and the target reads otherwise, or "".
func garbledCharacter(types *match.TypeFacts) string {
	if !types.Conversion.RawBytes || types.IsRefused() {
		return ""
	}
	return value.Garbled(types.Source.Charset, types.Target.Charset)
}

func reportGarbled(pass *Pass, column *match.ColumnPair, f finding.Finding, example string) {
	t := column.Pair.Table
	name := column.Source.Name
	outsideASCII := t.AtRisk(name, value.Loss{Aspect: value.Repertoire}, column.Types.Source, &value.Domain{Charset: value.ASCII})

	f.Severity = finding.Error
	f.Effect = finding.Silent
	f.Example = example
	f.Probe = t.MarkPartial(t.CountWhere(outsideASCII), []value.Loss{{Aspect: value.Repertoire}}, column.Types.Source)
	f.Message = fmt.Sprintf("%s is copied as %s bytes into a %s column, so characters such as %s are garbled, with no error.",
		name, f.Source, f.Target, example)
	pass.Fix.Retype(pass.ReportColumn(column, f), column)
}

// usesDatabaseCharset reports whether text is in the character set of its whole database, and not in the national one.
func usesDatabaseCharset(side *match.Side, text *value.Domain) bool {
	return side.Dialect.CharsetIsDatabaseWide && text.Charset != value.UTF16
}
