package all

import (
	"io/fs"
	"path"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// largestFile keeps out the programs and logs that a product's home also holds.
const largestFile = 8 << 20

// readInput returns a file, or the files of a folder and of the folders that products keep theirs in.
func readInput(input string, disk fs.FS) ([]pipeline.File, error) {
	if disk == nil {
		return nil, fs.ErrNotExist
	}
	info, err := fs.Stat(disk, input)
	if err != nil {
		return nil, err
	}

	if info.IsDir() {
		return readHome(input, disk)
	}
	text, err := textfile.Read(disk, input)
	if err != nil {
		return nil, err
	}
	return []pipeline.File{{Name: input, Text: textfile.PlainSpaces(text)}}, nil
}

func readHome(home string, disk fs.FS) ([]pipeline.File, error) {
	names, err := listFiles(home, disk)
	if err != nil {
		return nil, err
	}
	for _, product := range products {
		for _, folder := range product.Folders {
			more, _ := listFiles(path.Join(home, folder), disk) // most homes have no such folder
			names = append(names, more...)
		}
	}

	var files []pipeline.File
	for _, name := range names {
		text, err := textfile.Read(disk, name)
		if err != nil {
			return nil, err
		}
		files = append(files, pipeline.File{Name: name, Text: textfile.PlainSpaces(text), InFolder: true})
	}
	return files, nil
}

// listFiles returns the paths in a folder that could be configuration.
func listFiles(folder string, disk fs.FS) ([]string, error) {
	entries, err := fs.ReadDir(disk, folder)
	if err != nil {
		return nil, err
	}

	var names []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		name := path.Join(folder, entry.Name())
		info, err := fs.Stat(disk, name) // unlike the entry, this follows a link
		if err == nil && info.Mode().IsRegular() && info.Size() <= largestFile {
			names = append(names, name)
		}
	}
	return names, nil
}
