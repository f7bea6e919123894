package diff

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestRearrangeFollowsAnyPermutation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 40 {
		order := random.Perm(size)
		findings := make([]Finding, size)
		for i := range findings {
			findings[i].Table = strconv.Itoa(i)
		}

		rearrange(findings, append([]int{}, order...))
		for place, i := range order {
			if findings[place].Table != strconv.Itoa(i) {
				t.Fatalf("under %v, place %d has %s", order, place, findings[place].Table)
			}
		}
	}
}
