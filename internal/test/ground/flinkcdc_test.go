package ground

import (
	"errors"
	"fmt"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
	"go.yaml.in/yaml/v3"
)

func TestFlinkCDC(t *testing.T) {
	const sampleEvery = 3
	runAll(t, "flinkcdc", sampleEvery, startFlinkCDC)
}

// job is a scenario's pipeline, on a mini cluster.
type job struct {
	*scenario
	java *Java
	id   string
	// refusal is set if the pipeline could not be composed.
	refusal string
}

func (s *scenario) flinkCDC() *Java {
	if s.isOnOldRelease() {
		return FlinkCDC.Start(s)
	}
	return NewestFlinkCDC.Start(s)
}

func startFlinkCDC(s *scenario) running {
	j := &job{scenario: s, java: s.flinkCDC()}
	id, err := j.java.Ask("start", j.definition())
	if refusal, refused := errors.AsType[Refusal](err); refused {
		j.refusal = string(refusal)
		return j
	}
	if err != nil {
		s.Fatal(err)
	}
	j.id = id
	s.Cleanup(func() { j.java.Must(s, "cancel", id) })
	// The first marker may come by the snapshot, but the second comes by the log.
	j.catchUp()
	return j
}

// definition is a pipeline's YAML. Nodes keep each value as the case has written it.
type definition struct {
	Source    map[string]yaml.Node `yaml:"source"`
	Sink      map[string]yaml.Node `yaml:"sink"`
	Pipeline  map[string]yaml.Node `yaml:"pipeline"`
	Route     []map[string]string  `yaml:"route,omitempty"`
	Transform yaml.Node            `yaml:"transform,omitempty"`
}

func set(block map[string]yaml.Node, key, value string) {
	block[key] = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

// definition adds the connections and the marker to the case's own.
func (j *job) definition() string {
	d := definition{Pipeline: map[string]yaml.Node{}}
	if err := yaml.Unmarshal([]byte(j.file("job.yaml")), &d); err != nil {
		j.Fatal(err)
	}
	set(d.Pipeline, "parallelism", "1")
	j.connectSource(d.Source)
	j.connectSink(d.Sink)
	if j.source.Engine == schema.Postgres {
		d.Route = append(d.Route, map[string]string{
			"source-table": "public." + markerTable,
			"sink-table":   j.own("shop.") + markerTable,
		})
	}
	text, err := yaml.Marshal(d)
	if err != nil {
		j.Fatal(err)
	}
	return string(text)
}

func (j *job) connectSource(source map[string]yaml.Node) {
	set(source, "hostname", "127.0.0.1")
	set(source, "port", fmt.Sprint(j.source.Port))
	set(source, "username", "root")
	set(source, "password", "")
	set(source, "debezium.poll.interval.ms", "20")
	marker := j.source.Name + "." + markerTable
	if j.source.Engine == schema.Postgres {
		marker = j.source.Name + ".public." + markerTable
		set(source, "slot.name", j.own("cdc"))
		set(source, "password", "unused")
	} else {
		set(source, "server-id", "1000000"+j.number)
		set(source, "server-time-zone", "UTC")
	}
	set(source, "tables", source["tables"].Value+","+marker)
}

func (j *job) connectSink(sink map[string]yaml.Node) {
	switch target := j.target.(type) {
	case serialized:
		set(sink, "engine", sink["type"].Value)
		set(sink, "type", "serialized")
		set(sink, "folder", target.folder)
	case lake:
		set(sink, "catalog.properties.warehouse", target.warehouse())
		if j.engine(2) == schema.Iceberg {
			set(sink, "catalog.properties.type", "hadoop")
		} else {
			set(sink, "catalog.properties.metastore", "filesystem")
		}
	}
}

func (j *job) failure() string {
	if j.refusal != "" {
		return j.refusal
	}
	return j.java.Must(j, "ending", j.id)
}

// catchUp sends two markers, since a checkpoint commits its tables one after the other.
func (j *job) catchUp() string {
	for range 2 {
		j.mark()
		j.await("the marker", func() bool { return j.failure() != "" || len(j.target.rows(j, markerTable)) >= j.markers })
	}
	return j.failure()
}
