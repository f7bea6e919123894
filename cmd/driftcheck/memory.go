package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector suits a program that keeps nearly all that it allocates. Collecting early would only mark
// the same catalog again and again, so the first collection waits for about 130 MiB. Later ones come soon.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(3200) // of the runtime's first goal, 4 MiB
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, 40)
}
