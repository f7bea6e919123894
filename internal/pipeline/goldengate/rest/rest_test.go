package rest

import (
	"strings"
	"testing"
)

func replyOn(resource, response string) string {
	return `{"$schema": "api:standardResponse", "links": [{"rel": "self", "href": "https://north:9001/services/v2/` +
		resource + `"}], "response": ` + response + "}"
}

func TestRepliesAreGatheredInARowOrInAnArray(t *testing.T) {
	replies := []string{
		replyOn("replicats/R", `{"config": ["REPLICAT r"], "mode": {"type": "integrated"}}`),
		replyOn("replicats/R/info/status", `{"status": "abended"}`),
	}
	for _, text := range []string{strings.Join(replies, "\n"), "[" + strings.Join(replies, ",") + "]"} {
		d, err := Parse(text)
		if err != nil || !Recognise(text) || len(d.Groups) != 1 {
			t.Fatalf("got %+v and %v for %s", d, err, text)
		}
		if g := d.Groups[0]; g.Collection != Replicats || g.Name != "R" || g.Mode != "integrated" || g.Status != "abended" {
			t.Errorf("got %+v", g)
		}
		if _, err := Parse(text[:len(text)-2]); err == nil {
			t.Errorf("a cut text is read: %s", text)
		}
	}
}
