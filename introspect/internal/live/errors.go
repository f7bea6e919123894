package live

import (
	"errors"
	"io"
	"net"
	"slices"
	"syscall"

	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/secret"
)

// The causes of failure that package introspect exports. A reader attaches ErrLoginRefused
// with [Mark], as only it knows its server's codes. [MarkNetwork] finds the other two,
// unless the driver's error hides them, in which case the reader attaches those as well.
var (
	ErrLoginRefused = errors.New("the server refused the login")
	ErrTimeout      = errors.New("the time ran out")
	ErrUnreachable  = errors.New("the server cannot be reached")
)

// ErrNeedsPassword is the ErrLoginRefused of a login that had no password, so asking for one may help.
var ErrNeedsPassword = Mark(errors.New("no password was given"), ErrLoginRefused)

// ErrChanged means that DDL ran during the read, so that the catalog queries contradict each other.
var ErrChanged = errors.New("tables were dropped or altered during the read; try again when the DDL has finished")

// markedError reads as its first error, and wraps them all.
type markedError struct{ wrapped []error }

func (e *markedError) Error() string   { return e.wrapped[0].Error() }
func (e *markedError) Unwrap() []error { return e.wrapped }

// Mark returns an error with the text and the chain of err, in which errors.Is also finds the causes.
func Mark(err error, causes ...error) error {
	return &markedError{wrapped: append([]error{err}, causes...)}
}

// MarkNetwork attaches ErrTimeout or ErrUnreachable to a failure to connect, if the network is to blame.
func MarkNetwork(err error) error {
	switch {
	case everyAttempt(err, timedOut):
		return Mark(err, ErrTimeout)
	case everyAttempt(err, gotNoAnswer):
		return Mark(err, ErrUnreachable)
	}
	return err
}

// everyAttempt reports whether each branch of a chain holds an error that passes the test. A driver joins
// the errors of all the addresses that it tried, and a server that answered on one of them was reached.
func everyAttempt(err error, test func(error) bool) bool {
	if test(err) {
		return true
	}

	causes := unwrap(err)
	for _, cause := range causes {
		if !everyAttempt(cause, test) {
			return false
		}
	}
	return len(causes) > 0
}

func timedOut(err error) bool {
	failure, ok := err.(net.Error) //nolint:errorlint // everyAttempt walks the chain
	return ok && failure.Timeout()
}

// gotNoAnswer also counts a hang-up, which is how a tunnel or a proxy shows that nothing is behind it.
//
//nolint:errorlint // everyAttempt walks the chain
func gotNoAnswer(err error) bool {
	switch failure := err.(type) {
	case *net.DNSError:
		return true
	case *net.OpError:
		return failure.Op == "dial" || errors.Is(failure, syscall.ECONNRESET)
	}
	return err == io.EOF || err == io.ErrUnexpectedEOF
}

// maskedError stands in for an error that would print a secret.
type maskedError struct {
	markedError
	// is asks the original, which is otherwise out of reach.
	is func(target error) bool
}

func (e *maskedError) Is(target error) bool { return e.is(target) }

// HideSecrets masks the secrets in every error of a chain. An error that prints
// none stays as it is, so that errors.As still finds the driver's own.
func HideSecrets(err error, secrets ...string) error {
	hide := func(text string) string { return secret.Hide(text, secrets...) }
	if !printsSecret(err, hide) {
		return err
	}

	masked := &maskedError{is: func(target error) bool { return errors.Is(err, target) }}
	masked.wrapped = []error{option.Edit(err, hide)}
	for _, cause := range unwrap(err) {
		masked.wrapped = append(masked.wrapped, HideSecrets(cause, secrets...))
	}
	return masked
}

func printsSecret(err error, hide func(string) string) bool {
	if text := err.Error(); hide(text) != text {
		return true
	}
	return slices.ContainsFunc(unwrap(err), func(cause error) bool { return printsSecret(cause, hide) })
}

// unwrap returns the errors that err wraps directly.
func unwrap(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if cause := errors.Unwrap(err); cause != nil {
		return []error{cause}
	}
	return nil
}
