// Package limited reads an input whole, up to a size that docs/limits.md states.
package limited

import (
	"fmt"
	"io"
)

// MiB is a limit.
type MiB int

// The limits.
const (
	// WholeFile is for a file of settings, a transcript, a saved status, and all the replies of one pipeline.
	WholeFile MiB = 64
	// Reply is for a reply over HTTP, and for a lake's metadata once it is unpacked.
	Reply MiB = 128
	// Collected is for the output of a collect script.
	Collected MiB = 384
)

// Bytes is the most that the limit allows.
func (m MiB) Bytes() int { return int(m) << 20 }

// Error makes a limit the error for passing it.
func (m MiB) Error() string { return fmt.Sprintf("it is larger than the limit of %d MiB", int(m)) }

// ReadAll reads to the end, or fails with the limit as its error.
func ReadAll(r io.Reader, limit MiB) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit.Bytes())+1))
	if len(data) > limit.Bytes() {
		return nil, limit
	}
	return data, err
}
