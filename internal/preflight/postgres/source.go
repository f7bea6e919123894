package postgres

import (
	"fmt"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/text/amount"
	"github.com/driftcheck/driftcheck/schema"
)

// spare is how many slots, senders or workers a fix adds, since the first copy of a table takes some of its own.
const spare = 5

func checkStandby(p *preflight.Pass) {
	server := p.Server.Postgres
	if !server.InRecovery || !p.IsNamed() {
		return
	}
	switch {
	case releaseOf(p.Side).From(16):
		if !server.HotStandbyFeedback {
			p.Report(pipeline.Problem{
				Kind:     pipeline.UnfitServer,
				Variant:  "standby-feedback",
				Doubtful: true,
				Stops:    true,
				Object:   "hot_standby_feedback",
				Source:   "off",
				Message:  "The source is a standby with hot_standby_feedback off. A vacuum on its primary invalidates the slot.",
				Fix:      setAndReload(p, "hot_standby_feedback", "on"),
			})
		}
	case p.IsStreaming:
		p.NotChecked("slots", "it is a standby, so the pipeline reads from its primary; name that as the source")
	default:
		p.Report(pipeline.Problem{
			Kind:    pipeline.UnfitServer,
			Variant: "standby",
			Stops:   true,
			Object:  "server",
			Source:  "standby",
			Message: "The source is a standby, which before release 16 can have no logical slot.",
			Fix:     pipeline.Tell("point the pipeline, and driftcheck, at the primary"),
		})
	}
}

// need says whether the pipeline has yet to get something of which a server has only so many.
type need uint8

const (
	hasIt need = iota
	mayNeedIt
	needsIt
)

// needOf asks of each of the pipeline's slots whether it is there already, and whether it passes a further test.
func needOf(p *preflight.Pass, suffices func(schema.Slot) bool) need {
	server := p.Server.Postgres
	if len(p.Slots) == 0 {
		// Any slot of this database could be the pipeline's.
		mayBeOwn := func(slot schema.Slot) bool { return slot.Database == server.Database && suffices(slot) }
		if !p.IsNamed() || p.IsStreaming {
			return hasIt
		}
		if slices.ContainsFunc(server.Slots, mayBeOwn) {
			return mayNeedIt
		}
		return needsIt
	}
	for _, name := range p.Slots {
		if slot := serverstate.SlotOf(server, name); slot == nil || !suffices(*slot) {
			return needsIt
		}
	}
	return hasIt
}

func anySlot(schema.Slot) bool { return true }

func checkFreeSlot(p *preflight.Pass) {
	server := p.Server.Postgres
	if len(server.Slots) >= server.MaxReplicationSlots {
		reportUsedUp(p, needOf(p, anySlot), "max_replication_slots", server.MaxReplicationSlots, "make its slot")
	}
}

func checkFreeSender(p *preflight.Pass) {
	server := p.Server.Postgres
	if server.Senders >= server.MaxWALSenders {
		isRead := func(slot schema.Slot) bool { return slot.Active }
		reportUsedUp(p, needOf(p, isRead), "max_wal_senders", server.MaxWALSenders, "connect")
	}
}

func reportUsedUp(p *preflight.Pass, needed need, setting string, limit int, action string) {
	if needed == hasIt && p.IsNative && p.WillCopy != nil && hasTablesToCopy(p) {
		needed = mayNeedIt
		action = "copy its new tables"
	}
	if needed == hasIt {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "used-up",
		Doubtful: needed == mayNeedIt,
		Stops:    true,
		Object:   setting,
		Source:   "used up",
		Message:  fmt.Sprintf("%s is %d on the source, and none is free. The pipeline cannot %s.", setting, limit, action),
		Fix:      setAndRestart(p, setting, limit+spare),
	})
}

func hasTablesToCopy(p *preflight.Pass) bool {
	return slices.ContainsFunc(p.Flows, func(flow preflight.Flow) bool { return len(p.ToCopy(flow.Source)) > 0 })
}

