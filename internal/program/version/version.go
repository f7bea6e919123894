// Package version names this release.
package version

import (
	"regexp"
	"runtime/debug"
)

const (
	module = "github.com/driftcheck/driftcheck"
	// untagged is the number of a build that nothing else names.
	untagged = "0.1.0"
)

// release is set at link time when archives are built.
var release string

var releaseTag = regexp.MustCompile(`^v(\d+\.\d+\.\d+)$`)

// String returns the release's number. After `go install`, that is the tag which was installed.
func String() string {
	if release != "" {
		return release
	}
	if built, isKnown := debug.ReadBuildInfo(); isKnown && built.Main.Path == module {
		if tag := releaseTag.FindStringSubmatch(built.Main.Version); tag != nil {
			return tag[1]
		}
	}
	return untagged
}
