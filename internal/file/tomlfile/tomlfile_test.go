package tomlfile

import (
	"strings"
	"testing"
)

type document struct {
	Name string
	Tags []string
}

func TestErrorsGiveTheLineAndNotItsText(t *testing.T) {
	tooDeep := "f.toml:1: it is nested deeper than the limit of 1000"
	for text, want := range map[string]string{
		"\nname = hunter2":                          "f.toml:2: not valid TOML: expected value but found something else instead",
		"tags = 'hunter2'":                          "f.toml: line 1",
		"tags = " + strings.Repeat("[", maxDepth+1): tooDeep,
		strings.Repeat("a.", maxDepth+1) + "a = 1":  tooDeep,
		"tags = " + strings.Repeat("[\n", 2000):     "f.toml:1001: it is nested",
	} {
		_, err := Decode("f.toml", text, &document{})
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%.30q gives %v, want %q", text, err, want)
		}
	}
}

func TestBracketsInTextAreNoDepth(t *testing.T) {
	brackets := strings.Repeat("[.", maxDepth)
	var got document
	if _, err := Decode("f.toml", "name = '"+brackets+"' # "+brackets, &got); err != nil || got.Name != brackets {
		t.Errorf("got %.20q, %v", got.Name, err)
	}
}

func TestNoBreakSpaces(t *testing.T) {
	// An underscore stands for a no-break space.
	withSpaces := strings.NewReplacer("_", noBreakSpace).Replace
	for text, want := range map[string]string{
		`_name_=_"a_b"_`:                        "a_b",
		`name_= 'a_\'_`:                         `a_\`,
		`name = "a\"_b"_`:                       `a"_b`,
		"# it's_here\nname_= 'a_b'":             "a_b",
		"name = \"\"\"a\"_\n_b\"\"\"\"_#_\"\n_": "a\"_\n_b\"",
		"name = '''a'_\n_b'''_":                 "a'_\n_b",
	} {
		var got document
		if _, err := Decode("f.toml", withSpaces(text), &got); err != nil || got.Name != withSpaces(want) {
			t.Errorf("%q gives %q, %v", text, got.Name, err)
		}
	}
}
