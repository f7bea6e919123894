package rule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// What the rules on types and character sets share: turning a column's losses into one finding.

// severityOf says how grave a loss of some likelihood is.
func severityOf(grade value.Grade) finding.Severity {
	switch grade {
	case value.Ordinary:
		return finding.Error
	case value.Rare:
		return finding.Warning
	}
	return finding.Info
}

// reportLosses completes a finding that has its facts, from losses of which the likeliest come first, and asks for a new type.
func reportLosses(pass *Pass, column *match.ColumnPair, f finding.Finding, losses []value.Loss) {
	likeliest := losses[0].Grade
	if likeliest != value.Edge {
		// Edge values are worth a word only when nothing else is lost.
		losses = slices.DeleteFunc(slices.Clone(losses), func(loss value.Loss) bool { return loss.Grade == value.Edge })
	}

	lead, outcome := leadingLoss(pass, column, losses)
	f.Severity = severityOf(likeliest)
	f.Effect = outcome.Effect
	f.Variant = lead.Aspect.String()
	f.Example = lead.Example
	f.Probe = probeLosses(column, losses)
	f.Message = strings.TrimSpace(column.Source.Name + " " + lead.Detail + ". " + outcome.Text)
	if other := slices.IndexFunc(losses, func(loss value.Loss) bool { return loss.Detail != lead.Detail }); other >= 0 {
		f.Message += " It also " + losses[other].Detail + "."
	}
	if column.Types.IsRefused() {
		stateRefusal(pass, column, &f)
	}
	if column.Types.IsAltered() && column.Pair.Destination.Delivery.Convert != nil {
		f.Effect = finding.Silent
		f.Message += " It also " + column.Types.Conversion.Altered + ", with no error."
	}
	reported := pass.ReportColumn(column, f)
	if f.Severity != finding.Info {
		mendType(pass, reported, column)
	}
}

// mendType asks for a new type, unless the pipeline has a cure of its own and the type loses nothing.
func mendType(pass *Pass, f *finding.Finding, column *match.ColumnPair) {
	cure := column.Types.Conversion.Fix
	if len(cure) == 0 || !column.Types.LosesNothing() {
		pass.Fix.Retype(f, column)
	}
	pass.Fix.Follow(f, column.Pair.Source, cure)
	if f.Effect == finding.Silent && f.Severity == finding.Error {
		pass.Fix.Recopy(f, column)
	}
}

// leadingLoss picks, of the likeliest losses, the one with the worst effect.
func leadingLoss(pass *Pass, column *match.ColumnPair, losses []value.Loss) (value.Loss, match.Outcome) {
	lead := losses[0]
	worst := outcomeOf(pass, column, lead)
	for _, loss := range losses[1:] {
		if loss.Grade != lead.Grade {
			continue
		}
		if outcome := outcomeOf(pass, column, loss); outcome.Effect.Compare(worst.Effect) < 0 {
			lead = loss
			worst = outcome
		}
	}
	return lead, worst
}

func probeLosses(column *match.ColumnPair, losses []value.Loss) *schema.Probe {
	t := column.Pair.Table
	var conditions []string
	for _, loss := range losses {
		if condition := t.AtRisk(column.Source.Name, loss, column.Types.Source, column.Types.Target); condition != "" {
			conditions = append(conditions, condition)
		}
	}
	return t.MarkPartial(t.CountWhere(dialect.AnyOf(conditions)), losses, column.Types.Source)
}

// stateRefusal makes a finding say that the pipeline stops on the column's types, whatever the values.
func stateRefusal(pass *Pass, column *match.ColumnPair, f *finding.Finding) {
	conversion := column.Types.Conversion
	f.Severity = finding.ErrorUnless(conversion.Doubtful && column.Types.LosesNothing())
	f.Effect = finding.Stops
	f.Variant = "refused"
	f.Message = fmt.Sprintf("%s %s. The first row %s.", column.Source.Name, conversion.Refused, pass.Match.StopsWith(conversion.Code))
}

// faultyWrite is a loss as a target notices it.
type faultyWrite struct {
	fault dialect.Fault
	// subject starts the sentence that says what happens.
	subject string
}

// noticedLosses are those that a target can answer. It lets the others pass in silence.
var noticedLosses = map[value.Aspect]faultyWrite{
	value.Kind:         {dialect.BadValue, "A value that does not convert"},
	value.Range:        {dialect.OutOfRange, "A value out of range"},
	value.NotANumber:   {dialect.BadValue, "Such a value"},
	value.Length:       {dialect.TooLong, "A longer value"},
	value.Expansion:    {dialect.TooLong, "A longer value"},
	value.Repertoire:   {dialect.BadCharacter, "Such a character"},
	value.NULCharacter: {dialect.BadValue, "Such a value"},
	value.DateRange:    {dialect.BadDate, "Another date"},
	value.ZeroDate:     {dialect.BadDate, "Such a date"},
	value.Duration:     {dialect.BadDate, "A longer one"},
	value.Label:        {dialect.BadLabel, "Another label"},
	value.Null:         {dialect.NullRefused, "A NULL"},
}

// outcomeOf says what one loss leads to. Its Text is a whole sentence, or empty where the loss says it all.
func outcomeOf(pass *Pass, column *match.ColumnPair, loss value.Loss) match.Outcome {
	write, noticed := faultyWriteOf(pass, column, loss)
	if !noticed {
		switch loss.Aspect {
		case value.Scale, value.Precision, value.Fraction:
			return match.Outcome{Effect: finding.Silent, Text: "The rest is rounded away, with no error."}
		}
		return match.Outcome{Effect: finding.Silent}
	}

	if silently := column.Types.Conversion.Silently; silently != "" {
		return match.Outcome{Effect: finding.Silent, Text: write.subject + " " + silently + ", with no error."}
	}
	outcome := column.Pair.OutcomeIn(write.fault, match.Innermost(column.Types.Target))
	outcome.Text = write.subject + " " + outcome.Text + "."
	return outcome
}

func faultyWriteOf(pass *Pass, column *match.ColumnPair, loss value.Loss) (write faultyWrite, noticed bool) {
	if loss.Aspect == value.Empty && pass.Target.RefusesNull(column.Target) {
		return faultyWrite{dialect.NullRefused, "The column is NOT NULL there, so it"}, true
	}
	if subject := unparsable(pass, loss, match.Innermost(column.Types.Target)); subject != "" {
		return faultyWrite{dialect.BadValue, subject}, true
	}
	write, noticed = noticedLosses[loss.Aspect]
	return write, noticed
}

// unparsable names the values whose printed form the target refuses, where another would cut them to fit. It may be "".
func unparsable(pass *Pass, loss value.Loss, target *value.Domain) string {
	const withDecimals = "Any value printed with decimals"
	if !pass.Target.Dialect.ParsesStrictly {
		if pass.Pipeline.AsText && loss.Aspect == value.Scale && target.Integer {
			return withDecimals
		}
		return ""
	}

	isWholeSeconds := target.Family == value.Time && target.Fraction == 0
	isUnsigned := target.Integer && target.Min.Sign() == 0
	switch {
	case loss.Aspect == value.Scale && (target.Integer || target.Family == value.Bool):
		return withDecimals
	case loss.Aspect == value.Fraction && isWholeSeconds:
		return withDecimals
	case loss.Aspect == value.TimeOfDay:
		return "Any value printed with a time of day"
	case loss.Aspect == value.Range && isUnsigned && isNegative(loss.Example):
		return "A negative value"
	}
	return ""
}

func isNegative(numeral string) bool {
	return strings.HasPrefix(numeral, "-")
}
