package lake

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

// metadataFile is one version of a table's metadata.
type metadataFile struct {
	path    string
	version int
	// namedByCatalog means that the file may be left from a commit that the catalog refused.
	namedByCatalog bool
}

// currentFile picks the file that describes the table as it is now. Its path is "" if the folder has none.
func (f format) currentFile(files fs.FS, folder string) (metadataFile, error) {
	entries, err := fs.ReadDir(files, folder)
	// Most folders have no such child.
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return metadataFile{}, nil
	}
	if err != nil {
		return metadataFile{}, err
	}

	commitGroup := f.fileName.SubexpIndex("commit")
	var versions []metadataFile
	for _, entry := range entries {
		match := f.fileName.FindStringSubmatch(entry.Name())
		if match == nil {
			continue
		}
		if version, err := strconv.Atoi(match[f.fileName.SubexpIndex("version")]); err == nil {
			file := metadataFile{path: filepath.Join(folder, entry.Name()), version: version}
			file.namedByCatalog = commitGroup >= 0 && match[commitGroup] != ""
			versions = append(versions, file)
		}
	}
	if len(versions) == 0 {
		return metadataFile{}, nil
	}
	slices.SortStableFunc(versions, func(a, b metadataFile) int { return cmp.Compare(b.version, a.version) })
	if !versions[0].namedByCatalog {
		return versions[0], nil
	}
	return ofNewestTable(files, endsOfSeries(versions)), nil
}

// mostSeries bounds the files that are read to find a table's newest.
const mostSeries = 20

// endsOfSeries takes files with the highest version first, and returns those at which a table's numbers may end.
// A catalog numbers from 0 again for a table that is made anew, and the dropped one's files can stay.
func endsOfSeries(versions []metadataFile) []metadataFile {
	count := map[int]int{}
	for _, file := range versions {
		count[file.version]++
	}
	ends := slices.DeleteFunc(slices.Clone(versions), func(file metadataFile) bool {
		return count[file.version] <= count[file.version+1]
	})
	return ends[:min(len(ends), mostSeries)]
}

// ofNewestTable returns the first file, unless another is of another table that was changed later.
func ofNewestTable(files fs.FS, candidates []metadataFile) metadataFile {
	current := candidates[0]
	if len(candidates) == 1 {
		return current
	}
	newest, isRead := readStamp(files, current.path)
	for _, other := range candidates[1:] {
		if stamp, _ := readStamp(files, other.path); isRead && stamp.Table != newest.Table && stamp.Updated > newest.Updated {
			current = other
			newest = stamp
		}
	}
	return current
}

// stamp says which table a file of Iceberg's is of, and when it was written.
type stamp struct {
	Table   string `json:"table-uuid"`
	Updated int64  `json:"last-updated-ms"`
}

func readStamp(files fs.FS, name string) (s stamp, isRead bool) {
	file, err := files.Open(name)
	if err != nil {
		return stamp{}, false
	}
	defer file.Close()
	err = decode(textfile.Decode(files, name, file), &s)
	return s, err == nil
}
