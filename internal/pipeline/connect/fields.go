package connect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// part returns the fields that a transform works on.
// It is nil while the row is in an envelope, whose own fields the transform sees.
func (t *transform) part(s *Stream) *[]Field {
	switch {
	case t.isForKey:
		return &s.Key
	case s.IsFlat:
		return &s.Value
	default:
		return nil
	}
}

// replacesNull notes that the transform copies a row by its defaults, as Kafka's own do unless they are told not to.
func (t *transform) replacesNull(s *Stream) {
	if !t.isForKey && s.IsFlat && !t.settings.Is(settingKeepsNull, "false") {
		cure := t.setting(settingKeepsNull) + "=false"
		s.replaceNull(replacement{connector: t.connector, stage: "the transform " + t.alias, cure: cure})
	}
}

var replaceFieldKind = kind(readReplaceField, "[judged]\nexclude include renames blacklist whitelist replace.null.with.default")

func readReplaceField(t *transform, _ pipeline.Release) (func(*Stream), error) {
	excluded := append(t.settings.Items("exclude"), t.settings.Items("blacklist")...)
	included := append(t.settings.Items("include"), t.settings.Items("whitelist")...)
	isDropped := func(field Field) bool {
		return slices.Contains(excluded, field.Name) || len(included) > 0 && !slices.Contains(included, field.Name)
	}
	renames := map[string]string{}
	for _, item := range t.settings.Items("renames") {
		from, to, isPair := strings.Cut(item, ":")
		if !isPair {
			return nil, fmt.Errorf("%s must read old:new,old:new", t.setting("renames"))
		}
		renames[from] = to
	}

	return func(s *Stream) {
		fields := t.part(s)
		if fields == nil {
			// It may take from the envelope what a sink needs.
			if isDropped(Field{Name: "after"}) || isDropped(Field{Name: "op"}) || renames["after"] != "" {
				t.giveUp()(s)
			}
			return
		}
		*fields = slices.DeleteFunc(*fields, isDropped)
		for i, field := range *fields {
			(*fields)[i].Name = cmp.Or(renames[field.Name], field.Name)
		}
		t.replacesNull(s)
	}, nil
}

var insertedFieldSettings = []string{"static.field", "topic.field", "partition.field", "offset.field", "timestamp.field"}

var insertFieldKind = kind(readInsertField,
	"[judged]\nreplace.null.with.default "+strings.Join(insertedFieldSettings, " ")+"\n[no bearing]\nstatic.value")

func readInsertField(t *transform, _ pipeline.Release) (func(*Stream), error) {
	var inserted []Field
	for _, setting := range insertedFieldSettings {
		// A name ends in ! for a field that is required, and may end in ? for one that is not.
		if name := t.settings[setting]; name != "" {
			inserted = append(inserted, Field{Name: strings.TrimRight(name, "!?"), IsRequired: strings.HasSuffix(name, "!")})
		}
	}
	return func(s *Stream) {
		if fields := t.part(s); fields != nil {
			*fields = append(*fields, inserted...)
			t.replacesNull(s)
		}
	}, nil
}

func readMaskField(t *transform, _ pipeline.Release) (func(*Stream), error) {
	masked := t.settings.Items("fields")
	return func(s *Stream) {
		fields := t.part(s)
		if fields == nil {
			return
		}
		for _, field := range *fields {
			if field.Column != "" && slices.Contains(masked, field.Name) {
				s.Problems = append(s.Problems, t.connector.Masks(fmt.Sprintf(objectTransform, t.alias), field.Column))
			}
		}
		t.replacesNull(s)
		if len(s.DeleteFields) > 0 && !t.isForKey && t.records != withValue {
			t.connector.NoteHarm(Harm{
				Variant: variantFailsOnDelete,
				Setting: t.setting("type"),
				Message: "The transform " + t.alias + " fails on a record with no value, so the first delete stops the connector.",
				Cure:    "give " + t.alias + " the predicate RecordIsTombstone, with negate=true",
				Stops:   true,
			})
		}
	}, nil
}

// Masks is the problem of a column whose values a setting replaces on purpose.
func (c *Connector) Masks(setting, column string) pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.HarmfulSetting,
		Variant:  variantMasked,
		Masks:    true,
		Doubtful: true,
		Column:   column,
		Object:   setting,
		Source:   factMasked,
		Message:  fmt.Sprintf("%s is masked by %s, so the target gets other values than the source has.", column, setting),
		Location: c.Location(),
		Fix:      pipeline.Tell("if %s is meant to be masked, accept the finding in a baseline", column),
	}
}

// OperationField tells StarRocks whether a row is to be deleted.
const OperationField = "__op"

// readAddOpField reads the StarRocks sink's own transform, which puts that field into the rows of an envelope.
func readAddOpField(*transform, pipeline.Release) (func(*Stream), error) {
	return func(s *Stream) {
		if !s.IsFlat {
			s.Value = append(s.Value, Field{Name: OperationField})
		}
	}, nil
}
