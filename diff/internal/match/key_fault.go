package match

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// KeyFaultKind is how the target's key fails to find the source's rows.
type KeyFaultKind uint8

// The kinds. Where a kind speaks of culprits, KeyFault.Culprits names them.
const (
	KeyFits KeyFaultKind = iota
	// KeyComputed is no fault, but nothing can be said: the pipeline computes a part of the key.
	KeyComputed

	KeyUnsent       // the culprits are in the key, and never sent
	PseudoKeyUnsent // all columns stand for a key, and the culprits are never sent

	NoKeyScans              // there is no key, which is only slow
	NoKeyRefused            // there is no key, and the pipeline demands one
	NoKeySourceIncomparable // there is no key, and the source's culprits have no equality
	NoKeyTargetIncomparable // there is no key, and the target's culprits have no equality
	NoKeySelfFilled         // there is no key, and the target fills the culprits by itself
	NoKeyDuplicates         // there is no key, so an upsert always adds a row
	NoKeyToConflict         // an upsert names the culprits, and no unique key is on just those

	ConfiguredKeyRepeats   // a setting names a key whose values can repeat
	ConfiguredKeyUnindexed // a setting names a key that no index serves
	KeyRepeats             // the key's values can repeat on the source

	// In these four the key is unique, and has the culprits beyond the source's.
	OtherKeyLogged       // the source logs all of it
	OtherKeyUnlogged     // the source does not, and the pipeline stops
	OtherKeyNeedsLogging // it finds the rows only if the source logs all of it
	OtherKeyLeavesRows   // an update of a culprit leaves the old row

	// A warehouse table never raises an error.
	WarehouseAppends         // it has no key
	WarehouseMerges          // a later row is merged with the earlier one
	WarehouseEmptyKey        // all rows have one key
	WarehouseKeyRepeats      // the key's values can repeat on the source
	WarehouseKeyLeavesRows   // an update of a culprit leaves the old row
	WarehouseKeyUnlogged     // a delete does not carry the culprits, so it meets no row
	WarehouseKeyPerPartition // an update of a culprit moves the row to another partition
)

// KeyFault is the one thing that is wrong with the target's key. With one answer, one cause makes one finding.
type KeyFault struct {
	Kind KeyFaultKind
	// Key is the target's key that was judged, and SourceNames its columns as the source calls them.
	Key         UniqueKey
	SourceNames []string
	Culprits    []string
}

func (f KeyFault) as(kind KeyFaultKind, culprits ...string) KeyFault {
	f.Kind = kind
	f.Culprits = culprits
	return f
}

// usesPseudoKey reports whether all of the target's columns stand for its key.
func (p *Pair) usesPseudoKey() bool {
	return !p.TargetKey.Exists() && p.comparison.Pipeline.Keys.Pseudo && !p.IsWarehouse()
}

// lookupColumns are the target columns by which a row is found.
func (p *Pair) lookupColumns() []string {
	if !p.usesPseudoKey() {
		return p.TargetKey.Columns
	}
	c := p.comparison
	// What the source cannot log is no part of the key, whatever type it has on the target.
	return slices.DeleteFunc(c.loggableColumns(c.Target, p.Target), func(name string) bool {
		source := p.SourceOf(name)
		return source != nil && c.Source.Dialect.LargeIsUnlogged && c.Source.Domain(source).Large
	})
}

// lookupColumnsToLog lists the source columns whose old values the target needs to find a row.
func (p *Pair) lookupColumnsToLog() []string {
	if p.comparison.Pipeline.Lookup != pipeline.ByLoggedKey || p.Destination.Delivery.Appends {
		return nil
	}
	names, _ := p.SourceNames(p.lookupColumns())
	return names
}

