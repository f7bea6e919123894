package schema

import "slices"

// Clone returns a copy that shares nothing with t.
func (t *Table) Clone() *Table {
	clone := *t
	clone.Columns = slices.Clone(t.Columns)
	clone.Unused = slices.Clone(t.Unused)
	clone.StoredOrder = slices.Clone(t.StoredOrder)
	clone.Constraints = cloneEach(t.Constraints, Constraint.clone)
	clone.Indexes = cloneEach(t.Indexes, Index.clone)
	clone.Partitioning = t.Partitioning.clone()
	clone.Triggers = cloneEach(t.Triggers, Trigger.clone)
	clone.Layout = t.Layout.clone()
	clone.Tablespaces = slices.Clone(t.Tablespaces)
	clone.LogGroups = cloneEach(t.LogGroups, LogGroup.clone)
	return &clone
}

func (c Constraint) clone() Constraint {
	c.Columns = slices.Clone(c.Columns)
	c.Prefixes = slices.Clone(c.Prefixes)
	if c.References != nil {
		c.References = new(*c.References)
		c.References.Columns = slices.Clone(c.References.Columns)
	}
	return c
}

func (x Index) clone() Index {
	x.Parts = slices.Clone(x.Parts)
	x.Collations = slices.Clone(x.Collations)
	return x
}

func (t Trigger) clone() Trigger {
	t.Events = slices.Clone(t.Events)
	return t
}

func (g LogGroup) clone() LogGroup {
	g.Columns = slices.Clone(g.Columns)
	return g
}

func (p *Partitioning) clone() *Partitioning {
	if p == nil {
		return nil
	}
	clone := *p
	clone.Key = slices.Clone(p.Key)
	clone.Partitions = cloneEach(p.Partitions, Partition.clone)
	clone.Template = p.Template.clone()
	return &clone
}

func (p Partition) clone() Partition {
	p.From = slices.Clone(p.From)
	p.To = slices.Clone(p.To)
	p.Values = cloneEach(p.Values, slices.Clone)
	p.Sub = p.Sub.clone()
	if own := p.Own; own != nil {
		p.Own = &PartitionRules{
			NotNull:     slices.Clone(own.NotNull),
			Constraints: cloneEach(own.Constraints, Constraint.clone),
			Indexes:     cloneEach(own.Indexes, Index.clone),
			Triggers:    cloneEach(own.Triggers, Trigger.clone),
		}
	}
	return p
}

func (l *Layout) clone() *Layout {
	if l == nil {
		return nil
	}
	clone := *l
	clone.Key = slices.Clone(l.Key)
	clone.PartitionBy = slices.Clone(l.PartitionBy)
	clone.SortBy = slices.Clone(l.SortBy)
	clone.BucketBy = slices.Clone(l.BucketBy)
	clone.Control = slices.Clone(l.Control)
	clone.ExpiresBy = slices.Clone(l.ExpiresBy)
	return &clone
}

// cloneEach copies a list deeply. A nil list stays nil.
func cloneEach[T any](items []T, clone func(T) T) []T {
	clones := slices.Clone(items)
	for i := range clones {
		clones[i] = clone(clones[i])
	}
	return clones
}
