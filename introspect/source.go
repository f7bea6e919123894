package introspect

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// stdinPath is the path that stands for standard input.
const stdinPath = "-"

// Source says what to read. Only Location is required.
type Source struct {
	// Location is a URL, a file or folder (perhaps with an "engine:" prefix), or "-".
	Location string
	// Name stands for the source in reports. The default is Location without its secrets.
	Name string
	// Charset is the character set of DDL that does not state one.
	Charset string
	// Encoding is the one that the source's files were saved in, by its WHATWG or IANA name. A byte-order mark wins over it.
	// Without it, a file that is not UTF-8 is read by a guess, and the catalog has a caveat if that matters.
	Encoding string
	// Schemas replaces what a live URL covers by itself.
	Schemas []string
	// OtherSchemas are read if the server has them. If it has none and Schemas is empty, the URL decides.
	OtherSchemas []string
	// Tables lets a live read skip the tables that match none of these globs. It may still return them.
	Tables []string

	// Cutover has a live read also find how far each sequence has come, and the highest value in the column that it fills.
	// The read then waits a few seconds for the readers of the log to reach its end.
	Cutover bool

	// Exact also reads the routines, the sequences and all else that an exact comparison needs. DDL may then hold no table.
	Exact bool
	// MayBeEmpty is for a target that is yet to be set up. The DDL of a warehouse, a lake's folder and, with Exact, any DDL
	// may then hold no table.
	MayBeEmpty bool

	// Password is used when the URL has none.
	Password string
	// AskPassword is called when a server refuses a login for which no password was found.
	AskPassword func(name string) (string, error)
	// Stdin is what "-" reads.
	Stdin io.Reader
	// Progress is told each step of a long read.
	Progress func(step string)
	// Warn is told the caveats of [ImportHistory], which has no catalog to return them in.
	Warn func(schema.Caveat)

	// files is set when the source is opened. All its files are read through it.
	files *textfile.Files
}

// IsLive reports whether the source is a server.
func (s Source) IsLive() bool { return strings.Contains(s.Location, "://") }

// Label returns the name that its catalog has, even if it cannot be read. It never holds a password.
func (s Source) Label() string {
	if s.Name != "" {
		return s.Name
	}
	if address, err := live.ParseAddress(s.Location); s.IsLive() && err == nil {
		return address.String()
	}
	if secret.MayHold(s.Location) {
		return secret.Mask
	}
	_, path := splitPrefix(s.Location)
	return path
}

// hideIfMistyped takes the error of opening a source as a file. Its text may have only the part of the location
// after an engine's name, as with postgres:/user:password@host, so the location is judged whole.
func (s Source) hideIfMistyped(err error) error {
	if err == nil || !secret.MayHold(s.Location) {
		return err
	}
	_, path := splitPrefix(s.Location)
	if _, statErr := os.Stat(path); statErr == nil {
		return err
	}
	return errors.New("a source is neither a file nor a URL " + secret.NotShown + "; write it as engine://user@host/database")
}

func (s Source) isStdin() bool {
	return s.Location == stdinPath || strings.HasSuffix(s.Location, ":"+stdinPath)
}

func (s Source) stdin() io.Reader {
	if s.Stdin != nil {
		return s.Stdin
	}
	return os.Stdin
}

func (s Source) reportProgress(step string) {
	if s.Progress != nil {
		s.Progress(step)
	}
}
