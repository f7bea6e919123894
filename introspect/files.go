package introspect

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/ddl/migration"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// headSize is how much of a script is searched for signs of its engine.
const headSize = 64 << 10

// splitPrefix takes an engine's name off a path. The engine is "" if there is none.
func splitPrefix(location string) (engine schema.Engine, path string) {
	prefix, path, found := strings.Cut(location, ":")
	prefix = strings.ToLower(prefix)
	if prefix == "postgresql" {
		prefix = string(schema.Postgres)
	}

	if !found || !slices.Contains(dialects.Names(), prefix) {
		return "", location
	}
	return schema.Engine(prefix), path
}

// openFiles opens a snapshot, a script or a folder of scripts.
func openFiles(source Source) (*input, error) {
	engine, path := splitPrefix(source.Location)
	source.Name = cmp.Or(source.Name, path)
	in := &input{source: source, engine: engine}
	if err := in.openPath(path); err != nil {
		return nil, err
	}
	return in, nil
}

func (in *input) openPath(path string) error {
	if path == stdinPath {
		return in.openStream("stdin", io.NopCloser(in.source.stdin()))
	}

	info, err := os.Stat(path)
	if err != nil {
		return explainBadPath(path, err)
	}
	if info.IsDir() {
		return in.openFolder(path)
	}

	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return in.openStream(path, file)
}

// explainBadPath takes the error of opening a path, which may be a mistyped URL or prefix.
func explainBadPath(path string, err error) error {
	if secret.MayHold(path) {
		return errors.New("a source is neither a file nor a URL (it is not shown, as it may hold a password); " +
			"write it as engine://user@host/database")
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	// One letter before the colon is a drive.
	if prefix, _, found := strings.Cut(path, ":"); found && len(prefix) > 1 {
		return fmt.Errorf("%s: no such file, and %q is not an engine%s", path, prefix, suggest.Hint(prefix, dialects.Names()))
	}
	return fmt.Errorf("%s: no such file or folder", path)
}

// archives are the binary files that people pass for DDL, by their first bytes.
var archives = []struct{ magic, advice string }{
	{magic: "\x1f\x8b", advice: "is compressed; unpack it and pass it as -"},
	{magic: "PK\x03\x04", advice: "is a zip archive; unpack it"},
	{magic: "PGDMP", advice: "is a pg_dump archive; convert it with pg_restore --schema-only -f -"},
}

func refuseArchive(name string, stream *bufio.Reader) error {
	for _, archive := range archives {
		start, _ := stream.Peek(len(archive.magic)) // a read error comes back when the text is read
		if string(start) == archive.magic {
			return fmt.Errorf("%s %s", name, archive.advice)
		}
	}
	return nil
}

// openStream opens a snapshot or a script. Reading the input closes the stream.
func (in *input) openStream(name string, stream io.ReadCloser) error {
	raw := bufio.NewReader(stream)
	if err := refuseArchive(name, raw); err != nil {
		stream.Close()
		return err
	}
	text := bufio.NewReaderSize(textfile.NewReader(raw), headSize)
	head, _ := text.Peek(headSize) // as above

	if isJSON := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")); isJSON {
		in.engine = "" // the snapshot's own counts, whatever the prefix says
		in.read = func(ctx context.Context) (*schema.Catalog, error) {
			defer stream.Close()
			catalog, err := schema.ReadSnapshot(cancellableReader{ctx: ctx, reader: text})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return catalog, nil
		}
		return nil
	}

	in.detectEngine(string(head))
	version := dumpedVersion(head)
	in.readDDL = func(ctx context.Context, d *dialect.Dialect) (*schema.Catalog, error) {
		defer stream.Close()
		builder := in.startBuilder(d, version)
		if err := builder.Read(name, cancellableReader{ctx: ctx, reader: text}); err != nil {
			return nil, err
		}
		return in.requireTables(builder.Catalog(), d)
	}
	return nil
}

// dumpHeadingSize is how much of a script is searched for mysqldump's heading.
const dumpHeadingSize = 1024

var dumpedServer = regexp.MustCompile(`-- Server version\s+(\d+\.\d+\.\d+)`)

// dumpedVersion returns the release in mysqldump's heading, or "". The collations that a dump leaves out depend on it.
func dumpedVersion(head []byte) string {
	match := dumpedServer.FindSubmatch(head[:min(len(head), dumpHeadingSize)])
	if match == nil {
		return ""
	}
	return string(match[1])
}

func (in *input) openFolder(folder string) error {
	scripts, err := migration.Scripts(textfile.Disk{}, folder)
	if err != nil {
		return err
	}

	in.detectEngine(headOfScripts(scripts))
	in.readDDL = func(ctx context.Context, d *dialect.Dialect) (*schema.Catalog, error) {
		builder := in.startBuilder(d, "")
		for _, script := range scripts {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := builder.ReadFile(script); err != nil {
				return nil, err
			}
		}
		return in.requireTables(builder.Catalog(), d)
	}
	return nil
}

// headOfScripts joins the starts of the first scripts. It ignores errors, which reading them in full reports.
func headOfScripts(scripts []string) string {
	var head strings.Builder
	for _, script := range scripts {
		if head.Len() >= headSize {
			break
		}
		file, err := os.Open(script)
		if err != nil {
			continue
		}
		_, _ = io.CopyN(&head, textfile.NewReader(file), headSize)
		head.WriteString("\n")
		file.Close()
	}
	return head.String()
}

// detectEngine leaves alone an engine that a prefix has named.
func (in *input) detectEngine(head string) {
	if in.engine != "" {
		return
	}
	in.candidates = dialects.Detect(head)
	if len(in.candidates) == 1 {
		in.engine = in.candidates[0]
	}
}

func (in *input) startBuilder(d *dialect.Dialect, version string) *ddl.Builder {
	in.source.reportProgress("DDL")
	return ddl.NewBuilder(d.Syntax, textfile.Disk{}, &schema.Catalog{Engine: d.Engine, Version: version})
}

// requireTables refuses DDL that names no table, even an unreadable one, since that is most likely the wrong file.
func (in *input) requireTables(catalog *schema.Catalog, d *dialect.Dialect) (*schema.Catalog, error) {
	namesTable := func(gap schema.Gap) bool { return gap.Table.Name != "" }
	if len(catalog.Tables) > 0 || slices.ContainsFunc(catalog.Gaps, namesTable) {
		return catalog, nil
	}

	if len(catalog.Gaps) > 0 {
		first := catalog.Gaps[0]
		return nil, fmt.Errorf("%s holds no table that could be read as %s DDL: %s: %s",
			in.source.Name, d.Title, first.Location, first.Reason)
	}
	return nil, fmt.Errorf("%s holds no table; give a file with CREATE TABLE statements", in.source.Name)
}

// cancellableReader ends a long read when its context does.
type cancellableReader struct {
	ctx    context.Context
	reader io.Reader
}

func (c cancellableReader) Read(p []byte) (int, error) {
	if err := context.Cause(c.ctx); err != nil {
		return 0, err
	}
	return c.reader.Read(p)
}
