package cases

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// Case is some files, and the runs of the program that are made among them in order.
type Case struct {
	// Subject is the case's folder in fixtures/cases.
	Subject string
	// Name is the stem of the case's file, a slash, and the name that the case has there.
	Name  string
	Runs  []*Command
	Files []*File
}

// Command is one run of the program.
type Command struct {
	// Line is the arguments as the case writes them.
	Line string

	directives []directive
}

// directive is a line below a command, before it is compiled into a check.
type directive struct {
	word string
	rest string
	// position is the file and line.
	position string
}

func (d directive) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %s %s", d.position, d.word, d.rest))
}

// File is an input of a case.
type File struct {
	Name string
	// Options name an encoding and a kind of line end.
	Options []string
	Lines   []string
}

// portPlaceholder stands in a command for the result of [HangUpPort].
const portPlaceholder = "{port}"

var shellWord = regexp.MustCompile(`(?:'[^']*'|[^\s'])+`)

// Words splits a command line at white space that is not in single quotes.
func Words(line string) []string {
	words := shellWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "'", "")
	}
	return words
}

// Args returns the command's arguments, with the given port in place of {port}.
// They lack the --format json that [Run] adds where a check needs the report.
func (c *Command) Args(port string) []string {
	return Words(strings.ReplaceAll(c.Line, portPlaceholder, port))
}

// NeedsPort reports whether a run of the case connects to [HangUpPort].
func (c *Case) NeedsPort() bool {
	return slices.ContainsFunc(c.Runs, func(run *Command) bool {
		return strings.Contains(run.Line, portPlaceholder)
	})
}

// File returns the case's file of that name, or nil.
func (c *Case) File(name string) *File {
	for _, file := range c.Files {
		if file.Name == name {
			return file
		}
	}
	return nil
}

// WriteFiles writes all the case's files below a folder.
func (c *Case) WriteFiles(t testing.TB, folder string) {
	t.Helper()
	for _, file := range c.Files {
		file.Write(t, folder)
	}
}

// mentions reports whether a name is a whole word in the case's inputs: the text of a file,
// its folder, which names a table in a lake, or the value of a --set.
func (c *Case) mentions(name string) bool {
	var inputs []string
	for _, file := range c.Files {
		inputs = append(inputs, filepath.Dir(file.Name), file.Text())
	}
	for _, run := range c.Runs {
		args := Words(run.Line)
		for i := 1; i < len(args); i++ {
			if args[i-1] == "--set" {
				inputs = append(inputs, args[i])
			}
		}
	}

	word := regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(name) + `($|[^\pL\pN_])`)
	return slices.ContainsFunc(inputs, word.MatchString)
}

var lineEnds = map[string]string{
	"crlf": "\r\n",
	"cr":   "\r",
}

var encodings = map[string]encoding.Encoding{
	"gbk":       simplifiedchinese.GBK,
	"cp1252":    charmap.Windows1252,
	"utf-8-sig": unicode.UTF8BOM,
	"utf-16":    unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"utf-16-be": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// Text returns the file as UTF-8 with Unix line ends, without blank lines around it.
func (f *File) Text() string {
	return strings.Trim(strings.Join(f.Lines, "\n"), "\n") + "\n"
}

// encode returns the file's bytes as its options ask.
func (f *File) encode() ([]byte, error) {
	text := f.Text()
	charset := encoding.Nop
	for _, option := range f.Options {
		switch {
		case lineEnds[option] != "":
			text = strings.ReplaceAll(text, "\n", lineEnds[option])
		case encodings[option] != nil:
			charset = encodings[option]
		default:
			return nil, fmt.Errorf("unknown option %q", option)
		}
	}
	return charset.NewEncoder().Bytes([]byte(text))
}

// Write writes the file below a folder.
func (f *File) Write(t testing.TB, folder string) {
	t.Helper()
	data, err := f.encode()
	if err != nil {
		t.Fatalf("%s: %v", f.Name, err)
	}

	path := filepath.Join(folder, f.Name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}