func (p *Pair) judgeKey() KeyFault {
	if p.Destination.Delivery.Appends {
		return KeyFault{}
	}
	columns := p.lookupColumns()
	names, unsent := p.SourceNames(columns)
	fault := KeyFault{Key: p.TargetKey.Key, SourceNames: names}

	// The columns that a sink fills do not get in the way, and nor does any if no row is found by the key.
	blocking := slices.DeleteFunc(slices.Clone(unsent), p.IsControlColumn)
	findsRowsByKey := p.comparison.Pipeline.Lookup != pipeline.ByAnyIndex && !p.Table.Route.InsertsOnly
	isBlocked := len(blocking) > 0 && findsRowsByKey

	switch {
	case isBlocked && p.usesPseudoKey():
		return fault.as(PseudoKeyUnsent, blocking...)
	case isBlocked:
		return fault.as(KeyUnsent, blocking...)
	case p.IsWarehouse():
		return p.judgeWarehouseKey()
	case p.Destination.Delivery.Conflict != pipeline.OnValues && p.Table.Key.Exists():
		return p.judgeUpsert(fault, columns, unsent)
	}
	return p.judgeLookup(fault, columns, unsent)
}

// judgeUpsert looks at a target whose upsert statement relies on its unique keys.
func (p *Pair) judgeUpsert(fault KeyFault, columns, unsent []string) KeyFault {
	delivery := &p.Destination.Delivery
	keys := p.TargetKeys
	named := p.TargetNames(p.Table.Key.Columns)
	switch {
	case delivery.Conflict == pipeline.OnAnyKey && len(keys) == 0:
		return fault.as(NoKeyDuplicates)
	case delivery.Conflict == pipeline.OnAnyKey, named == nil:
		return p.judgeLookup(fault, columns, unsent)
	}
	named = append(named, delivery.FurtherKey...)
	serves := func(key UniqueKey) bool {
		return key.Where == "" && !key.IsDeferrable() && list.SameSet(key.PlainColumns(), named)
	}
	if slices.ContainsFunc(keys, serves) {
		return fault
	}
	return fault.as(NoKeyToConflict, named...)
}

// judgeLookup is given the target columns by which a row is found, and those of them that get no value.
func (p *Pair) judgeLookup(fault KeyFault, columns, unsent []string) KeyFault {
	names := fault.SourceNames
	switch {
	case !p.TargetKey.Exists(), len(unsent) > 0:
		return p.judgeMissingKey(fault)
	case p.TargetKey.IsConfigured():
		return p.judgeConfiguredKey(fault)
	case len(names) < len(columns):
		return fault.as(KeyComputed)
	case !p.SourceGuarantees(p.TargetKey.Key):
		return fault.as(KeyRepeats)
	case !list.SameSet(names, p.Table.Key.Columns):
		return p.judgeOtherKey(fault)
	}
	return fault
}

func (p *Pair) judgeMissingKey(fault KeyFault) KeyFault {
	t := p.Table
	if t.Route.InsertsOnly {
		return fault
	}
	byIdentity := p.comparison.Pipeline.Lookup == pipeline.ByIdentity
	if byIdentity && t.Logged.All {
		if found := p.judgeWholeRowMatch(fault); found.Kind != KeyFits {
			return found
		}
	}
	if !t.Key.Exists() {
		return fault // the fault is the source's
	}

	incomparable := t.IncomparableColumns()
	switch {
	case !byIdentity:
		return fault.as(NoKeyScans)
	case !t.Logged.All && len(t.Logged.Columns) == 0:
		return fault // the source logs no key, which comes first
	case !t.Logged.All:
		return fault.as(NoKeyRefused)
	case len(incomparable) > 0:
		return fault.as(NoKeySourceIncomparable, incomparable...)
	}
	return fault.as(NoKeyScans)
}

// judgeWholeRowMatch finds the target's own reasons why a match on all its columns fails.
func (p *Pair) judgeWholeRowMatch(fault KeyFault) KeyFault {
	c := p.comparison
	var incomparable, selfFilled []string
	for i := range p.Columns {
		column := &p.Columns[i]
		switch {
		case column.Target == nil, column.Target.Generated != "":
		case column.Source == nil:
			if c.Target.FillsItself(column.Target) {
				selfFilled = append(selfFilled, column.Target.Name)
			}
		case c.Target.Domain(column.Target).NoEquality && !c.Source.Domain(column.Source).NoEquality:
			incomparable = append(incomparable, column.Target.Name)
		}
	}

	switch {
	case len(incomparable) > 0:
		return fault.as(NoKeyTargetIncomparable, incomparable...)
	case len(selfFilled) > 0:
		return fault.as(NoKeySelfFilled, selfFilled...)
	}
	return fault
}

