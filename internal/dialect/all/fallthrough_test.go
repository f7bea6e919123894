package all

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

const invented = "frobnicate"

// TestNoWordFallsThrough puts an invented word at each blank of each sample, and at its end. The statement must then be
// refused. A sample has a ~ in place of each blank where any word may stand, as in an expression or before a name.
func TestNoWordFallsThrough(t *testing.T) {
	for _, d := range All {
		t.Run(string(d.Engine), func(t *testing.T) {
			for _, sample := range readSamples(t, d.Family) {
				if err := firstFault(t, d.Syntax, sample); err != nil {
					t.Errorf("%s\nis refused: %v", sample, err)
					continue
				}
				for _, spoiled := range withInventedWord(sample) {
					if firstFault(t, d.Syntax, spoiled) == nil {
						before, after, _ := strings.Cut(spoiled, invented)
						t.Errorf("a word is read in silence in %.30s..., before %.40q", before, after)
					}
				}
			}
		})
	}
}

// readSamples returns the statements of a family of engines, which blank lines part in its file.
func readSamples(t *testing.T, family schema.Engine) []string {
	t.Helper()
	if family == schema.Doris {
		family = schema.StarRocks // they have one grammar
	}
	text, err := os.ReadFile(filepath.Join("testdata", "statements", string(family)+".txt"))
	if err != nil {
		t.Fatal(err)
	}

	var samples []string
	for paragraph := range strings.SplitSeq(string(text), "\n\n") {
		samples = append(samples, strings.Join(strings.Fields(paragraph), " "))
	}
	return samples
}

func withInventedWord(sample string) []string {
	words := strings.Fields(sample)
	var spoiled []string
	for at := range len(words) + 1 {
		spoiled = append(spoiled, strings.Join(slices.Insert(slices.Clone(words), at, invented), " "))
	}
	return spoiled
}

func firstFault(t *testing.T, syntax *ddl.Syntax, sample string) error {
	t.Helper()
	var fault error
	script := ddl.Script{
		Syntax: syntax,
		Each: func(s change.Statement) error {
			if fault == nil {
				fault = s.Err
			}
			return nil
		},
	}
	text := strings.ReplaceAll(sample, "~", " ") + ";"
	if err := script.Read("sample.sql", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	return fault
}
