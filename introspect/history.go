package introspect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	catalogs "github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/introspect/internal/history"
	"github.com/driftcheck/driftcheck/schema"
)

// RecordOptions says what a catalog stands for in a history.
type RecordOptions struct {
	// At is when the schema was so. The default is when the catalog was read, or else now.
	At time.Time
	// Covers reports the tables that the read looked for, so that others are not taken for dropped.
	// Nil is all. The catalog's own Scopes narrow it further.
	Covers func(schema.Name) bool
}

// Record adds a catalog to the history in a folder if it has changed, and reports whether it had.
func Record(ctx context.Context, folder string, catalog *schema.Catalog, options RecordOptions) (changed bool, err error) {
	inScope := catalogs.Covers(catalog.Scopes)
	covers := func(table schema.Name) bool {
		return inScope(table) && (options.Covers == nil || options.Covers(table))
	}

	err = history.Edit(ctx, folder, func(store *history.Store) error {
		// Now is taken under the lock, so that recorders that had to wait stay in order.
		at := cmp.Or(options.At, catalog.ReadAt, time.Now())
		changed, err = store.Add(history.Observation{Catalog: schemaAlone(catalog), At: at, Covers: covers})
		return err
	})
	return changed, err
}

// schemaAlone leaves out how a catalog was read. A change in that is no change of the database,
// and a history keeps the tables that one recording does not cover.
func schemaAlone(catalog *schema.Catalog) *schema.Catalog {
	alone := *catalog
	alone.Scopes = nil
	alone.EncodingInDoubt = false
	alone.Caveats = slices.DeleteFunc(slices.Clone(catalog.Caveats), func(c schema.Caveat) bool { return c.Topic != "" })
	return &alone
}

// ImportHistory adds Debezium's schema history to the history in a folder. The source is a file or "-",
// perhaps with an "engine:" prefix. It returns the number of new revisions, and the DDL that was not understood.
func ImportHistory(ctx context.Context, folder string, source Source) (added int, gaps []schema.Gap, err error) {
	source, err = source.withFiles()
	if err != nil {
		return 0, nil, err
	}

	engine, path := splitPrefix(source.Location)
	text := source.stdin()
	if path != stdinPath {
		file, err := source.files.Open(path)
		if err != nil {
			return 0, nil, source.hideIfMistyped(explainBadPath(path, err))
		}
		defer file.Close()
		text = file
	}

	err = history.Edit(ctx, folder, func(store *history.Store) error {
		added, gaps, err = store.Import(ctx, path, textfile.Decode(source.files, path, text), engine)
		return err
	})
	if err == nil && source.Warn != nil {
		for _, caveat := range source.files.Caveats() {
			source.Warn(caveat)
		}
	}
	return added, gaps, source.files.Explain(err)
}

// LoadHistory reads the history in a folder.
func LoadHistory(folder string) (*schema.History, error) {
	store, err := history.Open(folder)
	if err != nil {
		return nil, err
	}
	return store.History()
}

// openHistory returns nil unless the source is DIR@MOMENT, or a history's folder.
func openHistory(source Source) *input {
	folder := source.Location
	moment := "latest"
	// A folder's own name may hold an @.
	if at := strings.LastIndex(folder, "@"); at > 0 && !history.Exists(folder) {
		folder = source.Location[:at]
		moment = source.Location[at+1:]
	}
	if !history.Exists(folder) {
		return nil
	}

	source.Name = cmp.Or(source.Name, source.Location)
	read := func(context.Context) (*schema.Catalog, error) {
		return catalogAt(folder, moment)
	}
	return &input{source: source, read: read}
}

func catalogAt(folder, moment string) (*schema.Catalog, error) {
	store, err := history.Open(folder)
	if err != nil {
		return nil, err
	}
	recorded, err := store.History()
	if err != nil {
		return nil, err
	}
	point, err := timeline.Locate(recorded, moment)
	if err != nil {
		return nil, err
	}

	catalog := store.Catalog(recorded, point.Revision)
	if point.Unsure {
		next := recorded.Revisions[point.Revision+1]
		catalog.Caveats = append(catalog.Caveats, schema.Caveat{
			What: "the next change in " + folder,
			Why:  fmt.Sprintf("it was made %s, so perhaps before %s", timeline.When(next), moment),
		})
	}
	return catalog, nil
}
