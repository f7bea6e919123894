package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

// typeVerdict is what becomes of a column's values. The type and charset rules
// share it, so that one cause makes one finding.
type typeVerdict struct {
	source, target *value.Domain
	conversion     pipeline.Conversion
	// The losses, sorted by the rule that reports them.
	ofType, ofCharset, ofExpansion []value.Loss
}

// unchanged is the verdict on most columns.
var unchanged = &typeVerdict{source: &value.Domain{}, target: &value.Domain{}}

func (r *run) fit(source, target *value.Domain) []value.Loss {
	losses, known := r.fits[[2]*value.Domain{source, target}]
	if !known {
		losses = value.Fit(*source, *target)
		r.fits[[2]*value.Domain{source, target}] = losses
	}
	return losses
}

func (l *link) verdict() *typeVerdict {
	if l.types == nil {
		l.types = l.judgeTypes()
	}
	return l.types
}

func (l *link) judgeTypes() *typeVerdict {
	p := l.pair
	source, target := p.src.domain(l.source), p.tgt.domain(l.target)
	losses := p.fit(source, target)
	same := len(losses) == 0 && l.source.Type == l.target.Type && source.Charset == target.Charset && len(p.fit(target, source)) == 0
	if same || !p.isSent(l.source) || l.target.Generated != "" && p.flow.Convert == nil {
		return unchanged
	}
	v := &typeVerdict{source: source, target: target}
	if p.flow.Convert != nil {
		v.conversion = p.flow.Convert(pipeline.Column{Column: l.source, Domain: *source}, pipeline.Column{Column: l.target, Domain: *target})
	}
	for _, loss := range losses {
		switch {
		case loss.Aspect == value.Kind && v.conversion.Parses:
		case loss.Aspect == value.Repertoire:
			v.ofCharset = append(v.ofCharset, loss)
		case loss.Aspect == value.Expansion && loss.Grade != value.Edge:
			v.ofExpansion = append(v.ofExpansion, loss)
		case loss.Aspect == value.Empty && p.tgt.refusesNull(l.target):
			loss.Grade = value.Rare
			v.ofType = append(v.ofType, loss)
		default:
			v.ofType = append(v.ofType, loss)
		}
	}
	slices.SortStableFunc(v.ofType, func(a, b value.Loss) int { return cmp.Compare(b.Grade, a.Grade) })
	// Edge values are not worth a second finding on a column that loses ordinary ones.
	if len(v.ofType) > 0 && v.ofType[0].Grade == value.Edge && (len(v.ofCharset)+len(v.ofExpansion) > 0 || v.conversion.Refused+v.conversion.Altered != "") {
		v.ofType = nil
	}
	return v
}

func (v *typeVerdict) losesNothing() bool {
	return len(v.ofType)+len(v.ofCharset)+len(v.ofExpansion) == 0
}

var severities = map[value.Grade]Severity{value.Edge: Info, value.Rare: Warning, value.Ordinary: Error}

// refusable gives, for the losses that a target notices, the fault and what has it.
var refusable = map[value.Aspect]struct {
	fault   dialect.Fault
	subject string
}{
	value.Kind: {dialect.BadValue, "A value that does not convert"}, value.Range: {dialect.OutOfRange, "A value out of range"},
	value.NotANumber: {dialect.BadValue, "Such a value"}, value.Length: {dialect.TooLong, "A longer value"},
	value.Expansion: {dialect.TooLong, "A longer value"}, value.Repertoire: {dialect.BadCharacter, "Such a character"},
	value.NULCharacter: {dialect.BadValue, "Such a value"}, value.DateRange: {dialect.BadDate, "Another date"},
	value.ZeroDate: {dialect.BadDate, "Such a date"}, value.Duration: {dialect.BadDate, "A longer one"},
	value.Label: {dialect.BadLabel, "Another label"}, value.Null: {dialect.NullRefused, "A NULL"},
}

