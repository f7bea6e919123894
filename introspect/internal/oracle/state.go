package oracle

import (
	"errors"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// readState reads what the database is doing, once its tables have been read.
func (r *reader) readState() error {
	r.owner = ""
	r.catalog.Server = &schema.Server{Oracle: &schema.OracleServer{}}
	steps := []func() error{
		r.asTopic(serverstate.Settings, r.readRole, r.readParameters, r.readContainer),
		r.asTopic(serverstate.Logs, r.readArchivedLogs),
		r.asTopic(serverstate.Processes, r.readStreamsPool, r.readProcesses),
		r.asTopic(serverstate.Activity, r.readOldestTransaction),
		r.asTopic(serverstate.Accounts, r.readAccounts),
		r.asTopic(serverstate.Objects, r.inEachSchema(r.readObjects)),
	}
	if r.request.Cutover {
		steps = append(steps, r.asTopic(serverstate.Sequences, r.inEachSchema(r.readSequences), r.noteSequencesRead))
	}
	return inTurn(steps...)
}

// asTopic makes one step of several. Whatever error Oracle answers them with only leaves the topic unknown,
// since the tables have been read, and hosted databases close or change many of these views.
func (r *reader) asTopic(topic string, steps ...func() error) func() error {
	return func() error {
		err := inTurn(steps...)
		isOraclesAnswer := errors.Is(err, errViewRefused) || hasCode(err, "ORA-")
		if !isOraclesAnswer || r.ctx.Err() != nil {
			return err
		}
		serverstate.Refuse(r.catalog.Server, topic, "GRANT SELECT_CATALOG_ROLE TO "+oracleDialect.Quote(r.user))
		return nil
	}
}

func (r *reader) inEachSchema(step func() error) func() error {
	return func() error {
		defer func() { r.owner = "" }()
		for _, owner := range r.catalog.Schemas {
			r.owner = owner
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	}
}

func (r *reader) state() *schema.OracleServer { return r.catalog.Server.Oracle }

func (r *reader) readRole() error {
	return eachRow(r, roleQuery, func(row struct{ DatabaseRole, OpenMode live.Value }) {
		r.state().Role = string(row.DatabaseRole)
		r.state().OpenMode = string(row.OpenMode)
	})
}

func (r *reader) readParameters() error {
	state := r.state()
	hasPoolSize := false
	err := eachRow(r, parametersQuery, func(row struct{ Name, Value live.Value }) {
		isTrue := strings.EqualFold(string(row.Value), "TRUE")
		switch row.Name {
		case "enable_goldengate_replication":
			state.GoldenGateReplication = schema.Off
			if isTrue {
				state.GoldenGateReplication = schema.On
			}
		case "compatible":
			state.Compatible = string(row.Value)
		case "cluster_database":
			state.IsCluster = isTrue
		default:
			hasPoolSize = hasPoolSize || row.Value.Int() > 0
		}
	})
	state.StreamsPoolUnsized = err == nil && !hasPoolSize
	return err
}

func (r *reader) readContainer() error {
	if !r.is12cOrLater() {
		return nil
	}
	return eachRow(r, containerQuery, func(row struct{ Name, ApplicationRoot live.Value }) {
		r.state().Container = string(row.Name)
		r.state().IsRoot = row.Name == "CDB$ROOT" || row.ApplicationRoot == "YES"
	})
}

func (r *reader) readStreamsPool() error {
	return eachRow(r, streamsPoolQuery, func(row struct{ UsedPercent live.Value }) {
		r.state().StreamsPoolPercent = row.UsedPercent.Int()
	})
}

// between is the time from one value of the server's clock to another, or 0 if either is NULL.
func between(from, to live.Value) time.Duration {
	start, startErr := time.Parse(time.DateTime, string(from))
	end, endErr := time.Parse(time.DateTime, string(to))
	if startErr != nil || endErr != nil {
		return 0
	}
	return end.Sub(start)
}

func (r *reader) readArchivedLogs() error {
	const daysPerWeek = 7
	return eachRow(r, archivedLogsQuery, func(row struct{ AnyDeleted, OldestKept, ServerTime, BytesOfWeek live.Value }) {
		r.state().RedoBytesPerDay = int64(row.BytesOfWeek.Int() / daysPerWeek)
		if row.AnyDeleted.Int() > 0 {
			r.state().ArchivedHours = new(int(between(row.OldestKept, row.ServerTime).Hours()))
		}
	})
}

func (r *reader) readProcesses() error {
	state := r.state()
	err := eachRow(r, starvedCapturesQuery, func(row struct{ CaptureName live.Value }) {
		state.CapturesWithoutLog = append(state.CapturesWithoutLog, string(row.CaptureName))
	})
	if err != nil {
		return err
	}
	return eachRow(r, applyErrorsQuery, func(row struct{ ApplyName live.Value }) {
		state.AppliesWithErrors = append(state.AppliesWithErrors, string(row.ApplyName))
	})
}

// readOldestTransaction keeps the last row.
func (r *reader) readOldestTransaction() error {
	return eachRow(r, transactionsQuery, func(row struct{ Sid, Started, ServerTime live.Value }) {
		seconds := int64(between(row.Started, row.ServerTime).Seconds())
		r.catalog.Server.OldestTransaction = &schema.Transaction{Session: string(row.Sid), Seconds: seconds}
	})
}

func (r *reader) readObjects() error {
	server := r.catalog.Server
	return eachRow(r, objectsQuery, func(row struct{ TableName, Kind live.Value }) {
		object := schema.Object{Name: schema.Name{Schema: r.owner, Name: string(row.TableName)}, Kind: string(row.Kind)}
		switch {
		case oracleDialect.IsInternalTable(object.Name.Name, nil):
		case strings.HasSuffix(object.Kind, " table"), strings.HasSuffix(object.Kind, " view"):
			server.Unreplicated = append(server.Unreplicated, object)
		default:
			r.state().Storage = append(r.state().Storage, object)
		}
	})
}

type identitySequenceRow struct{ SequenceName, TableName, ColumnName live.Value }

func (r *reader) readSequences() error {
	identities := map[live.Value]identitySequenceRow{}
	if r.is12cOrLater() {
		if err := eachRow(r, identitySequencesQuery, func(row identitySequenceRow) { identities[row.SequenceName] = row }); err != nil {
			return err
		}
	}
	return eachRow(r, sequencesQuery, func(row struct{ SequenceName, IncrementBy, NextValue live.Value }) {
		sequence := schema.Sequence{
			Name:     schema.Name{Schema: r.owner, Name: string(row.SequenceName)},
			Descends: row.IncrementBy.Int() < 0,
			Next:     row.NextValue.BigInt(),
		}
		if identity, fillsColumn := identities[row.SequenceName]; fillsColumn {
			sequence.Table = schema.Name{Schema: r.owner, Name: string(identity.TableName)}
			sequence.Column = string(identity.ColumnName)
		}
		r.catalog.Server.Sequences = append(r.catalog.Server.Sequences, sequence)
	})
}

func (r *reader) noteSequencesRead() error {
	r.catalog.Server.SequencesRead = true
	return nil
}
