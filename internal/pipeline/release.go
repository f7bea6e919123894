package pipeline

import (
	"cmp"
	"fmt"
)

// Release is a version of a product. The zero value stands for the newest.
type Release struct{ Major, Minor int }

// Release reads the setting "version", which driftcheck has for the products whose files do not state one.
func (s Settings) Release() (Release, error) {
	var release Release
	if !s.Has("version") {
		return release, nil
	}
	if _, err := fmt.Sscanf(s["version"], "%d.%d", &release.Major, &release.Minor); err != nil {
		return release, fmt.Errorf("version cannot be %.40q; write it as in 3.5", s["version"])
	}
	return release, nil
}

// IsKnown reports whether a release was stated.
func (r Release) IsKnown() bool { return r != Release{} }

// Before reports whether the release is known to be older than another.
func (r Release) Before(other Release) bool {
	return r.IsKnown() && cmp.Or(r.Major-other.Major, r.Minor-other.Minor) < 0
}

func (r Release) String() string { return fmt.Sprintf("%d.%d", r.Major, r.Minor) }