// outcome says what one loss leads to. The sentence is empty where the loss says it all.
func (l *link) outcome(loss value.Loss, v *typeVerdict) (Effect, string) {
	p := l.pair
	known, noticed := refusable[loss.Aspect]
	switch {
	case loss.Aspect == value.Empty && p.tgt.refusesNull(l.target):
		known.fault, known.subject = dialect.NullRefused, "The column is NOT NULL there, so it"
	case loss.Aspect == value.Scale && (p.flow.AsText || p.tgt.ParsesStrictly) && innermost(v.target).Integer,
		loss.Aspect == value.Scale && p.tgt.ParsesStrictly && innermost(v.target).Family == value.Bool,
		loss.Aspect == value.Fraction && p.tgt.ParsesStrictly && innermost(v.target).Family == value.Time && innermost(v.target).Fraction == 0:
		known.fault, known.subject = dialect.BadValue, "Any value printed with decimals"
	case loss.Aspect == value.TimeOfDay && p.tgt.ParsesStrictly:
		known.fault, known.subject = dialect.BadValue, "Any value printed with a time of day"
	case loss.Aspect == value.Range && p.tgt.ParsesStrictly && strings.HasPrefix(loss.Example, "-") && isUnsigned(innermost(v.target)):
		known.fault, known.subject = dialect.BadValue, "A negative value"
	case loss.Aspect == value.Scale || loss.Aspect == value.Precision || loss.Aspect == value.Fraction:
		return Silent, "The rest is rounded away, with no error."
	case !noticed:
		return Silent, ""
	}
	if v.conversion.Silently != "" {
		return Silent, known.subject + " " + v.conversion.Silently + ", with no error."
	}
	effect, outcome := p.consequence(known.fault, innermost(v.target))
	return effect, known.subject + " " + outcome + "."
}

func isUnsigned(d *value.Domain) bool { return d.Integer && d.Min.Sign() == 0 }

func innermost(d *value.Domain) *value.Domain {
	for len(d.Elements) > 0 {
		d = &d.Elements[len(d.Elements)-1].Domain
	}
	return d
}

// reportLosses makes one finding of losses that are sorted by grade.
func (l *link) reportLosses(losses []value.Loss, v *typeVerdict, source, target, basis string) {
	f := Finding{Severity: severities[losses[0].Grade], Source: source, Target: target, basis: basis}
	var conditions, details []string
	var lead value.Loss
	var leadOutcome string
	for _, loss := range losses {
		if loss.Grade == value.Edge && losses[0].Grade != value.Edge {
			break
		}
		// Of the likeliest losses, a silent one leads.
		if effect, outcome := l.outcome(loss, v); loss.Grade == losses[0].Grade && (f.Effect == "" || effect.rank() < f.Effect.rank()) {
			f.Effect, lead, leadOutcome = effect, loss, outcome
		}
		details = append(details, loss.Detail)
		if condition := l.pair.atRisk(l.source.Name, loss, v.source, v.target); condition != "" {
			conditions = append(conditions, condition)
		}
	}
	f.Example, f.probe = lead.Example, l.pair.rowsWhere(dialect.AnyOf(conditions))
	f.Message = strings.TrimSpace(l.source.Name + " " + lead.Detail + ". " + leadOutcome)
	if others := slices.DeleteFunc(details, func(detail string) bool { return detail == lead.Detail }); len(others) > 0 {
		f.Message += " It also " + others[0] + "."
	}
	if v.conversion.Refused != "" {
		f.Severity, f.Effect, f.Message = Error, Stops, l.refusal(v)
	}
	if found := l.about(f); f.Severity != Info {
		l.wants.retype = append(l.wants.retype, found)
	}
}

func (l *link) refusal(v *typeVerdict) string {
	return l.source.Name + " " + v.conversion.Refused + ". The first row " + l.pair.stops(v.conversion.Code) + "."
}

func (c *capture) atRisk(column string, loss value.Loss, source, target *value.Domain) string {
	if c.src.Probes == nil {
		return ""
	}
	return c.src.On(c.src.catalog, c.table).AtRisk(c.src.Quote(column), loss, *source, *target)
}
