package postgres

import "testing"

func TestMilliseconds(t *testing.T) {
	for setting, want := range map[string]int64{"0": 0, "250": 250, "250ms": 250, "1.5s": 1500, "2 min": 120_000, "1h": 3_600_000} {
		if got := milliseconds(setting); got != want {
			t.Errorf("%s: got %d, want %d", setting, got, want)
		}
	}
}
