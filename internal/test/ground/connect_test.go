package ground

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/cases"
)

// This test is not parallel, so the worker has no other's connectors.
func TestARunningWorkerIsRead(t *testing.T) {
	const password = "s3cret-of-the-connector"
	all := cases.Of(t, "debezium", "recorded")
	s := newScenario(t, all[slices.IndexFunc(all, func(c *cases.Case) bool { return c.Name == "recorded/change/add-column-postgres" })])
	c := startDebezium(s).(*connectors)
	// The server trusts any password.
	settings := c.sinkSettings()
	settings["connection.password"] = password
	if refusal := c.worker.create(t, c.sinkName(), settings); refusal != "" {
		t.Fatal(refusal)
	}
	s.source.must(t, s.file("writes.sql"))
	if failure := c.catchUp(); failure != "" {
		t.Fatal(failure)
	}

	u := newUser(t)
	command := []string{
		"compare", s.source.URL(), s.target.(database).URL(), "--exclude", markerTable, "-p", "connect+http://" + c.worker.address,
	}
	expect := func(state string, wanted ...string) {
		t.Helper()
		var rules []string
		for _, f := range u.report(command...).Findings {
			if f.Severity == diff.Error {
				rules = append(rules, f.Rule)
			}
		}
		slices.Sort(rules)
		stdout, stderr, _ := u.run(command...)
		if !slices.Equal(rules, wanted) || strings.Contains(stdout+stderr, password) {
			t.Errorf("%s, the errors are %q:\n%s%s", state, rules, stdout, stderr)
		}
	}
	expect("while all is well")

	c.worker.call(t, http.MethodPut, "/connectors/"+c.sourceName()+"/pause", nil)
	s.await("the source to pause", func() bool {
		reply, _ := c.worker.call(t, http.MethodGet, "/connectors/"+c.sourceName()+"/status", nil)
		return !strings.Contains(string(reply), "RUNNING")
	})
	expect("with the source paused", "process-down")
	c.worker.call(t, http.MethodPut, "/connectors/"+c.sourceName()+"/resume", nil)

	s.changeAlone(c)
	s.source.must(t, s.file("after.sql"))
	if c.catchUp() == "" {
		t.Fatal("the sink goes on")
	}
	expect("with the sink's task failed", "column-missing", "process-down")

	status, _ := c.worker.call(t, http.MethodGet, "/connectors/"+c.sinkName()+"/status", nil)
	u.write("status.json", string(status))
	for _, log := range []string{"status.json", filepath.Join(c.worker.java.Folder, "log")} {
		report := u.report("diagnose", log, "--source", command[1], "--target", command[2], "--exclude", markerTable)
		at := slices.IndexFunc(report.Stops, func(stop diff.Stop) bool { return strings.HasSuffix(stop.Process, c.sinkName()) })
		if at < 0 || len(report.Stops[at].ExplainedBy) != 1 || report.Stops[at].Table != "t" {
			t.Errorf("%s gives %+v", log, report.Stops)
		}
	}
}
