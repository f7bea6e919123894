package lake

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// format is where a table format keeps its definitions.
type format struct {
	// folder is a table's own folder of them, and file gives each one's version.
	folder string
	file   *regexp.Regexp
}

var formats = map[schema.Engine]format{
	schema.Iceberg: {"metadata", regexp.MustCompile(`^v?(\d+)(-[\w-]+)?(\.gz)?\.metadata\.json(\.gz)?$`)},
	schema.Paimon:  {"schema", regexp.MustCompile(`^schema-(\d+)$`)},
}

// EngineOf returns the format that a file's name gives away, or "".
func EngineOf(name string) schema.Engine {
	switch name = filepath.Base(name); {
	case strings.Contains(name, ".metadata.json"):
		return schema.Iceberg
	case formats[schema.Paimon].file.MatchString(name):
		return schema.Paimon
	}
	return ""
}

// Read reads one metadata file, a table's folder or a warehouse. It returns nil
// for a folder that has no table. In a folder, a table that cannot be read is a gap.
func Read(ctx context.Context, engine schema.Engine, root string) (*schema.Catalog, error) {
	catalog, f := &schema.Catalog{Engine: engine}, formats[engine]
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		t, err := readFile(engine, root, f.nameOf("", filepath.Dir(root)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		catalog.Tables = []*schema.Table{t}
		return catalog, nil
	}
	err = filepath.WalkDir(root, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || ctx.Err() != nil {
			return cmp.Or(err, context.Cause(ctx))
		}
		if folder != root || entry.Name() != f.folder {
			folder = filepath.Join(folder, f.folder)
		}
		current, guessed := f.current(folder)
		if current == "" {
			return nil
		}
		name := f.nameOf(root, folder)
		if t, err := readFile(engine, current, name); err != nil {
			catalog.Gaps = append(catalog.Gaps, schema.Gap{Kind: schema.Unreadable, Table: name, Reason: err.Error(), Location: schema.Location{File: current}})
		} else if catalog.Tables = append(catalog.Tables, t); guessed && len(catalog.Caveats) == 0 {
			catalog.Caveats = []schema.Caveat{{What: "which metadata file is current", Why: "only the catalog knows; the highest number was taken, which can be a failed commit"}}
		}
		return fs.SkipDir // its data and branches are no tables
	})
	if err != nil || len(catalog.Tables)+len(catalog.Gaps) == 0 {
		return nil, err
	}
	return catalog, nil
}

// current picks the file with the highest number. It is a guess for tables that a catalog commits.
func (f format) current(folder string) (file string, guessed bool) {
	entries, _ := os.ReadDir(folder) // most folders have no such child
	highest := -1
	for _, entry := range entries {
		if match := f.file.FindStringSubmatch(entry.Name()); match != nil {
			if n, err := strconv.Atoi(match[1]); err == nil && n > highest {
				highest, file, guessed = n, filepath.Join(folder, entry.Name()), len(match) > 2 && match[2] != ""
			}
		}
	}
	return file, guessed
}

// nameOf names a table after its folders: the levels below the warehouse are its namespace.
func (f format) nameOf(root, folder string) (name schema.Name) {
	absolute, err := filepath.Abs(folder)
	if err != nil || filepath.Base(absolute) != f.folder {
		return name
	}
	table := filepath.Dir(absolute)
	levels := []string{filepath.Base(filepath.Dir(table))}
	if below, err := filepath.Rel(root, filepath.Dir(filepath.Dir(folder))); root != "" && err == nil && !strings.HasPrefix(below, ".") {
		levels = strings.Split(filepath.ToSlash(below), "/")
	}
	for i := range levels {
		levels[i] = strings.TrimSuffix(levels[i], ".db")
	}
	return schema.Name{Schema: strings.Join(levels, "."), Name: filepath.Base(table)}
}

func readFile(engine schema.Engine, file string, name schema.Name) (t *schema.Table, err error) {
	in, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	base, _, _ := strings.Cut(filepath.Base(file), ".")
	if engine == schema.Paimon {
		var s paimonSchema
		name.Name = cmp.Or(name.Name, base)
		if err = decode(in, &s); err == nil {
			t, err = s.table(name)
		}
	} else {
		var m icebergMetadata
		if err = decode(in, &m); err == nil {
			name.Name = cmp.Or(name.Name, strings.Trim(path.Base(m.Location), "./"), base)
			t, err = m.table(name)
		}
	}
	if err == nil {
		t.Location.File = file
	}
	return t, err
}
