package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"strings"
	"syscall"
	"testing"

	"github.com/driftcheck/driftcheck/internal/text/option"
)

func TestMarkKeepsTextAndChain(t *testing.T) {
	err := Mark(fmt.Errorf("reading: %w", io.EOF), ErrUnreachable)
	if err.Error() != "reading: EOF" || !errors.Is(err, io.EOF) || !errors.Is(err, ErrUnreachable) {
		t.Errorf("got %v", err)
	}
	if errors.Is(ErrLoginRefused, ErrNeedsPassword) || !errors.Is(ErrNeedsPassword, ErrLoginRefused) {
		t.Error("a missing password must be one kind of refused login")
	}
}

func TestMarkNetwork(t *testing.T) {
	refused := &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
	tests := []struct {
		name        string
		err         error
		timeout     bool
		unreachable bool
	}{
		{name: "closed port", err: fmt.Errorf("x: %w", refused), unreachable: true},
		{name: "unknown host", err: &net.DNSError{IsNotFound: true}, unreachable: true},
		{name: "hang-up", err: io.ErrUnexpectedEOF, unreachable: true},
		{name: "slow dial", err: &net.OpError{Op: "dial", Err: context.DeadlineExceeded}, timeout: true},
		{name: "two closed ports", err: errors.Join(refused, refused), unreachable: true},
		{name: "one address answers", err: errors.Join(refused, errors.New("no such database"))},
		{name: "TLS alert", err: &net.OpError{Op: "remote error", Err: errors.New("bad certificate")}},
		{name: "missing file", err: &fs.PathError{Op: "open", Err: syscall.ENOENT}},
	}
	for _, test := range tests {
		err := MarkNetwork(test.err)
		if errors.Is(err, ErrTimeout) != test.timeout || errors.Is(err, ErrUnreachable) != test.unreachable {
			t.Errorf("%s: time-out %t, unreachable %t", test.name, errors.Is(err, ErrTimeout), errors.Is(err, ErrUnreachable))
		}
	}
}

// chainText joins the texts of all the errors in a chain.
func chainText(err error) string {
	text := fmt.Sprintf("%v %#[1]v\n", err)
	for _, cause := range unwrap(err) {
		text += chainText(cause)
	}
	return text
}

func TestHideSecrets(t *testing.T) {
	network := &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
	echo := fmt.Errorf("hunter2 is wrong: %w", network)
	// Its own text has no password, and that of its second cause does.
	reworded := Mark(option.Errorf("give %s", option.Schemas), echo, ErrLoginRefused)

	err := HideSecrets(fmt.Errorf("as hunter2: %w", reworded), "hunter2")
	if text := chainText(err); strings.Contains(text, "hunter2") {
		t.Errorf("the chain prints the password:\n%s", text)
	}
	if err.Error() != "as ***: give Options.Schemas" || option.WithFlags(err) != "as ***: give --schema" {
		t.Errorf("the wordings are %q and %q", err, option.WithFlags(err))
	}
	if found, _ := errors.AsType[*net.OpError](err); found != network || !errors.Is(err, ErrLoginRefused) {
		t.Error("the harmless causes are lost")
	}
}

func TestACauseSurvivesAPasswordThatIsInItsText(t *testing.T) {
	err := HideSecrets(ErrLoginRefused, "login")
	if err.Error() != "the server refused the ***" || !errors.Is(err, ErrLoginRefused) {
		t.Errorf("got %v", err)
	}
}
