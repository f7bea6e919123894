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
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// headSize is how much of a script is searched for signs of its engine.
const headSize = 64 << 10

// dumpedServer finds the release in mysqldump's heading. The collations that a dump leaves out depend on it.
var dumpedServer = regexp.MustCompile(`-- Server version\s+(\d+\.\d+\.\d+)`)

// splitPrefix takes an engine's name off a path.
func splitPrefix(location string) (schema.Engine, string) {
	prefix, path, found := strings.Cut(location, ":")
	if prefix = strings.Replace(strings.ToLower(prefix), "postgresql", "postgres", 1); found && slices.Contains(dialects.Names(), prefix) {
		return schema.Engine(prefix), path
	}
	return "", location
}

func openFiles(source Source) (*input, error) {
	engine, path := splitPrefix(source.Location)
	in := &input{Source: source, engine: engine}
	in.Name = cmp.Or(in.Name, path)
	if path == "-" {
		return in, in.openStream("stdin", io.NopCloser(cmp.Or[io.Reader](source.Stdin, os.Stdin)))
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, notFound(path, err)
	case info.IsDir():
		return in, in.openFolder(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return in, in.openStream(path, file)
}

func notFound(path string, err error) error {
	prefix, _, hasPrefix := strings.Cut(path, ":")
	switch {
	case secret.MayHold(path):
		return errors.New("a source is neither a file nor a URL (it is not shown, as it may hold a password); write it as engine://user@host/database")
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case hasPrefix && len(prefix) > 1:
		return fmt.Errorf("%s: no such file, and %q is not an engine%s", path, prefix, suggest.Hint(prefix, dialects.Names()))
	}
	return fmt.Errorf("%s: no such file or folder", path)
}

var archives = map[string]string{"\x1f\x8b": "is compressed; unpack it and pass it as -", "PK\x03\x04": "is a zip archive; unpack it",
	"PGDMP": "is a pg_dump archive; convert it with pg_restore --schema-only -f -"}

func (in *input) openStream(name string, stream io.ReadCloser) error {
	raw := bufio.NewReader(stream)
	magic, _ := raw.Peek(8) // a read error comes back when the text is read
	for start, problem := range archives {
		if bytes.HasPrefix(magic, []byte(start)) {
			return errors.Join(fmt.Errorf("%s %s", name, problem), stream.Close())
		}
	}
	text := bufio.NewReaderSize(textfile.NewReader(raw), headSize)
	head, _ := text.Peek(headSize)
	if bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) {
		in.engine = ""
		in.read = func(ctx context.Context) (*schema.Catalog, error) {
			defer stream.Close()
			catalog, err := schema.ReadSnapshot(cancellable{ctx, text})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return catalog, nil
		}
		return nil
	}
	in.detect(string(head))
	version := ""
	if match := dumpedServer.FindSubmatch(head[:min(len(head), 1024)]); match != nil {
		version = string(match[1])
	}
	in.readDDL = func(ctx context.Context, d *dialect.Dialect) (*schema.Catalog, error) {
		defer stream.Close()
		return in.build(d, version, func(b *ddl.Builder) error { return b.Read(name, cancellable{ctx, text}) })
	}
	return nil
}

func (in *input) openFolder(folder string) error {
	names, err := ddl.Scripts(textfile.Disk{}, folder)
	if err != nil {
		return err
	}
	var head strings.Builder
	for _, name := range names {
		if file, err := os.Open(name); err == nil && head.Len() < headSize { // reading it proper reports any error
			_, _ = io.CopyN(&head, textfile.NewReader(file), headSize)
			head.WriteString("\n")
			file.Close()
		} else if err == nil {
			file.Close()
			break
		}
	}
	in.detect(head.String())
	in.readDDL = func(ctx context.Context, d *dialect.Dialect) (*schema.Catalog, error) {
		return in.build(d, "", func(b *ddl.Builder) error {
			for _, name := range names {
				if err := cmp.Or(ctx.Err(), b.ReadFile(name)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return nil
}

func (in *input) detect(head string) {
	if in.engine != "" {
		return
	}
	if in.hints = dialects.Detect(head); len(in.hints) == 1 {
		in.engine = in.hints[0]
	}
}

func (in *input) build(d *dialect.Dialect, version string, read func(*ddl.Builder) error) (*schema.Catalog, error) {
	in.step("DDL")
	builder := ddl.NewBuilder(d.Syntax, textfile.Disk{}, &schema.Catalog{Engine: d.Engine, Version: version})
	if err := read(builder); err != nil {
		return nil, err
	}
	catalog := builder.Catalog()
	switch {
	case len(catalog.Tables) > 0 || slices.ContainsFunc(catalog.Gaps, func(g schema.Gap) bool { return g.Table.Name != "" }):
		return catalog, nil
	case len(catalog.Gaps) > 0:
		return nil, fmt.Errorf("%s holds no table that could be read as %s DDL: %s: %s", in.Name, d.Title, catalog.Gaps[0].Location, catalog.Gaps[0].Reason)
	}
	return nil, fmt.Errorf("%s holds no table; give a file with CREATE TABLE statements", in.Name)
}

// cancellable ends a long read when its context does.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := context.Cause(c.ctx); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
