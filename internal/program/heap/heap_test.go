package heap

import "testing"

func TestTheHeapGrowsFasterOnlyWhileLittleIsGarbage(t *testing.T) {
	const mib = 1 << 20
	last := sample{live: 200 * mib, allocated: 300 * mib}
	wanted := map[sample]int{
		{live: 300 * mib, allocated: 400 * mib}:     mostGrowth,
		{live: 250 * mib, allocated: 400 * mib}:     2 * garbageShare,
		{live: 150 * mib, allocated: 400 * mib}:     garbageShare,
		{live: 100 * mib, allocated: 301 * mib}:     garbageShare,
		{live: smallHeap / 3, allocated: 301 * mib}: 200,
	}
	for now, want := range wanted {
		if got := growth(last, now); got != want {
			t.Errorf("%v: %d, not %d", now, got, want)
		}
	}
}
