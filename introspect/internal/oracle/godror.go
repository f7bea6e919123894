//go:build cgo

package oracle

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/godror/godror"
	"github.com/godror/godror/dsn"
	"github.com/jmoiron/sqlx"
)

// openGodror fills in the parameters itself, because godror's parser splits a
// password at its @ and repeats a malformed one in its error.
func openGodror(ctx context.Context, l login) (*sqlx.DB, func(int) []any, error) {
	var params godror.ConnectionParams
	params.Username, params.Password, params.ConnectString = l.user, godror.NewPassword(l.password), l.descriptor
	params.ConfigDir, params.Timezone, params.AdminRole = l.configDir, time.UTC, dsn.AdminRole(l.role)
	params.StandaloneConnection = sql.NullBool{Bool: true, Valid: true}
	params.ExternalAuth = sql.NullBool{Bool: l.user == "" && l.password == "", Valid: true}
	db, err := ping(ctx, sql.OpenDB(godror.NewConnector(params)))
	if err != nil && strings.Contains(err.Error(), "DPI-1047") {
		err = errNoClient
	}
	return db, func(rows int) []any { return []any{godror.FetchArraySize(rows), godror.PrefetchCount(rows)} }, err
}
