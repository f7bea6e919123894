package diff

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

var charsetLoss = &rule{
	Rule: Rule{ID: "charset-loss", Default: "error",
		Summary: "The target cannot encode some source characters",
		Problem: "A character outside the target's character set stops the pipeline, or is stored as a question mark.",
		Cure:    "Convert the column to Unicode. Where the character set belongs to the database, use a national type or a Unicode database.",
		Errors:  []string{"OGG-03517", "MySQL 1366", "SQLSTATE 22P05"}},
	column: func(l *link) {
		if v, p := l.verdict(), l.pair; len(v.ofCharset) > 0 && (v.conversion.Refused == "" || len(v.ofType) == 0) {
			l.reportLosses(v.ofCharset, v, p.src.charsetOf(v.source), p.tgt.charsetOf(v.target), "")
		}
	},
}

var charsetExpansion = &rule{
	Rule: Rule{ID: "charset-expansion", Default: "error; warning if only 4-byte characters overflow",
		Summary: "ASCII text fits but multi-byte text overflows",
		Problem: "The target's length counts bytes. A Chinese character takes 2 bytes in GBK and 3 in UTF-8, and an emoji 4, so a column that passes every ASCII test overflows later.",
		Cure:    "Make the length count characters, or multiply it by the bytes that a character can take.",
		Errors:  []string{"OGG-01163", "ORA-12899", "MySQL 1406"}},
	column: func(l *link) {
		if v := l.verdict(); len(v.ofExpansion) > 0 && len(v.ofCharset) == 0 {
			l.reportLosses(v.ofExpansion, v, l.source.Type, l.target.Type, l.pair.src.charsetOf(v.source)+" into "+l.pair.tgt.charsetOf(v.target))
		}
	},
}

var charsetDiffers = &rule{
	Rule: Rule{ID: "charset-differs", Default: "info; error if the pipeline copies raw bytes that mean something else on the target",
		Summary: "Character sets differ and everything converts",
		Problem: "This is harmless if the pipeline converts text. One that copies the bytes garbles every character outside ASCII.",
		Cure:    "Give the column the source's character set.",
		Errors:  []string{"MySQL 13146"}},
	column: func(l *link) {
		v, p := l.verdict(), l.pair
		if v.source.Family != value.Text || v.target.Family != value.Text || v.source.Charset == v.target.Charset || len(v.ofCharset) > 0 {
			return
		}
		f := Finding{Severity: Info, Source: p.src.charsetOf(v.source), Target: p.tgt.charsetOf(v.target),
			Message: l.source.Name + " has another character set on the target, and every character converts."}
		switch garbled := value.Garbled(v.source.Charset, v.target.Charset); {
		case v.conversion.Refused != "" && l.source.Type == l.target.Type && v.losesNothing():
			f.Severity, f.Effect, f.Message = Error, Stops, l.refusal(v)
		case v.conversion.RawBytes && garbled != "" && v.conversion.Refused == "":
			f.Severity, f.Effect, f.Example = Error, Silent, garbled
			f.probe = p.rowsWhere(p.atRisk(l.source.Name, value.Loss{Aspect: value.Repertoire}, v.source, &value.Domain{Charset: value.ASCII}))
			f.Message = fmt.Sprintf("%s is copied as %s bytes into a %s column, so characters such as %s are garbled, with no error.", l.source.Name, f.Source, f.Target, garbled)
		case p.src.CharsetIsDatabaseWide && p.tgt.CharsetIsDatabaseWide && !isNational(v.source) && !isNational(v.target):
			// One cause, one finding: it is the two databases that differ.
			if p.once("charset-differs") {
				f.Object, f.Message = "character set", "The databases have different character sets, and every character converts."
				p.add(f)
			}
			return
		}
		if found := l.about(f); f.Severity == Error {
			l.wants.retype = append(l.wants.retype, found)
		}
	},
}

func isNational(d *value.Domain) bool { return d.Charset == value.UTF16 }

var collationCollision = &rule{
	Rule: Rule{ID: "collation-collision", Default: "warning; info if only trailing blanks are ignored",
		Summary: "Source keys that are distinct are equal on the target",
		Problem: "Under a collation that ignores case or accents, 'ann' and 'Ann' are one key. The second is a duplicate, and an update can hit the wrong row.",
		Cure:    "Give the target's key columns a binary collation.",
		Errors:  []string{"MySQL 1062", "ORA-00001", "SQLSTATE 23505"}},
	pair: func(p *pair) {
		var done []string
		for _, key := range uniqueKeys(p.target()) {
			for _, part := range key.parts {
				l := p.into(part.Column)
				if l == nil || l.source == nil || slices.Contains(done, part.Column) || p.src.domain(l.source).Family != value.Text || p.tgt.domain(l.target).Family != value.Text {
					continue
				}
				if p.reportCollision(l, key) {
					done = append(done, part.Column)
				}
			}
		}
	},
}

func (p *pair) reportCollision(l *link, key uniqueKey) bool {
	source, target := p.src.collation(l.source), p.tgt.collation(l.target)
	a, b, grade, found := value.Collision(source, target)
	if !found || !p.implied(key) {
		return false
	}
	effect, outcome := p.consequence(dialect.Duplicate, nil)
	names, _ := p.asSource(catalog.PlainColumns(key.parts))
	probe := p.duplicates(names, true)
	for i := 0; probe != nil && i < len(names); i++ {
		if other := p.from(names[i]); p.src.domain(other.source).Family == value.Text {
			probe.GroupBy[i] = p.src.Probes.Folded(probe.GroupBy[i], p.tgt.collation(other.target))
		}
	}
	f := l.about(Finding{Severity: severities[grade], Effect: effect, Source: source.Name, Target: target.Name, Example: fmt.Sprintf("'%s' and '%s'", a, b), probe: probe,
		Message: fmt.Sprintf("%s is in a key, and the target takes '%s' and '%s' for the same value. A row that differs only so %s.", l.source.Name, a, b, outcome)})
	if grade != value.Edge {
		l.wants.collate = f
	}
	return true
}
