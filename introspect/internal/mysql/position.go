package mysql

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// firstValue gives "" for a query that the server or the login cannot answer.
func (s *server) firstValue(ctx context.Context, query string, args ...any) string {
	rows, err := live.Strings(s.db.QueryContext(ctx, query, args...))
	if err != nil || len(rows) == 0 {
		return ""
	}
	return rows[0][0]
}

// Position implements live.Follower. GTIDs need no privilege, and the binlog's file needs REPLICATION CLIENT.
func (s *server) Position(ctx context.Context) (live.Position, error) {
	position := live.Position{
		Origin: s.firstValue(ctx, "SELECT @@server_id"),
		Point: cmp.Or(s.firstValue(ctx, "SELECT @@GLOBAL.gtid_executed FROM DUAL WHERE @@GLOBAL.gtid_mode = 'ON'"),
			s.firstValue(ctx, "SELECT @@GLOBAL.gtid_binlog_pos")),
	}
	if uuid := s.firstValue(ctx, "SELECT @@server_uuid"); uuid != "" {
		position.Origin = uuid
	}
	for _, statement := range []string{showLogStatus, showMasterStatus} {
		if rows, err := s.Text(ctx, statement); err == nil && len(rows) > 0 {
			position.File = rows[0][0]
			position.Offset = int64(live.Value(rows[0][1]).Int())
		}
	}
	return position, ctx.Err()
}

// Standing implements live.Follower.
func (s *server) Standing(ctx context.Context, position live.Position) (live.Standing, error) {
	if standing, isKnown := s.standingOfChannel(ctx, position); isKnown {
		return standing, ctx.Err()
	}
	if position.Point == "" || s.firstValue(ctx, "SELECT @@server_uuid") == position.Origin {
		return live.Standing{}, ctx.Err()
	}

	if executed := s.firstValue(ctx, "SELECT @@GLOBAL.gtid_executed"); strings.Contains(executed, position.Origin+":") {
		hasPassed := s.firstValue(ctx, "SELECT GTID_SUBSET(?, ?)", position.Point, executed) == "1"
		return live.Standing{Follows: true, HasPassed: hasPassed, Point: executed}, ctx.Err()
	}
	if applied := s.firstValue(ctx, "SELECT @@GLOBAL.gtid_slave_pos"); strings.Contains(applied, "-"+position.Origin+"-") {
		hasPassed := s.firstValue(ctx, "SELECT MASTER_GTID_WAIT(?, 0)", position.Point) == "0"
		return live.Standing{Follows: true, HasPassed: hasPassed, Point: applied}, ctx.Err()
	}
	return live.Standing{}, ctx.Err()
}

// standingOfChannel asks the replica's own status, which also tells whether it runs.
func (s *server) standingOfChannel(ctx context.Context, position live.Position) (standing live.Standing, isKnown bool) {
	for _, statement := range []string{showAllSlaves, showReplicaStatus, showSlaveStatus} {
		for _, channel := range s.channelsBy(ctx, statement) {
			if position.File == "" || cmp.Or(channel.uuid, channel.serverID) != position.Origin {
				continue
			}
			order := cmp.Or(len(channel.file)-len(position.File), cmp.Compare(channel.file, position.File),
				cmp.Compare(channel.offset, position.Offset))
			return live.Standing{Follows: channel.runs, HasPassed: order >= 0, Point: fmt.Sprint(channel.file, channel.offset)}, true
		}
	}
	return live.Standing{}, false
}

// appliedPlace is how far a channel has applied its source's binlog.
type appliedPlace struct {
	uuid, serverID string
	file           string
	offset         int64
	runs           bool
}

// channelsBy gives none if the server does not take the statement.
func (s *server) channelsBy(ctx context.Context, statement string) []appliedPlace {
	rows, err := s.db.QueryContext(ctx, statement)
	if err != nil {
		return nil
	}
	defer rows.Close()
	names, _ := rows.Columns()
	all, _ := live.Strings(rows, rows.Err())

	newWords := strings.NewReplacer("Master", "Source", "Slave", "Replica")
	var places []appliedPlace
	for _, row := range all {
		field := func(name string) string {
			if at := slices.IndexFunc(names, func(each string) bool { return newWords.Replace(each) == name }); at >= 0 {
				return row[at]
			}
			return ""
		}
		places = append(places, appliedPlace{
			uuid:     field("Source_UUID"),
			serverID: field("Source_Server_Id"),
			file:     field("Relay_Source_Log_File"),
			offset:   int64(live.Value(field("Exec_Source_Log_Pos")).Int()),
			runs:     field("Replica_SQL_Running") == "Yes" && field("Replica_IO_Running") == "Yes",
		})
	}
	return places
}
