package preflight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// Login is the pipeline's login on one side, for an engine's checks of its rights.
type Login struct {
	*serverstate.Rights
	// Grantee is the login as a GRANT names it.
	Grantee string

	pass *Pass
}

const whatRights = "the rights of the pipeline's login"

// HasLogin reports whether this side has an account of a name. Unlike Accounts, it reports nothing.
func (p *Pass) HasLogin(name string) bool {
	return len(serverstate.AccountsNamed(p.Server, name)) > 0
}

// LoginName returns the pipeline's login on this side, or "".
func (p *Pass) LoginName() string {
	if p.Place == pipeline.OnSource {
		return p.CaptureUser
	}
	return p.ApplyUser
}

// Accounts returns the accounts with a name, which is that of the pipeline's login on this side.
// If there is none, it reports why.
func (p *Pass) Accounts(name string) []*schema.Account {
	if name == "" {
		if p.IsNamed() {
			p.NotChecked(whatRights, "nothing names that login; give "+p.loginFlag())
		}
		return nil
	}
	accounts := serverstate.AccountsNamed(p.Server, name)
	if len(accounts) > 0 || p.Refused(serverstate.Accounts, whatRights) {
		return accounts
	}
	p.ReportFact("absent", pipeline.Problem{
		Kind:    pipeline.LacksGrant,
		Variant: "no-login",
		Stops:   true,
		Object:  name,
		Message: fmt.Sprintf("The %s has no login %s, so the pipeline cannot connect.", p.Place, name),
		Fix:     pipeline.Tell("create the login %s on the %s, or name the right one with %s", name, p.Place, p.loginFlag()),
	})
	return nil
}

// NoteAmbiguousLogin lists the login's rights as not checked, since its name fits several accounts. The example fits one.
func (p *Pass) NoteAmbiguousLogin(example string) {
	p.NotChecked(whatRights, fmt.Sprintf("several accounts have its name; give one, as in %s %s", p.loginFlag(), example))
}

func (p *Pass) loginFlag() string {
	if p.Place == pipeline.OnSource {
		return "--capture-user"
	}
	return "--apply-user"
}

// Login gathers the rights of one of the pipeline's accounts.
func (p *Pass) Login(account *schema.Account, grantee string) *Login {
	return &Login{Rights: serverstate.RightsOf(p.Server, account), Grantee: grantee, pass: p}
}

// Lack is a right that a login does not have.
type Lack struct {
	// Right is in the engine's words.
	Right string
	// Table is the source table that it is needed for, if it is for one.
	Table schema.Name
	// On names what the right is on, unless that is the whole server.
	On string
	// Harm is a sentence.
	Harm string
	// Grant gives the right.
	Grant string
}

// Report records a lack, unless roles that were not read could make up for it.
func (l *Login) Report(lack Lack) {
	p := l.pass
	if l.IsPartial {
		if !p.Refused(serverstate.Accounts, whatRights) {
			p.NotChecked(whatRights, "it has roles, whose grants could not be read")
		}
		return
	}
	subject := lack.Right
	if lack.On != "" {
		subject += " on " + lack.On
	}
	p.ReportFact("lacks "+subject, pipeline.Problem{
		Kind:    pipeline.LacksGrant,
		Variant: "right",
		Stops:   true,
		Table:   lack.Table,
		Object:  l.Account.Name,
		Message: fmt.Sprintf("%s lacks %s on the %s. %s", l.Account.Name, subject, p.Place, lack.Harm),
		Fix:     pipeline.Offer(p.Place, "for an administrator to run", lack.Grant),
	})
}

// CheckUnlocked reports an account that cannot log in. The statement lets it.
func (l *Login) CheckUnlocked(unlock string) {
	if !l.Account.Locked {
		return
	}
	p := l.pass
	p.ReportFact("cannot log in", pipeline.Problem{
		Kind:    pipeline.LacksGrant,
		Variant: "locked",
		Stops:   true,
		Object:  l.Account.Name,
		Message: fmt.Sprintf("%s is locked or has expired on the %s, so the pipeline cannot connect.", l.Account.Name, p.Place),
		Fix:     pipeline.Offer(p.Place, "for an administrator to run", unlock),
	})
}

// ToCopy names a source table, or its partitions, if the pipeline may still have to read their rows.
func (p *Pass) ToCopy(table *schema.Table) []schema.Name {
	if p.WillCopy == nil {
		return []schema.Name{table.ID()}
	}
	return p.WillCopy(table)
}

// LacksOn returns those of some rights that the login does not have on a table. An engine's rules on who has them all are in it.
type LacksOn func(table schema.Name, rights ...string) []string

// CheckReads reports the source tables that the login cannot read.
func (l *Login) CheckReads(lacksOn LacksOn) {
	for _, flow := range l.pass.Flows {
		for _, copied := range l.pass.ToCopy(flow.Source) {
			l.reportTable(flow.Source.ID(), copied, lacksOn(copied, "SELECT"), "Its first load fails.")
		}
	}
}

// CheckWrites reports the target tables that the login cannot write. An update or a delete has to find its row, too.
func (l *Login) CheckWrites(lacksOn LacksOn, toFindRows ...string) {
	for _, flow := range l.pass.Flows {
		rights := []string{"INSERT"}
		if !flow.InsertsOnly {
			rights = slices.Concat(toFindRows, []string{"INSERT", "UPDATE", "DELETE"})
		}
		for _, target := range flow.Targets {
			l.reportTable(flow.Source.ID(), target.ID(), lacksOn(target.ID(), rights...), "The first such change stops the pipeline.")
		}
	}
}

func (l *Login) reportTable(source, on schema.Name, lacking []string, harm string) {
	if len(lacking) == 0 {
		return
	}
	rights := strings.Join(lacking, ", ")
	l.Report(Lack{
		Right: rights,
		Table: source,
		On:    on.Name,
		Harm:  harm,
		Grant: fmt.Sprintf("GRANT %s ON %s TO %s", rights, l.pass.Side.Qualified(on), l.Grantee),
	})
}
