package connect

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
)

// transform is one of a connector's transforms.
type transform struct {
	connector *Connector
	alias     string
	// settings are its own, without their prefix.
	settings pipeline.Settings
	// isForKey is set for a class that ends in $Key.
	isForKey bool
	// topics is the pattern of its predicate, or nil.
	topics    *javaregexp.Pattern
	isNegated bool
	// records says which of them its predicate lets it see.
	records records
	apply   func(s *Stream)
}

// records is a choice among a stream's records.
type records uint8

const (
	allRecords   records = iota
	withValue            // rows, and events in an envelope
	withoutValue         // tombstones, and flat deletes
)

// transformKind is a class of transform.
type transformKind struct {
	settings func() *settinglist.List
	// read returns what it does to a stream.
	read func(t *transform, release pipeline.Release) (func(*Stream), error)
}

func kind(read func(*transform, pipeline.Release) (func(*Stream), error), settings string) transformKind {
	const ofAll = "[judged]\ntype predicate negate\n[no bearing]\nplugin.version"
	return transformKind{read: read, settings: settinglist.Parse(ofAll, settings)}
}

// harmless is a transform that touches only headers, partitions or tracing.
var harmless = kind(func(*transform, pipeline.Release) (func(*Stream), error) { return func(*Stream) {}, nil }, "[no bearing]\n*")

// transformKinds are by the class's simple name, without $Key or $Value.
var transformKinds = map[string]transformKind{
	"ExtractNewRecordState":       unwrapKind,
	"UnwrapFromEnvelope":          unwrapKind,
	"RegexRouter":                 kind(readRegexRouter, "[judged]\nregex replacement"),
	"ByLogicalTableRouter":        logicalRouterKind,
	"ToLogicalTopicRouter":        logicalRouterKind,
	"ReplaceField":                replaceFieldKind,
	"InsertField":                 insertFieldKind,
	"MaskField":                   kind(readMaskField, "[judged]\nfields replace.null.with.default\n[no bearing]\nreplacement"),
	"AddOpFieldForDebeziumRecord": kind(readAddOpField, ""),

	"ActivateTracingSpan":       harmless,
	"DropHeaders":               harmless,
	"ExtractChangedRecordState": harmless,
	"InsertHeader":              harmless,
	"OpenLineage":               harmless,
	"PartitionRouting":          harmless,
	"SchemaChangeEventFilter":   harmless,
}

// kafkaFilter goes by its full name, since Debezium and Confluent each have a Filter that runs a script.
const kafkaFilter = "org.apache.kafka.connect.transforms.Filter"

func kindOf(class string) (found transformKind, isKnown bool) {
	if class == kafkaFilter {
		return kind(readFilter, ""), true
	}
	name, _, _ := strings.Cut(SimpleName(class), "$")
	found, isKnown = transformKinds[name]
	return found, isKnown
}

// SimpleName is a class's name without its package.
func SimpleName(class string) string {
	return class[strings.LastIndex(class, ".")+1:]
}

// TransformSettings returns the list of a class of transform, or nil.
func TransformSettings(class string) *settinglist.List {
	if found, isKnown := kindOf(class); isKnown {
		return found.settings()
	}
	return nil
}

func (c *Connector) readTransforms(release pipeline.Release) error {
	for _, alias := range c.Settings.List("transforms") {
		t := transform{connector: c, alias: alias, settings: c.Settings.Under("transforms." + alias + ".")}
		t.isForKey = strings.HasSuffix(t.settings["type"], "$Key")
		if err := t.read(release); err != nil {
			return err
		}
		c.transforms = append(c.transforms, t)
	}
	return nil
}

func (t *transform) setting(name string) string { return "transforms." + t.alias + "." + name }

func (t *transform) read(release pipeline.Release) error {
	found, isKnown := kindOf(t.settings["type"])
	understood, err := t.readPredicate()
	if err != nil {
		return err
	}
	if !isKnown || !understood || t.hasPlaceholder() {
		t.apply = t.giveUp()
		return nil
	}
	t.connector.unknown = append(t.connector.unknown, found.settings().Unknown(t.setting(""), t.settings)...)
	t.apply, err = found.read(t, release)
	return err
}

// providerValue is a placeholder, as opposed to a pattern's named group in a replacement.
var providerValue = regexp.MustCompile(`\$\{[^}]*:`)

func (t *transform) hasPlaceholder() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(t.settings)), providerValue.MatchString)
}

// giveUp reports a transform that is not understood, and returns what it does to a stream.
func (t *transform) giveUp() func(*Stream) {
	t.connector.NoteDoubt(variantTransform, fmt.Sprintf(objectTransform, t.alias),
		"can rename or drop fields and reroute topics, and driftcheck does not evaluate it")
	return func(s *Stream) { s.IsDoubtful = true }
}

func (t *transform) readPredicate() (understood bool, err error) {
	if !t.settings.Has("predicate") {
		return true, nil
	}
	prefix := "predicates." + strings.ToLower(t.settings["predicate"]) + "."
	t.isNegated = t.settings.Is("negate", "true")
	switch SimpleName(t.connector.Settings[prefix+"type"]) {
	case "TopicNameMatches":
		t.topics, err = t.connector.Pattern(prefix + "pattern")
		return true, err
	case "RecordIsTombstone":
		t.records = withoutValue
		if t.isNegated {
			t.records = withValue
		}
		// Only a filter has much to do with a record that has no value.
		return t.isNegated || t.settings["type"] == kafkaFilter, nil
	default:
		return false, nil
	}
}

// Transform passes a stream through the connector's transforms.
func (c *Connector) Transform(s *Stream) {
	for _, t := range c.transforms {
		switch {
		case t.topics != nil && s.Topic == "":
			s.IsDoubtful = true
		case t.topics == nil || t.topics.Match(s.Topic) != t.isNegated:
			t.apply(s)
		}
	}
}

func readFilter(t *transform, _ pipeline.Release) (func(*Stream), error) {
	if t.records != withoutValue {
		return func(s *Stream) { s.IsDropped = true }, nil
	}
	return func(s *Stream) {
		hadLostDeletes := s.LosesDeletes()
		s.SendsTombstone = false
		s.SendsDelete = s.SendsDelete && !s.IsFlat
		if s.LosesDeletes() && !hadLostDeletes {
			t.connector.NoteHarm(Harm{
				Variant:      variantDeletesDropped,
				Setting:      t.setting("predicate"),
				Message:      "The transform " + t.alias + " drops the records with no value, which deletes are by then. Deleted rows stay.",
				Cure:         "take " + t.alias + " out of the transforms",
				IsDeliberate: true,
			})
		}
	}, nil
}
