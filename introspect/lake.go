package introspect

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/lake"
	"github.com/driftcheck/driftcheck/schema"
)

// openLake returns nil unless the source is lake metadata. With the same prefix it can also be DDL.
func openLake(source Source) *input {
	prefix, path, _ := strings.Cut(source.Location, ":")
	engine := schema.Engine(strings.ToLower(prefix))
	if engine != schema.Iceberg && engine != schema.Paimon {
		path, engine = source.Location, lake.EngineOf(source.Location)
	}
	info, err := os.Stat(path)
	if engine == "" || err != nil || slices.Contains([]string{".sql", ".ddl"}, strings.ToLower(filepath.Ext(path))) {
		return nil
	}
	if first, _ := filepath.Glob(filepath.Join(path, "*.sql")); info.IsDir() && len(first) > 0 { // a malformed pattern only finds nothing
		return nil
	}
	source.Name = cmp.Or(source.Name, path)
	return &input{Source: source, engine: engine, read: func(ctx context.Context) (*schema.Catalog, error) {
		catalog, err := lake.Read(ctx, engine, path)
		if catalog == nil && err == nil {
			err = fmt.Errorf("%s holds no %s table; give a metadata file, a table's folder or a warehouse folder", path, engine)
		}
		return catalog, err
	}}
}
