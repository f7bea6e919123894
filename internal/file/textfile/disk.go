package textfile

import (
	"io/fs"
	"os"
)

// Disk opens files by the paths that users type: absolute, or relative to the
// working folder, with ".." allowed. os.DirFS refuses both.
type Disk struct{}

// Open implements fs.FS.
func (Disk) Open(name string) (fs.File, error) { return os.Open(name) }
