// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

const (
	// newFileMode is narrowed by the umask, as for any new file.
	newFileMode = 0o666
	// randomLetters keep two writers of one file apart.
	randomLetters = 8
)

// Write replaces the file with what write produces. On any failure, or a kill,
// the old content stays.
func Write(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	if err == nil || IsClosedPipe(err) {
		return err
	}

	// The temporary file's name would only confuse.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// The errors with which Windows ends a write to a pipe that has no reader.
const (
	windowsBrokenPipe syscall.Errno = 109
	windowsNoData     syscall.Errno = 232
)

// IsClosedPipe reports whether a write failed because its reader has gone.
func IsClosedPipe(err error) bool {
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}

	// A symbolic link stays, and the file behind it is replaced.
	path = followLinks(path)

	temporary, err := createBeside(path)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	defer temporary.Close()

	if exists {
		if err := temporary.Chmod(old.Mode().Perm()); err != nil {
			return err
		}
	}
	if err := fill(temporary, write); err != nil {
		return err
	}
	if err := temporary.Sync(); err != nil {
		return err
	}
	if err := temporary.Close(); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

// writeInPlace is for a device or a pipe, such as /dev/stdout, which must not be renamed over.
func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()

	if err := fill(file, write); err != nil {
		return err
	}
	return file.Close()
}

// createBeside makes a hidden file in the same folder, since a rename cannot cross file systems.
func createBeside(path string) (*os.File, error) {
	name := fmt.Sprintf(".%s.%s.tmp", filepath.Base(path), rand.Text()[:randomLetters])
	return os.OpenFile(filepath.Join(filepath.Dir(path), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, newFileMode)
}

func fill(file *os.File, write func(io.Writer) error) error {
	out := bufio.NewWriter(file)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}
