package change

import (
	"errors"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

var errNotPartitioned = errors.New("the table is not partitioned")

func (e *Editor) resolvePartitionKey(t *schema.Table, top *schema.Partitioning) (err error) {
	catalog.EachLevel(top, func(level *schema.Partitioning) {
		if err == nil {
			err = e.resolveParts(t, level.Key)
		}
	})
	return err
}

func (e *Editor) findPartition(t *schema.Table, name string) (found *schema.Partitioning, at int, err error) {
	if t.Partitioning == nil {
		return nil, 0, errNotPartitioned
	}
	// Scripts go through partitions in order, so the search starts where the last one ended.
	for i, top := 0, t.Partitioning.Partitions; i < len(top); i++ {
		if at = (e.lastPartition + i) % len(top); top[at].Name == name && name != "" {
			e.lastPartition = at
			return t.Partitioning, at, nil
		}
	}
	var known []string
	catalog.EachLevel(t.Partitioning, func(level *schema.Partitioning) {
		for i := 0; i < len(level.Partitions) && found == nil; i++ {
			if known = append(known, level.Partitions[i].Name); strings.EqualFold(level.Partitions[i].Name, name) {
				found, at = level, i
			}
		}
	})
	// The names that an engine makes up, and those picked by value, are not in the model.
	if layout := t.Partitioning; found == nil && name != "" && layout.Interval == "" && !layout.Automatic && layout.Method != schema.ByHash {
		err = absent("partition", name, known)
	}
	return found, at, err
}

func (op SetPartitioning) applyTo(e *Editor, t *schema.Table) error {
	t.Partitioning = (&schema.Table{Partitioning: op.Partitioning}).Clone().Partitioning
	return e.resolvePartitionKey(t, t.Partitioning)
}

func (op SetInterval) applyTo(_ *Editor, t *schema.Table) error {
	if t.Partitioning == nil {
		return errNotPartitioned
	}
	t.Partitioning.Interval, t.Partitioning.Automatic = op.Interval, op.Automatic
	return nil
}

func (op AddPartition) applyTo(e *Editor, t *schema.Table) error {
	level := t.Partitioning
	if level == nil {
		return errNotPartitioned
	}
	if op.Parent != "" {
		owner, at, err := e.findPartition(t, op.Parent)
		if owner == nil {
			return err
		}
		parent := &owner.Partitions[at]
		if parent.Sub == nil && level.Template == nil {
			return errors.New("the table has no subpartitions")
		}
		if parent.Sub == nil {
			parent.Sub = new(*level.Template)
			parent.Sub.Partitions = slices.Clone(parent.Sub.Partitions)
		}
		level = parent.Sub
	}
	p := withTemplate(op.Partition, level)
	if level.Method == schema.ByHash {
		level.Count++
		return nil
	}
	if !e.Forgiving && p.Name != "" && slices.ContainsFunc(level.Partitions, func(old schema.Partition) bool { return old.Name == p.Name }) {
		return present("partition", p.Name)
	}
	level.Partitions = append(level.Partitions, p)
	return nil
}

// withTemplate gives subpartitions that DDL only lists the method and key of their level.
func withTemplate(p schema.Partition, level *schema.Partitioning) schema.Partition {
	if p.Sub != nil && p.Sub.Method == "" {
		listed := p.Sub.Partitions
		p.Sub = nil
		if level.Template != nil && level.Template.Method != schema.ByHash {
			p.Sub = &schema.Partitioning{Method: level.Template.Method, Key: slices.Clone(level.Template.Key), Partitions: slices.Clone(listed)}
		}
	}
	return p
}

func (op DropPartition) applyTo(e *Editor, t *schema.Table) error {
	level, at, err := e.findPartition(t, op.Name)
	if level != nil {
		level.Partitions = slices.Delete(level.Partitions, at, at+1)
	}
	return err
}

func (op ExchangePartition) applyTo(e *Editor, t *schema.Table) error {
	if e.find(op.With) == nil {
		return e.noTable(op.With)
	}
	_, _, err := e.findPartition(t, op.Name)
	return err
}

func (op Repartition) applyTo(e *Editor, t *schema.Table) error {
	var level *schema.Partitioning
	var rest schema.Partition
	first := 0
	for i, name := range op.Old {
		owner, at, err := e.findPartition(t, name)
		if owner == nil {
			return err
		}
		old := owner.Partitions[at]
		if i == 0 || at < first || owner != level {
			level, first, rest.From = owner, at, old.From
		}
		rest.Sub, rest.To, rest.Values, rest.Default = old.Sub, old.To, append(rest.Values, old.Values...), rest.Default || old.Default
		owner.Partitions = slices.Delete(owner.Partitions, at, at+1)
	}
	if level == nil {
		return nil
	}
	fresh := slices.Clone(op.New)
	for i, p := range fresh {
		p = withTemplate(p, level)
		if len(p.To) == 0 && len(p.Values) == 0 && !p.Default {
			p.From, p.To, p.Values, p.Default = rest.From, rest.To, slices.Clone(rest.Values), rest.Default
			if p.Default {
				p.Values = nil
			}
		}
		if p.Sub == nil {
			p.Sub = (&schema.Table{Partitioning: rest.Sub}).Clone().Partitioning
		}
		rest.Values = without(rest.Values, p.Values)
		fresh[i] = p
	}
	level.Partitions = slices.Insert(level.Partitions, min(first, len(level.Partitions)), fresh...)
	return nil
}

func without(values, gone [][]string) [][]string {
	return slices.DeleteFunc(values, func(v []string) bool {
		return slices.ContainsFunc(gone, func(g []string) bool { return slices.Equal(g, v) })
	})
}

func (op AlterValues) applyTo(e *Editor, t *schema.Table) error {
	level, at, err := e.findPartition(t, op.Name)
	if level == nil {
		return err
	}
	p := &level.Partitions[at]
	if p.Values = without(p.Values, op.Values); !op.Drop {
		p.Values = append(p.Values, op.Values...)
	}
	return nil
}

func (op ResizeHash) applyTo(_ *Editor, t *schema.Table) error {
	if t.Partitioning == nil {
		return errNotPartitioned
	}
	t.Partitioning.Count = max(t.Partitioning.Count+op.By, 1)
	return nil
}

func (op Attach) apply(e *Editor, name schema.Name) error {
	parent := e.find(name)
	if parent == nil {
		return e.noTable(name)
	}
	if parent.table.Partitioning == nil {
		return errNotPartitioned
	}
	child := e.find(op.Child)
	switch {
	case op.Create && e.exact(op.Child) != nil:
		return present("table", op.Child.String())
	case op.Create, child == nil && e.others[op.Child.Name]:
		child = e.add(&schema.Table{Schema: op.Child.Schema, Name: op.Child.Name, Columns: parent.table.Columns,
			Partitioning: op.Partition.Sub, Unlogged: op.Partition.Unlogged})
	case child == nil:
		return e.noTable(op.Child)
	case child.parent != nil:
		return errors.New(op.Child.String() + " is a partition already")
	}
	for above := parent; above != nil; above = above.parent {
		if above == child {
			return errors.New("a table cannot be a partition of itself")
		}
	}
	child.parent, child.bound = parent, &op.Partition
	parent.children = append(parent.children, child)
	return nil
}

func (op Detach) apply(e *Editor, name schema.Name) error {
	parent, child := e.find(name), e.find(op.Child)
	if parent == nil {
		return e.noTable(name)
	}
	if child == nil || child.parent != parent {
		return absent("partition", op.Child.String(), nil)
	}
	model, t := parent.table.Clone(), e.own(child)
	t.Columns, t.Constraints, t.Indexes, child.parent = model.Columns, model.Constraints, model.Indexes, nil
	parent.children = slices.DeleteFunc(parent.children, func(en *entry) bool { return en == child })
	return nil
}
