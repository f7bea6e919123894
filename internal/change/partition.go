package change

import (
	"errors"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	errNotPartitioned  = errors.New("the table is not partitioned")
	errNoSubpartitions = errors.New("the table has no subpartitions")
	errPickedByValue   = errors.New("driftcheck does not work out which partition holds a value; give the partition's name")
)

func clonePartitioning(partitioning *schema.Partitioning) *schema.Partitioning {
	holder := schema.Table{Partitioning: partitioning}
	return holder.Clone().Partitioning
}

// resolvePartitionKeys checks that the key of each level names the table's columns.
func (e *Editor) resolvePartitionKeys(table *schema.Table) error {
	for level := range catalog.Levels(table.Partitioning) {
		if err := e.resolveParts(table, level.Key); err != nil {
			return err
		}
	}
	return nil
}

// findPartition returns the level that lists a partition, and its place there. It returns neither
// a level nor an error for a partition that may well exist, though the model does not list it.
func (e *Editor) findPartition(table *schema.Table, name string) (level *schema.Partitioning, at int, err error) {
	top := table.Partitioning
	if top == nil {
		return nil, 0, withoutListedPartitions(table)
	}
	if isPickedByValue := name == ""; isPickedByValue {
		return nil, 0, nil
	}

	// Scripts go through partitions in order, so the search starts where the last one ended.
	for step := range top.Partitions {
		at := (e.lastPartition + step) % len(top.Partitions)
		if top.Partitions[at].Name == name {
			e.lastPartition = at
			return top, at, nil
		}
	}

	var known []string
	for level := range catalog.Levels(top) {
		for at := range level.Partitions {
			if strings.EqualFold(level.Partitions[at].Name, name) {
				return level, at, nil
			}
			known = append(known, level.Partitions[at].Name)
		}
	}

	if engineMakesPartitions(top) {
		return nil, 0, nil
	}
	return nil, 0, absent("partition", name, known)
}

// findToChange is findPartition for a change of the keys that a table accepts, which a script must not leave in doubt.
func (e *Editor) findToChange(table *schema.Table, name string) (level *schema.Partitioning, at int, err error) {
	top := table.Partitioning
	if name == "" && e.Forgiving && top != nil && !engineMakesPartitions(top) {
		return nil, 0, errPickedByValue
	}
	return e.findPartition(table, name)
}

func engineMakesPartitions(level *schema.Partitioning) bool {
	return level.Interval != "" || level.Automatic || level.Method == schema.ByHash
}

// withoutListedPartitions refuses an action on partitions, unless the table's come into being as rows arrive.
func withoutListedPartitions(table *schema.Table) error {
	if table.Layout != nil && len(table.Layout.PartitionBy) > 0 {
		return nil
	}
	return errNotPartitioned
}

func (op SetPartitioning) applyTo(e *Editor, table *schema.Table) error {
	table.Partitioning = clonePartitioning(op.Partitioning)
	return e.resolvePartitionKeys(table)
}

func (op SetInterval) applyTo(_ *Editor, table *schema.Table) error {
	if table.Partitioning == nil {
		return errNotPartitioned
	}
	table.Partitioning.Interval = op.Interval
	table.Partitioning.Automatic = op.Automatic
	return nil
}

// SetTemplate changes the subpartitions that partitions get from now on.
type SetTemplate struct{ Partitions []schema.Partition }

func (SetTemplate) op() {}

func (op SetTemplate) applyTo(_ *Editor, table *schema.Table) error {
	top := table.Partitioning
	if top == nil || top.Template == nil {
		return errNoSubpartitions
	}
	if top.Template.Method == schema.ByHash {
		return nil // they accept every row, however many they are
	}

	// The partitions that exist keep what the old template gave them.
	for i := range top.Partitions {
		if top.Partitions[i].Sub == nil {
			top.Partitions[i].Sub = clonePartitioning(top.Template)
		}
	}
	top.Template.Partitions = slices.Clone(op.Partitions)
	return nil
}

func (op ResizeHash) applyTo(_ *Editor, table *schema.Table) error {
	if table.Partitioning == nil {
		return errNotPartitioned
	}
	table.Partitioning.Count = max(table.Partitioning.Count+op.By, 1)
	return nil
}

func (op AddPartition) applyTo(e *Editor, table *schema.Table) error {
	level, err := op.level(e, table)
	if level == nil {
		return err
	}
	if level.Method == schema.ByHash {
		level.Count++
		return nil
	}

	name := op.Partition.Name
	hasName := func(old schema.Partition) bool { return old.Name == name }
	if !e.Forgiving && name != "" && slices.ContainsFunc(level.Partitions, hasName) {
		return present("partition", name)
	}
	level.Partitions = append(level.Partitions, completeSubpartitions(op.Partition, level.Template))
	return nil
}

