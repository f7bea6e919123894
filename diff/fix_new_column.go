package diff

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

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
		if n, ok := value.ParseNumber(literal.Text); ok {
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
