package textfile

import (
	"io/fs"
	"os"

	"github.com/driftcheck/driftcheck/internal/file/opened"
)

// Disk opens files by the paths that users type: absolute, or relative to the
// working folder, with ".." allowed. os.DirFS refuses both.
type Disk struct{}

// Open implements fs.FS.
func (Disk) Open(name string) (fs.File, error) {
	file, err := opened.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat implements fs.StatFS. It does not open the file, which for a named pipe would use up its writer.
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// ReadDir implements fs.ReadDirFS.
func (Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
