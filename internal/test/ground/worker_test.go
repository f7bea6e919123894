package ground

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

const brokerProperties = `process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://127.0.0.1:%[1]d,CONTROLLER://127.0.0.1:%[2]d
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:%[2]d
log.dirs=topics
log.index.size.max.bytes=4096
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
`

// workerProperties has the converters of the file that Kafka ships. The rest only shortens the waits.
const workerProperties = `bootstrap.servers=127.0.0.1:%d
listeners=http://127.0.0.1:%d
key.converter=org.apache.kafka.connect.json.JsonConverter
value.converter=org.apache.kafka.connect.json.JsonConverter
offset.storage.file.filename=offsets
offset.flush.interval.ms=60
plugin.discovery=service_load
producer.linger.ms=0
producer.retry.backoff.ms=20
consumer.retry.backoff.ms=20
consumer.metadata.max.age.ms=200
consumer.fetch.max.wait.ms=100
`

// worker is a standalone Kafka Connect worker, with its broker.
type worker struct {
	java *Java
	// address is that of its REST API.
	address string
}

var (
	workerOnce   sync.Once
	sharedWorker *worker
)

func startWorker(t testing.TB) *worker {
	t.Helper()
	java := KafkaConnect.Start(t)
	workerOnce.Do(func() {
		broker, brokerErr := dbtest.FreePort()
		controller, controllerErr := dbtest.FreePort()
		rest, restErr := dbtest.FreePort()
		write := func(name, text string) error {
			return os.WriteFile(filepath.Join(java.Folder, name), []byte(text), 0o600)
		}
		err := errors.Join(brokerErr, controllerErr, restErr,
			write("broker.properties", fmt.Sprintf(brokerProperties, broker, controller)),
			write("worker.properties", fmt.Sprintf(workerProperties, broker, rest)))
		if err != nil {
			t.Fatal(err)
		}
		java.Must(t, "start")
		sharedWorker = &worker{java: java, address: fmt.Sprint("127.0.0.1:", rest)}
	})
	if sharedWorker == nil {
		t.Fatal("the worker did not start")
	}
	return sharedWorker
}

// call returns the reply's body, and whether the worker accepted the request.
func (w *worker) call(t testing.TB, method, path string, body []byte) (reply []byte, accepted bool) {
	t.Helper()
	request, err := http.NewRequest(method, "http://"+w.address+path, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply, response.StatusCode < http.StatusBadRequest
}

// create makes a connector that lasts as long as the test. It returns the worker's refusal, or "".
func (w *worker) create(t testing.TB, name string, settings map[string]string) string {
	t.Helper()
	body, err := json.Marshal(settings)
	if err != nil {
		t.Fatal(err)
	}
	reply, accepted := w.call(t, http.MethodPut, "/connectors/"+name+"/config", body)
	t.Cleanup(func() { w.call(t, http.MethodDelete, "/connectors/"+name, nil) })
	if accepted {
		return ""
	}
	return string(reply)
}

var lastCause = regexp.MustCompile(`(?s).*Caused by: ([^\n]*)`)

// failure returns why a connector or its task has failed, or "".
func (w *worker) failure(t testing.TB, name string) string {
	t.Helper()
	type state struct{ State, Trace string }
	var status struct {
		Connector state
		Tasks     []state
	}
	reply, _ := w.call(t, http.MethodGet, "/connectors/"+name+"/status", nil)
	if err := json.Unmarshal(reply, &status); err != nil {
		t.Fatal(err)
	}
	for _, part := range append(status.Tasks, status.Connector) {
		if part.State != "FAILED" {
			continue
		}
		if cause := lastCause.FindStringSubmatch(part.Trace); cause != nil {
			return cause[1]
		}
		return part.Trace
	}
	return ""
}

// records counts those in the topics whose names match a pattern.
func (w *worker) records(t testing.TB, pattern string) int {
	t.Helper()
	total := 0
	lengths, _ := w.java.Ask("lengths", pattern) // a topic that is being made has no length yet
	for line := range strings.Lines(lengths) {
		length, err := strconv.Atoi(strings.Fields(line)[1])
		if err != nil {
			t.Fatal(err)
		}
		total += length
	}
	return total
}

// sinkMetric is 0 while the sink's task does not run.
func (w *worker) sinkMetric(name, metric string) int {
	text, _ := w.java.Ask("metric", "kafka.connect:type=sink-task-metrics,task=0,connector="+name, metric)
	number, _ := strconv.ParseFloat(text, 64)
	return int(number)
}
