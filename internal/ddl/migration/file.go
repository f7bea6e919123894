package migration

import (
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

// standInSuffix, after the whole name of a migration that is not SQL, names the file that has its DDL.
// The tools themselves pass over such a file.
const standInSuffix = ".ddl"

var (
	plainSuffix = regexp.MustCompile(`(?i)^\.(sql|ddl|pgsql|psql|plsql|mysql)$`)
	// packedSuffix has the formats that cannot be unpacked too, so that reading them says what to do.
	packedSuffix = regexp.MustCompile(`(?i)\.(gz|bz2|xz|zst|lz4|zip|7z|z)$`)
	codeSuffix   = regexp.MustCompile(`(?i)^\.(java|class|kts?|scala|groovy|clj|go|py|rb|[cm]?[jt]s|php|cs|rs|exs|pl|` +
		`sh|bash|ps1|bat|cmd|fizz|xml|ya?ml|tar|tgz|zip|dump|dmp|tm?pl|j2|erb)$`)
	// numbered matches the start of a name that has a place in a sequence. Alembic's have a hash.
	numbered       = regexp.MustCompile(`^([Vv]?\d+[._-]|[0-9a-f]{12}_|[Vv]ersion\d{8}|m\d{6,}_)`)
	leadingNumber  = regexp.MustCompile(`^[Vv]?\d+([._-]\d+)*`)
	versionControl = regexp.MustCompile(`^\.(git.*|svn|hg|keep|DS_Store)$`)
	// bookkeeping matches the tools' own files, which hold no DDL.
	bookkeeping = regexp.MustCompile(`^(sqitch\.conf|migration_lock\.toml|metadata\.toml|atlas\.sum|.*\.sql\.conf)$`)
)

// file is a name below the folder, taken apart.
type file struct {
	name string
	// dir is "." for the folder itself.
	dir string
	// stem is the last part of the name without its suffixes, and suffix the one that tells the language.
	stem     string
	suffix   string
	isScript bool
	// isPlanned is set when a plan has settled that the file runs.
	isPlanned bool
}

func newFile(name string) *file {
	base := path.Base(name)
	if unpacked := packedSuffix.ReplaceAllString(base, ""); path.Ext(unpacked) != "" {
		base = unpacked
	}

	suffix := path.Ext(base)
	_, isObject := rankOfSuffix[strings.ToLower(suffix)]
	return &file{
		name:     name,
		dir:      path.Dir(name),
		stem:     strings.TrimSuffix(base, suffix),
		suffix:   strings.ToLower(suffix),
		isScript: isObject || plainSuffix.MatchString(suffix),
	}
}

// IsScript says whether a file of this name may be read when its folder is.
func IsScript(name string) bool { return !isHidden(name) && newFile(name).isScript }

// folders returns the names of the folders that lead to the file.
func (f *file) folders() []string {
	if f.dir == "." {
		return nil
	}
	return strings.Split(f.dir, "/")
}

// number returns the version that the name starts with, or "".
func (f *file) number() string { return leadingNumber.FindString(f.stem) }

// isCode reports whether the file is a migration in another language than SQL.
func (f *file) isCode() bool {
	if !codeSuffix.MatchString(f.suffix) || strings.HasSuffix(f.name, "_test.go") {
		return false
	}
	isStepOfFolder := f.stem == "up" || strings.Contains(f.stem, "migration")
	inNumberedFolder := numbered.MatchString(path.Base(f.dir))
	return numbered.MatchString(path.Base(f.name)) || flywayName.MatchString(f.stem) || isStepOfFolder && inNumberedFolder
}

// keepMigrations leaves the scripts, the plans, and the code that nothing stands in for.
func (f *folder) keepMigrations() {
	exists := map[string]bool{}
	var kept []*file
	for _, file := range f.files {
		exists[file.name] = true
		if !bookkeeping.MatchString(path.Base(file.name)) {
			kept = append(kept, file)
		}
	}
	f.files = kept

	f.leaveOut("not SQL", func(file *file) bool {
		isUnread := file.isCode() && !exists[file.name+standInSuffix]
		return !file.isScript && !file.isPlan() && !isUnread
	})
	f.leaveOut("a packed copy", func(file *file) bool {
		unpacked := packedSuffix.ReplaceAllString(file.name, "")
		return unpacked != file.name && exists[unpacked]
	})
}

// startOf returns the first bytes of a file's text. It ignores errors, which reading it in full reports.
func (f *folder) startOf(file *file) string {
	const size = 4096
	stream, err := f.disk.Open(f.pathOf(file.name))
	if err != nil {
		return ""
	}
	defer stream.Close()

	text := textfile.Decode(nil, file.name, stream)
	start, _ := io.ReadAll(io.LimitReader(text, size))
	return string(start)
}

// leaveOutSchemaDump takes out the dump that dbmate keeps beside its migrations, which would make each table twice.
func (f *folder) leaveOutSchemaDump() {
	isDbmate := map[string]bool{}
	for _, file := range f.files {
		parent := path.Dir(file.dir)
		if _, isKnown := isDbmate[parent]; !isKnown && path.Base(file.dir) == "migrations" {
			isDbmate[parent] = strings.Contains(f.startOf(file), "migrate:up")
		}
	}
	f.leaveOut("dbmate's dump of its migrations", func(file *file) bool { return file.stem == "schema" && isDbmate[file.dir] })
}
