// Package kafkaconnect asks a running Kafka Connect for its connectors. It sends one GET, and nothing else.
package kafkaconnect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// PasswordVariable holds the password for a URL that has a user and none of its own.
const PasswordVariable = "CONNECT_PASSWORD"

// Read returns every connector's settings and state. The reply holds passwords, so no error quotes it.
func Read(ctx context.Context, address live.Address) ([]byte, error) {
	if err := address.Allow("ssl-ca", "ssl-cert", "ssl-key"); err != nil {
		return nil, err
	}
	web, err := live.NewWeb(address, address.BasicLogin(PasswordVariable))
	if err != nil {
		return nil, err
	}
	defer web.Close()

	protocol := strings.TrimPrefix(address.Scheme, "connect+")
	base := strings.TrimSuffix(strings.TrimRight(address.HostPort("8083")+"/"+address.Path, "/"), "/connectors")
	reply, err := web.GetPatiently(ctx, protocol+"://"+base+"/connectors?expand=info&expand=status")
	if err != nil {
		return nil, fmt.Errorf("cannot connect: %w", live.MarkNetwork(err))
	}
	return reply.Body, check(reply)
}

func check(reply live.Reply) error {
	var connectors map[string]struct{ Info, Status *struct{} }
	switch {
	case reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden:
		refusal := fmt.Errorf("the worker refused the request (HTTP %d); put a user in the URL, and its password in %s",
			reply.Status, PasswordVariable)
		return live.Mark(refusal, live.ErrLoginRefused)
	case reply.Status != http.StatusOK:
		return fmt.Errorf("the worker answered with HTTP %d; give the address of Kafka Connect's REST API", reply.Status)
	case json.Unmarshal(reply.Body, &connectors) != nil:
		return errors.New("its reply is not the list of connectors that Kafka Connect gives from release 2.3 on")
	case len(connectors) == 0:
		return errors.New("the worker has no connector")
	}
	for _, name := range slices.Sorted(maps.Keys(connectors)) {
		if connectors[name].Info == nil || connectors[name].Status == nil {
			return fmt.Errorf("the worker gave no settings or no state for %.80q; try again once it has settled", name)
		}
	}
	return nil
}
