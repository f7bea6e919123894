package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallHeap is collected late, and then often: that costs little and keeps the peak low.
	smallHeap = 128 << 20
	// These are percentages of the live heap: the garbage that may lie about, and the most that it may grow by.
	garbageShare, mostGrowth = 40, 150
)

// heap is the bytes that were live at a collection, and those allocated until then.
type heap struct{ live, allocated float64 }

// tuneCollector suits a program that keeps most of what it allocates, where the
// runtime's default would only mark the same catalog again and again.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(100 * smallHeap / (4 << 20)) // of the runtime's first goal
		afterCollection(heap{})
	}
}

func afterCollection(before heap) {
	runtime.AddCleanup(new([64]byte), func(before heap) {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(samples)
		now := heap{float64(samples[0].Value.Uint64()), float64(samples[1].Value.Uint64())}
		debug.SetGCPercent(growth(before, now))
		afterCollection(now)
	}, before)
}

// growth is how far the heap can grow before its share of garbage is reached, at the recent rate.
func growth(before, now heap) int {
	if now.live < smallHeap || now.allocated <= before.allocated {
		return garbageShare
	}
	wasted := 1 - (now.live-before.live)/(now.allocated-before.allocated)
	return int(max(garbageShare/max(wasted, 1.0*garbageShare/mostGrowth), garbageShare))
}