// checkPrepared passes over young ones, which a transaction manager is about to commit.
func checkPrepared(p *preflight.Pass) {
	prepared := p.Server.Postgres.Prepared
	if !p.IsNamed() || len(prepared) == 0 || time.Duration(prepared[0].Seconds)*time.Second <= p.Wishes.MaxLag {
		return
	}
	oldest := prepared[0]
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "prepared",
		Doubtful: true,
		Stops:    true,
		Object:   "prepared transaction",
		Source:   oldest.ID,
		Message: fmt.Sprintf("Transaction %s has been prepared on the source for %s. Until it ends, making a slot hangs, "+
			"and so does the first copy of a table.", oldest.ID, amount.Seconds(oldest.Seconds)),
		Fix: pipeline.Tell("ask the transaction manager, then in database %s run COMMIT PREPARED or ROLLBACK PREPARED %s",
			oldest.Database, p.Side.Literal(oldest.ID)),
	})
}

// builtInPlugin comes with every server.
const builtInPlugin = "pgoutput"

// checkPlugin can only warn, since a library that is installed but not preloaded shows nowhere until a slot uses it.
func checkPlugin(p *preflight.Pass) {
	server := p.Server.Postgres
	isInUse := slices.ContainsFunc(server.Slots, func(slot schema.Slot) bool { return slot.Plugin == p.Plugin })
	if p.Plugin == "" || p.Plugin == builtInPlugin || isInUse {
		return
	}
	if p.Refused(serverstate.Libraries, "the output plug-in "+p.Plugin) || slices.Contains(server.SharedPreloadLibraries, p.Plugin) {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "plugin",
		Doubtful: true,
		Stops:    true,
		Object:   p.Plugin,
		Source:   "absent",
		Message: fmt.Sprintf("The pipeline decodes with %s, which the source neither preloads nor uses in a slot. "+
			"Unless it is installed, the pipeline cannot start.", p.Plugin),
		Fix: pipeline.Tell("have the pipeline use %s, which is built in, or install %s on the source", builtInPlugin, p.Plugin),
	})
}

// shortestSenderTimeout is the interval at which readers report by default.
const shortestSenderTimeout = 10 * time.Second

func checkSenderTimeout(p *preflight.Pass) {
	timeout := time.Duration(p.Server.Postgres.WALSenderTimeoutMillis) * time.Millisecond
	if !p.IsNamed() || timeout == 0 || timeout >= shortestSenderTimeout {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "sender-timeout",
		Doubtful: true,
		Stops:    true,
		Object:   "wal_sender_timeout",
		Source:   timeout.String(),
		Message: fmt.Sprintf("wal_sender_timeout is %s. A reader that is busy for so long is cut off, and starts its transaction again.",
			amount.Span(timeout)),
		Fix: setAndReload(p, "wal_sender_timeout", "60s"),
	})
}

// checkTimeouts leaves out the server's own replication, whose connections they do not bind.
func checkTimeouts(p *preflight.Pass) {
	if !p.IsClient() {
		return
	}
	login := p.LoginName()
	report := func(setting string, millis int64) {
		if millis == 0 {
			return
		}
		fix := pipeline.Tell("set %s to 0 for the pipeline's login on the %s", setting, p.Place)
		if login != "" {
			fix = setForLogin(p, setting, "0")
		}
		preflight.Timeout(p, setting, time.Duration(millis)*time.Millisecond, fix)
	}
	session := serverstate.SessionOf(p.Server.Postgres, login)
	report("statement_timeout", session.StatementTimeoutMillis)
	report("idle_in_transaction_session_timeout", session.IdleTimeoutMillis)
}

// setForLogin offers a setting for the pipeline's login in this database, which wins over all others.
func setForLogin(p *preflight.Pass, setting, value string) []pipeline.Step {
	statement := fmt.Sprintf("ALTER ROLE %s IN DATABASE %s SET %s = %s",
		p.Side.Quote(p.LoginName()), p.Side.Quote(p.Server.Postgres.Database), setting, value)
	return pipeline.Offer(p.Place, "takes effect when the pipeline connects again", statement)
}

func checkLargeObjects(p *preflight.Pass) {
	if !p.IsNamed() || !p.Server.Postgres.HasLargeObjects {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.CannotCapture,
		Variant:  "large-objects",
		Doubtful: true,
		Object:   "large objects",
		Source:   "present",
		Message:  "The source has large objects, which are never decoded. A column that points at one arrives, and the object does not.",
		Fix:      pipeline.Tell("copy the large objects by other means, such as pg_dump, or keep such values in bytea columns"),
	})
}
