package introspect

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/lake"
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
