// Package heap tunes the garbage collector for a program that keeps most of what it allocates.
//
// No one percentage serves. At the runtime's default of 100, the collector marks the same catalogs again and again while
// they are read. At 400, reading is as fast as here, but the garbage of a large report raises the peak by up to 77%.
// So while catalogs are read, the percentage follows the share of garbage that the last collection found.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// smallHeap is what the heap may always grow to. Collecting earlier would cost time, and not lower the peak.
	smallHeap = 60 << 20
	// runtimeFirstGoal is the heap at which the runtime first collects, at a percentage of 100.
	runtimeFirstGoal = 4 << 20

	// These are percentages of the live heap: the garbage that may lie about, and the most that it may grow by.
	garbageShare = 25
	mostGrowth   = 150
)

// sample is the bytes that were live at a collection, and those allocated until then.
type sample struct {
	live      float64
	allocated float64
}

// The collector is the process's own, so the state of its tuning is too.
var (
	tuning      sync.Mutex
	isReading   bool
	isStreaming bool
)

// Tune starts the tuning, unless the user has set GOGC.
func Tune() {
	if os.Getenv("GOGC") != "" {
		return
	}
	isReading = true
	debug.SetGCPercent(100 * smallHeap / runtimeFirstGoal)
	tuneAfterNextCollection(sample{})
}

// Settle says that the reading is over. What follows is mostly garbage, which the last collection cannot have foretold.
func Settle() {
	tuning.Lock()
	defer tuning.Unlock()
	if isReading && measure().live >= smallHeap {
		debug.SetGCPercent(garbageShare)
	}
	isReading = false
}

// Stream says that nearly all that follows is garbage, which is collected seldom, but before it takes much room.
func Stream() {
	const (
		growth   = 400
		mostRoom = 88 << 20
	)
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	tuning.Lock()
	isStreaming = true
	tuning.Unlock()
	runtime.GC()
	debug.SetGCPercent(growth)
	debug.SetMemoryLimit(2*int64(measure().live) + mostRoom)
}

// tuneAfterNextCollection drops an object, whose cleanup runs once it has been collected.
func tuneAfterNextCollection(last sample) {
	runtime.AddCleanup(new([64]byte), func(last sample) {
		tuning.Lock()
		defer tuning.Unlock()
		if isStreaming {
			return
		}
		now := measure()
		if !isReading {
			debug.SetGCPercent(leastGrowth(now))
		} else {
			debug.SetGCPercent(growth(last, now))
		}
		tuneAfterNextCollection(now)
	}, last)
}

func measure() sample {
	read := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(read)
	return sample{live: float64(read[0].Value.Uint64()), allocated: float64(read[1].Value.Uint64())}
}

// leastGrowth is the percentage that leaves room for the share of garbage, or else fills the small heap.
func leastGrowth(now sample) int {
	live := max(now.live, runtimeFirstGoal)
	return max(garbageShare, int(100*smallHeap/live)-100)
}

// growth is the percentage by which the heap can grow before its share of garbage is reached, at the recent rate.
func growth(last, now sample) int {
	if now.live < smallHeap || now.allocated <= last.allocated {
		return leastGrowth(now)
	}
	kept := (now.live - last.live) / (now.allocated - last.allocated)
	wasted := 1 - kept
	if wasted <= 0 {
		return mostGrowth
	}
	return int(min(max(garbageShare/wasted, garbageShare), mostGrowth))
}
