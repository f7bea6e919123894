package ddl

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

// fileUse is how a file has been read so far.
type fileUse struct {
	// alone is set if it was read by itself, as the files of a folder are.
	alone bool
	open  bool
	runs  int
}

// ReadFile reads a file, unless another has already included it.
func (s *Script) ReadFile(name string) error {
	use := s.useOf(name)
	if use.runs > 0 {
		return nil
	}
	use.alone = true
	return s.runFile(name, use)
}

func (s *Script) useOf(name string) *fileUse {
	path := filepath.Clean(name)
	if s.uses == nil {
		s.uses = map[string]*fileUse{}
	}
	if s.uses[path] == nil {
		s.uses[path] = &fileUse{}
	}
	return s.uses[path]
}

func (s *Script) runFile(name string, use *fileUse) error {
	file, err := s.Files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()

	use.runs++
	use.open = true
	defer func() { use.open = false }()
	return s.Read(name, textfile.Decode(s.Files, name, file))
}

// include runs a file each time that it is named, since the schema or the variables may differ.
func (s *Script) include(command *Command, where schema.Location) error {
	if s.depth > maxIncludeDepth {
		return fmt.Errorf("%s: includes are nested deeper than the limit of %d", where, maxIncludeDepth)
	}
	if s.run.written[withoutExtension(command.Name)] {
		return s.fault(where, fmt.Errorf("it runs %s, which the script itself writes, so its text cannot be known; "+
			"read the database live", command.Name))
	}

	path, found := s.find(command, filepath.Dir(where.File))
	if !found {
		return s.missInclude(command.Name, where)
	}

	switch use := s.useOf(path); {
	case use.alone, use.open:
		return nil
	case use.runs >= maxRunsOfFile:
		return fmt.Errorf("%s: %s is run more often than the limit of %d times", where, command.Name, maxRunsOfFile)
	default:
		return s.runFile(path, use)
	}
}

// missInclude handles a file that is not where a script says. The master script of an
// export names its files by their full paths on the machine that it was made on.
func (s *Script) missInclude(name string, where schema.Location) error {
	moved := s.movedTo(filepath.Dir(where.File), name)
	switch {
	case moved == "":
		s.Missing(name, where)
	case !s.useOf(where.File).alone:
		return s.fault(where, fmt.Errorf("it runs %s, which was not found; this script's folder has a file of that name, "+
			"so give the folder in place of the script", name))
	case filepath.Ext(moved) != ".sql": // as Toad's .trg and .vw, which are not read with the rest of the folder
		s.afterFolder = append(s.afterFolder, moved)
	}
	return nil
}

var windowsPath = regexp.MustCompile(`^[A-Za-z]:[\\/]`)

// FinishFolder reads the files that only a master script names. They come last, since they hold what rests on tables.
func (s *Script) FinishFolder() error {
	for _, name := range s.afterFolder {
		if err := s.ReadFile(name); err != nil {
			return err
		}
	}
	s.afterFolder = nil
	return nil
}

// movedTo finds the file inside the folder whose path a full Windows path ends with, or gives "".
func (s *Script) movedTo(folder, name string) string {
	if s.Files == nil || !windowsPath.MatchString(name) {
		return ""
	}
	parts := strings.Split(localPath(name), string(filepath.Separator))
	for first := 1; first < len(parts); first++ {
		tail := filepath.Join(parts[first:]...)
		if path := filepath.Join(folder, tail); filepath.IsLocal(tail) && s.isFile(path) {
			return path
		}
	}
	return ""
}

func (s *Script) isFile(path string) bool {
	info, err := fs.Stat(s.Files, path)
	return err == nil && info.Mode().IsRegular()
}

func withoutExtension(name string) string {
	return strings.TrimSuffix(filepath.Clean(name), ".sql")
}

// find looks for an included file. Where the client was started is not known: most
// likely in the folder of the first script, else in that of the including one, or in ours.
func (s *Script) find(command *Command, ownFolder string) (path string, found bool) {
	if s.Files == nil {
		return "", false
	}

	local := localPath(command.Name)
	folders := []string{s.run.folder, ownFolder, ""}
	if command.Beside {
		folders = []string{ownFolder, s.run.folder, ""}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, local)
		for _, path := range []string{path, path + ".sql"} {
			if s.isFile(path) {
				return path, true
			}
		}
	}
	return "", false
}

func localPath(name string) string { return filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")) }

func (s *Script) changeFolder(name string) {
	if local := localPath(name); filepath.IsAbs(local) {
		s.run.folder = local
	} else {
		s.run.folder = filepath.Join(s.run.folder, local)
	}
}
