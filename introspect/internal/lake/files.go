package lake

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

// format is how a table format keeps its metadata on a disk.
type format struct {
	// folder is the name of the folder, inside a table's, that has the files.
	folder string
	// fileName has the groups "version", and "commit" if a catalog may have named the file.
	fileName *regexp.Regexp
	// decode names the table after what it can find, if the name is empty. The last resort is the file's stem.
	decode func(file io.Reader, name schema.Name, stem string) (*schema.Table, error)
}

var formats = map[schema.Engine]format{
	schema.Iceberg: {
		folder:   "metadata",
		fileName: regexp.MustCompile(`^v?(?P<version>\d+)(?P<commit>-[\w-]+)?(\.gz)?\.metadata\.json(\.gz)?$`),
		decode:   decodeIceberg,
	},
	schema.Paimon: {
		folder:   "schema",
		fileName: regexp.MustCompile(`^schema-(?P<version>\d+)$`),
		decode:   decodePaimon,
	},
}

func decodeIceberg(file io.Reader, name schema.Name, stem string) (*schema.Table, error) {
	var metadata icebergMetadata
	if err := decode(file, &metadata); err != nil {
		return nil, err
	}
	name.Name = cmp.Or(name.Name, strings.Trim(path.Base(metadata.Location), "./"), stem)
	return metadata.table(name)
}

func decodePaimon(file io.Reader, name schema.Name, stem string) (*schema.Table, error) {
	var definition paimonSchema
	if err := decode(file, &definition); err != nil {
		return nil, err
	}
	name.Name = cmp.Or(name.Name, stem)
	return definition.table(name)
}

// IsEngine reports whether an engine is one of the table formats.
func IsEngine(engine schema.Engine) bool {
	_, known := formats[engine]
	return known
}

// EngineOf returns the format that a file's name gives away, or "".
func EngineOf(file string) schema.Engine {
	name := filepath.Base(file)
	switch {
	case strings.Contains(name, ".metadata.json"):
		return schema.Iceberg
	case formats[schema.Paimon].fileName.MatchString(name):
		return schema.Paimon
	}
	return ""
}

// ReadFiles reads one metadata file, a table's folder or a warehouse. In a folder, a table that cannot be read is a gap.
func ReadFiles(ctx context.Context, files fs.FS, engine schema.Engine, root string) (*schema.Catalog, error) {
	info, err := fs.Stat(files, root)
	if err != nil {
		return nil, err
	}
	f := formats[engine]
	catalog := &schema.Catalog{Engine: engine}

	if !info.IsDir() {
		table, err := f.readFile(files, root, f.tableName("", filepath.Dir(root)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		catalog.Tables = []*schema.Table{table}
		return catalog, nil
	}

	if err := f.readFolders(ctx, files, root, catalog); err != nil {
		return nil, err
	}
	if len(catalog.Tables) == 0 && len(catalog.Gaps) == 0 {
		return nil, fmt.Errorf("%s holds no %s table; give a metadata file, a table's folder or a warehouse folder", root, engine)
	}
	return catalog, nil
}

func (f format) readFolders(ctx context.Context, files fs.FS, root string, catalog *schema.Catalog) error {
	return fs.WalkDir(files, root, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !entry.IsDir() {
			return nil
		}

		metadataFolder := filepath.Join(folder, f.folder)
		if folder == root && entry.Name() == f.folder {
			metadataFolder = root
		}
		current, err := f.currentFile(files, metadataFolder)
		if current.path == "" {
			return err
		}

		f.addTable(files, catalog, current, f.tableName(root, metadataFolder))
		return fs.SkipDir // its data and branches are no tables
	})
}

func (f format) addTable(files fs.FS, catalog *schema.Catalog, file metadataFile, name schema.Name) {
	table, err := f.readFile(files, file.path, name)
	if err != nil {
		catalog.Gaps = append(catalog.Gaps, schema.Gap{
			Kind:     schema.Unreadable,
			Table:    name,
			Reason:   err.Error(),
			Location: schema.Location{File: file.path},
		})
		return
	}

	catalog.Tables = append(catalog.Tables, table)
	if file.namedByCatalog {
		catalog.Caveats = []schema.Caveat{{
			What: "which metadata file is current",
			Why:  "only the catalog knows; the newest was taken, which can be a failed commit",
		}}
	}
}

// tableName names a table after its folders. Its namespace is the levels below the warehouse, or else the
// folder above the table's. The warehouse may be "". The name is empty for a file that is not in a metadata folder.
func (f format) tableName(warehouse, metadataFolder string) schema.Name {
	absolute, err := filepath.Abs(metadataFolder)
	if err != nil || filepath.Base(absolute) != f.folder {
		return schema.Name{}
	}
	tableFolder := filepath.Dir(absolute)

	levels := []string{filepath.Base(filepath.Dir(tableFolder))}
	if warehouse != "" {
		below, err := filepath.Rel(warehouse, filepath.Dir(filepath.Dir(metadataFolder)))
		if err == nil && !strings.HasPrefix(below, ".") {
			levels = strings.Split(filepath.ToSlash(below), "/")
		}
	}

	// Hive and Paimon add .db to a database's folder.
	for i, level := range levels {
		levels[i] = strings.TrimSuffix(level, ".db")
	}
	return schema.Name{Schema: strings.Join(levels, "."), Name: filepath.Base(tableFolder)}
}

func (f format) readFile(files fs.FS, file string, name schema.Name) (*schema.Table, error) {
	metadata, err := files.Open(file)
	if err != nil {
		return nil, err
	}
	defer metadata.Close()

	stem, _, _ := strings.Cut(filepath.Base(file), ".")
	table, err := f.decode(textfile.Decode(files, file, metadata), name, stem)
	if err != nil {
		return nil, err
	}
	table.Location.File = file
	return table, nil
}
