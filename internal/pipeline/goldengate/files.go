package goldengate

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/rest"
)

type fileKind uint8

const (
	unknownFile fileKind = iota
	parameterFile
	// globalsFile is GLOBALS, or the parameters of a program that moves no rows, such as Manager or DEFGEN.
	globalsFile
	definitionsFile
	transcriptFile
	// repliesFile holds replies of the REST API.
	repliesFile
)

// The lines by which a file is told.
var (
	processLine   = regexp.MustCompile(`(?im)^[ \t]*(EXTRACT|REPLICAT)[ \t]+[\w$#{}]+[ \t]*(--.*)?$`)
	statementLine = regexp.MustCompile(`(?im)^[ \t]*(TABLE|MAP)[ \t]+\S+\.\S`)
	globalsLine   = regexp.MustCompile(`(?im)^[ \t]*(GGSCHEMA|CHECKPOINTTABLE|NO_USE_TRAILDEFS|ALLOWNONVALIDATEDKEYS|` +
		`EXCLUDEWILDCARDOBJECTSONLY|NAMEMATCH\w+)\b`)
	otherProgramLine = regexp.MustCompile(`(?im)^[ \t]*(PORT[ \t]+\d|DEFSFILE\b)`)
	definitionLine   = regexp.MustCompile(`(?im)^[ \t]*Definition for table`)
	transcriptLine   = regexp.MustCompile(`(?im)` + trandataMarks + `|` + infoMarks + `|` + logdumpMarks)
)

const (
	trandataMarks = `supplemental (redo|transaction) log data|supplementally logged|Schema level supplemental`
	infoMarks     = `^\s*Program\s+Status\s+Group|^\s*(EXTRACT|REPLICAT)[ \t]+(RUNNING|STOPPED|ABENDED)[ \t]+\w|` +
		`(Last Started|Initialized)\s.*Status|>\s*INFO DISTPATH`
	logdumpMarks = `^\s*Hdr-Ind\s*:|Len\s+\d+\s+RBA`
)

// folderExtensions leaves out the reports, backups and included files that a folder also holds.
var folderExtensions = []string{".prm", ".def", ".defs", ".txt", ""}

// kindOf tells what a file is. One that was only found in a folder needs stronger signs than one that was named.
func kindOf(file pipeline.File) fileKind {
	extension := strings.ToLower(path.Ext(file.Name))
	wasNamed := !file.InFolder
	switch {
	case rest.Recognise(file.Text):
		return repliesFile
	case !wasNamed && !slices.Contains(folderExtensions, extension):
		return unknownFile
	case definitionLine.MatchString(file.Text):
		return definitionsFile
	case reportHeading.MatchString(file.Text) && processLine.MatchString(file.Text):
		return reportKind(wasNamed)
	case extension != ".prm" && transcriptLine.MatchString(file.Text):
		return transcriptFile
	case (wasNamed || extension == ".prm") && processLine.MatchString(file.Text):
		return parameterFile
	case strings.EqualFold(path.Base(file.Name), "GLOBALS"):
		return globalsFile
	case wasNamed && (globalsLine.MatchString(file.Text) || otherProgramLine.MatchString(file.Text)):
		return globalsFile
	case wasNamed && statementLine.MatchString(file.Text):
		return parameterFile
	default:
		return unknownFile
	}
}

// reportKind takes a process's report for its parameters only if the user has named it.
func reportKind(wasNamed bool) fileKind {
	if wasNamed {
		return parameterFile
	}
	return unknownFile
}

// findFile reads the file at a path that is written in the parameter file from. Paths start at the GoldenGate home,
// above dirprm; and a copied folder often has the file beside the one that names it.
func findFile(files fs.FS, from, written string) (pipeline.File, bool) {
	if files == nil {
		return pipeline.File{}, false
	}

	written = withSlashes(strings.Trim(written, `"'`))
	folder := path.Dir(withSlashes(from))
	home := path.Join(folder, "..")
	candidates := []string{
		path.Join(home, written),
		path.Join(folder, written),
		path.Join(home, path.Base(path.Dir(written)), path.Base(written)),
		path.Join(folder, path.Base(written)),
		path.Clean(written),
	}
	for _, name := range candidates {
		if info, err := fs.Stat(files, name); err == nil && info.Mode().IsRegular() {
			text, err := textfile.Read(files, name)
			return pipeline.File{Name: name, Text: textfile.PlainSpaces(text)}, err == nil
		}
	}
	return pipeline.File{}, false
}

func withSlashes(written string) string {
	return strings.ReplaceAll(written, `\`, "/")
}
