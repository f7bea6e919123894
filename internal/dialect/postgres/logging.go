package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Frozen: these strings are hashed into the fingerprints that users store. Never change their text.
const (
	walLevelSetting = "wal_level"

	stateIdentity   = "REPLICA IDENTITY "
	stateDefault    = stateIdentity + "DEFAULT"
	stateUsingIndex = stateIdentity + "USING INDEX "
	stateDeferrable = " with a deferrable primary key"
)

// The kinds of schema.ReplicaIdentity.
const (
	identityNothing = "nothing"
	identityDefault = ""
	identityIndex   = "index"
	identityFull    = "full"
)

// identityStrength ranks the kinds by how much they log.
var identityStrength = map[string]int{identityNothing: 0, identityDefault: 1, identityIndex: 2, identityFull: 3}

const walLevelLogical = "logical"

func serverLogging(cat *schema.Catalog) ([]dialect.Setting, []dialect.UnknownSetting) {
	switch cat.Logging.WALLevel {
	case walLevelLogical:
		return nil, nil
	case "":
		caveat := schema.Caveat{What: walLevelSetting, Why: "a DDL file does not carry it"}
		return nil, []dialect.UnknownSetting{{Caveat: caveat}}
	}

	tooLow := dialect.Setting{
		Name:        walLevelSetting,
		Is:          cat.Logging.WALLevel,
		Should:      walLevelLogical,
		Shortfall:   dialect.NoChanges,
		Consequence: "No change can be decoded from the WAL.",
		Fix:         change.SetLogging{Logging: schema.Logging{WALLevel: walLevelLogical}},
	}
	return []dialect.Setting{tooLow}, nil
}

// replicaIdentityClause is both the action of an ALTER TABLE and a table's Logged.State.
func replicaIdentityClause(identity schema.ReplicaIdentity) string {
	switch identity.Kind {
	case identityDefault:
		return stateDefault
	case identityIndex:
		return stateUsingIndex + quote(identity.Index)
	}
	return stateIdentity + strings.ToUpper(identity.Kind)
}

func tableLogging(_ *schema.Catalog, t *schema.Table) dialect.Logged {
	identity := weakestIdentity(t)
	logged := dialect.Logged{
		Known:         true,
		State:         replicaIdentityClause(identity),
		All:           identity.Kind == identityFull,
		Columns:       identityColumns(t, identity),
		RefusesWrites: true,
		OmitsLarge:    identity.Kind != identityFull,
		LargeFrom:     "about 2 KB (TOAST)",
	}

	primaryKey := t.PrimaryKey()
	if identity.Kind == identityDefault && primaryKey != nil && primaryKey.Deferrable {
		logged.State += stateDeferrable
	}

	if hasUnloggedRows(t) {
		logged.Bypass = "The table is UNLOGGED, so none of its changes reach the WAL."
		logged.BypassFix = change.SetTable{Unlogged: new(false)}
	}
	return logged
}

// weakestIdentity returns the identity of the partition that logs least, since rows are
// logged by the partition that holds them. A table without partitions has its own.
func weakestIdentity(t *schema.Table) schema.ReplicaIdentity {
	var leaves []schema.ReplicaIdentity
	for level := range catalog.Levels(t.Partitioning) {
		for i := range level.Partitions {
			if p := &level.Partitions[i]; p.Sub == nil {
				leaves = append(leaves, p.ReplicaIdentity)
			}
		}
	}
	if len(leaves) == 0 {
		return t.ReplicaIdentity
	}

	weakest := slices.MinFunc(leaves, func(a, b schema.ReplicaIdentity) int {
		return cmp.Compare(identityStrength[a.Kind], identityStrength[b.Kind])
	})

	// A partition's index is not in the model; it stands for the root's.
	if keys := identityKeys(t); weakest.Kind == identityIndex && len(keys) > 0 {
		weakest.Index = cmp.Or(t.ReplicaIdentity.Index, keys[0].Name)
	}
	return weakest
}

func hasUnloggedRows(t *schema.Table) bool {
	if t.Partitioning == nil {
		return t.Unlogged
	}

	unlogged := false
	for level := range catalog.Levels(t.Partitioning) {
		for i := range level.Partitions {
			unlogged = unlogged || level.Partitions[i].Unlogged
		}
	}
	return unlogged
}

// identityColumns returns the columns of the key that an identity stands for, or nil.
func identityColumns(t *schema.Table, identity schema.ReplicaIdentity) []string {
	for _, key := range slices.Backward(identityKeys(t)) {
		byDefault := identity.Kind == identityDefault && key.Kind == schema.PrimaryKey
		byName := identity.Kind == identityIndex && key.Name == identity.Index
		if byDefault || byName {
			return key.Columns
		}
	}
	return nil
}

// identityKeys lists the keys that PostgreSQL accepts as a replica identity: unique,
// not deferrable, not partial, and on plain columns that are NOT NULL.
func identityKeys(t *schema.Table) []schema.Constraint {
	var keys []schema.Constraint
	if key := catalog.LeafKey(t); key != nil && t.PrimaryKey() == nil {
		keys = append(keys, *key)
	}
	for _, k := range t.Constraints {
		isUnique := k.Kind == schema.PrimaryKey || k.Kind == schema.Unique
		if isUnique && !k.Deferrable && allNotNull(t, k.Columns) {
			keys = append(keys, k)
		}
	}

	for _, index := range t.Indexes {
		if !index.Unique || index.Where != "" || index.Unusable {
			continue
		}
		if columns := catalog.PlainColumns(index.Parts); allNotNull(t, columns) {
			keys = append(keys, schema.Constraint{Name: index.Name, Kind: schema.Unique, Columns: columns})
		}
	}
	return keys
}

// allNotNull is false for nil, which stands for a key on an expression.
func allNotNull(t *schema.Table, columns []string) bool {
	for _, name := range columns {
		if c := t.Column(name); c == nil || !c.NotNull {
			return false
		}
	}
	return columns != nil
}

func ensureLogging(t *schema.Table, columns []string) []change.Op {
	identity := identityThatLogs(t, columns)
	return []change.Op{change.SetTable{ReplicaIdentity: &identity}}
}

// identityThatLogs prefers the primary key, then a unique index, to logging whole rows.
func identityThatLogs(t *schema.Table, columns []string) schema.ReplicaIdentity {
	identity := schema.ReplicaIdentity{Kind: identityFull}
	if columns == nil {
		return identity
	}

	for _, key := range identityKeys(t) {
		outsideKey := func(name string) bool { return !slices.Contains(key.Columns, name) }
		if slices.ContainsFunc(columns, outsideKey) {
			continue
		}
		if key.Kind == schema.PrimaryKey {
			return schema.ReplicaIdentity{Kind: identityDefault}
		}

		// Each partition would need its own index, whose name is not in the model.
		if t.Partitioning == nil {
			identity = schema.ReplicaIdentity{Kind: identityIndex, Index: key.Name}
		}
	}
	return identity
}
