package ground

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestDebezium(t *testing.T) {
	const sampleEvery = 12
	runAll(t, "debezium", sampleEvery, startDebezium)
}

// connectors is a scenario's source connector and JDBC sink, on the shared worker.
type connectors struct {
	*scenario
	worker *worker
	// topics is the pattern of those that the sink reads.
	topics string
	// refusal is set if the worker would not create one of the two.
	refusal string
}

func (c *connectors) sourceName() string  { return c.own("cdc-source") }
func (c *connectors) sinkName() string    { return c.own("cdc-sink") }
func (c *connectors) markerTopic() string { return "marker-" + c.number }

func startDebezium(s *scenario) running {
	c := &connectors{scenario: s, worker: startWorker(s)}
	source := c.sourceSettings()
	sink := c.sinkSettings()
	c.topics = cmp.Or(sink["topics.regex"], strings.ReplaceAll(regexp.QuoteMeta(sink["topics"]), ",", "|"))
	c.refusal = c.worker.create(s, c.sourceName(), source) + c.worker.create(s, c.sinkName(), sink)

	// What is written before the source streams would come by its snapshot.
	streaming := fmt.Sprintf("debezium.%s:type=connector-metrics,context=streaming,server=%s", s.source.Engine, source["topic.prefix"])
	s.await("the source to stream", func() bool {
		connected, _ := c.worker.java.Ask("metric", streaming, "Connected") // it is not there at first
		return connected == "true" || c.failure() != ""
	})
	return c
}

func (c *connectors) settingsIn(file string) map[string]string {
	var settings map[string]string
	if err := json.Unmarshal([]byte(c.file(file)), &settings); err != nil {
		c.Fatalf("%s: %v", file, err)
	}
	return settings
}

// sourceSettings adds the connection and the marker to the case's own.
func (c *connectors) sourceSettings() map[string]string {
	settings := c.settingsIn("source.json")
	maps.Copy(settings, map[string]string{
		"database.hostname":  "127.0.0.1",
		"database.port":      fmt.Sprint(c.source.Port),
		"database.user":      "root",
		"database.password":  "",
		"errors.max.retries": "0",
		"poll.interval.ms":   "20",

		// The marker gets a topic that no sink reads.
		"transforms":                    strings.TrimSuffix("marker,"+settings["transforms"], ","),
		"transforms.marker.type":        "org.apache.kafka.connect.transforms.RegexRouter",
		"transforms.marker.regex":       ".*" + markerTable,
		"transforms.marker.replacement": c.markerTopic(),
	})
	if settings["table.include.list"] != "" {
		settings["table.include.list"] += `,\w+\.` + markerTable
	}
	if c.source.Engine == schema.Postgres {
		settings["database.dbname"] = c.source.Name
		settings["slot.name"] = c.own("cdc")
		return settings
	}
	maps.Copy(settings, map[string]string{
		"database.include.list":   c.source.Name,
		"database.server.id":      "1000000" + c.number,
		"snapshot.locking.mode":   "none",
		"include.schema.changes":  "false",
		"schema.history.internal": "io.debezium.relational.history.MemorySchemaHistory",

		// Other scenarios share the server.
		"schema.history.internal.store.only.captured.databases.ddl": "true",
	})
	return settings
}

func (c *connectors) sinkSettings() map[string]string {
	settings := c.settingsIn("sink.json")
	target := c.target.(database)
	// Without this option, the sink takes a table of the same name in another scenario's database for its own.
	url := fmt.Sprintf("jdbc:mysql://127.0.0.1:%d/%s?nullDatabaseMeansCurrent=true", target.Port, target.Name)
	if target.Engine == schema.Postgres {
		_, options, _ := strings.Cut(settings["connection.url"], "?")
		url = fmt.Sprintf("jdbc:postgresql://127.0.0.1:%d/%s?%s", target.Port, target.Name, options)
	}
	maps.Copy(settings, map[string]string{
		"connection.url":           url,
		"connection.username":      "root",
		"connection.password":      "",
		"connection.pool.min_size": "1",
	})
	return settings
}

func (c *connectors) failure() string {
	return cmp.Or(c.refusal, c.worker.failure(c, c.sourceName()), c.worker.failure(c, c.sinkName()))
}

func (c *connectors) catchUp() string {
	failure := ""
	awaitOrFail := func(what string, isDone func() bool) {
		c.await(what, func() bool {
			failure = cmp.Or(failure, c.failure())
			return failure != "" || isDone()
		})
	}
	c.mark()
	awaitOrFail("the marker", func() bool { return c.worker.records(c, c.markerTopic()) >= c.markers })
	read := 0
	awaitOrFail("the sink", func() bool {
		read = c.worker.sinkMetric(c.sinkName(), "sink-record-read-total")
		return read == c.worker.records(c, c.topics)
	})
	if read == 0 {
		return failure
	}

	// The sink keeps a failure until it is next called, and commits once more as it closes.
	const commitsOfAHealthySink = 3
	commits := func() int { return c.worker.sinkMetric(c.sinkName(), "offset-commit-seq-no") }
	enough := commits() + commitsOfAHealthySink
	awaitOrFail("the sink's commits", func() bool { return commits() >= enough })
	return failure
}
