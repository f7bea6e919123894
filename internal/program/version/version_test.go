package version

import (
	"regexp"
	"testing"
)

func TestTheVersionIsSemantic(t *testing.T) {
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.]+)?$`).MatchString(String()) {
		t.Errorf("the version is %q", String())
	}
}
