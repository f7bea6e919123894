package rows

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/zeebo/xxh3"
)

// mostHeld is the entries that a ledger keeps in memory. It leaves room for the stretches that are being read.
const mostHeld = 100_000

// entry is the rows of one hash that the two sides do not have equally often.
type entry struct {
	ofKey uint64
	// key is as appendKey writes it, and as the server of the side with this index printed it.
	key  string
	side int32
	// count is above zero where the sources have more of them.
	count int32
}

// hashed is an entry with its row's hash.
type hashed struct {
	hash xxh3.Uint128
	entry
}

// ledger holds the rows that have not met their like from the other side. Past mostHeld, it moves them to disk.
type ledger struct {
	mutex sync.Mutex
	held  map[xxh3.Uint128]entry
	// spill is nil until it is needed. depth counts the spills that these entries have been through.
	spill *spill
	depth int
}

func newLedger(depth int) *ledger {
	return &ledger{held: map[xxh3.Uint128]entry{}, depth: depth}
}

// batch is some rows of one side on their way into a ledger.
type batch struct {
	side  *side
	items []batchItem
	keys  []byte
}

type batchItem struct {
	hash   xxh3.Uint128
	ofKey  uint64
	keyEnd int
}

func (b *batch) add(hash xxh3.Uint128, ofKey uint64, key rowcheck.Row) {
	b.keys = appendKey(b.keys, key)
	b.items = append(b.items, batchItem{hash: hash, ofKey: ofKey, keyEnd: len(b.keys)})
}

// appendKey writes each value after its length plus one. Zero stands for NULL.
func appendKey(buffer []byte, key rowcheck.Row) []byte {
	for _, text := range key {
		if text == nil {
			buffer = append(buffer, 0)
		} else {
			buffer = append(binary.AppendUvarint(buffer, uint64(len(text))+1), text...)
		}
	}
	return buffer
}

func splitKey(joined string) rowcheck.Row {
	var key rowcheck.Row
	for rest := []byte(joined); len(rest) > 0; {
		length, size := binary.Uvarint(rest)
		rest = rest[size:]
		if length == 0 {
			key = append(key, nil)
		} else {
			key = append(key, rest[:length-1])
			rest = rest[length-1:]
		}
	}
	return key
}

// add takes in a batch, and empties it.
func (l *ledger) add(b *batch) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	start := 0
	for _, item := range b.items {
		l.enter(item.hash, entry{ofKey: item.ofKey, side: int32(b.side.index), count: b.side.sign}, b.keys[start:item.keyEnd])
		start = item.keyEnd
	}
	b.items = b.items[:0]
	b.keys = b.keys[:0]
	return l.spillIfFull()
}

// enter copies the key only if it has to keep it.
func (l *ledger) enter(hash xxh3.Uint128, e entry, key []byte) {
	known, isKnown := l.held[hash]
	e.count += known.count
	switch {
	case e.count == 0:
		delete(l.held, hash)
	case isKnown && (e.count > 0) == (known.count > 0):
		known.count = e.count
		l.held[hash] = known
	default:
		e.key = string(key)
		l.held[hash] = e
	}
}

func (l *ledger) spillIfFull() error {
	if len(l.held) < mostHeld || l.depth == deepestSpill {
		return nil
	}
	return l.spillAll()
}

func (l *ledger) spillAll() error {
	if l.spill == nil {
		l.spill = &spill{depth: l.depth}
	}
	for hash, e := range l.held {
		if err := l.spill.write(hash, e); err != nil {
			return err
		}
	}
	clear(l.held)
	return nil
}

// drain empties the ledger, and visits the entries of each key together.
func (l *ledger) drain(visit func(ofOneKey []hashed) error) error {
	if l.spill != nil {
		return l.drainSpill(visit)
	}
	all := make([]hashed, 0, len(l.held))
	for hash, e := range l.held {
		all = append(all, hashed{hash: hash, entry: e})
	}
	clear(l.held)
	slices.SortFunc(all, func(a, b hashed) int { return cmp.Compare(a.ofKey, b.ofKey) })

	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].ofKey == all[0].ofKey {
			end++
		}
		if err := visit(all[:end]); err != nil {
			return err
		}
		all = all[end:]
	}
	return nil
}

// drainSpill puts each file through a ledger of its own, which spills in turn if it has to.
func (l *ledger) drainSpill(visit func([]hashed) error) error {
	defer l.discard()
	if err := l.spillAll(); err != nil {
		return err
	}
	inner := &ledger{held: l.held, depth: l.depth + 1}
	defer inner.discard()
	for i := range l.spill.files {
		err := l.spill.read(i, func(hash xxh3.Uint128, e entry, key []byte) error {
			inner.enter(hash, e, key)
			return inner.spillIfFull()
		})
		if err != nil {
			return err
		}
		if err := inner.drain(visit); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) discard() {
	if l.spill != nil {
		l.spill.close()
		l.spill = nil
	}
}
