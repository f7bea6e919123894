package mysql

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/schema"
)

// splitLogin takes the pipeline's login on this side, which may be given as user@host.
func splitLogin(p *preflight.Pass) (user, host string) {
	login := p.LoginName()
	at := strings.LastIndex(login, "@")
	if at < 0 || p.HasLogin(login) {
		return login, ""
	}
	return login[:at], login[at+1:]
}

func userOf(p *preflight.Pass) string {
	user, _ := splitLogin(p)
	return user
}

var localHosts = []string{"localhost", "127.0.0.1", "::1"}

// findLogin returns nil unless one account is meant. Among several, a pipeline is taken to connect from another machine.
func findLogin(p *preflight.Pass) *preflight.Login {
	user, host := splitLogin(p)
	all := p.Accounts(user)
	if len(all) == 0 {
		return nil
	}
	fitting := slices.DeleteFunc(slices.Clone(all), func(account *schema.Account) bool {
		if host != "" {
			return account.Host != host
		}
		return len(all) > 1 && slices.Contains(localHosts, account.Host)
	})
	// Some clouds put the server's name after the @.
	if len(all) == 1 {
		fitting = all
	}
	if len(fitting) != 1 {
		p.NoteAmbiguousLogin(user + "@" + all[0].Host)
		return nil
	}
	account := fitting[0]
	return p.Login(account, p.Side.Literal(account.Name)+"@"+p.Side.Literal(account.Host))
}

// checkGlobal reports a login that has none of some rights, and offers the first.
func checkGlobal(l *preflight.Login, harm string, rights ...string) {
	if !l.Has(rights...) {
		l.Report(preflight.Lack{Right: rights[0], Harm: harm, Grant: "GRANT " + rights[0] + " ON *.* TO " + l.Grantee})
	}
}

func checkConnects(l *preflight.Login) {
	l.CheckUnlocked("ALTER USER " + l.Grantee + " ACCOUNT UNLOCK")
}

func checkCaptureLogin(p *preflight.Pass) {
	l := findLogin(p)
	if l == nil {
		return
	}
	checkConnects(l)
	checkGlobal(l, "The pipeline cannot read the log.", "REPLICATION SLAVE")
	if !p.IsNative {
		checkGlobal(l, "The pipeline cannot find its place in the log.", "REPLICATION CLIENT", "BINLOG MONITOR", "SUPER")
		l.CheckReads(l.LacksOn)
	}
}

func checkApplyLogin(p *preflight.Pass) {
	// A replica has every right, unless it is given a PRIVILEGE_CHECKS_USER.
	if p.IsNative && p.ApplyUser == "" {
		return
	}
	l := findLogin(p)
	if l == nil {
		return
	}
	if p.IsNative {
		checkGlobal(l, "The replica cannot apply any event.", "REPLICATION_APPLIER")
		l.CheckWrites(l.LacksOn)
		return
	}
	checkConnects(l)
	l.CheckWrites(l.LacksOn, "SELECT")
}
