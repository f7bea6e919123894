package limited

import (
	"errors"
	"strings"
	"testing"
)

func TestTheLimitItselfIsAllowed(t *testing.T) {
	const limit MiB = 1
	text := strings.Repeat("x", limit.Bytes())
	if data, err := ReadAll(strings.NewReader(text), limit); err != nil || string(data) != text {
		t.Errorf("got %d bytes and %v", len(data), err)
	}
	if _, err := ReadAll(strings.NewReader(text+"x"), limit); !errors.Is(err, limit) {
		t.Errorf("one byte more gives %v", err)
	}
}
