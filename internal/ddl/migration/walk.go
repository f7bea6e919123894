package migration

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// walker finds the files below a folder. It follows links, and enters no folder twice.
type walker struct {
	*folder
	// entered is keyed by the time of change, since folders can only be compared in pairs.
	entered map[int64][]fs.FileInfo
	// links wait until the real folders are done, so that those keep their own names.
	links []string
}

func (f *folder) walk() error {
	w := &walker{folder: f, entered: map[int64][]fs.FileInfo{}}
	if err := w.enter("."); err != nil {
		return err
	}
	for i := 0; i < len(w.links); i++ {
		if err := w.follow(w.links[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) enter(dir string) error {
	info, err := fs.Stat(w.disk, w.pathOf(dir))
	if err != nil {
		return err
	}
	changed := info.ModTime().UnixNano()
	isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
	// Folders from an archive may all have one time, so only those behind links are looked up.
	if len(w.links) > 0 && slices.ContainsFunc(w.entered[changed], isSame) {
		w.note("a second way into a folder", dir)
		return nil
	}
	w.entered[changed] = append(w.entered[changed], info)

	entries, err := fs.ReadDir(w.disk, w.pathOf(dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := w.visit(path.Join(dir, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(name string, entry fs.DirEntry) error {
	switch {
	case versionControl.MatchString(entry.Name()):
	case isHidden(entry.Name()):
		w.note("hidden", name)
	case entry.Type()&fs.ModeSymlink != 0:
		w.links = append(w.links, name)
	case entry.IsDir():
		return w.enter(name)
	default:
		w.files = append(w.files, newFile(name))
	}
	return nil
}

func (w *walker) follow(link string) error {
	info, err := fs.Stat(w.disk, w.pathOf(link))
	switch {
	case err == nil && info.IsDir():
		return w.enter(link)
	case err != nil && path.Ext(link) == "":
		where := schema.Location{File: w.pathOf(link)}
		w.addGap(where, "this link leads nowhere, and may stand for a folder of scripts; mend or remove it")
	default:
		w.files = append(w.files, newFile(link))
	}
	return nil
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }
