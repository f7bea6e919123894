package ddl

import "github.com/driftcheck/driftcheck/internal/change"

// codeMemory is what procedural code keeps from one statement of a script to the next.
type codeMemory struct {
	// editor holds the tables so far, against which guards are decided. It is nil where no catalog is being built.
	editor *change.Editor
}
