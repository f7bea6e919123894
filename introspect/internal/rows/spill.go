package rows

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	// spillBits is how many bits of a key's hash pick its file.
	spillBits = 7
	// deepestSpill is where those bits run out. Only rows that share one key could get so far.
	deepestSpill = 64 / spillBits
	spillBuffer  = 16 << 10
)

// spill is a ledger's entries in temporary files, by the hashes of their keys. They hold keys, and no other values.
type spill struct {
	depth int
	files [1 << spillBits]spillFile
	// record is the entry that is being written or read.
	record []byte
}

type spillFile struct {
	file   *os.File
	writer *bufio.Writer
}

// The places in a record. Its key follows.
const (
	highAt   = 0
	lowAt    = 8
	ofKeyAt  = 16
	sideAt   = 24
	countAt  = 28
	lengthAt = 32
	keyAt    = 36
)

var order = binary.LittleEndian

func (s *spill) write(hash xxh3.Uint128, e entry) error {
	f := &s.files[e.ofKey>>(spillBits*s.depth)%uint64(len(s.files))]
	if f.file == nil {
		file, err := os.CreateTemp("", "driftcheck-keys")
		if err != nil {
			return spillError(err)
		}
		// Where the system allows it, not even a kill leaves the file behind.
		_ = os.Remove(file.Name())
		f.file = file
		f.writer = bufio.NewWriterSize(file, spillBuffer)
	}

	record := order.AppendUint64(s.record[:0], hash.Hi)
	record = order.AppendUint64(record, hash.Lo)
	record = order.AppendUint64(record, e.ofKey)
	record = order.AppendUint32(record, uint32(e.side))
	record = order.AppendUint32(record, uint32(e.count))
	record = order.AppendUint32(record, uint32(len(e.key)))
	s.record = append(record, e.key...)
	_, err := f.writer.Write(s.record)
	return spillError(err)
}

// read visits the entries of one file. A key lasts only until visit returns.
func (s *spill) read(number int, visit func(hash xxh3.Uint128, e entry, key []byte) error) error {
	f := &s.files[number]
	if f.file == nil {
		return nil
	}
	if err := f.writer.Flush(); err != nil {
		return spillError(err)
	}

	reader := bufio.NewReaderSize(io.NewSectionReader(f.file, 0, math.MaxInt64), spillBuffer)
	head := make([]byte, keyAt)
	for {
		if _, err := io.ReadFull(reader, head); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return spillError(err)
		}
		length := int(order.Uint32(head[lengthAt:]))
		s.record = slices.Grow(s.record[:0], length)[:length]
		if _, err := io.ReadFull(reader, s.record); err != nil {
			return spillError(err)
		}

		hash := xxh3.Uint128{Hi: order.Uint64(head[highAt:]), Lo: order.Uint64(head[lowAt:])}
		e := entry{
			ofKey: order.Uint64(head[ofKeyAt:]),
			side:  int32(order.Uint32(head[sideAt:])),
			count: int32(order.Uint32(head[countAt:])),
		}
		if err := visit(hash, e, s.record); err != nil {
			return err
		}
	}
}

func (s *spill) close() {
	for _, f := range s.files {
		if f.file != nil {
			f.file.Close()
			_ = os.Remove(f.file.Name()) // it may be gone already
		}
	}
}

func spillError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("keeping the keys that have no partner yet: %w; set TMPDIR to a folder with room", err)
}
