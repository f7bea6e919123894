package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// targetName spells a source's name as the target would store it unquoted.
func (r *run) targetName(name string) string {
	from, to := r.src.Syntax.Fold, r.tgt.Syntax.Fold
	quoted := from == ddl.UpperCase && name != strings.ToUpper(name) || from == ddl.LowerCase && name != strings.ToLower(name)
	switch {
	case from == to || quoted:
		return name
	case to == ddl.UpperCase:
		return strings.ToUpper(name)
	case to == ddl.LowerCase || from == ddl.UpperCase:
		return strings.ToLower(name)
	}
	return name
}

func (s *side) domainOf(t change.Type) *value.Domain {
	return s.domain(&schema.Column{Type: t.Type, Charset: t.Charset})
}

func typeOf(c *schema.Column) change.Type {
	return change.Type{Type: c.Type, Charset: c.Charset, Collation: c.Collation}
}

// worst is the grade of the likeliest loss; -1 if there is none.
func (r *run) worst(source, target *value.Domain) int {
	if losses := r.fit(source, target); len(losses) > 0 {
		return int(losses[0].Grade)
	}
	return -1
}

// pickType returns the first candidate that holds all the domains, or else the
// first that loses no ordinary value.
func (r *run) pickType(candidates []change.Type, hold ...*value.Domain) (change.Type, bool) {
	for _, most := range []value.Grade{value.Edge, value.Rare} {
		for _, candidate := range candidates {
			target := r.tgt.domainOf(candidate)
			if !slices.ContainsFunc(hold, func(d *value.Domain) bool { return r.worst(d, target) > int(most) }) {
				return candidate, true
			}
		}
	}
	return change.Type{}, false
}

// ownType is the source's type, if the target understands it as it is.
func (r *run) ownType(c *schema.Column) []change.Type {
	if r.src.Kin != r.tgt.Kin || r.src.userType(c) != nil || r.src.Engine != r.tgt.Engine && r.src.domain(c).Family <= value.Opaque {
		return nil
	}
	own := typeOf(c)
	if major := func(s *side) string { return strings.Split(s.catalog.Version, ".")[0] }; r.src.Engine != r.tgt.Engine ||
		major(r.src) != major(r.tgt) && major(r.src) != "" && major(r.tgt) != "" {
		if r.src.domain(c).Family == value.UUID {
			return nil
		}
		own.Collation = "" // the target may not have it
	}
	if d := r.src.domain(c); !r.tgt.CharsetIsDatabaseWide && r.tgt.CharsetName != nil && own.Charset == "" && (d.Family == value.Text || len(d.Labels) > 0) {
		own.Charset = r.tgt.CharsetName(d.Charset)
	}
	return []change.Type{own}
}

// newType is the smallest target type that holds every value of a source
// column. The note says so when only text does, or nothing.
func (r *run) newType(c *schema.Column, isKey bool) (t change.Type, note string) {
	source := r.src.domain(c)
	candidates := r.tgt.Candidates(r.tgt.catalog, *source, isKey)
	own := r.ownType(c)
	if len(own) > 0 && isKey && r.collides(c, own[0]) {
		own = nil
	}
	if t, found := r.pickType(slices.Concat(own, candidates), source); found {
		return t, ""
	}
	asText := r.tgt.Candidates(r.tgt.catalog, source.AsText(), isKey)
	if t, found := r.pickType(asText, source); found {
		if len(candidates) == 0 {
			return t, ""
		}
		return t, c.Name + " is text, because " + candidates[len(candidates)-1].Type + " does not hold every " + c.Type
	}
	t = slices.Concat(asText, candidates)[len(asText)+len(candidates)-1]
	return t, c.Name + " is " + t.Type + ", the nearest type, which does not hold every " + c.Type
}

// collides reports whether a target type takes keys for equal that a source column tells apart.
func (r *run) collides(source *schema.Column, t change.Type) bool {
	_, _, grade, found := value.Collision(r.src.collation(source), r.tgt.collation(&schema.Column{Type: t.Type, Collation: t.Collation}))
	return found && grade != value.Edge && r.tgt.domainOf(t).Family == value.Text && r.src.domain(source).Family == value.Text
}

// exactType is a type under a collation that tells all values apart.
func (r *run) exactType(source *schema.Column, t change.Type) change.Type {
	held := r.tgt.domainOf(t)
	exact, found := r.pickType(r.tgt.Candidates(r.tgt.catalog, *held, true), held)
	if !found {
		return t
	}
	// The type itself may ignore case, or hold less in another character set.
	if t.Charset, t.Collation = exact.Charset, exact.Collation; r.collides(source, t) || r.narrows(held, r.tgt.domainOf(t)) {
		t.Type = exact.Type
	}
	return t
}

// widerType is the smallest type that holds both the source's values and the target's.
func (r *run) widerType(source, target *schema.Column, isKey bool) (change.Type, bool) {
	from, to := r.src.domain(source), r.tgt.domain(target)
	candidates := slices.DeleteFunc(r.widerCandidates(source, target, isKey), func(t change.Type) bool { return r.narrows(to, r.tgt.domainOf(t)) })
	t, found := r.pickType(candidates, from, to)
	if !found || t.Type == target.Type && t.Charset == target.Charset {
		return t, false
	}
	if t.Charset == "" && r.tgt.domainOf(t).Family == value.Text {
		t.Collation = target.Collation
	}
	return t, true
}

// narrows reports whether a change of type can lose a value that is stored. A
// dropped time zone does not count, because the statement says which it assumes.
func (r *run) narrows(old, wider *value.Domain) bool {
	return slices.ContainsFunc(r.fit(old, wider), func(loss value.Loss) bool {
		// A far-off number is an edge value for a source, but here it would be rounded or stop the script.
		return loss.Grade != value.Edge && loss.Aspect != value.TimeZone || loss.Aspect == value.Range || loss.Aspect == value.Scale
	})
}

// widerCandidates lists first the types that keep the target's character set and collation.
func (r *run) widerCandidates(source, target *schema.Column, isKey bool) (candidates []change.Type) {
	to := r.tgt.domain(target)
	all := r.ownType(source)
	if union, ok := value.Union(*r.src.domain(source), *to); ok {
		all = append(all, r.tgt.Candidates(r.tgt.catalog, union, isKey)...)
	}
	// A decimal stays a decimal, and a label keeps its number, by which it sorts.
	all = slices.DeleteFunc(all, func(t change.Type) bool {
		d := r.tgt.domainOf(t)
		return to.Family == value.Number && !to.Integer && d.Integer || d.Family == to.Family && !slices.Equal(d.Labels[:min(len(d.Labels), len(to.Labels))], to.Labels)
	})
	for _, t := range all {
		if t.Charset != "" && (to.Family == value.Text || len(to.Labels) > 0) && (len(r.tgt.domainOf(t).Labels) == 0 || takesLabels(to, r.tgt.domainOf(t).Labels)) {
			candidates = append(candidates, change.Type{Type: t.Type, Charset: cmp.Or(target.Charset, t.Charset), Collation: target.Collation})
		}
	}
	return append(candidates, all...)
}

// takesLabels reports whether a column's character set can spell the labels, and any collation tell them apart.
func takesLabels(d *value.Domain, labels []string) bool {
	folded := map[string]bool{}
	for _, label := range labels {
		folded[strings.ToLower(label)] = true
	}
	return len(folded) == len(labels) && d.Charset != nil && d.Charset.Width(strings.Join(labels, "")) >= 0
}
