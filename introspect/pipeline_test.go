package introspect_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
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

func TestMicroservicesAreAskedWithGETOnly(t *testing.T) {
	responses := map[string]string{
		"extracts":               `{"items": [{"name": "E"}]}`,
		"extracts/E":             `{"config": ["EXTRACT e", "TABLE shop.*;"]}`,
		"extracts/E/info/status": `{"status": "abended"}`,
		"replicats":              `{"items": []}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := responses[strings.TrimPrefix(r.URL.Path, "/services/v2/")]
		switch _, password, _ := r.BasicAuth(); {
		case r.Method != http.MethodGet:
			t.Errorf("the service got %s %s", r.Method, r.URL)
		case password != workersPassword:
			http.Error(w, password, http.StatusUnauthorized)
		case response == "":
			http.NotFound(w, r)
		default:
			fmt.Fprintf(w, `{"$schema": "api:standardResponse", "response": %s}`, response)
		}
	}))
	defer server.Close()
	location := "ogg+http://u@" + server.Listener.Addr().String()
	_, _, err := introspect.ReadPipeline(t.Context(), location)
	expectError(t, err, "OGG_PASSWORD")

	t.Setenv("OGG_PASSWORD", workersPassword)
	_, text, err := introspect.ReadPipeline(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	replies := diff.Pipeline{Inputs: []string{"replies"}, Files: fstest.MapFS{"replies": {Data: text}}}
	source := load(t, onStdin("oracle:-", "CREATE TABLE shop.t (id NUMBER PRIMARY KEY);"))
	report, err := diff.Check(source, diff.Options{Pipeline: replies})
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Rule != "process-down" {
		t.Errorf("got %+v, %v", report, err)
	}
}
