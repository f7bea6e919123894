package connect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var unwrapKind = kind(readUnwrap, `
	[judged]
	delete.tombstone.handling.mode delete.handling.mode drop.tombstones drop.deletes
	add.fields add.fields.prefix route.by.field replace.null.with.default
	[no bearing]
	add.headers add.headers.prefix operation.header drop.fields.from.key drop.fields.keep.schema.compatible
	[not judged]
	drop.fields.header.name add.source.fields`)

// unwrapMode is what ExtractNewRecordState makes of a delete and its tombstone.
type unwrapMode struct {
	sendsDelete    bool
	sendsTombstone bool
	marksDeletes   bool
}

var unwrapModes = map[string]unwrapMode{
	"drop":                   {},
	"tombstone":              {sendsDelete: true},
	"delete-to-tombstone":    {sendsDelete: true},
	"rewrite":                {marksDeletes: true},
	"rewrite-with-tombstone": {marksDeletes: true, sendsTombstone: true},
}

// UnwrapKeepsDeletes is the release of Debezium from which unwrapping keeps deletes by default, and ignores its older settings.
var UnwrapKeepsDeletes = pipeline.Release{Major: 3, Minor: 2}

// deletedFlag is the field that marks a deleted row.
const deletedFlag = "__deleted"

func (t *transform) unwrapMode(release pipeline.Release) (unwrapMode, error) {
	chosen, err := t.settings.Choice(settingUnwrapMode, append([]string{""}, slices.Sorted(maps.Keys(unwrapModes))...)...)
	if chosen != "" || err != nil {
		return unwrapModes[chosen], err
	}
	// A file with the older settings was written for a release that heeds them.
	hasOlderSettings := t.settings.Has("delete.handling.mode", "drop.tombstones", "drop.deletes")
	isOlder := release.Before(UnwrapKeepsDeletes) || hasOlderSettings && !release.IsKnown()
	if !isOlder {
		return unwrapModes["tombstone"], nil
	}
	return unwrapMode{
		sendsDelete:    t.settings.Is("delete.handling.mode", "none") || t.settings.Is("drop.deletes", "false"),
		marksDeletes:   t.settings.Is("delete.handling.mode", "rewrite"),
		sendsTombstone: t.settings.Is("drop.tombstones", "false"),
	}, nil
}

func readUnwrap(t *transform, release pipeline.Release) (func(*Stream), error) {
	mode, err := t.unwrapMode(release)
	added := t.addedFields()
	if mode.marksDeletes {
		added = append(added, Field{Name: deletedFlag})
	}
	reroute := func(*Stream) {}
	if t.settings.Has("route.by.field") {
		reroute = t.giveUp()
	}
	return func(s *Stream) {
		if s.IsFlat {
			return
		}
		t.flatten(s, mode)
		if mode.marksDeletes {
			t.replacesNull(s)
		}
		s.Value = append(s.Value, added...)
		reroute(s)
	}, err
}

func (t *transform) flatten(s *Stream, mode unwrapMode) {
	s.IsFlat = true
	s.DropsTruncates = true
	s.SendsDelete = mode.sendsDelete
	s.MarksDeletes = mode.marksDeletes
	s.SendsTombstone = s.SendsTombstone && (mode.sendsTombstone || t.records == withValue)
	if mode.sendsDelete && !t.settings.Is(settingUnwrapMode, "delete-to-tombstone") {
		s.DeleteFields = slices.Clone(s.Value)
	}
	if s.LosesDeletes() {
		t.connector.NoteHarm(Harm{
			Variant:      variantDeletesDropped,
			Setting:      t.setting(settingUnwrapMode),
			Message:      "The transform " + t.alias + " drops each delete as it unwraps the rows, so deleted rows stay on the target.",
			Cure:         "set " + t.setting(settingUnwrapMode) + "=tombstone",
			IsDeliberate: t.settings.Has(settingUnwrapMode, "delete.handling.mode"),
		})
	}
}

// requiredMetadata is what can be neither NULL nor defaulted, with one source connector at least.
var requiredMetadata = []string{"op", "version", "connector", "name", "db", "schema", "table", "server_id", "file", "pos", "row"}

// addedFields reads add.fields, whose items are such as op, source.ts_ms and op:kind.
func (t *transform) addedFields() []Field {
	prefix, isSet := t.settings["add.fields.prefix"]
	if !isSet {
		prefix = "__"
	}
	var fields []Field
	for _, item := range t.settings.Items("add.fields") {
		path, name, _ := strings.Cut(item, ":")
		isRequired := slices.Contains(requiredMetadata, strings.TrimPrefix(path, "source.")) || path == "source.ts_ms"
		fields = append(fields, Field{Name: prefix + cmp.Or(name, strings.ReplaceAll(path, ".", "_")), IsRequired: isRequired})
	}
	return fields
}

// UnwrapsByDefault reports whether a transform leaves it to the release what becomes of deletes.
func (c *Connector) UnwrapsByDefault() bool {
	return slices.ContainsFunc(c.transforms, func(t transform) bool {
		isStated := t.settings.Has(settingUnwrapMode, "delete.handling.mode", "drop.tombstones")
		return SimpleName(t.settings["type"]) == "ExtractNewRecordState" && !isStated
	})
}
