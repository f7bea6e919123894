// Package opened tells whether the process has read a given file, so that it is not written over.
//
// All code that reads a user's file opens it here, or through textfile.Disk, which does. Files are known
// by their identity and not by a path, so links and other spellings make no difference.
// With no [Watch], as in a program that uses driftcheck as a library, nothing is recorded.
package opened

import (
	"io/fs"
	"os"
	"slices"
	"sync"
)

// The watches belong to the process, since a reader of option files, say, knows nothing of the run that it serves.
var (
	mutex   sync.Mutex
	watches []*Watch
)

// Watch waits for one file to be read.
type Watch struct {
	file   fs.FileInfo
	readAs string
}

// Start begins to watch a path. Only a regular file that exists has content to lose.
func Start(path string) *Watch {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return &Watch{}
	}

	mutex.Lock()
	defer mutex.Unlock()
	watch := &Watch{file: info}
	watches = append(watches, watch)
	return watch
}

// Stop ends the watch.
func (w *Watch) Stop() {
	mutex.Lock()
	defer mutex.Unlock()
	watches = slices.DeleteFunc(watches, func(other *Watch) bool { return other == w })
}

// ReadAs returns the name by which the file was read, or "" if it was not.
func (w *Watch) ReadAs() string {
	mutex.Lock()
	defer mutex.Unlock()
	return w.readAs
}

// Open is os.Open.
func Open(path string) (*os.File, error) {
	Note(path)
	return os.Open(path)
}

// ReadFile is os.ReadFile.
func ReadFile(path string) ([]byte, error) {
	Note(path)
	return os.ReadFile(path)
}

// Note records a file that other code reads, such as a driver.
func Note(path string) {
	record(path, func() (fs.FileInfo, error) { return os.Stat(path) })
}

// NoteFile records a file that is open already, such as standard input.
func NoteFile(name string, file fs.File) { record(name, file.Stat) }

func record(name string, stat func() (fs.FileInfo, error)) {
	mutex.Lock()
	defer mutex.Unlock()
	if len(watches) == 0 {
		return
	}

	info, err := stat()
	if err != nil {
		return // what is not there is not read
	}
	for _, watch := range watches {
		if os.SameFile(watch.file, info) {
			watch.readAs = name
		}
	}
}
