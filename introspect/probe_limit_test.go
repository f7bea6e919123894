package introspect_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// probeThroughStall probes through a proxy that forwards some replies, and then none until the test ends.
// It returns how many replies there were.
func probeThroughStall(t *testing.T, db dbtest.Database, probe schema.Probe, forwarded int32) int32 {
	var replies atomic.Int32
	proxy := &dbtest.Proxy{Fault: func() bool {
		stalls := replies.Add(1) > forwarded
		if stalls {
			<-t.Context().Done()
		}
		return stalls
	}}
	front, err := proxy.Before(db)
	if err != nil {
		t.Error(err)
		return 0
	}

	done := make(chan error, 1)
	go func() {
		options := introspect.ProbeOptions{Timeout: time.Second}
		counts, err := introspect.Probe(t.Context(), introspect.Source{Location: front.URL()}, []schema.Probe{probe}, options)
		if err == nil {
			err = counts[0].Err
		}
		done <- err
	}()

	select {
	case err := <-done:
		if err != nil && !errors.Is(err, introspect.ErrTimeout) {
			t.Errorf("with a stall after %d replies: %v", forwarded, err)
		}
	case <-time.After(15 * time.Second):
		t.Errorf("a probe outlived its limit, with a stall after %d replies", forwarded)
	}
	return replies.Load()
}

func TestAProbeEndsWhereverTheLinkStalls(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, threeRows)
		probe := schema.Probe{Table: loadFrom(t, db.URL()).Tables[0].ID(), Where: "a > 1"}

		var stalls sync.WaitGroup
		for forwarded := range probeThroughStall(t, db, probe, 1000) {
			stalls.Go(func() { probeThroughStall(t, db, probe, forwarded) })
		}
		stalls.Wait()
	})
}

func TestCountsOutlastALinkThatStallsForGood(t *testing.T) {
	db := dbtest.Start(t, schema.Postgres).Create(t, threeRows)
	table := loadFrom(t, db.URL()).Tables[0].ID()
	var isStalled atomic.Bool
	proxy := &dbtest.Proxy{Fault: func() bool {
		if isStalled.Load() {
			<-t.Context().Done()
		}
		return false
	}}
	front, err := proxy.Before(db)
	if err != nil {
		t.Fatal(err)
	}

	source := introspect.Source{Location: front.URL(), Progress: func(step string) {
		if strings.HasSuffix(step, "(2 of 3)") {
			isStalled.Store(true)
		}
	}}
	duplicates := schema.Probe{Table: table, GroupBy: []string{"a"}}
	probes := []schema.Probe{{Table: table, Where: "a IS NULL OR a IS NOT NULL"}, duplicates, duplicates}
	counts, err := introspect.Probe(t.Context(), source, probes, introspect.ProbeOptions{Timeout: 2 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	if counts[0].Rows != 3 || !errors.Is(counts[1].Err, introspect.ErrTimeout) || !errors.Is(counts[2].Err, introspect.ErrTimeout) {
		t.Errorf("got %+v", counts)
	}
}
