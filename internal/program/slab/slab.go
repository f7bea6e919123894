// Package slab cuts many small slices from a few large ones. The runtime would round each up, which
// costs a sixth of the memory that a catalog's columns take.
package slab

// Of hands out slices of T. The zero value is ready.
type Of[T any] struct {
	free []T
	used int
}

// Make returns an empty slice with room for n items.
func (s *Of[T]) Make(n int) []T {
	const largest = 4096
	if n > len(s.free) {
		s.free = make([]T, max(n, min(s.used, largest)/max(n, 1)*n)) // a small catalog gets small blocks
	}
	cut := s.free[:0:n]
	s.free, s.used = s.free[n:], s.used+n
	return cut
}
