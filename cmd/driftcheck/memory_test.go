package main

import "testing"

func TestTheHeapGrowsFasterOnlyWhileLittleIsGarbage(t *testing.T) {
	const mib = 1 << 20
	before := heap{200 * mib, 300 * mib}
	for now, want := range map[heap]int{
		{300 * mib, 400 * mib}: mostGrowth,
		{250 * mib, 400 * mib}: 2 * garbageShare,
		{150 * mib, 400 * mib}: garbageShare,
		{100 * mib, 301 * mib}: garbageShare,
	} {
		if got := growth(before, now); got != want {
			t.Errorf("%v: %d, not %d", now, got, want)
		}
	}
}
