//go:build !cgo

package oracle

import (
	"context"

	"github.com/jmoiron/sqlx"
)

func openGodror(context.Context, login) (*sqlx.DB, func(int) []any, error) {
	return nil, nil, errNoClient
}
