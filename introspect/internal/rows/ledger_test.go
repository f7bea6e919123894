package rows

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/zeebo/xxh3"
)

func TestALedgerThatSpillsLeavesOnlyWhatHasNoPartner(t *testing.T) {
	const rows = 3 * mostHeld
	l := newLedger(0)
	enter := func(s *side, number int) {
		key := rowcheck.Row{[]byte(strconv.Itoa(number)), nil, {}}
		b := batch{side: s}
		b.add(xxh3.Hash128(key[0]), xxh3.Hash(key[0]), key)
		if err := l.add(&b); err != nil {
			t.Fatal(err)
		}
	}
	source := &side{sign: 1}
	target := &side{sign: -1, index: 1}
	for i := range rows {
		enter(source, i)
		enter(target, rows-i)
	}
	if l.spill == nil || len(l.held) >= mostHeld {
		t.Fatalf("it holds %d entries", len(l.held))
	}

	var left []string
	err := l.drain(func(entries []hashed) error {
		key := splitKey(entries[0].key)
		left = append(left, fmt.Sprint(string(key[0]), entries[0].count, key[1] == nil, key[2] == nil))
		return nil
	})
	slices.Sort(left)
	if want := []string{"01 true false", "300000-1 true false"}; err != nil || !slices.Equal(left, want) {
		t.Errorf("got %q and %v", left, err)
	}
}
