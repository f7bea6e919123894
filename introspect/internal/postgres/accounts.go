package postgres

import (
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/driftcheck/driftcheck/schema"
)

func (r *stateReader) queueAccounts(batch *pgx.Batch) {
	r.queueRoles(batch)
	r.queueGrants(batch)
}

func (r *stateReader) queueRoles(batch *pgx.Batch) {
	var (
		role       schema.Account
		attributes []string
	)
	r.queue(batch, "roles", []any{&role.Name, &role.Locked, &role.Roles, &role.MayBecome, &attributes}, func() error {
		if len(attributes) > 0 {
			role.Grants = []schema.Grant{{Rights: attributes}}
		}
		*r.accounts.Get(role.Name, "") = role
		role = schema.Account{}
		attributes = nil
		return nil
	})
}

// tableAccess is a table's owner and its list of grants.
type tableAccess struct {
	owner uint32
	acl   string
}

// groupByAccess gathers the names of the tables of a schema that are granted alike, each group under the oid of one of them.
// Most tables share their grants with many others, so the server has only a few lists to take apart.
func (r *reader) groupByAccess() map[uint32][]string {
	type kind struct {
		schema string
		access tableAccess
	}
	samples := map[kind]uint32{}
	groups := map[uint32][]string{}
	for _, oid := range slices.Sorted(maps.Keys(r.relations)) {
		rel := r.relations[oid]
		key := kind{schema: rel.table.Schema, access: rel.access}
		if samples[key] == 0 {
			samples[key] = oid
		}
		groups[samples[key]] = append(groups[samples[key]], rel.table.Name)
	}
	return groups
}

func (r *stateReader) queueGrants(batch *pgx.Batch) {
	var (
		grantee string
		grant   schema.Grant
		samples []uint32
	)
	groups := r.groupByAccess()
	visit := func() error {
		for _, sample := range samples {
			grant.Tables = append(grant.Tables, groups[sample]...)
		}
		slices.Sort(grant.Tables)
		grant.Tables = slices.Compact(grant.Tables)
		account := r.accounts.Get(grantee, "")
		account.Grants = append(account.Grants, grant)
		grant = schema.Grant{}
		return nil
	}
	tables := slices.AppendSeq(slices.AppendSeq([]uint32{}, maps.Keys(r.partitions)), maps.Keys(groups))
	targets := []any{&grantee, &grant.Schema, &grant.Rights, &grant.Tables, &samples}
	r.queue(batch, "grants", targets, visit, tables, r.catalog.Schemas)
}
