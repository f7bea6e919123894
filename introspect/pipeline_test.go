package introspect_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
)

const workersPassword = secretPrefix + "et-of-the-worker"

// startWorker returns the address of a Kafka Connect that wants a login, and takes only the one request.
func startWorker(t *testing.T, answer http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.URL.String() != "/connectors?expand=info&expand=status" {
			t.Errorf("the worker got %s %s", r.Method, r.URL)
		}
		if _, password, _ := r.BasicAuth(); password != workersPassword {
			http.Error(w, password, http.StatusUnauthorized)
			return
		}
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestAWorkerIsAskedWithItsLogin(t *testing.T) {
	const listing = `{"shop": {"info": {}, "status": {}}}`
	address := startWorker(t, replyWith(http.StatusOK, listing))
	t.Setenv("CONNECT_PASSWORD", workersPassword)
	for _, form := range []string{"connect+http://u@%s", "connect+http://u@%s/connectors/", "connect+http://u:" + workersPassword + "@%s"} {
		name, text, err := introspect.ReadPipeline(t.Context(), fmt.Sprintf(form, address))
		if err != nil || strings.TrimSpace(string(text)) != listing || strings.Contains(name, secretPrefix) {
			t.Errorf("%s gives %s, %s, %v", form, name, text, err)
		}
	}
	_, _, err := introspect.ReadPipeline(t.Context(), "connect+http://u:"+secretPrefix+"-wrong@"+address)
	expectError(t, err, "CONNECT_PASSWORD")
}

func TestAWorkersFaultsAreErrors(t *testing.T) {
	faults := map[string]http.HandlerFunc{
		"HTTP 404":            replyWith(http.StatusNotFound, workersPassword),
		"from release 2.3 on": replyWith(http.StatusOK, `["`+workersPassword+`"]`),
		"has no connector":    replyWith(http.StatusOK, "{}"),
		`no state for "shop"`: replyWith(http.StatusOK, `{"shop": {"info": {"password": "`+workersPassword+`"}}}`),
	}
	for says, fault := range faults {
		_, _, err := introspect.ReadPipeline(t.Context(), "connect+http://u:"+workersPassword+"@"+startWorker(t, fault))
		expectError(t, err, says)
		if err != nil && strings.Contains(err.Error(), secretPrefix) {
			t.Errorf("the error holds a password: %v", err)
		}
	}
}
