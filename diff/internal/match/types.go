package match

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// TypeFacts is what becomes of a column's values. The rules on types and character sets share it,
// so that one cause makes one finding.
type TypeFacts struct {
	// Source is what the column's checks leave of its type's values, where the type itself would lose some.
	Source     *value.Domain
	Target     *value.Domain
	Conversion pipeline.Conversion

	// TypeLosses has the likeliest loss first.
	TypeLosses      []value.Loss
	CharsetLosses   []value.Loss
	ExpansionLosses []value.Loss
}

// unchanged stands for the facts of most columns.
var unchanged = &TypeFacts{Source: &value.Domain{}, Target: &value.Domain{}}

// Unchanged reports whether there is nothing to say: the types are the same, or no value is written.
func (t *TypeFacts) Unchanged() bool {
	return t == unchanged
}

// LosesNothing reports whether every value fits.
func (t *TypeFacts) LosesNothing() bool {
	return len(t.TypeLosses) == 0 && len(t.CharsetLosses) == 0 && len(t.ExpansionLosses) == 0
}

// IsRefused reports whether the pipeline stops on this pair of types, whatever the values.
func (t *TypeFacts) IsRefused() bool {
	return t.Conversion.Refused != ""
}

// IsAltered reports whether values that would fit still arrive changed.
func (t *TypeFacts) IsAltered() bool {
	return t.Conversion.Altered != ""
}

type domainPair struct {
	from *value.Domain
	to   *value.Domain
}

// Losses returns the ways in which one domain's values fail to fit another, the likeliest first.
func (c *Comparison) Losses(from, to *value.Domain) []value.Loss {
	key := domainPair{from: from, to: to}
	losses, known := c.losses[key]
	if !known {
		losses = value.Fit(*from, *to)
		c.losses[key] = losses
	}
	return losses
}

// Fits reports whether no loss from one domain to another is likelier than a grade.
func (c *Comparison) Fits(from, to *value.Domain, tolerated value.Grade) bool {
	losses := c.Losses(from, to)
	return len(losses) == 0 || losses[0].Grade <= tolerated
}

// Convert asks the pipeline about a pair of types. The second column is on the given side.
func (c *Comparison) Convert(source *schema.Column, side *Side, other *schema.Column) pipeline.Conversion {
	if c.Pipeline.Convert == nil {
		return pipeline.Conversion{}
	}
	return c.Pipeline.Convert(c.Source.withDomain(source), side.withDomain(other))
}

// Convert asks the pair's sink, or else the pipeline, about a source column and a target column.
func (p *Pair) Convert(source, target *schema.Column) pipeline.Conversion {
	c := p.comparison
	convert := p.Destination.Delivery.Convert
	if convert == nil {
		return c.Convert(source, c.Target, target)
	}
	return convert(c.Source.withDomain(source), c.Target.withDomain(target))
}

func (s *Side) withDomain(column *schema.Column) pipeline.Column {
	return pipeline.Column{Column: column, Domain: *s.Domain(column)}
}

// Narrowing returns what the connector leaves of a column's values, if it narrows them.
func (t *Table) Narrowing(column *schema.Column) (narrowing pipeline.Narrowing, narrows bool) {
	if t.Route.Narrows == nil {
		return pipeline.Narrowing{}, false
	}
	return t.Route.Narrows(t.comparison.Source.withDomain(column))
}

func (p *Pair) judgeTypes() {
	for i := range p.Columns {
		if column := &p.Columns[i]; column.OnBothSides() {
			column.Types = p.judgeType(column.Source, column.Target)
		}
	}
}

func (p *Pair) judgeType(source, target *schema.Column) *TypeFacts {
	c := p.comparison
	from := c.Source.Domain(source)
	to := c.Target.Domain(target)
	losses := c.Losses(from, to)

	// One name can mean two things, on two engines or as a type that users define.
	isDeclaredAlike := source.Type == target.Type && from.Charset == to.Charset
	isSame := isDeclaredAlike && len(losses) == 0 && len(c.Losses(to, from)) == 0
	isNeverWritten := target.Generated != "" && !c.Pipeline.ChecksGeneratedTypes
	if isNeverWritten || !c.IsSent(source) || isSame && !p.sinkObjects(source, target) {
		return unchanged
	}
	if narrowing, narrows := p.Table.Narrowing(source); narrows && narrowing.Intended {
		losses = value.Fit(narrowing.Domain, *to)
	} else {
		from, losses = p.withinLimits(source, to, losses)
	}

	facts := &TypeFacts{Source: from, Target: to, Conversion: p.Convert(source, target)}
	for _, loss := range losses {
		facts.addLoss(loss, c.Target.RefusesNull(target))
	}
	slices.SortStableFunc(facts.TypeLosses, func(a, b value.Loss) int { return cmp.Compare(b.Grade, a.Grade) })
	facts.dropNeedlessEdges()
	return facts
}

// sinkObjects reports whether a sink fails on a pair of equal types, or alters their values.
func (p *Pair) sinkObjects(source, target *schema.Column) bool {
	if p.Destination.Delivery.Convert == nil {
		return false
	}
	conversion := p.Convert(source, target)
	return conversion.Refused != "" || conversion.Altered != ""
}

func (t *TypeFacts) addLoss(loss value.Loss, targetRefusesNull bool) {
	switch {
	case loss.Aspect == value.Kind && t.Conversion.Parses:
		// The target takes every such value from its text.
	case loss.Aspect == value.Length && t.Conversion.IgnoresLength:
	case loss.Aspect == value.Repertoire:
		t.CharsetLosses = append(t.CharsetLosses, loss)
	case loss.Aspect == value.Expansion && loss.Grade != value.Edge:
		t.ExpansionLosses = append(t.ExpansionLosses, loss)
	case loss.Aspect == value.Empty && targetRefusesNull:
		loss.Grade = value.Rare
		t.TypeLosses = append(t.TypeLosses, loss)
	default:
		t.TypeLosses = append(t.TypeLosses, loss)
	}
}

// dropNeedlessEdges spares a column that loses ordinary values a second finding on its edge values.
func (t *TypeFacts) dropNeedlessEdges() {
	losesOnlyEdges := len(t.TypeLosses) > 0 && t.TypeLosses[0].Grade == value.Edge
	losesText := len(t.CharsetLosses) > 0 || len(t.ExpansionLosses) > 0
	if losesOnlyEdges && (losesText || t.IsRefused() || t.IsAltered()) {
		t.TypeLosses = nil
	}
}

// Innermost returns the domain of an array's or a map's values, however deeply they are nested.
func Innermost(d *value.Domain) *value.Domain {
	for len(d.Elements) > 0 {
		d = &d.Elements[len(d.Elements)-1].Domain
	}
	return d
}
