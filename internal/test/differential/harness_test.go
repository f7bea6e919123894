package differential

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	historiesFlag = flag.Int("histories", 40, "how many histories to run on each server")
	firstSeedFlag = flag.Uint64("first-seed", 1, "the seed of the first history")
	shrinkFlag    = flag.Int("shrink", 3, "how many failed histories to shrink")
)

// batchSize is how many histories a driver is given at once.
const batchSize = 50

func TestMain(m *testing.M) { dbtest.Main(m) }

// driver is what the test needs of an engine.
type driver interface {
	// generate writes the statements of a history. The server may refuse some.
	generate(d dice) []string
	// play runs each history in a session of its own, notes what was refused, and sets its three readings.
	// The file is made of the accepted statements. It may respell the readings, but only where the meaning stays.
	play(t *testing.T, batch []*history)
	// normalize gives all spellings of an expression one form.
	normalize(expression string) string
}

type verdict string

const (
	agreed verdict = "agreed"
	// unreadable is a file with a gap, which is allowed but must be rare.
	unreadable verdict = "unreadable"
	// silent is a file that reads with no gap, and not as the server ran it.
	silent verdict = "silent difference"
	// badDump is a dump or a live reading that has a gap, or differs from the other.
	badDump verdict = "dump and server differ"
)

// outcome is a verdict on a history, with the differences or gaps behind it.
type outcome struct {
	*history
	verdict verdict
	details []string
}

// trial is a run of the test on one engine.
type trial struct {
	t      *testing.T
	driver driver

	verdicts   map[verdict]int
	statements int
	tables     int
	shrunk     int
}

// runHistories is the whole test for one engine.
func runHistories(t *testing.T, d driver) {
	r := &trial{t: t, driver: d, verdicts: map[verdict]int{}}
	for done := 0; done < *historiesFlag; done += batchSize {
		var batch []*history
		for i := done; i < min(done+batchSize, *historiesFlag); i++ {
			seed := *firstSeedFlag + uint64(i)
			batch = append(batch, newHistory(seed, d.generate(newDice(seed))))
		}
		for _, result := range r.play(batch) {
			r.record(result)
		}
	}

	t.Logf("%d histories, %d accepted statements, %d tables: %d silent differences, %d dumps that differ, %d unreadable",
		*historiesFlag, r.statements, r.tables, r.verdicts[silent], r.verdicts[badDump], r.verdicts[unreadable])
	if count := r.verdicts[unreadable]; count > 0 && count*100 >= *historiesFlag {
		t.Errorf("%d of %d histories are unreadable; it must be under 1%%", count, *historiesFlag)
	}
}

// play judges a batch. A refused statement may have done part of its work,
// so a history that differs runs again until the server accepts all that is left of it.
func (r *trial) play(batch []*history) []outcome {
	if len(batch) == 0 {
		return nil
	}
	r.driver.play(r.t, batch)

	var outcomes []outcome
	var again []*history
	for _, h := range batch {
		result := r.judge(h)
		if result.verdict != agreed && len(h.refused) > 0 {
			again = append(again, newHistory(h.seed, h.accepted()))
		} else {
			outcomes = append(outcomes, result)
		}
	}
	return append(outcomes, r.play(again)...)
}

func (r *trial) judge(h *history) outcome {
	details := slices.Concat(describeGaps(h.live), describeGaps(h.dump))
	if len(details) == 0 {
		details = dbtest.Differences(r.t, h.live, h.dump, r.driver.normalize)
	}
	if len(details) > 0 {
		return outcome{history: h, verdict: badDump, details: details}
	}

	if len(h.file.Gaps) > 0 {
		return outcome{history: h, verdict: unreadable, details: describeGaps(h.file)}
	}
	details = dbtest.Differences(r.t, h.live, h.file, r.driver.normalize)
	if len(details) > 0 {
		return outcome{history: h, verdict: silent, details: details}
	}
	return outcome{history: h, verdict: agreed}
}

func describeGaps(catalog *schema.Catalog) []string {
	var lines []string
	for _, gap := range catalog.Gaps {
		lines = append(lines, fmt.Sprintf("%s: %s %s: %s", gap.Location, gap.Table, gap.Object, gap.Reason))
	}
	return lines
}

func (r *trial) record(result outcome) {
	r.verdicts[result.verdict]++
	r.statements += len(result.accepted())
	r.tables += len(result.live.Tables)
	if result.verdict == agreed {
		return
	}

	if r.shrunk < *shrinkFlag {
		r.shrunk++
		result = r.shrink(result)
	}
	r.t.Logf("seed %d: %s\n%s\nin:\n%s",
		result.seed, result.verdict, strings.Join(result.details, "\n"), result.script(result.accepted()...))
	if result.verdict != unreadable {
		r.t.Fail()
	}
}

// shrink leaves out ever shorter runs of statements, for as long as the verdict stays.
func (r *trial) shrink(failed outcome) outcome {
	for length := max(len(failed.statements)/2, 1); length > 0; length /= 2 {
		for end := len(failed.statements); end > 0; end = min(end-length, len(failed.statements)) {
			rest := slices.Delete(slices.Clone(failed.statements), max(end-length, 0), end)
			result := r.play([]*history{newHistory(failed.seed, rest)})[0]
			if result.verdict == failed.verdict {
				failed = result
			}
		}
	}
	return failed
}
