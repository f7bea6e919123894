package configfile

import (
	"errors"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/option"
)

func TestCleanYAML(t *testing.T) {
	if got := CleanYAML("a: 1\n \t\nb: \"x\ty\"\n"); got != "a: 1\n\nb: \"x\ty\"\n" {
		t.Errorf("got %q", got)
	}
}

func TestInvalid(t *testing.T) {
	tests := []struct {
		text, decoder string
		format        Format
		want          string
	}{
		{decoder: "near secret", format: JSON, want: "f: this is not a job in valid JSON; correct it there"},
		{decoder: "Line 3: secret", format: Properties, want: "f:3: this is not a job in valid properties; correct it there"},
		{text: "a:\n\tb: 1", decoder: "yaml: line 2: x", format: YAML, want: "f:2: this is not a job in valid YAML; indent it with spaces, not tabs"},
		{
			text:   "a: *\n\t\n",
			format: YAML,
			want:   "f: this is not a job in valid YAML; check the indentation, and quote a value that starts with * or has a colon",
		},
	}
	for _, test := range tests {
		err := Invalid(pipeline.File{Name: "f", Text: test.text}, LineOf(errors.New(test.decoder)), "a job", test.format)
		if err.Error() != test.want {
			t.Errorf("got %q, want %q", err, test.want)
		}
	}
}

func TestLocate(t *testing.T) {
	cause := errors.New("wrong")
	if err := Locate("c.json", cause); err.Error() != "c.json: wrong" || !errors.Is(err, cause) {
		t.Errorf("in a file: %v", err)
	}
	if err := Locate("", cause); err.Error() != "Pipeline.Settings: wrong" || option.WithFlags(err) != "--set: wrong" {
		t.Errorf("in the settings: %v", err)
	}
}
