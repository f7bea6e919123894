package mysql

import (
	"context"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// bearingRights are the privileges that a pipeline's login may need.
var bearingRights = []string{
	"SELECT", "INSERT", "UPDATE", "DELETE", "SUPER", "CONNECTION_ADMIN", "READ_ONLY ADMIN",
	"REPLICATION SLAVE", "REPLICATION CLIENT", "BINLOG MONITOR", "REPLICATION_APPLIER",
}

// splitGrantee takes an account as 'user'@'host'.
func splitGrantee(grantee string) (user, host string) {
	user, host, _ = strings.Cut(grantee, "'@'")
	return strings.TrimPrefix(user, "'"), strings.TrimSuffix(host, "'")
}

func (r *stateReader) readAccounts(ctx context.Context) {
	rows, _ := r.query(ctx, "privileges")
	var accounts live.Accounts
	for _, row := range rows {
		user, host := splitGrantee(row[0])
		// The empty name would stand for everyone, and is here the anonymous user.
		if user != "" {
			r.addPrivilege(&accounts, accounts.Get(user, host), row[1], schema.Name{Schema: row[2], Name: row[3]})
		}
	}

	if seesOthers := len(accounts.List()) > 1; seesOthers {
		r.readLocks(ctx, &accounts)
		r.readRoles(ctx, &accounts)
	} else {
		serverstate.Refuse(r.server, serverstate.Accounts, "GRANT SELECT ON mysql.* TO "+r.login.account)
	}
	r.server.Accounts = accounts.List()

	roles, _ := r.rows(ctx, selectRoles)
	isOwnWithRoles := len(r.server.Accounts) == 1 && len(roles) > 0 && roles[0][0] != ""
	for i := range r.server.Accounts {
		if isOwnWithRoles || r.variables["mandatory_roles"] != "" {
			r.server.Accounts[i].HasUnreadRoles = true
		}
	}
}

// addPrivilege keeps those that bear on the databases that are read. One on a database names it by a pattern.
func (r *stateReader) addPrivilege(accounts *live.Accounts, account *schema.Account, privilege string, on schema.Name) {
	switch {
	case !slices.Contains(bearingRights, privilege):
	case on.Schema == "", on.Name != "" && slices.Contains(r.catalog.Schemas, on.Schema):
		accounts.Grant(account, privilege, on)
	case on.Name == "":
		pattern := r.login.rules.compile(on.Schema)
		for _, database := range r.catalog.Schemas {
			if pattern.MatchString(database) {
				accounts.Grant(account, privilege, schema.Name{Schema: database})
			}
		}
	}
}

func (r *stateReader) readLocks(ctx context.Context, accounts *live.Accounts) {
	query := "locked_mysql"
	if r.version.isMariaDB {
		query = "locked_mariadb"
	}
	rows, _ := r.query(ctx, query) // an old release has no locks
	for _, row := range rows {
		accounts.Get(row[0], row[1]).Locked = true
	}
}

func (r *stateReader) readRoles(ctx context.Context, accounts *live.Accounts) {
	switch {
	case r.version.isMariaDB:
		// Its information_schema does not list the grants of roles.
		rows, _ := r.query(ctx, "roles_mariadb")
		for _, row := range rows {
			accounts.Get(row[0], row[1]).HasUnreadRoles = true
		}
	case r.version.atLeast(8):
		rows, _ := r.query(ctx, "roles_mysql")
		for _, row := range rows {
			account := accounts.Get(row[0], row[1])
			account.Roles = append(account.Roles, row[2])
		}
	}
}
