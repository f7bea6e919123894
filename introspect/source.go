// Package introspect reads a schema.Catalog from a live database, DDL files,
// lake metadata or a snapshot. It is the only package that connects to anything,
// and it never writes.
package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/schema"
)

// Source says what to read. Only Location is required.
type Source struct {
	// Location is a URL, a file or folder (perhaps with an "engine:" prefix), or "-".
	Location string
	// Name stands for the source in reports. The default is Location without its secrets.
	Name string
	// Charset is the character set of DDL that does not state one.
	Charset string
	// Schemas replaces what a live URL covers by itself.
	Schemas []string
	// OtherSchemas are read if the server has them. If it has none and Schemas is empty, the URL decides.
	OtherSchemas []string
	// Tables lets a live read skip the tables that match none of these globs. It may still return them.
	Tables []string

	// Password is used when the URL has none.
	Password string
	// AskPassword is called when a server refuses a login for which no password was found.
	AskPassword func(name string) (string, error)
	// Stdin is what "-" reads.
	Stdin io.Reader
	// Progress is told each step of a long read.
	Progress func(step string)
}

// Load reads one source.
func Load(ctx context.Context, source Source) (*schema.Catalog, error) {
	opened, err := open(source)
	if err != nil {
		return nil, err
	}
	return opened.load(ctx, "")
}

// LoadPair reads both sides at once. DDL whose engine cannot be told from its
// text is taken to be for the other side's.
func LoadPair(ctx context.Context, source, target Source) (src, tgt *schema.Catalog, err error) {
	if isStdin(source.Location) && isStdin(target.Location) {
		return nil, nil, errors.New("only one side can be read from standard input")
	}
	var sides [2]*input
	for i, s := range []Source{source, target} {
		if sides[i], err = open(s); err != nil {
			return nil, nil, err
		}
	}
	var catalogs [2]*schema.Catalog
	group, groupCtx := errgroup.WithContext(ctx)
	for i, side := range sides {
		// A snapshot tells its engine only once it has been read.
		if other := sides[1-i]; side.engine != "" || side.read != nil || other.engine != "" || other.read == nil {
			group.Go(func() (err error) {
				catalogs[i], err = side.load(groupCtx, other.engine)
				return err
			})
		}
	}
	err = group.Wait()
	for i, side := range sides {
		if err == nil && catalogs[i] == nil {
			catalogs[i], err = side.load(ctx, catalogs[1-i].Engine)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return catalogs[0], catalogs[1], nil
}

func isStdin(location string) bool { return location == "-" || strings.HasSuffix(location, ":-") }

// input is a source whose kind has been worked out.
type input struct {
	Source
	// engine is empty when it is not known yet; hints are those that the text allows.
	engine schema.Engine
	hints  []schema.Engine
	// read is set for all but DDL, which readDDL is for.
	read    func(context.Context) (*schema.Catalog, error)
	readDDL func(context.Context, *dialect.Dialect) (*schema.Catalog, error)
}

func open(source Source) (*input, error) {
	if source.IsLive() {
		return openURL(source)
	}
	if in := cmp.Or(openHistory(source), openLake(source)); in != nil {
		return in, nil
	}
	return openFiles(source)
}

func (in *input) load(ctx context.Context, otherSide schema.Engine) (catalog *schema.Catalog, err error) {
	if in.read != nil {
		catalog, err = in.read(ctx)
	} else {
		catalog, err = in.loadDDL(ctx, otherSide)
	}
	if err != nil {
		return nil, err
	}
	d, err := dialects.For(catalog.Engine)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; it may be from a newer release", in.Name, err)
	}
	if in.Charset != "" && d.CharsetName != nil {
		if d.FindCharset(in.Charset) == nil {
			return nil, fmt.Errorf("unknown character set %q; use the database's own name for it, such as AL32UTF8, ZHS16GBK, utf8mb4 or LATIN1", in.Charset)
		}
		catalog.Charset = cmp.Or(catalog.Charset, in.Charset)
	}
	if catalog.Name = in.Name; d.Settle != nil {
		d.Settle(catalog)
	}
	slices.SortStableFunc(catalog.Tables, func(a, b *schema.Table) int {
		return cmp.Or(cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Name, b.Name))
	})
	return catalog, nil
}

func (in *input) loadDDL(ctx context.Context, otherSide schema.Engine) (*schema.Catalog, error) {
	engine := in.engine
	if engine == "" && (len(in.hints) == 0 || slices.Contains(in.hints, otherSide)) {
		engine = otherSide
	}
	if engine == "" {
		return nil, fmt.Errorf("%s: its text does not tell which engine it is for; name it, as in postgres:%[1]s (one of %s)",
			in.Location, strings.Join(dialects.Names(), ", "))
	}
	d, err := dialects.For(engine)
	if err != nil {
		return nil, err
	}
	return in.readDDL(ctx, d)
}

func (s Source) step(name string) {
	if s.Progress != nil {
		s.Progress(name)
	}
}
