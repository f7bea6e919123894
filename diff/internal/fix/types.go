package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// NewType is the smallest target type that holds every value of a source column.
// The note says so when only text does, or nothing.
func (w *Writer) NewType(source *schema.Column, isKey bool) (t change.Type, note string) {
	domain := w.source.Domain(source)
	candidates := w.candidates(*domain, isKey)

	preferred := candidates
	own, understood := w.ownType(source)
	mergesKeys := understood && isKey && w.collides(source, own)
	if understood && !mergesKeys {
		preferred = slices.Concat([]change.Type{own}, candidates)
	}
	if t, found := w.pickType(preferred, domain); found {
		return t, ""
	}

	asText := w.candidates(domain.AsText(), isKey)
	text, textHolds := w.pickType(asText, domain)
	switch {
	case textHolds && len(candidates) == 0:
		return text, ""
	case textHolds:
		largest := candidates[len(candidates)-1]
		return text, fmt.Sprintf("%s is text, because %s does not hold every %s", source.Name, largest.Type, source.Type)
	}

	all := slices.Concat(asText, candidates)
	nearest := all[len(all)-1]
	return nearest, fmt.Sprintf("%s is %s, the nearest type, which does not hold every %s", source.Name, nearest.Type, source.Type)
}

// WiderType is the smallest type that holds both the source's values and those that the target has stored.
func (w *Writer) WiderType(source, target *schema.Column, isKey bool) (change.Type, bool) {
	from := w.source.Domain(source)
	to := w.target.Domain(target)
	candidates := slices.DeleteFunc(w.widerCandidates(source, target, isKey), func(t change.Type) bool {
		return w.narrows(to, w.target.DomainOf(t))
	})

	wider, found := w.pickType(candidates, from, to)
	isUnchanged := wider.Type == target.Type && wider.Charset == target.Charset
	if !found || isUnchanged {
		return wider, false
	}
	if wider.Charset == "" && w.target.DomainOf(wider).Family == value.Text {
		wider.Collation = target.Collation
	}
	return wider, true
}

func (w *Writer) candidates(wanted value.Domain, isKey bool) []change.Type {
	return w.target.Dialect.Candidates(w.target.Catalog, wanted, isKey)
}

// pickType returns the first candidate that holds all the domains but for edge values,
// or else the first that loses no ordinary value.
func (w *Writer) pickType(candidates []change.Type, hold ...*value.Domain) (change.Type, bool) {
	for _, tolerated := range []value.Grade{value.Edge, value.Rare} {
		for _, candidate := range candidates {
			target := w.target.DomainOf(candidate)
			overflows := func(d *value.Domain) bool { return !w.match.Fits(d, target, tolerated) }
			if !slices.ContainsFunc(hold, overflows) {
				return candidate, true
			}
		}
	}
	return change.Type{}, false
}

// ownType is the source's type, if the target understands it as it is.
func (w *Writer) ownType(source *schema.Column) (change.Type, bool) {
	if !w.match.SameFamily() || w.source.UserType(source) != nil {
		return change.Type{}, false
	}
	domain := w.source.Domain(source)
	sameEngine := w.source.Dialect.Engine == w.target.Dialect.Engine
	if !sameEngine && domain.Family <= value.Opaque {
		return change.Type{}, false
	}

	own := match.TypeOf(source)
	if !sameEngine || w.releasesDiffer() {
		// Another release may lack the type or the collation.
		if domain.Family == value.UUID {
			return change.Type{}, false
		}
		own.Collation = ""
	}

	target := w.target.Dialect
	columnsHaveCharsets := !target.CharsetIsDatabaseWide && target.Charsets != nil
	if columnsHaveCharsets && own.Charset == "" && hasCharacters(domain) {
		own.Charset = target.Charsets.Name(domain.Charset)
	}
	return own, true
}

// releasesDiffer reports whether the two servers are known to be of different major versions.
func (w *Writer) releasesDiffer() bool {
	source := majorOf(w.source)
	target := majorOf(w.target)
	return source != 0 && target != 0 && source != target
}

