package definition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// grant follows GRANT and REVOKE of rights on objects.
func (k *Keeper) grant(p *ddl.Parser) {
	revokes := p.Next().Is("REVOKE")
	onlyOption := p.Accept("GRANT", "OPTION", "FOR")
	var rights []schema.Privilege
	p.Each(func() { rights = append(rights, readRight(p)...) })
	p.Expect("ON")
	objects := k.readGranted(p)
	if !p.AcceptAny("TO", "FROM") {
		return
	}
	var grantees []string
	p.Each(func() {
		p.Accept("GROUP")
		grantees = append(grantees, readAccount(p))
	})
	isGrantable := p.Accept("WITH", "GRANT", "OPTION")

	for _, d := range objects {
		for _, privilege := range k.spellOut(rights, grantees, d.Kind) {
			privilege.Grantable = isGrantable
			if revokes {
				revoke(d, privilege, onlyOption)
			} else {
				give(d, privilege)
			}
		}
	}
}

func readRight(p *ddl.Parser) []schema.Privilege {
	var words []string
	for p.Keyword() != "" && !p.IsAny("ON", "TO", "FROM") {
		words = append(words, p.Next().Text)
	}
	right := strings.TrimSuffix(strings.Join(words, " "), " PRIVILEGES")
	if !p.Is("(") {
		return []schema.Privilege{{Right: right}}
	}
	var rights []schema.Privilege
	for _, column := range p.Names() {
		rights = append(rights, schema.Privilege{Right: right, Column: column})
	}
	return rights
}

func (k *Keeper) readGranted(p *ddl.Parser) []*schema.Definition {
	if p.IsAny("ALL", "DATABASE", "LANGUAGE", "TABLESPACE", "FOREIGN", "LARGE", "DIRECTORY", "SCHEMA") {
		return nil
	}
	kind := Table
	if !p.Ahead(1).IsAny("TO", "FROM", ",", ".") {
		kind = cmp.Or(acceptKind(p), Table)
	}

	var objects []*schema.Definition
	p.Each(func() {
		r := k.readReference(p, kind, p.Path())
		d := k.resolve(r)
		if d == nil && k.language.KeepsSource { // there a routine is granted by its name alone
			d = k.find(r.name, func(d *schema.Definition) bool { return !IsOnTable(d.Kind) })
		}
		if d == nil {
			d = k.resolveOrAdd(r)
		}
		if d != nil {
			objects = append(objects, d)
		}
	})
	return objects
}

// spellOut gives one privilege for each right and grantee.
func (k *Keeper) spellOut(rights []schema.Privilege, grantees []string, kind schema.DefinitionKind) []schema.Privilege {
	var privileges []schema.Privilege
	for _, right := range rights {
		names := []string{right.Right}
		if right.Right == "ALL" && right.Column == "" {
			names = k.language.Rights(kind)
		}
		for _, name := range names {
			for _, grantee := range grantees {
				privileges = append(privileges, schema.Privilege{Grantee: grantee, Right: name, Column: right.Column})
			}
		}
	}
	return privileges
}

func comparePrivileges(a, b schema.Privilege) int {
	return cmp.Or(cmp.Compare(a.Grantee, b.Grantee), cmp.Compare(a.Right, b.Right), cmp.Compare(a.Column, b.Column))
}

func give(d *schema.Definition, privilege schema.Privilege) {
	at, isThere := slices.BinarySearchFunc(d.Privileges, privilege, comparePrivileges)
	if isThere {
		d.Privileges[at].Grantable = d.Privileges[at].Grantable || privilege.Grantable
	} else {
		d.Privileges = slices.Insert(d.Privileges, at, privilege)
	}
}

func revoke(d *schema.Definition, privilege schema.Privilege, onlyOption bool) {
	at, isThere := slices.BinarySearchFunc(d.Privileges, privilege, comparePrivileges)
	switch {
	case isThere && onlyOption:
		d.Privileges[at].Grantable = false
	case isThere:
		d.Privileges = slices.Delete(d.Privileges, at, at+1)
	}
}

// PublicExecute is the right that a new routine has, where Language.RoutinesArePublic.
var PublicExecute = schema.Privilege{Grantee: "PUBLIC", Right: "EXECUTE"}
