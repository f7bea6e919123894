package debezium

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect/sink"
	"github.com/driftcheck/driftcheck/schema"
)

// arrival is a stream that has reached a sink.
type arrival struct {
	source *connector
	sink   *sink.Sink
	stream *connect.Stream
}

// journey is all that becomes of one table.
type journey struct {
	// capture is that of the first connector that captures the table, or else of the first that does not exclude it.
	capture  capture
	sources  []*connector
	arrivals []arrival
	// unread is a stream that no sink gets, or nil.
	unread *connect.Stream
}

func (d *deployment) follow(table *schema.Table) journey {
	j := journey{capture: capture{isExcluded: true}}
	for _, c := range d.connectors {
		captured := c.capture(table)
		if j.capture.isExcluded || captured.passes() && !j.capture.passes() {
			j.capture = captured
		}
		if captured.passes() {
			j.sources = append(j.sources, c)
		}
	}

	for _, c := range j.sources {
		var arrivals []arrival
		var unread *connect.Stream
		for _, likely := range c.origins(table) {
			reached, sent := d.send(c, table, likely)
			arrivals = append(arrivals, reached...)
			if len(reached) == 0 {
				unread = sent
			}
		}
		// One connector that gets all of the table through is enough.
		if unread == nil || len(j.arrivals) == 0 {
			j.unread = unread
		}
		j.arrivals = append(j.arrivals, arrivals...)
	}
	return j
}

// send tries the likely names of a table until a sink reads one. It also returns the stream that went into Kafka.
func (d *deployment) send(c *connector, table *schema.Table, likely []schema.Name) (arrivals []arrival, sent *connect.Stream) {
	for _, origin := range slices.Backward(likely) {
		sent = c.stream(table, origin, !d.assumesSink)
		for _, k := range d.sinks {
			if sent.IsDropped || !k.Reads(sent) {
				continue
			}
			if accepted := k.Accept(c.Connector, sent); !accepted.IsDropped {
				arrivals = append(arrivals, arrival{source: c, sink: k, stream: accepted})
			} else {
				sent = accepted
			}
		}
		if len(arrivals) > 0 {
			return arrivals, sent
		}
	}

	// A transform that is not understood may well have changed the topic.
	if sent.IsDoubtful && !sent.IsDropped {
		sent.Topic = ""
		k := d.sinks[0]
		return []arrival{{source: c, sink: k, stream: k.Accept(c.Connector, sent)}}, sent
	}
	return nil, sent
}

func (d *deployment) route(table *schema.Table) pipeline.Route {
	j := d.follow(table)
	if j.capture.isExcluded {
		return pipeline.Route{Excluded: true}
	}
	route := pipeline.Route{Stages: []pipeline.Stage{j.capture.stage}, KeySetting: objectKeyColumns}
	if len(j.sources) == 0 {
		// Once a runbook has let it in, it goes the way of any table.
		j = d.followAdmitted(table)
	}
	if j.unread != nil {
		route.Stages = append(route.Stages, d.stageOfUnread(j.unread))
	}
	if len(j.arrivals) == 0 {
		return route
	}

	for _, a := range j.arrivals {
		a.addTo(&route)
	}
	route.Omits = j.omits(table)
	route.Narrows = j.narrows
	for _, c := range j.sources {
		route.Location = cmp.Or(route.Location, c.Location())
		names := c.qualifier.Names(table)
		for _, name := range names {
			route.Names = append(route.Names, c.namedColumns[strings.ToLower(name)]...)
		}
		addProblems(&route, c.reader.Limits(table, route.Omitted))
		addProblems(&route, c.publication.Limits(table, route.Omitted))
		route.Filters = append(route.Filters, c.publication.Filters(table)...)
		addProblems(&route, c.masks(table, names))
	}
	return route
}

// followAdmitted follows a table as if the first connector captured it.
func (d *deployment) followAdmitted(table *schema.Table) journey {
	c := d.connectors[0]
	j := journey{sources: []*connector{c}}
	var likely []schema.Name
	for _, qualified := range c.qualifier.Names(table) {
		likely = append(likely, schema.Name{Schema: strings.TrimSuffix(qualified, "."+table.Name), Name: table.Name})
	}
	arrivals, sent := d.send(c, table, likely)
	j.arrivals = arrivals
	if len(arrivals) == 0 {
		j.unread = sent
	}
	return j
}

func (d *deployment) stageOfUnread(s *connect.Stream) pipeline.Stage {
	if s.IsDropped {
		return pipeline.Stage{Role: pipeline.Applies, Name: objectFilter, Fix: pipeline.Tell("have the filter let %s through", s.Topic)}
	}
	k := d.sinks[0]
	return pipeline.Stage{
		Role:     pipeline.Applies,
		Name:     fmt.Sprintf(objectSinkTopics, k.TopicSetting()),
		Location: k.Location(),
		Fix:      pipeline.Tell("add the topic %s to the sink's %s", s.Topic, k.TopicSetting()),
	}
}

func (a arrival) addTo(route *pipeline.Route) {
	s := a.stream
	for _, delivery := range a.sink.Deliver(s) {
		// The partitions of a table may all go into one.
		if !slices.ContainsFunc(route.Deliveries, func(other pipeline.Delivery) bool { return other.Target == delivery.Target }) {
			route.Deliveries = append(route.Deliveries, delivery)
		}
	}
	addProblems(route, slices.Concat(s.Problems, s.LostNulls()))
	if s.KeySetting == "" || len(route.Key) > 0 {
		return
	}

	var key []string
	for _, field := range s.Key {
		if field.Column != "" {
			key = append(key, field.Column)
		}
	}
	route.Key = key
	route.KeySetting = s.KeySetting
}

// addProblems adds those that another stream of the table has not brought already.
func addProblems(route *pipeline.Route, problems []pipeline.Problem) {
	known := len(route.Problems)
	for _, problem := range problems {
		isSame := func(other pipeline.Problem) bool {
			return other.Variant == problem.Variant && other.Column == problem.Column && other.Object == problem.Object
		}
		if !slices.ContainsFunc(route.Problems[:known], isSame) {
			route.Problems = append(route.Problems, problem)
		}
	}
}

// omits returns nil when every column reaches some sink.
func (j journey) omits(table *schema.Table) func(column string) bool {
	arrives := make(map[string]bool, len(table.Columns))
	for _, a := range j.arrivals {
		for _, field := range a.sink.Fields(a.stream) {
			arrives[field.Column] = true
		}
	}
	if !slices.ContainsFunc(table.Columns, func(column schema.Column) bool { return !arrives[column.Name] }) {
		return nil
	}
	return func(column string) bool { return !arrives[column] }
}

func (j journey) narrows(column pipeline.Column) (narrowing pipeline.Narrowing, narrows bool) {
	for _, a := range j.arrivals {
		narrowing, narrows = a.source.narrows(a.stream.Origin, column)
		if narrows {
			// What an unknown sink does with a negative number is not known.
			narrowing.Wraps = narrowing.Wraps && a.sink.WritesEveryField
			return narrowing, true
		}
	}
	return pipeline.Narrowing{}, false
}
