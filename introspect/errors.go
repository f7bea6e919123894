package introspect

import "github.com/driftcheck/driftcheck/introspect/internal/live"

// These tell, through errors.Is, why a server could not be read. The error that is returned has
// its own text, and wraps the driver's error too. No error in that chain prints a password.
var (
	// ErrLoginRefused means that the server answered, and did not accept the user, the password or the token.
	ErrLoginRefused = live.ErrLoginRefused
	// ErrTimeout means that the context's deadline passed, or a time limit of the connection or of a probe.
	// A cancelled context is not a time-out.
	ErrTimeout = live.ErrTimeout
	// ErrUnreachable means that the host is unknown, that nothing listens there, or that it hung up before the login.
	ErrUnreachable = live.ErrUnreachable
)
