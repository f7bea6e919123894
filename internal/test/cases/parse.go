package cases

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const extension = ".cases"

var fileHeader = regexp.MustCompile(`^-- (\S+)(?: \((.*)\))? --$`)

// All returns the cases of every subject.
func All(t testing.TB) []*Case {
	t.Helper()
	return load(t, "*")
}

// Of returns the cases of one file, which is named without its extension.
func Of(t testing.TB, subject, stem string) []*Case {
	t.Helper()
	return slices.DeleteFunc(load(t, subject), func(c *Case) bool { return !strings.HasPrefix(c.Name, stem+"/") })
}

// load returns the cases of the subjects that match a pattern. It fails if there are none.
func load(t testing.TB, subjects string) []*Case {
	t.Helper()
	pattern := Path("fixtures", "cases", subjects, "*"+extension)
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}

	var all []*Case
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		parsed, err := parse(path, string(text))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, parsed...)
	}

	if len(all) == 0 {
		t.Fatalf("there are no cases in %s", pattern)
	}
	return all
}

// parser reads one file of cases, a line at a time.
type parser struct {
	subject string
	stem    string
	cases   []*Case
}

func parse(path, text string) ([]*Case, error) {
	p := parser{
		subject: filepath.Base(filepath.Dir(path)),
		stem:    strings.TrimSuffix(filepath.Base(path), extension),
	}
	for i, line := range strings.Split(text, "\n") {
		position := fmt.Sprintf("%s/%s%s:%d", p.subject, p.stem, extension, i+1)
		if err := p.addLine(line, position); err != nil {
			return nil, fmt.Errorf("%s: %w", position, err)
		}
	}
	return p.cases, nil
}

func (p *parser) addLine(line, position string) error {
	word, rest, _ := strings.Cut(line, " ")
	if word == "===" {
		return p.startCase(rest)
	}

	isRemark := line == "" || strings.HasPrefix(line, "#")
	if len(p.cases) == 0 {
		if isRemark {
			return nil
		}
		return errors.New("this line belongs to no case")
	}

	current := p.cases[len(p.cases)-1]
	header := fileHeader.FindStringSubmatch(line)
	switch {
	case header != nil:
		return current.startFile(header[1], strings.Fields(header[2]))
	case len(current.Files) > 0:
		file := current.Files[len(current.Files)-1]
		file.Lines = append(file.Lines, line)
	case isRemark:
	case word == "$":
		current.Runs = append(current.Runs, &Command{Line: rest})
	case len(current.Runs) == 0:
		return errors.New("this check follows no run")
	default:
		run := current.Runs[len(current.Runs)-1]
		run.directives = append(run.directives, directive{word: word, rest: strings.TrimSpace(rest), position: position})
	}
	return nil
}

func (p *parser) startCase(name string) error {
	name = p.stem + "/" + name
	if slices.ContainsFunc(p.cases, func(c *Case) bool { return c.Name == name }) {
		return fmt.Errorf("there are two cases named %s", name)
	}
	p.cases = append(p.cases, &Case{Subject: p.subject, Name: name})
	return nil
}

func (c *Case) startFile(name string, options []string) error {
	if c.File(name) != nil {
		return fmt.Errorf("the case has two files named %s", name)
	}
	c.Files = append(c.Files, &File{Name: name, Options: options})
	return nil
}
