package introspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/introspect/internal/lake"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// openLake returns nil unless the source is lake metadata, by its prefix or its file's name.
func openLake(source Source) *input {
	prefix, path, _ := strings.Cut(source.Location, ":")
	engine := schema.Engine(strings.ToLower(prefix))
	if !lake.IsEngine(engine) {
		path = source.Location
		engine = lake.EngineOf(path)
	}
	if engine == "" || !mayBeMetadata(path) {
		return nil
	}

	source.Name = cmp.Or(source.Name, path)
	read := func(ctx context.Context) (*schema.Catalog, error) {
		// A folder with other things in it is more likely a wrong path than a new lake.
		if entries, err := os.ReadDir(path); source.MayBeEmpty && err == nil && len(entries) == 0 {
			return &schema.Catalog{Engine: engine}, nil
		}
		return lake.ReadFiles(ctx, source.files, engine, path)
	}
	return &input{source: source, engine: engine, read: read}
}

// mayBeMetadata is false for DDL, which can have the same prefix, and for a path that does not exist.
func mayBeMetadata(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".sql" || extension == ".ddl" {
		return false
	}
	if !info.IsDir() {
		return true
	}

	scripts, _ := filepath.Glob(filepath.Join(path, "*.sql")) // a malformed pattern only finds nothing
	return len(scripts) == 0
}

var (
	// lakeOnDisk matches the start of a lake's path that is written as a URL, as its engines have it.
	lakeOnDisk  = regexp.MustCompile(`(?i)^(iceberg|paimon):file:/+`)
	lakeInStore = regexp.MustCompile(`(?i)^(iceberg|paimon):\w+://`)
)

// openBucket opens lake metadata in an object store.
func openBucket(source Source) (*input, error) {
	address, err := live.ParseAddress(source.Location)
	if err != nil {
		return nil, err
	}
	source.Name = cmp.Or(source.Name, address.String())
	format, store, _ := strings.Cut(address.Scheme, ":")
	if store != "s3" && store != "s3a" {
		return nil, fmt.Errorf("%s: a lake is read from a disk or from s3://; for a store that speaks S3, "+
			"write %s:s3://bucket/path?endpoint=https://host", source.Name, format)
	}
	engine := schema.Engine(format)
	read := func(ctx context.Context) (*schema.Catalog, error) {
		catalog, err := readBucket(ctx, source, engine, address)
		if err == nil {
			return catalog, nil
		}
		if ctx.Err() != nil {
			err = whyEnded(ctx)
		}
		return nil, fmt.Errorf("%s: %w", source.Name, live.HideSecrets(err, address.Password))
	}
	return &input{source: source, engine: engine, read: read}, nil
}

func readBucket(ctx context.Context, source Source, engine schema.Engine, address live.Address) (*schema.Catalog, error) {
	bucket, err := lake.OpenBucket(ctx, address)
	if err != nil {
		return nil, err
	}
	files, err := textfile.NewFiles(bucket, source.Encoding)
	if err != nil {
		return nil, err
	}
	started := time.Now().UTC().Truncate(time.Second)
	catalog, err := lake.ReadFiles(ctx, files, engine, path.Join("/", address.Host, address.Path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the bucket has nothing under that path")
	}
	if err != nil {
		return nil, err
	}

	catalog.ReadAt = started
	const beforePath = "s3:/"
	for _, table := range catalog.Tables {
		table.Location.File = beforePath + table.Location.File
	}
	for i := range catalog.Gaps {
		catalog.Gaps[i].Location.File = beforePath + catalog.Gaps[i].Location.File
	}
	return catalog, context.Cause(ctx)
}
