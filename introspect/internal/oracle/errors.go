package oracle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

var (
	loginRefusedCodes = []string{
		"ORA-01005", // no password
		"ORA-01017", // a wrong name or password
		"ORA-01031", // no right to the role, such as SYSDBA
		"ORA-01035", // the database is in restricted mode
		"ORA-01045", // no CREATE SESSION
		"ORA-28000", // the account is locked
		"ORA-28001", // the password has expired
		"ORA-28009", // SYS needs a role
	}

	// Oracle's client library gives these in place of the network's own errors.
	timeoutCodes = []string{
		"ORA-12170", // in connecting
		"ORA-12535", // in any other operation
	}
	unreachableCodes = []string{
		"ORA-12537", // the connection was closed
		"ORA-12541", // no listener
		"ORA-12543", // no route to the host
		"ORA-12545", // no such host
	}

	viewRefusedCodes = []string{
		"ORA-00942", // the view does not exist, which is also the answer to a login with no right to it
		"ORA-01031", // insufficient privileges
	}
)

// noPasswordCodes are those that a login without a password can end in.
var noPasswordCodes = []string{"ORA-01005", "ORA-01017"}

// hasCode looks for Oracle's codes in an error's text. The two drivers share
// no type for them, and one error can hold a stack of several.
func hasCode(err error, codes ...string) bool {
	return err != nil && slices.ContainsFunc(codes, func(code string) bool { return strings.Contains(err.Error(), code) })
}

// markLoginFailure attaches the cause that Oracle's code stands for.
func markLoginFailure(err error, account login) error {
	needsPassword := errors.Is(err, live.ErrNeedsPassword) || hasCode(err, noPasswordCodes...)
	switch {
	case needsPassword && account.lacksPassword():
		advice := fmt.Errorf("%w; put it in the URL or the configuration, or use a wallet", live.ErrNeedsPassword)
		return live.Mark(advice, err)
	case hasCode(err, loginRefusedCodes...):
		return live.Mark(err, live.ErrLoginRefused)
	case hasCode(err, timeoutCodes...):
		return live.Mark(err, live.ErrTimeout)
	case hasCode(err, unreachableCodes...):
		return live.Mark(err, live.ErrUnreachable)
	default:
		return err
	}
}
