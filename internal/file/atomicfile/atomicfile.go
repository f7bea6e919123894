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
)

// Write replaces the file with what write produces. On any failure, or a kill,
// the old content stays.
func Write(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		// The temporary file's name would only confuse.
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	old, statErr := os.Stat(path)
	if statErr == nil && !old.Mode().IsRegular() {
		// A device or a pipe, such as /dev/stdout, must not be renamed over.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file, write), file.Close())
	}
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	temporary := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8]+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	if statErr == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err := errors.Join(err, fill(file, write), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func fill(file *os.File, write func(io.Writer) error) error {
	out := bufio.NewWriter(file)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}
