// Package oggrest asks a deployment of GoldenGate Microservices for its processes. It sends GET, and nothing else.
package oggrest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/limited"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// PasswordVariable holds the password for a URL that has a user and none of its own.
const PasswordVariable = "OGG_PASSWORD"

// reply is one answer, as it is kept. Its own links are left out, since a proxy may not have rewritten them.
type reply struct {
	Schema   string          `json:"$schema"`
	Links    []link          `json:"links"`
	Response json.RawMessage `json:"response"`
}

type link struct {
	Rel  string `json:"rel"`
	Href string `json:"href"`
}

// details lists what is asked about each item of a collection.
var details = []struct {
	collection string
	resources  []string
}{
	{collection: "extracts", resources: []string{"", "/info/status", "/info/checkpoints"}},
	{collection: "replicats", resources: []string{"", "/info/status", "/info/checkpoints"}},
	{collection: "sources", resources: []string{"", "/checkpoints"}},
}

type client struct {
	web *live.Web
	// base ends in /v2/.
	base    string
	replies []reply
	// keptBytes is the size of the replies.
	keptBytes int
}

// mostItems is in one collection.
const mostItems = 10_000

// Read returns a JSON array of the replies. They hold passwords, so no error quotes one.
func Read(ctx context.Context, address live.Address) ([]byte, error) {
	if err := address.Allow("ssl-ca", "ssl-cert", "ssl-key"); err != nil {
		return nil, err
	}
	web, err := live.NewWeb(address, address.BasicLogin(PasswordVariable))
	if err != nil {
		return nil, err
	}
	defer web.Close()
	web.SetHeader("Accept", "application/json")

	// Behind a proxy, the path names the deployment and its service.
	path := strings.TrimSuffix(strings.Trim(address.Path, "/"), "/v2")
	origin := strings.TrimPrefix(address.Scheme, "ogg+") + "://" + address.Host
	c := &client{web: web, base: origin + "/" + cmp.Or(path, "services") + "/v2/"}
	for _, detail := range details {
		if err := c.readCollection(ctx, detail.collection, detail.resources); err != nil {
			return nil, err
		}
	}
	if len(c.replies) == 0 {
		return nil, errors.New("it has no Extract, Replicat or path; give the port of the Administration or the Distribution Service")
	}
	if err := c.keep(ctx, "config/files/GLOBALS"); err != nil && !errors.Is(err, errAbsent) {
		return nil, err
	}
	return json.Marshal(c.replies)
}

var errAbsent = errors.New("the service does not have it (HTTP 404)")

// readCollection passes over one that is absent, since each service has only its own.
func (c *client) readCollection(ctx context.Context, collection string, resources []string) error {
	response, err := c.get(ctx, collection)
	if errors.Is(err, errAbsent) {
		return nil
	}
	if err != nil {
		return err
	}
	var list struct{ Items []struct{ Name string } }
	if response != nil && json.Unmarshal(response, &list) != nil {
		return fmt.Errorf("%s: the reply is no list", collection)
	}
	if len(list.Items) > mostItems {
		return fmt.Errorf("%s: the list is longer than the limit of %d", collection, mostItems)
	}
	for _, item := range list.Items {
		for _, resource := range resources {
			// A process that has never run has no checkpoints.
			err := c.keep(ctx, collection+"/"+url.PathEscape(item.Name)+resource)
			if err != nil && (resource == "" || !errors.Is(err, errAbsent)) {
				return err
			}
		}
	}
	return nil
}

func (c *client) keep(ctx context.Context, resource string) error {
	response, err := c.get(ctx, resource)
	if err != nil {
		return err
	}
	c.keptBytes += len(response)
	if c.keptBytes > limited.WholeFile.Bytes() {
		return fmt.Errorf("the sum of its replies: %w", limited.WholeFile)
	}
	self := link{Rel: "self", Href: c.base + resource}
	c.replies = append(c.replies, reply{Schema: standardResponse, Links: []link{self}, Response: response})
	return nil
}

const standardResponse = "api:standardResponse"

func (c *client) get(ctx context.Context, resource string) (json.RawMessage, error) {
	answer, err := c.web.GetPatiently(ctx, c.base+resource)
	var decoded reply
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot connect: %w", live.MarkNetwork(err))
	case answer.Status == http.StatusUnauthorized || answer.Status == http.StatusForbidden:
		refusal := fmt.Errorf("the service refused the request (HTTP %d); put a user with the role User in the URL, "+
			"and its password in %s",
			answer.Status, PasswordVariable)
		return nil, live.Mark(refusal, live.ErrLoginRefused)
	case answer.Status == http.StatusNotFound:
		return nil, fmt.Errorf("%s: %w", resource, errAbsent)
	case answer.Status != http.StatusOK:
		return nil, fmt.Errorf("%s: the service answered with HTTP %d", resource, answer.Status)
	case json.Unmarshal(answer.Body, &decoded) != nil || decoded.Schema != standardResponse:
		return nil, fmt.Errorf("%s: the reply is cut off, or is not from GoldenGate's REST API", resource)
	}
	return decoded.Response, nil
}
