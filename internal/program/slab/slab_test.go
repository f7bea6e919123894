package slab

import (
	"slices"
	"testing"
)

func TestSlicesDoNotOverlap(t *testing.T) {
	var slab Of[int]
	var got, want [][]int
	for n := range 300 {
		room := n % 40
		// Every other slice gets one more item than was asked for, which must not reach the next slice.
		items := slices.Repeat([]int{n}, room+n%2)
		got = append(got, append(slab.Make(room), items...))
		want = append(want, items)
	}

	for n := range got {
		if !slices.Equal(got[n], want[n]) {
			t.Fatalf("slice %d holds %v", n, got[n])
		}
	}
}

func TestManySlicesTakeFewAllocations(t *testing.T) {
	allocations := testing.AllocsPerRun(1, func() {
		var slab Of[int]
		for range 1000 {
			slab.Make(20)
		}
	})
	if allocations > 20 {
		t.Errorf("1000 slices took %.0f allocations", allocations)
	}
}
