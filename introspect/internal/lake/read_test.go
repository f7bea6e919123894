package lake

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

func TestProgressIsToldOneStepAtATime(t *testing.T) {
	catalog := httptest.NewServer(http.NotFoundHandler())
	defer catalog.Close()
	web, err := live.NewWeb(live.Address{}, "")
	if err != nil {
		t.Fatal(err)
	}
	s := &server{web: web, base: catalog.URL + "/"}
	defer s.Close()

	var telling sync.Mutex
	var steps []string
	progress := func(step string) {
		if !telling.TryLock() {
			t.Errorf("%q was told during another step", step)
			return
		}
		defer telling.Unlock()

		steps = append(steps, step)
		time.Sleep(10 * time.Millisecond) // long enough for another call to overlap
	}

	if err := s.fetchAll(t.Context(), make([]listedTable, 3), progress); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(steps, []string{"table 1 of 3", "table 2 of 3", "table 3 of 3"}) {
		t.Errorf("got %q", steps)
	}
}
