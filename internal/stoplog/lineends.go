package stoplog

import "io"

// unixLineEnds turns CR LF and a lone CR into LF, in a stream that is too long to hold.
type unixLineEnds struct {
	text      io.Reader
	isAfterCR bool
}

// Read implements io.Reader.
func (u *unixLineEnds) Read(buffer []byte) (int, error) {
	count, err := u.text.Read(buffer)
	kept := buffer[:0]
	for _, c := range buffer[:count] {
		switch {
		case c == '\r':
			kept = append(kept, '\n')
		case c != '\n' || !u.isAfterCR:
			kept = append(kept, c)
		}
		u.isAfterCR = c == '\r'
	}
	return len(kept), err
}
