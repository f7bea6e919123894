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

func serverLogging(cat *schema.Catalog) ([]dialect.Setting, []dialect.UnknownSetting) {
	switch level := cat.Logging.WALLevel; level {
	case "logical":
		return nil, nil
	case "":
		return nil, []dialect.UnknownSetting{{Caveat: schema.Caveat{What: "wal_level", Why: "a DDL file does not carry it"}}}
	default:
		return []dialect.Setting{{Name: "wal_level", Is: level, Should: "logical", Consequence: "No change can be decoded from the WAL.",
			Fix: change.SetLogging{Logging: schema.Logging{WALLevel: "logical"}}}}, nil
	}
}

func replicaIdentityClause(identity schema.ReplicaIdentity) string {
	if identity.Kind == "index" {
		return "REPLICA IDENTITY USING INDEX " + quote(identity.Index)
	}
	return "REPLICA IDENTITY " + strings.ToUpper(cmp.Or(identity.Kind, "default"))
}

func tableLogging(_ *schema.Catalog, t *schema.Table) dialect.Logged {
	identity, unlogged := weakestLeaf(t)
	logged := dialect.Logged{Known: true, State: replicaIdentityClause(identity), RefusesWrites: true,
		All: identity.Kind == "full", OmitsLarge: identity.Kind != "full", LargeFrom: "about 2 KB (TOAST)"}
	for _, key := range identityKeys(t) {
		if identity.Kind == "" && key.Kind == schema.PrimaryKey || identity.Kind == "index" && key.Name == identity.Index {
			logged.Columns = key.Columns
		}
	}
	if key := t.PrimaryKey(); identity.Kind == "" && key != nil && key.Deferrable {
		logged.State += " with a deferrable primary key"
	}
	if unlogged {
		logged.Bypass, logged.BypassFix = "The table is UNLOGGED, so none of its changes reach the WAL.", change.SetTable{Unlogged: new(false)}
	}
	return logged
}

// weakestLeaf returns the identity of the partition that logs least, since
// rows are logged by the partition that holds them.
func weakestLeaf(t *schema.Table) (identity schema.ReplicaIdentity, unlogged bool) {
	strength := map[string]int{"nothing": 0, "": 1, "index": 2, "full": 3}
	identity, unlogged = t.ReplicaIdentity, t.Unlogged && t.Partitioning == nil
	first := true
	catalog.EachLevel(t.Partitioning, func(level *schema.Partitioning) {
		for _, p := range level.Partitions {
			if p.Sub == nil && (first || strength[p.ReplicaIdentity.Kind] < strength[identity.Kind]) {
				first, identity = false, p.ReplicaIdentity
			}
			unlogged = unlogged || p.Unlogged
		}
	})
	// A partition's index is not in the model; it stands for the root's.
	if keys := identityKeys(t); !first && identity.Kind == "index" && len(keys) > 0 {
		identity.Index = cmp.Or(t.ReplicaIdentity.Index, keys[0].Name)
	}
	return identity, unlogged
}

// identityKeys lists the keys that PostgreSQL accepts as a replica identity.
func identityKeys(t *schema.Table) []schema.Constraint {
	keys := slices.Clone(t.Constraints)
	for _, x := range t.Indexes {
		if x.Unique && x.Where == "" && !x.Unusable {
			keys = append(keys, schema.Constraint{Name: x.Name, Kind: schema.Unique, Columns: catalog.PlainColumns(x.Parts)})
		}
	}
	return slices.DeleteFunc(keys, func(k schema.Constraint) bool {
		return k.Kind != schema.PrimaryKey && k.Kind != schema.Unique || k.Deferrable || k.Columns == nil ||
			slices.ContainsFunc(k.Columns, func(name string) bool { return t.Column(name) == nil || !t.Column(name).NotNull })
	})
}

func ensureLogging(t *schema.Table, columns []string) []change.Op {
	identity := schema.ReplicaIdentity{Kind: "full"}
	for _, key := range identityKeys(t) {
		switch {
		case columns == nil || identity.Kind == "" || slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(key.Columns, name) }):
		case key.Kind == schema.PrimaryKey:
			identity = schema.ReplicaIdentity{}
		case t.Partitioning == nil:
			identity = schema.ReplicaIdentity{Kind: "index", Index: key.Name}
		}
	}
	return []change.Op{change.SetTable{ReplicaIdentity: &identity}}
}

const identityFull = "full"
