package live

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// Accounts gathers accounts from rows that come in any order. The zero value is ready for use.
type Accounts struct {
	byName map[accountName]*schema.Account
	// grants finds the grant to which a further table is added.
	grants map[grantKey]int
}

type accountName struct{ name, host string }

type grantKey struct {
	account       *schema.Account
	right, schema string
	onTables      bool
}

// Get returns an account, which it adds if it is new.
func (a *Accounts) Get(name, host string) *schema.Account {
	if a.byName == nil {
		a.byName = map[accountName]*schema.Account{}
		a.grants = map[grantKey]int{}
	}
	key := accountName{name: name, host: host}
	if a.byName[key] == nil {
		a.byName[key] = &schema.Account{Name: name, Host: host}
	}
	return a.byName[key]
}

// Grant gives an account one right: on a table, on a schema if the table has no name, or else on the server.
func (a *Accounts) Grant(account *schema.Account, right string, on schema.Name) {
	key := grantKey{account: account, right: right, schema: on.Schema, onTables: on.Name != ""}
	at, known := a.grants[key]
	if !known {
		at = len(account.Grants)
		a.grants[key] = at
		account.Grants = append(account.Grants, schema.Grant{Rights: []string{right}, Schema: on.Schema})
	}
	if key.onTables {
		account.Grants[at].Tables = append(account.Grants[at].Tables, on.Name)
	}
}

// List returns the accounts in order of name.
func (a *Accounts) List() []schema.Account {
	var list []schema.Account
	for _, account := range a.byName {
		list = append(list, *account)
	}
	slices.SortFunc(list, func(x, y schema.Account) int { return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Host, y.Host)) })
	return list
}
