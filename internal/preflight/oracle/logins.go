package oracle

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// login is the pipeline's login, with Oracle's rules on who may do what.
type login struct{ *preflight.Login }

// findLogin takes a name that is not quoted in upper case. It returns nil for a login that is not known, or does not exist.
func findLogin(p *preflight.Pass) *login {
	name := strings.Trim(p.LoginName(), `"`)
	if !p.HasLogin(name) {
		name = strings.ToUpper(name)
	}
	accounts := p.Accounts(name)
	if len(accounts) == 0 {
		return nil
	}
	l := &login{p.Login(accounts[0], p.Side.Quote(name))}
	l.CheckUnlocked("ALTER USER " + l.Grantee + " ACCOUNT UNLOCK")
	l.checkSystemRight("CREATE SESSION", "The pipeline cannot connect.")
	return l
}

func (l *login) checkSystemRight(right, harm string) {
	if !l.Has(right) {
		l.Report(preflight.Lack{Right: right, Harm: harm, Grant: "GRANT " + right + " TO " + l.Grantee})
	}
}

func (l *login) lacksOn(table schema.Name, rights ...string) []string {
	if table.Schema == l.Account.Name {
		return nil
	}
	return l.LacksOn(table, rights...)
}

// checkReplicationRight takes CAPTURE or APPLY, which a role gives from release 23 on, and a procedure before that.
func (l *login) checkReplicationRight(p *preflight.Pass, right string) {
	role := "OGG_" + right
	if l.Has(right) || l.HasRole(role) || l.HasRole("DBA") {
		return
	}
	lack := preflight.Lack{
		Right: role,
		Harm:  "The pipeline's process there does not start.",
		Grant: "GRANT " + role + " TO " + l.Grantee,
	}
	if serverstate.ReleaseOf(p.Side.Catalog.Version).Before(23) {
		lack.Right = "the " + right + " privilege of GoldenGate"
		lack.Grant = fmt.Sprintf("CALL DBMS_GOLDENGATE_AUTH.GRANT_ADMIN_PRIVILEGE(%s, '%s')", p.Side.Literal(l.Account.Name), right)
	}
	l.Report(lack)
}

func checkCaptureLogin(p *preflight.Pass) {
	l := findLogin(p)
	if l == nil {
		return
	}
	// A common user captures from the root, whose grants do not show in a pluggable database.
	capturesHere := !strings.HasPrefix(l.Account.Name, "C##")
	switch {
	case !capturesHere:
		p.NotChecked("the right of "+l.Account.Name+" to read redo", "it is granted in the root container")
	case p.UsesReplicationServices:
		l.checkReplicationRight(p, "CAPTURE")
	case p.Miner == pipeline.LogMiner && serverstate.ReleaseOf(p.Side.Catalog.Version).From(12):
		l.checkSystemRight("LOGMINING", "The pipeline cannot read the redo.")
	}
	// The capture privilege includes what such a process reads.
	if !p.UsesReplicationServices {
		l.CheckReads(l.lacksOn)
	}
}

func checkApplyLogin(p *preflight.Pass) {
	l := findLogin(p)
	if l == nil {
		return
	}
	if p.UsesReplicationServices {
		l.checkReplicationRight(p, "APPLY")
	}
	l.CheckWrites(l.lacksOn)
}
