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
	if len(own) > 0 && isKey {
		if _, _, _, collides := value.Collision(r.src.collation(c), r.tgt.collation(&schema.Column{Type: own[0].Type, Collation: own[0].Collation})); collides {
			own = nil
		}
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

// widerType is the smallest type that holds both the source's values and the target's.
func (r *run) widerType(source, target *schema.Column, isKey bool) (change.Type, bool) {
	from, to := r.src.domain(source), r.tgt.domain(target)
	candidates := r.ownType(source)
	if union, ok := value.Union(*from, *to); ok {
		wider := r.tgt.Candidates(r.tgt.catalog, union, isKey)
		// A decimal stays a decimal, and text keeps its character set where that is enough.
		wider = slices.DeleteFunc(wider, func(t change.Type) bool { return to.Family == value.Number && !to.Integer && r.tgt.domainOf(t).Integer })
		for _, t := range wider {
			if t.Charset != "" && (to.Family == value.Text || len(to.Labels) > 0) {
				candidates = append(candidates, change.Type{Type: t.Type, Charset: cmp.Or(target.Charset, t.Charset), Collation: target.Collation})
			}
		}
		if len(candidates) > 0 && len(r.ownType(source)) > 0 && candidates[0].Charset == cmp.Or(target.Charset, candidates[0].Charset) {
			candidates[0].Collation = target.Collation
		}
		candidates = append(candidates, wider...)
	}
	t, found := r.pickType(candidates, from, to)
	// Nothing that the target holds now may be lost, not even rarely; nor is a change without gain worth making.
	if !found || r.worst(to, r.tgt.domainOf(t)) > int(value.Edge) && r.tgt.domainOf(t).Family != value.Timestamp || r.worst(from, r.tgt.domainOf(t)) >= r.worst(from, to) && t.Type == target.Type && t.Charset == target.Charset {
		return t, false
	}
	if t.Charset == "" && r.tgt.domainOf(t).Family == value.Text {
		t.Collation = target.Collation
	}
	return t, true
}

// newColumn is a source column as the target should have it. Steps that its type needs go to f.
func (p *pair) newColumn(f *Finding, source *schema.Column, isKey bool) (c schema.Column, note string) {
	c = schema.Column{Name: p.targetName(source.Name), NotNull: p.src.refusesNull(source)}
	if p.hasTwin(source.Name) {
		c.Name = source.Name // folding would make two columns one
	}
	var t change.Type
	if user := p.src.userType(source); user != nil && len(user.Labels) > 0 && p.src.Kin == p.tgt.Kin && p.tgt.userType(source) == nil {
		t = typeOf(source)
		f.Fix = append(f.Fix, p.createSchema(user.Schema)...)
		f.Fix = append(f.Fix, p.share("type "+source.Type, func() []Step { return p.render(p.tgt, nil, onTypes, change.CreateType{Type: *user}) })...)
	} else if user != nil && p.src.Kin == p.tgt.Kin && p.tgt.userType(source) != nil && p.worst(p.src.domain(source), p.tgt.domain(source)) < 0 {
		t = typeOf(source)
	} else {
		t, note = p.newType(source, isKey)
	}
	c.Type, c.Charset, c.Collation = t.Type, t.Charset, t.Collation
	from, to := p.src.domain(source), p.tgt.domain(&c)
	if to.NoEmpty && !from.NoEmpty && !isKey && (from.Family == value.Text || from.Family == value.Binary || len(from.Labels) > 0) {
		c.NotNull = false // an empty string arrives as NULL
	}
	if p.src.Kin == p.tgt.Kin && source.Generated != "" {
		c.Generated, c.Stored = source.Generated, source.Stored
		return c, note
	}
	// Other defaults may call what the target lacks, and replicated rows do not need them.
	literal, constant := ddl.Constant(p.src.Syntax, source.Default)
	switch {
	case !constant || to.Large || p.target() != nil && p.target().Layout != nil || p.tgt.Log == nil:
	case p.src.Kin == p.tgt.Kin && c.Type == source.Type:
		c.Default = source.Default
	case from.Family == value.Text && to.Family == value.Text && literal.Kind == ddl.String && literal.Text != "":
		c.Default = p.tgt.Literal(literal.Text)
	case from.Family == value.Number && to.Family == value.Number:
		if n, ok := ddl.ParseNumber(literal.Text); ok {
			c.Default = value.Numeral(n)
		}
	}
	return c, note
}

// hasTwin reports whether another source column's name differs only in case.
func (p *pair) hasTwin(name string) bool {
	if p.sourceIndex == nil {
		p.sourceIndex = indexColumns(p.table)
	}
	return len(p.sourceIndex[strings.ToLower(name)]) > 1
}

// createSchema makes a target schema that is not known to exist.
func (r *run) createSchema(name string) []Step {
	if _, found := r.tgt.findSchema(r.targetSchemas, name); name == "" || found && !slices.Equal(r.targetSchemas, []string{""}) {
		return nil
	}
	return r.share("schema "+name, func() []Step { return r.render(r.tgt, nil, onServer, change.CreateSchema{Name: name}) })
}
