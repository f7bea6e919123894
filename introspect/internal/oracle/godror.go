//go:build cgo

package oracle

import (
	"context"
	"database/sql"
	"time"

	"github.com/godror/godror"
	"github.com/godror/godror/dsn"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// noClientCode is godror's when it cannot load Oracle's client library.
const noClientCode = "DPI-1047"

// openGodror fills in the parameters itself, because godror's parser splits a
// password at its @ and repeats a malformed one in its error.
func openGodror(ctx context.Context, account login) (*server, error) {
	var params godror.ConnectionParams
	params.Username = account.user
	params.Password = godror.NewPassword(account.password)
	params.AdminRole = dsn.AdminRole(account.role)
	params.ExternalAuth = sql.NullBool{Bool: account.user == "" && account.password == "", Valid: true}
	params.ConnectString = account.clientsConnectString()
	params.ConfigDir = account.configDir
	params.Timezone = time.UTC
	params.StandaloneConnection = sql.NullBool{Bool: true, Valid: true}

	db, err := ping(ctx, sql.OpenDB(godror.NewConnector(params)))
	if hasCode(err, noClientCode) {
		return nil, live.Mark(errNoClient, err)
	}
	if err != nil {
		return nil, err
	}
	return &server{db: db, fetchArguments: godrorFetchArguments, takesReadOnly: true}, nil
}

func godrorFetchArguments(rows int) []any {
	return []any{godror.FetchArraySize(rows), godror.PrefetchCount(rows)}
}
