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
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/ddl/migration"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/file/archive"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect/internal/recording"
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

	info, err := in.source.files.Stat(path)
	if err != nil {
		return explainBadPath(path, err)
	}
	if info.IsDir() {
		return in.openFolder(path)
	}

	file, err := in.source.files.Open(path)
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

// openStream opens a snapshot, a collect script's output, or DDL. Reading the input closes the stream.
func (in *input) openStream(name string, stream io.ReadCloser) error {
	text := bufio.NewReaderSize(in.decode(name, stream), headSize)
	head, err := text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		stream.Close()
		return fmt.Errorf("%s: %w", name, err)
	}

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

	if recording.Recognise(head) {
		in.engine = ""
		in.read = func(ctx context.Context) (*schema.Catalog, error) {
			defer stream.Close()
			catalog, err := readCollected(ctx, cancellableReader{ctx: ctx, reader: text})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return catalog, nil
		}
		return nil
	}

	in.detectEngine(string(head))
	version := dumpedVersion(head)
	origin := originOf(head)
	in.readDDL = func(ctx context.Context, d *dialect.Dialect) (*schema.Catalog, error) {
		defer stream.Close()
		builder := in.startBuilder(d, version)
		keeper := in.startKeeper(d, builder)
		if err := builder.Read(name, cancellableReader{ctx: ctx, reader: text}); err != nil {
			return nil, err
		}
		catalog := builder.Catalog()
		catalog.Definitions = in.definitionsOf(d, keeper, origin)
		return in.requireTables(catalog, d)
	}
	return nil
}

func (in *input) decode(name string, stream io.Reader) io.Reader {
	return textfile.Decode(in.source.files, name, stream)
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
	if err := archive.CheckFolder(in.source.files, folder); err != nil {
		return fmt.Errorf("%s: %w", folder, err)
	}
	if err := in.detectEngineOfFolder(folder); err != nil {
		return err
	}

	in.readDDL = func(ctx context.Context, d *dialect.Dialect) (*schema.Catalog, error) {
		listing, err := migration.List(in.source.files, folder, dialects.FileTags(d.Engine))
		if err != nil {
			return nil, err
		}

		builder := in.startBuilder(d, "")
		keeper := in.startKeeper(d, builder)
		for _, script := range listing.Scripts {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := builder.ReadFile(script); err != nil {
				return nil, err
			}
		}

		if err := builder.FinishFolder(); err != nil {
			return nil, err
		}

		catalog := builder.Catalog()
		catalog.Definitions = in.definitionsOf(d, keeper, schema.Definitions{Origin: schema.FromMigrations})
		excuseLedgers(catalog)
		catalog.Gaps = append(catalog.Gaps, listing.Gaps...)
		catalog.Caveats = append(catalog.Caveats, listing.Caveats...)
		return in.requireTables(catalog, d)
	}
	return nil
}

// excuseLedgers turns the gaps in a migration tool's own table into a caveat, unless the scripts make that table.
func excuseLedgers(catalog *schema.Catalog) {
	isMade := map[string]bool{}
	for _, table := range catalog.Tables {
		isMade[table.Name] = true
	}

	catalog.Gaps = slices.DeleteFunc(catalog.Gaps, func(gap schema.Gap) bool {
		if !migration.IsLedger(gap.Table.Name) || isMade[gap.Table.Name] {
			return false
		}
		catalog.Caveats = append(catalog.Caveats, schema.Caveat{
			What: "the table " + gap.Table.Name,
			Why:  gap.Location.String() + " changes it, but the migration tool makes it",
		})
		return true
	})
}

// detectEngineOfFolder goes by the files' names where they are for several engines, and otherwise by their text.
func (in *input) detectEngineOfFolder(folder string) error {
	if in.engine != "" {
		return nil
	}
	listing, err := migration.List(in.source.files, folder, dialects.FileTags(""))
	if err != nil {
		return err
	}

	if tagged := dialects.Tagged(listing.Tags); len(tagged) > 1 {
		in.candidates = tagged
		return nil
	}
	head, err := in.headOfScripts(listing.Scripts)
	in.detectEngine(head)
	return err
}

// headOfScripts joins the starts of the first scripts.
func (in *input) headOfScripts(scripts []string) (string, error) {
	var head strings.Builder
	for _, script := range scripts {
		if head.Len() >= headSize {
			break
		}
		file, err := in.source.files.Open(script)
		if err != nil {
			return "", err
		}

		_, err = io.Copy(&head, io.LimitReader(in.decode(script, file), headSize))
		file.Close()
		if err != nil {
			return "", fmt.Errorf("%s: %w", script, err)
		}
		head.WriteString("\n")
	}
	return head.String(), nil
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
	return ddl.NewBuilder(d.Syntax, in.source.files, &schema.Catalog{Engine: d.Engine, Version: version})
}

// requireTables refuses DDL that names no table, even an unreadable one, since that is most likely the wrong file.
func (in *input) requireTables(catalog *schema.Catalog, d *dialect.Dialect) (*schema.Catalog, error) {
	namesTable := func(gap schema.Gap) bool { return gap.Table.Name != "" }
	if len(catalog.Tables) > 0 || slices.ContainsFunc(catalog.Gaps, namesTable) {
		return catalog, nil
	}

	isOnlyTarget := d.Log == nil
	hasOthers := in.source.Exact && catalog.Definitions != nil && len(catalog.Definitions.List) > 0
	isYetToBeSetUp := in.source.MayBeEmpty && (isOnlyTarget || in.source.Exact)
	if len(catalog.Gaps) == 0 && (hasOthers || isYetToBeSetUp) {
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
