// Package serverstate answers questions about schema.Server that its readers and its judges share.
package serverstate

import (
	"slices"

	"github.com/driftcheck/driftcheck/schema"
)

// The topics of refusals. Snapshots store them, so they are frozen.
const (
	Accounts      = "accounts"
	Activity      = "activity"
	Settings      = "settings"
	Libraries     = "libraries"
	Subscriptions = "subscriptions"
	Sequences     = "sequences"
	Logs          = "logs"
	Retention     = "retention"
	Channels      = "channels"
	Replicas      = "replicas"
	Processes     = "processes"
	Objects       = "objects"
)

// Refuse records that a topic could not be read, unless that is known already.
func Refuse(server *schema.Server, topic, grant string) {
	if RefusalOf(server, topic) == nil {
		server.Refused = append(server.Refused, schema.Refusal{Topic: topic, Grant: grant})
	}
}

// RefusalOf returns nil for a topic that was read.
func RefusalOf(server *schema.Server, topic string) *schema.Refusal {
	at := slices.IndexFunc(server.Refused, func(refusal schema.Refusal) bool { return refusal.Topic == topic })
	if at < 0 {
		return nil
	}
	return &server.Refused[at]
}

// WhyRefused words a refusal for the list of what was not checked.
func WhyRefused(refusal *schema.Refusal) string {
	if refusal.Grant == "" {
		return "the login may not read it"
	}
	return "the login may not read it; " + refusal.Grant
}

// Postgres returns nil unless a catalog, which may be nil, was read from a running PostgreSQL.
func Postgres(catalog *schema.Catalog) *schema.PostgresServer {
	if catalog == nil || catalog.Server == nil {
		return nil
	}
	return catalog.Server.Postgres
}

// SessionOf returns the settings that a login's new session gets.
func SessionOf(server *schema.PostgresServer, login string) schema.PostgresSession {
	var found schema.PostgresSession
	for _, session := range server.Sessions {
		if session.Login == "" || session.Login == login {
			found = session
		}
	}
	return found
}

// MySQL returns nil unless a catalog, which may be nil, was read from a running MySQL or MariaDB.
func MySQL(catalog *schema.Catalog) *schema.MySQLServer {
	if catalog == nil || catalog.Server == nil {
		return nil
	}
	return catalog.Server.MySQL
}
