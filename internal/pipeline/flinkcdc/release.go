package flinkcdc

import (
	"fmt"
)

// release is a version of Flink CDC.
type release struct{ major, minor int }

// The releases in which something changed.
var (
	lenientByDefault       = release{major: 3, minor: 2}
	starRocksAltersColumns = release{major: 3, minor: 6}
)

// runsBefore reports whether the job is said to run an older release. Without a version, it is the newest.
func (j *job) runsBefore(other release) bool {
	var own release
	if _, err := fmt.Sscanf(j.settings["version"], "%d.%d", &own.major, &own.minor); err != nil {
		return false
	}
	if own.major != other.major {
		return own.major < other.major
	}
	return own.minor < other.minor
}
