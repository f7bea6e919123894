package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetryDelay = 10 * time.Millisecond
	// mostLinks ends a loop of symbolic links.
	mostLinks = 40
)

// Lock keeps other processes that call it from the file, until unlock. The file need not exist.
//
// The file cannot carry the lock itself, since Write replaces it. So a hidden file beside it does, and is
// removed afterwards. The system frees the lock of a process that is killed, and the next one removes its file.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	target := followLinks(path)
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return func() {}, nil // a device keeps nothing that could be lost
	}

	lockPath := filepath.Join(filepath.Dir(target), "."+filepath.Base(target)+".lock")
	for {
		lock := flock.New(lockPath, flock.SetPermissions(newFileMode))
		if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			return nil, fmt.Errorf("cannot write %s: %w", path, err)
		}
		if isStillAtItsPath(lock) {
			return func() { release(lock) }, nil
		}
		lock.Close()
	}
}

// isStillAtItsPath is false if the last holder removed the file between its opening and its locking here.
func isStillAtItsPath(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func release(lock *flock.Flock) {
	// Windows removes no file that is open, so there the last process to want the lock removes it.
	if runtime.GOOS == "windows" {
		lock.Close()
	}
	os.Remove(lock.Path())
	lock.Close()
}

// followLinks returns the file that a path leads to, even one that is yet to be written.
func followLinks(path string) string {
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.EvalSymlinks(filepath.Dir(path)) // it exists, since the link is in it
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}