func (p *Pair) judgeConfiguredKey(fault KeyFault) KeyFault {
	switch {
	case !p.Table.Key.IsConfigured() && !p.SourceGuarantees(p.TargetKey.Key):
		return fault.as(ConfiguredKeyRepeats)
	case !catalog.Indexed(p.Target, p.TargetKey.Columns[:1]):
		return fault.as(ConfiguredKeyUnindexed)
	}
	return fault
}

// judgeOtherKey looks at a target key that is unique, but is not the source's.
func (p *Pair) judgeOtherKey(fault KeyFault) KeyFault {
	logged := p.Table.Logged
	lookup := p.comparison.Pipeline.Lookup
	further := list.Without(fault.SourceNames, p.Table.Key.Columns)
	isLogged := logged.Known && (logged.All || list.HasAll(logged.Columns, fault.SourceNames))
	usesOldValues := lookup != pipeline.Upsert

	switch {
	case lookup == pipeline.ByIdentity && !isLogged && len(logged.Columns) > 0:
		return fault.as(OtherKeyUnlogged, further...)
	case lookup == pipeline.ByAnyIndex, usesOldValues && isLogged:
		return fault.as(OtherKeyLogged, further...)
	case usesOldValues, hasKeyOn(UniqueKeys(p.Source), fault.SourceNames):
		return fault.as(OtherKeyNeedsLogging, further...)
	}
	return fault.as(OtherKeyLeavesRows, further...)
}

func (p *Pair) judgeWarehouseKey() KeyFault {
	layout := p.Target.Layout
	sourceKey := p.Table.Key
	if layout.Rows == schema.Appends {
		if sourceKey.Exists() {
			return KeyFault{Kind: WarehouseAppends}
		}
		return KeyFault{}
	}

	keyColumns := UsedColumns(p.Target, layout.Key)
	names, _ := p.SourceNames(keyColumns)
	fault := KeyFault{Key: p.TargetKey.Key, SourceNames: names}
	fault.Key.Parts = layout.Key
	isComputed := func(part schema.IndexPart) bool {
		column := p.ByTarget(part.Column)
		return column != nil && column.Computed
	}
	moving := list.Without(UsedColumns(p.Target, layout.PartitionBy), keyColumns)

	switch {
	case p.sourceHasModel(layout.Rows, names):
		return fault
	case layout.Rows != schema.Replaces:
		return fault.as(WarehouseMerges)
	case len(layout.Key) == 0:
		return fault.as(WarehouseEmptyKey)
	case slices.ContainsFunc(layout.Key, isComputed):
		return fault.as(KeyComputed)
	case !p.SourceGuarantees(UniqueKey{Parts: layout.Key}):
		return fault.as(WarehouseKeyRepeats)
	case len(p.unloggedOnDelete(names)) > 0:
		return fault.as(WarehouseKeyUnlogged, p.unloggedOnDelete(names)...)
	case !hasKeyOn(append(UniqueKeys(p.Source), sourceKey.Key), names):
		return fault.as(WarehouseKeyLeavesRows, list.Without(names, sourceKey.Columns)...)
	case layout.KeyPerPartition && len(moving) > 0:
		return fault.as(WarehouseKeyPerPartition, moving...)
	}
	return fault
}

// unloggedOnDelete returns those of some source columns whose old values the log is known to lack.
func (p *Pair) unloggedOnDelete(columns []string) []string {
	logged := p.Table.Logged
	// Where the pipeline needs more than is logged in any case, that is the finding.
	if !logged.Known || logged.All || len(logged.Columns) == 0 || p.comparison.Pipeline.FullRows {
		return nil
	}
	return list.Without(list.Without(columns, logged.Columns), p.Table.Key.Columns)
}

// sourceHasModel reports whether the source is a warehouse table that treats rows alike, by the same key.
func (p *Pair) sourceHasModel(model schema.RowModel, key []string) bool {
	layout := p.Source.Layout
	return layout != nil && layout.Rows == model && list.SameSet(UsedColumns(p.Source, layout.Key), key)
}
