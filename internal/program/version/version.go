// Package version names this release.
package version

// release is replaced at link time when archives are built.
var release = "0.1.0"

// String returns the release's number.
func String() string { return release }
