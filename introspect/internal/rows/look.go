package rows

import (
	"context"
	"maps"
	"slices"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/zeebo/xxh3"
)

// suspect is a key whose rows were not alike on the two sides.
type suspect struct {
	// entries have the key as each side that had it spelt it.
	entries []hashed
	// signature stands for the rows that had no like when they were last seen. It is 0 once there are none.
	signature uint64
	// hasMoved is set when that has changed since the target last caught up.
	hasMoved bool
	// stuck has, for each column, a hash of its two values while they have differed in the same way at every look, or else 0.
	stuck []uint64
}

func newSuspect(entries []hashed) *suspect {
	s := &suspect{entries: slices.Clone(entries)}
	for _, e := range entries {
		s.signature += e.hash.Lo * uint64(e.count)
	}
	return s
}

// seenRow is a row as a lookup found it.
type seenRow struct {
	side *side
	row  rowcheck.Row
	hash xxh3.Uint128
	// copies counts the rows just like it that the target has, without those of them that are listed before it.
	copies int
}

// sight is the rows of one key that have no like on the other side.
type sight struct{ source, target []seenRow }

func sightOf(rows []seenRow) sight {
	surplus := map[xxh3.Uint128]int32{}
	onTarget := map[xxh3.Uint128]int{}
	for _, seen := range rows {
		surplus[seen.hash] += seen.side.sign
		if seen.side.sign < 0 {
			onTarget[seen.hash]++
		}
	}

	var s sight
	for _, seen := range rows {
		if surplus[seen.hash]*seen.side.sign <= 0 {
			continue
		}
		surplus[seen.hash] -= seen.side.sign
		if seen.side.sign > 0 {
			s.source = append(s.source, seen)
		} else {
			seen.copies = onTarget[seen.hash]
			onTarget[seen.hash]--
			s.target = append(s.target, seen)
		}
	}
	return s
}

func (s sight) signature() uint64 {
	var sum uint64
	for _, seen := range slices.Concat(s.source, s.target) {
		sum += seen.hash.Lo * uint64(seen.side.sign)
	}
	return sum
}

// lookupSize is how many keys one query asks for: what Oracle takes in a list, or fewer if the rows are wide.
func (t *table) lookupSize() int {
	const (
		mostKeys  = 1000
		mostBytes = 4 << 20
	)
	size := int64(mostKeys)
	for _, s := range t.sides {
		if read := s.bytes.Load(); read > 0 {
			size = min(size, mostBytes*s.rows.Load()/read)
		}
	}
	if t.check.Keys > 1 {
		size = min(size, mostKeys/4) // each is a condition of its own, which a planner has to weigh
	}
	return int(max(size, 1))
}

// look reads the rows of some suspects again, and visits each with what it has now.
func (t *table) look(ctx context.Context, suspects []*suspect, visit func(*suspect, sight)) error {
	for some := range slices.Chunk(suspects, t.lookupSize()) {
		found := make([]map[uint64][]seenRow, len(t.sides))
		err := t.onEachSide(ctx, func(ctx context.Context, s *side) (err error) {
			found[s.index], err = t.lookUp(ctx, s, some)
			return err
		})
		if err != nil {
			return err
		}

		for _, each := range some {
			var rows []seenRow
			for _, byKey := range found {
				rows = append(rows, byKey[each.entries[0].ofKey]...)
			}
			visit(each, sightOf(rows))
		}
	}
	return nil
}

// lookUp finds rows by the hashes of their keys. It may bring others that the server's collation takes for the same.
func (t *table) lookUp(ctx context.Context, s *side, suspects []*suspect) (map[uint64][]seenRow, error) {
	var keys []rowcheck.Row
	for _, each := range suspects {
		keys = append(keys, t.spellings(s, each)...)
	}

	const longestList = 1000
	h := hasher{side: s, keys: t.check.Keys}
	found := map[uint64][]seenRow{}
	for some := range slices.Chunk(keys, longestList) {
		own := map[uint64][]seenRow{}
		err := s.pool.stream(ctx, s.sql.Select(s.sql.HasKey(some...)), len(s.Columns), func(row rowcheck.Row) {
			whole, ofKey := h.hash(row)
			own[ofKey] = append(own[ofKey], seenRow{side: s, row: row.Clone(), hash: whole})
		})
		if err != nil {
			return nil, err
		}
		maps.Copy(found, own) // a row that two lists find counts once
	}
	return found, nil
}

// spellings gives a suspect's key as a side had it or, if it had no such row, as it would have it.
func (t *table) spellings(s *side, of *suspect) []rowcheck.Row {
	var keys []rowcheck.Row
	seen := map[string]bool{}
	for _, e := range of.entries {
		if int(e.side) == s.index && !seen[e.key] {
			seen[e.key] = true
			keys = append(keys, splitKey(e.key))
		}
	}
	if keys != nil {
		return keys
	}
	first := of.entries[0]
	if key, holds := s.keyFrom(t.sides[first.side], splitKey(first.key)); holds {
		return []rowcheck.Row{key}
	}
	return nil
}
