// Package slab cuts many small slices from a few large ones. The runtime would round each up, which
// costs a sixth of the memory that a catalog's columns take.
package slab

// largestBlock is in items.
const largestBlock = 4096

// Of hands out slices of T. The zero value is ready.
type Of[T any] struct {
	free []T
	used int
}

// Make returns an empty slice with room for n items.
func (s *Of[T]) Make(n int) []T {
	if n > len(s.free) {
		s.free = make([]T, s.blockSize(n))
	}

	cut := s.free[:0:n]
	s.free = s.free[n:]
	s.used += n
	return cut
}

// blockSize grows with use, so that a small catalog gets small blocks. It is a
// multiple of n, so that nothing is left over if the next slices are as long.
func (s *Of[T]) blockSize(n int) int {
	count := min(s.used, largestBlock) / n
	return max(count, 1) * n
}
