//go:build !cgo

package oracle

import "context"

func openGodror(context.Context, login) (*server, error) {
	return nil, errNoClient
}
