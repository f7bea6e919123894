package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/schema"
)

// Load reads one source.
func Load(ctx context.Context, source Source) (*schema.Catalog, error) {
	in, err := open(source)
	if err != nil {
		return nil, err
	}
	return in.load(ctx, "")
}

// LoadPair reads both sides at once. DDL whose engine cannot be told from its
// text is taken to be for the other side's.
func LoadPair(ctx context.Context, source, target Source) (src, tgt *schema.Catalog, err error) {
	if source.isStdin() && target.isStdin() {
		return nil, nil, errors.New("only one side can be read from standard input")
	}
	sourceInput, err := open(source)
	if err != nil {
		return nil, nil, err
	}
	targetInput, err := open(target)
	if err != nil {
		return nil, nil, err
	}

	switch {
	case targetInput.waitsFor(sourceInput):
		src, tgt, err = loadInTurn(ctx, sourceInput, targetInput)
	case sourceInput.waitsFor(targetInput):
		tgt, src, err = loadInTurn(ctx, targetInput, sourceInput)
	default:
		src, tgt, err = loadAtOnce(ctx, sourceInput, targetInput)
	}
	if err != nil {
		return nil, nil, err
	}
	return src, tgt, nil
}

func loadInTurn(ctx context.Context, first, second *input) (firstCatalog, secondCatalog *schema.Catalog, err error) {
	firstCatalog, err = first.load(ctx, second.engine)
	if err != nil {
		return nil, nil, err
	}
	secondCatalog, err = second.load(ctx, firstCatalog.Engine)
	return firstCatalog, secondCatalog, err
}

func loadAtOnce(ctx context.Context, source, target *input) (src, tgt *schema.Catalog, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		var err error
		src, err = source.load(ctx, target.engine)
		return err
	})
	group.Go(func() error {
		var err error
		tgt, err = target.load(ctx, source.engine)
		return err
	})
	err = group.Wait()
	return src, tgt, err
}

// input is a source that has been opened.
type input struct {
	// source has its Name filled in.
	source Source
	// engine is "" while it is not known. A snapshot or a history tells it only once it has been read.
	engine schema.Engine
	// candidates are the engines that the text of DDL points to.
	candidates []schema.Engine

	// One of these is set: readDDL for DDL, and read for every other kind.
	read    func(context.Context) (*schema.Catalog, error)
	readDDL func(context.Context, *dialect.Dialect) (*schema.Catalog, error)
}

func open(source Source) (*input, error) {
	source, err := source.withFiles()
	if err != nil {
		return nil, err
	}

	source.Location = lakeOnDisk.ReplaceAllString(source.Location, "$1:/")
	if lakeInStore.MatchString(source.Location) {
		return openBucket(source)
	}
	if source.IsLive() {
		return openServer(source)
	}
	if in := openHistory(source); in != nil {
		return in, nil
	}
	if in := openLake(source); in != nil {
		return in, nil
	}
	in, err := openFiles(source)
	return in, source.hideIfMistyped(err)
}

func (in *input) isDDL() bool { return in.readDDL != nil }

// waitsFor reports whether the input needs the other side's engine, which will be known only after reading.
func (in *input) waitsFor(other *input) bool {
	needsEngine := in.isDDL() && in.engine == ""
	return needsEngine && !other.isDDL() && other.engine == ""
}

// load takes the engine of the other side, or "".
func (in *input) load(ctx context.Context, otherEngine schema.Engine) (*schema.Catalog, error) {
	catalog, err := in.readCatalog(ctx, otherEngine)
	if err != nil {
		return nil, in.source.files.Explain(err)
	}
	noteEncoding(catalog, in.source.files)
	if err := in.complete(catalog); err != nil {
		return nil, err
	}
	return catalog, nil
}

func (in *input) readCatalog(ctx context.Context, otherEngine schema.Engine) (*schema.Catalog, error) {
	if !in.isDDL() {
		return in.read(ctx)
	}

	engine := in.engine
	allowsOther := len(in.candidates) == 0 || slices.Contains(in.candidates, otherEngine)
	if engine == "" && allowsOther {
		engine = otherEngine
	}
	if engine == "" {
		return nil, fmt.Errorf("%s: its text does not tell which engine it is for; name it, as in postgres:%[1]s (one of %s)",
			in.source.Location, strings.Join(dialects.Names(), ", "))
	}

	d, err := dialects.For(engine)
	if err != nil {
		return nil, err
	}
	return in.readDDL(ctx, d)
}

// complete does what every kind of source needs, so that they all give the same catalog.
func (in *input) complete(catalog *schema.Catalog) error {
	d, err := dialects.For(catalog.Engine)
	if err != nil {
		return fmt.Errorf("%s: %w; it may be from a newer release", in.source.Name, err)
	}

	if charset := in.source.Charset; charset != "" && d.Charsets != nil {
		if d.FindCharset(charset) == nil {
			return fmt.Errorf("unknown character set %q; use the database's own name for it, "+
				"such as AL32UTF8, ZHS16GBK, utf8mb4 or LATIN1", charset)
		}
		catalog.Charset = cmp.Or(catalog.Charset, charset)
	}

	catalog.Name = in.source.Name
	if d.Complete != nil {
		d.Complete(catalog)
	}
	slices.SortStableFunc(catalog.Tables, func(a, b *schema.Table) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
	})
	return nil
}
