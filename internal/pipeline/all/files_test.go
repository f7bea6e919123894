package all

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// lockedDisk lists all its files, but refuses to open one.
type lockedDisk struct {
	files  fstest.MapFS
	locked string
}

func (d lockedDisk) Stat(name string) (fs.FileInfo, error) { return d.files.Stat(name) }

func (d lockedDisk) Open(name string) (fs.File, error) {
	if name == d.locked {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return d.files.Open(name)
}

// To pass over such a file could leave a process out of the check unnoticed.
func TestAnUnreadableFileInAFolderIsAnError(t *testing.T) {
	files := fstest.MapFS{
		"home/GLOBALS":        {Data: []byte("GGSCHEMA ogg\n")},
		"home/dirprm/ext.prm": {Data: []byte("EXTRACT ext\n")},
		"home/dirprm/rep.prm": {Data: []byte("REPLICAT rep\n")},
	}
	for locked := range files {
		_, _, err := identify("home", lockedDisk{files: files, locked: locked})
		if !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), locked) {
			t.Errorf("%s: got %v", locked, err)
		}
	}
}
