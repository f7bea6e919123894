package serverstate

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// Owns is the right that stands for a table's ownership.
const Owns = "OWNER"

// Rights is all that an account may do, by its own grants, its roles' and those to everyone.
type Rights struct {
	Account *schema.Account
	// IsPartial is set when it may have further rights, through roles that could not be read.
	IsPartial bool

	// roles holds the account's own name too.
	roles map[string]bool
	held  map[right]bool
}

type right struct {
	name string
	on   schema.Name
}

// AccountsNamed returns the accounts of a login. MySQL has one for each host.
func AccountsNamed(server *schema.Server, name string) []*schema.Account {
	var accounts []*schema.Account
	for i := range server.Accounts {
		if server.Accounts[i].Name == name {
			accounts = append(accounts, &server.Accounts[i])
		}
	}
	return accounts
}

// RightsOf gathers an account's rights.
func RightsOf(server *schema.Server, account *schema.Account) *Rights {
	r := &Rights{Account: account, roles: map[string]bool{account.Name: true}, held: map[right]bool{}}
	r.add(server, account)
	r.addRole(server, "")
	return r
}

func (r *Rights) add(server *schema.Server, account *schema.Account) {
	r.IsPartial = r.IsPartial || account.HasUnreadRoles
	for _, grant := range account.Grants {
		for _, name := range grant.Rights {
			if len(grant.Tables) == 0 {
				r.held[right{name: name, on: schema.Name{Schema: grant.Schema}}] = true
			}
			for _, table := range grant.Tables {
				r.held[right{name: name, on: schema.Name{Schema: grant.Schema, Name: table}}] = true
			}
		}
	}
	for _, role := range account.Roles {
		r.addRole(server, role)
	}
}

func (r *Rights) addRole(server *schema.Server, role string) {
	if r.roles[role] {
		return
	}
	r.roles[role] = true
	for _, account := range AccountsNamed(server, role) {
		r.add(server, account)
	}
}

// HasRole reports whether the account is a role, or has its grants.
func (r *Rights) HasRole(role string) bool { return r.roles[role] }

// Has reports whether the account has any of some rights on the whole server.
func (r *Rights) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.held[right{name: name}] })
}

// HasItself reports whether the account has any of some rights on the whole server, other than through a role.
func (r *Rights) HasItself(names ...string) bool {
	return slices.ContainsFunc(r.Account.Grants, func(grant schema.Grant) bool {
		return grant.Schema == "" && slices.ContainsFunc(grant.Rights, func(name string) bool { return slices.Contains(names, name) })
	})
}

// HasOn reports whether it has a right on a table, on its schema or on the whole server.
// With no table's name, it asks about the schema.
func (r *Rights) HasOn(table schema.Name, name string) bool {
	return r.held[right{name: name, on: table}] || r.held[right{name: name, on: schema.Name{Schema: table.Schema}}] || r.Has(name)
}

// LacksOn returns those of some rights that it does not have on a table.
func (r *Rights) LacksOn(table schema.Name, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.HasOn(table, name) })
}

// Owners gives the owner of each table whose owner was read.
func Owners(server *schema.Server) map[schema.Name]string {
	owners := map[schema.Name]string{}
	for _, account := range server.Accounts {
		for _, grant := range account.Grants {
			if !slices.Contains(grant.Rights, Owns) {
				continue
			}
			for _, table := range grant.Tables {
				owners[schema.Name{Schema: grant.Schema, Name: table}] = account.Name
			}
		}
	}
	return owners
}