// level returns the level that gets the new partition. Like findPartition, it may return neither that nor an error.
func (op AddPartition) level(e *Editor, table *schema.Table) (*schema.Partitioning, error) {
	top := table.Partitioning
	if top == nil {
		return nil, withoutListedPartitions(table)
	}
	if op.Parent == "" {
		return top, nil
	}

	level, at, err := e.findPartition(table, op.Parent)
	if level == nil {
		return nil, err
	}
	parent := &level.Partitions[at]
	if parent.Sub != nil {
		return parent.Sub, nil
	}
	if top.Template == nil {
		return nil, errNoSubpartitions
	}

	// From here on the parent differs from the template, so it needs a list of its own.
	parent.Sub = clonePartitioning(top.Template)
	return parent.Sub, nil
}

// completeSubpartitions gives subpartitions that DDL only lists the method and key of the template.
// Hash subpartitions are not kept, since they accept every row.
func completeSubpartitions(partition schema.Partition, template *schema.Partitioning) schema.Partition {
	onlyListed := partition.Sub != nil && partition.Sub.Method == ""
	if !onlyListed {
		return partition
	}
	if template == nil || template.Method == schema.ByHash {
		partition.Sub = nil
		return partition
	}
	partition.Sub = &schema.Partitioning{
		Method:     template.Method,
		Key:        slices.Clone(template.Key),
		Partitions: slices.Clone(partition.Sub.Partitions),
	}
	return partition
}

func (op DropPartition) applyTo(e *Editor, table *schema.Table) error {
	level, at, err := e.findToChange(table, op.Name)
	if level == nil {
		return err
	}
	level.Partitions = slices.Delete(level.Partitions, at, at+1)
	return nil
}

// applyTo only checks the names, since the model holds no rows.
func (op ExchangePartition) applyTo(e *Editor, table *schema.Table) error {
	if e.find(op.With) == nil {
		return e.missingTable(op.With)
	}
	_, _, err := e.findPartition(table, op.Name)
	return err
}

func (op AlterValues) applyTo(e *Editor, table *schema.Table) error {
	level, at, err := e.findToChange(table, op.Name)
	if level == nil {
		return err
	}
	partition := &level.Partitions[at]
	partition.Values = withoutValues(partition.Values, op.Values)
	if !op.Drop {
		partition.Values = append(partition.Values, op.Values...)
	}
	return nil
}

// withoutValues removes values in place.
func withoutValues(values, unwanted [][]string) [][]string {
	return slices.DeleteFunc(values, func(value []string) bool {
		return slices.ContainsFunc(unwanted, func(other []string) bool { return slices.Equal(other, value) })
	})
}

// vacancy is what the old partitions of a Repartition leave behind.
type vacancy struct {
	// level and at are where the first of them stood.
	level *schema.Partitioning
	at    int
	// merged accepts the keys of them all, and has the subpartitions of the last.
	merged schema.Partition
}

func (op Repartition) applyTo(e *Editor, table *schema.Table) error {
	var vacated vacancy
	for _, name := range op.Old {
		level, at, err := e.findToChange(table, name)
		if level == nil {
			return err
		}
		vacated.remove(level, at)
	}
	if vacated.level == nil {
		return nil
	}

	added := make([]schema.Partition, len(op.New))
	for i, partition := range op.New {
		added[i] = vacated.fill(partition)
	}
	level := vacated.level
	level.Partitions = slices.Insert(level.Partitions, min(vacated.at, len(level.Partitions)), added...)
	return nil
}

// remove takes a partition out of its level, and adds its keys to the vacancy.
func (v *vacancy) remove(level *schema.Partitioning, at int) {
	old := level.Partitions[at]
	if level != v.level || at < v.at {
		v.level = level
		v.at = at
		v.merged.From = old.From
	}
	v.merged.To = old.To
	v.merged.Values = append(v.merged.Values, old.Values...)
	v.merged.Default = v.merged.Default || old.Default
	v.merged.Sub = old.Sub

	level.Partitions = slices.Delete(level.Partitions, at, at+1)
}

// fill completes a new partition from the vacancy, which then no longer has that partition's values.
func (v *vacancy) fill(partition schema.Partition) schema.Partition {
	partition = completeSubpartitions(partition, v.level.Template)
	if partition.Sub == nil {
		partition.Sub = clonePartitioning(v.merged.Sub)
	}

	hasBound := len(partition.To) > 0 || len(partition.Values) > 0 || partition.Default
	if !hasBound {
		partition.From = v.merged.From
		partition.To = v.merged.To
		partition.Default = v.merged.Default
		if !partition.Default {
			partition.Values = slices.Clone(v.merged.Values)
		}
	}

	v.merged.Values = withoutValues(v.merged.Values, partition.Values)
	return partition
}
