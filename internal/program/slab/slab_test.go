package slab

import (
	"slices"
	"testing"
)

func TestSlicesDoNotOverlap(t *testing.T) {
	var s Of[int]
	var all [][]int
	for n := range 300 {
		// One more than was asked for must not reach the next slice.
		all = append(all, append(s.Make(n%40), slices.Repeat([]int{n}, n%40+n%2)...))
	}
	for n, got := range all {
		if !slices.Equal(got, slices.Repeat([]int{n}, n%40+n%2)) {
			t.Fatalf("slice %d holds %v", n, got)
		}
	}
}
