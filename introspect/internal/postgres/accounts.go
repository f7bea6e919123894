package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

func (r *stateReader) readAccounts(ctx context.Context) error {
	var accounts live.Accounts
	wasRead, err := r.readTopic(ctx, serverstate.Accounts, "pg_roles, pg_auth_members and pg_shdepend", func(batch *pgx.Batch) {
		r.queueRoles(batch, &accounts)
		r.queueGrants(batch, &accounts)
	})
	if wasRead {
		r.server.Accounts = accounts.List()
	}
	return err
}

func (r *stateReader) queueRoles(batch *pgx.Batch, accounts *live.Accounts) {
	var (
		role       schema.Account
		attributes []string
	)
	r.queue(batch, "roles", []any{&role.Name, &role.Locked, &role.Roles, &role.MayBecome, &attributes}, func() error {
		if len(attributes) > 0 {
			role.Grants = []schema.Grant{{Rights: attributes}}
		}
		*accounts.Get(role.Name, "") = role
		role = schema.Account{}
		attributes = nil
		return nil
	})
}

func (r *stateReader) queueGrants(batch *pgx.Batch, accounts *live.Accounts) {
	var (
		grantee string
		grant   schema.Grant
	)
	visit := func() error {
		account := accounts.Get(grantee, "")
		account.Grants = append(account.Grants, grant)
		grant = schema.Grant{}
		return nil
	}
	tables := slices.AppendSeq(slices.AppendSeq([]uint32{}, maps.Keys(r.partitions)), maps.Keys(r.relations))
	r.queue(batch, "grants", []any{&grantee, &grant.Schema, &grant.Rights, &grant.Tables}, visit, tables, r.catalog.Schemas)
}
