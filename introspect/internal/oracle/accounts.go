package oracle

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// grantRow is a row of any view of privileges. Each has only some of the fields.
type grantRow struct {
	Grantee, Privilege, TableName, GrantedRole live.Value
}

// right names a privilege by what it allows on one table, so SELECT ANY TABLE and READ are both SELECT.
func (row grantRow) right() string {
	right := strings.TrimSuffix(string(row.Privilege), " ANY TABLE")
	if right == "READ" {
		return "SELECT"
	}
	return right
}

// accountsReader gathers the accounts from the several views.
type accountsReader struct {
	*reader
	accounts live.Accounts
}

func (r *reader) readAccounts() error {
	a := &accountsReader{reader: r}
	err := inTurn(a.readUsers, a.readRoles, a.readSystemGrants, a.readGoldenGateGrants, r.inEachSchema(a.readSchemaGrants))
	if err == nil {
		r.catalog.Server.Accounts = a.accounts.List()
	}
	return err
}

func (a *accountsReader) get(name live.Value) *schema.Account {
	if name == "PUBLIC" {
		name = ""
	}
	return a.accounts.Get(string(name), "")
}

func (a *accountsReader) readUsers() error {
	return eachRow(a.reader, accountsQuery, func(row struct{ Username, Locked live.Value }) {
		a.get(row.Username).Locked = row.Locked == "YES"
	})
}

func (a *accountsReader) readRoles() error {
	return eachRow(a.reader, roleGrantsQuery, func(row grantRow) {
		account := a.get(row.Grantee)
		account.Roles = append(account.Roles, string(row.GrantedRole))
	})
}

func (a *accountsReader) readSystemGrants() error {
	return eachRow(a.reader, systemGrantsQuery, func(row grantRow) {
		a.accounts.Grant(a.get(row.Grantee), row.right(), schema.Name{})
	})
}

// readGoldenGateGrants gives the rights CAPTURE and APPLY. From release 23 on, roles have taken their place.
func (a *accountsReader) readGoldenGateGrants() error {
	if release := serverstate.ReleaseOf(a.catalog.Version); release.From(23) || release.Before(11, 2, 0, 2) {
		return nil
	}
	return eachRow(a.reader, goldenGateGrantsQuery, func(row struct{ Username, PrivilegeType live.Value }) {
		for _, right := range []string{"CAPTURE", "APPLY"} {
			if row.PrivilegeType == "*" || string(row.PrivilegeType) == right {
				a.accounts.Grant(a.get(row.Username), right, schema.Name{})
			}
		}
	})
}

func (a *accountsReader) readSchemaGrants() error {
	grant := func(row grantRow) {
		a.accounts.Grant(a.get(row.Grantee), row.right(), schema.Name{Schema: a.owner, Name: string(row.TableName)})
	}
	if err := eachRow(a.reader, tableGrantsQuery, grant); err != nil {
		return err
	}
	if serverstate.ReleaseOf(a.catalog.Version).Before(23) {
		return nil
	}
	return eachRow(a.reader, schemaGrantsQuery, grant)
}
