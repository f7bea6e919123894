package connect

import (
	"cmp"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
)

func readRegexRouter(t *transform, _ pipeline.Release) (func(*Stream), error) {
	pattern, err := t.connector.Pattern(t.setting("regex"))
	return func(s *Stream) { route(s, pattern, t.settings["replacement"]) }, err
}

// route replaces a topic that the pattern matches whole, and reports whether it did.
func route(s *Stream, pattern *javaregexp.Pattern, replacement string) bool {
	if s.Topic == "" || !pattern.Match(s.Topic) {
		return false
	}
	s.reroute(pattern.Expand(s.Topic, replacement))
	return true
}

var logicalRouterKind = kind(readLogicalRouter, `
	[judged]
	topic.regex topic.replacement key.enforce.uniqueness key.field.name
	[no bearing]
	key.field.regex key.field.replacement logical.table.cache.size schema.name.adjustment.mode`)

// readLogicalRouter reads the router for shards. It tells their keys apart by a further field.
func readLogicalRouter(t *transform, _ pipeline.Release) (func(*Stream), error) {
	pattern, err := t.connector.Pattern(t.setting("topic.regex"))
	shard := Field{Name: cmp.Or(t.settings["key.field.name"], "__dbz__physicalTableIdentifier"), IsRequired: true}
	return func(s *Stream) {
		isRouted := route(s, pattern, t.settings["topic.replacement"])
		if isRouted && len(s.Key) > 0 && !t.settings.Is("key.enforce.uniqueness", "false") {
			s.Key = append(s.Key, shard)
		}
	}, err
}
