package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// login is the pipeline's login, with PostgreSQL's rules on who may do what.
type login struct {
	*preflight.Login
	pass        *preflight.Pass
	isSuperuser bool
}

// findLogin returns nil for a login that is not known, or does not exist.
func findLogin(p *preflight.Pass) *login {
	accounts := p.Accounts(p.LoginName())
	if len(accounts) == 0 {
		return nil
	}
	found := p.Login(accounts[0], p.Side.Quote(accounts[0].Name))
	return &login{Login: found, pass: p, isSuperuser: found.HasItself("SUPERUSER")}
}

func (l *login) lacksOn(table schema.Name, rights ...string) []string {
	return slices.DeleteFunc(l.LacksOn(table, rights...), func(right string) bool {
		readsAll := l.HasRole("pg_read_all_data") && (right == "SELECT" || right == "USAGE")
		writesAll := l.HasRole("pg_write_all_data") && right != "SELECT" && right != serverstate.Owns
		return l.isSuperuser || readsAll || writesAll
	})
}

func (l *login) checkConnects() {
	l.CheckUnlocked("ALTER ROLE " + l.Grantee + " LOGIN VALID UNTIL 'infinity'")
	l.checkOnDatabase("CONNECT", "The pipeline cannot connect.")
}

func (l *login) checkOnDatabase(right, harm string) {
	if l.HasItself(right) {
		return
	}
	database := l.pass.Server.Postgres.Database
	l.Report(preflight.Lack{
		Right: right,
		On:    "database " + database,
		Harm:  harm,
		Grant: fmt.Sprintf("GRANT %s ON DATABASE %s TO %s", right, l.pass.Side.Quote(database), l.Grantee),
	})
}

func (l *login) checkUsage(tables []schema.Name) {
	seen := map[string]bool{}
	for _, table := range tables {
		if seen[table.Schema] || len(l.lacksOn(schema.Name{Schema: table.Schema}, "USAGE")) == 0 {
			continue
		}
		seen[table.Schema] = true
		l.Report(preflight.Lack{
			Right: "USAGE",
			On:    "schema " + table.Schema,
			Harm:  "The pipeline cannot reach its tables.",
			Grant: fmt.Sprintf("GRANT USAGE ON SCHEMA %s TO %s", l.pass.Side.Quote(table.Schema), l.Grantee),
		})
	}
}

// hostedReplicationRoles stand for REPLICATION where a cloud keeps that attribute to itself.
var hostedReplicationRoles = []string{"rds_replication", "rds_superuser"}

func checkCaptureLogin(p *preflight.Pass) {
	l := findLogin(p)
	if l == nil {
		return
	}
	l.checkConnects()
	if !l.HasItself("SUPERUSER", "REPLICATION") && !slices.ContainsFunc(hostedReplicationRoles, l.HasRole) {
		grant := "ALTER ROLE " + l.Grantee + " REPLICATION"
		if isHosted := p.HasLogin(hostedReplicationRoles[0]); isHosted {
			grant = "GRANT " + hostedReplicationRoles[0] + " TO " + l.Grantee
		}
		l.Report(preflight.Lack{Right: "REPLICATION", Harm: "The pipeline cannot read the log.", Grant: grant})
	}

	var copied []schema.Name
	for _, flow := range p.Flows {
		copied = append(copied, p.ToCopy(flow.Source)...)
	}
	l.checkUsage(copied)
	l.CheckReads(l.lacksOn)
	l.checkSeesAllRows()
	l.checkCanPublish()
}

func (l *login) checkSeesAllRows() {
	if l.HasItself("SUPERUSER", "BYPASSRLS") {
		return
	}
	for _, flow := range l.pass.Flows {
		table := flow.Source
		isExempt := !table.RowSecurity || !table.ForceRowSecurity && l.HasOn(table.ID(), serverstate.Owns)
		if isExempt || len(l.pass.ToCopy(table)) == 0 {
			continue
		}
		l.pass.Report(pipeline.Problem{
			Kind:     pipeline.LacksGrant,
			Variant:  "row-security",
			Doubtful: true,
			Table:    table.ID(),
			Object:   l.Account.Name,
			Source:   "lacks BYPASSRLS",
			Message: fmt.Sprintf("%s has row-level security, which binds %s. Its first load has only the rows that the policies show.",
				table.Name, l.Account.Name),
			Fix: pipeline.Offer(pipeline.OnSource, "for an administrator to run", "ALTER ROLE "+l.Grantee+" BYPASSRLS"),
		})
	}
}

// checkCanPublish offers the publication itself, which is far less to ask for than the rights to make it.
func (l *login) checkCanPublish() {
	p := l.pass
	isWanted := func(publication schema.Publication) bool { return publication.Name == p.Publication }
	isAdministrator := l.isSuperuser || l.HasRole("rds_superuser") || l.HasRole("cloudsqlsuperuser")
	if p.Publication == "" || isAdministrator || slices.ContainsFunc(p.Side.Catalog.Publications, isWanted) {
		return
	}

	var tables []string
	ownsAll := true
	for _, flow := range p.Flows {
		tables = append(tables, p.Side.Qualified(flow.Source.ID()))
		ownsAll = ownsAll && l.HasOn(flow.Source.ID(), serverstate.Owns)
	}
	lack := preflight.Lack{
		Harm:  fmt.Sprintf("The pipeline cannot make its publication %s.", p.Publication),
		Grant: fmt.Sprintf("CREATE PUBLICATION %s FOR TABLE %s", p.Side.Quote(p.Publication), strings.Join(tables, ", ")),
	}
	switch {
	case p.PublishesAll:
		lack.Right = "SUPERUSER"
		l.Report(lack)
	case !ownsAll:
		lack.Right = "ownership of the tables"
		l.Report(lack)
	default:
		l.checkOnDatabase("CREATE", lack.Harm)
	}
}

func checkApplyLogin(p *preflight.Pass) {
	l := findLogin(p)
	if l == nil {
		return
	}
	if !p.IsNative {
		l.checkConnects()
	}
	var written []schema.Name
	for _, flow := range p.Flows {
		for _, target := range flow.Targets {
			written = append(written, target.ID())
		}
	}
	l.checkUsage(written)

	switch {
	case p.ActsAsTableOwner:
		l.checkBecomesOwners(written)
	case p.IsNative && releaseOf(p.Side).Before(15):
		// Its worker has every right.
	default:
		l.CheckWrites(l.lacksOn, "SELECT")
	}
}

func (l *login) checkBecomesOwners(tables []schema.Name) {
	if l.isSuperuser {
		return
	}
	server := l.pass.Server
	reached := map[string]bool{}
	addRolesWithinReach(server, l.Account.Name, reached)
	owners := serverstate.Owners(server)
	for _, table := range tables {
		owner := owners[table]
		if owner == "" || reached[owner] {
			continue
		}
		reached[owner] = true
		l.Report(preflight.Lack{
			Right: "SET ROLE " + owner,
			Harm:  fmt.Sprintf("A subscription writes %s as its owner, so the first row stops it.", table.Name),
			Grant: fmt.Sprintf("GRANT %s TO %s WITH SET TRUE", l.pass.Side.Quote(owner), l.Grantee),
		})
	}
}

func addRolesWithinReach(server *schema.Server, role string, reached map[string]bool) {
	if reached[role] {
		return
	}
	reached[role] = true
	for _, account := range serverstate.AccountsNamed(server, role) {
		for _, next := range account.MayBecome {
			addRolesWithinReach(server, next, reached)
		}
	}
}
