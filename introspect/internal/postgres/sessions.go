package postgres

import (
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/driftcheck/driftcheck/schema"
)

// queueSessions gives each login with settings of its own a copy of those for all, which come first.
func (r *stateReader) queueSessions(batch *pgx.Batch) {
	var login, name, value string
	r.postgres.Sessions = []schema.PostgresSession{{}}
	r.queue(batch, "sessions", []any{&login, &name, &value}, func() error {
		sessions := r.postgres.Sessions
		if sessions[len(sessions)-1].Login != login {
			own := sessions[0]
			own.Login = login
			sessions = append(sessions, own)
		}
		applySessionSetting(&sessions[len(sessions)-1], name, strings.ToLower(value))
		r.postgres.Sessions = sessions
		return nil
	})
}

// applySessionSetting takes a value as it was typed in an ALTER ROLE.
func applySessionSetting(session *schema.PostgresSession, name, value string) {
	switch name {
	case "default_transaction_read_only":
		session.ReadOnly = value == "on" || value == "1" || strings.HasPrefix(value, "t") || strings.HasPrefix(value, "y")
	case "statement_timeout":
		session.StatementTimeoutMillis = milliseconds(value)
	case "idle_in_transaction_session_timeout":
		session.IdleTimeoutMillis = milliseconds(value)
	case "session_replication_role":
		session.SkipsTriggers = value == "replica"
	}
}

var timeUnits = map[string]time.Duration{
	"":    time.Millisecond,
	"us":  time.Microsecond,
	"ms":  time.Millisecond,
	"s":   time.Second,
	"min": time.Minute,
	"h":   time.Hour,
	"d":   24 * time.Hour,
}

func milliseconds(setting string) int64 {
	unit := strings.TrimLeft(setting, "0123456789. ")
	count, _ := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(setting, unit)), 64) // the server has checked it
	return time.Duration(count * float64(timeUnits[unit])).Milliseconds()
}