// targetIsOlder reports whether the target is of an earlier major version, or of another engine of the family.
func (w *Writer) targetIsOlder() bool {
	if w.source.Dialect.Engine != w.target.Dialect.Engine {
		return true
	}
	return w.releasesDiffer() && majorOf(w.target) < majorOf(w.source)
}

// majorOf is 0 where the version is not known.
func majorOf(side *match.Side) int {
	text, _, _ := strings.Cut(side.Catalog.Version, ".")
	major, _ := strconv.Atoi(text)
	return major
}

func hasCharacters(d *value.Domain) bool {
	return d.Family == value.Text || len(d.Labels) > 0
}

// collides reports whether a target type takes keys for equal that a source column tells apart.
func (w *Writer) collides(source *schema.Column, t change.Type) bool {
	target := w.target.Collation(&schema.Column{Type: t.Type, Collation: t.Collation})
	_, _, grade, found := value.Collision(w.source.Collation(source), target)
	if !found || grade == value.Edge {
		return false
	}
	return w.target.DomainOf(t).Family == value.Text && w.source.Domain(source).Family == value.Text
}

// exactType is a type under a collation that tells all values apart.
func (w *Writer) exactType(source *schema.Column, t change.Type) change.Type {
	held := w.target.DomainOf(t)
	exact, found := w.pickType(w.candidates(*held, true), held)
	if !found {
		return t
	}
	t.Charset = exact.Charset
	t.Collation = exact.Collation
	// The type itself may ignore case, or hold less in another character set.
	if w.collides(source, t) || w.narrows(held, w.target.DomainOf(t)) {
		t.Type = exact.Type
	}
	return t
}

// narrows reports whether a change of type can lose a value that is stored.
func (w *Writer) narrows(old, next *value.Domain) bool {
	return slices.ContainsFunc(w.match.Losses(old, next), func(loss value.Loss) bool {
		switch loss.Aspect {
		case value.Range, value.Scale:
			return true // a far-off number is an edge value for a source, but here it would be rounded or stop the script
		case value.TimeZone:
			return false // the statement says which zone it assumes
		}
		return loss.Grade != value.Edge
	})
}

// widerCandidates lists first the types that keep the target's character set and collation.
func (w *Writer) widerCandidates(source, target *schema.Column, isKey bool) []change.Type {
	to := w.target.Domain(target)
	var all []change.Type
	if own, understood := w.ownType(source); understood {
		all = append(all, own)
	}
	if union, exists := value.Union(*w.source.Domain(source), *to); exists {
		all = append(all, w.candidates(union, isKey)...)
	}
	all = slices.DeleteFunc(all, func(t change.Type) bool { return changesMeaning(to, w.target.DomainOf(t)) })

	var keepingCharset []change.Type
	for _, t := range all {
		if t.Charset != "" && hasCharacters(to) && takesLabels(to, w.target.DomainOf(t).Labels) {
			keepingCharset = append(keepingCharset, change.Type{
				Type:      t.Type,
				Charset:   cmp.Or(target.Charset, t.Charset),
				Collation: target.Collation,
			})
		}
	}
	return append(keepingCharset, all...)
}

// changesMeaning reports whether a decimal would become an integer, or a label lose the number by which it sorts.
func changesMeaning(old, next *value.Domain) bool {
	if old.Family == value.Number && !old.Integer && next.Integer {
		return true
	}
	leadingLabels := next.Labels[:min(len(next.Labels), len(old.Labels))]
	return next.Family == old.Family && !slices.Equal(leadingLabels, old.Labels)
}

// takesLabels reports whether a column's character set can spell the labels, and any collation tell them apart.
func takesLabels(column *value.Domain, labels []string) bool {
	if len(labels) == 0 {
		return true
	}
	folded := map[string]bool{}
	for _, label := range labels {
		folded[strings.ToLower(label)] = true
	}
	canSpell := column.Charset != nil && column.Charset.Width(strings.Join(labels, "")) >= 0
	return canSpell && len(folded) == len(labels)
}
