package lake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/lake"
	"github.com/driftcheck/driftcheck/schema"
)

const newestPaimon = 3

type paimonSchema struct {
	Version                    int
	Fields                     []paimonField
	PartitionKeys, PrimaryKeys []string
	Options                    struct {
		MergeEngine  string `json:"merge-engine"`
		IgnoreDelete string `json:"ignore-delete"`
	}
	Comment string
}

type paimonField struct {
	Name, Description, DefaultValue string
	Type                            json.RawMessage
}

func (s *paimonSchema) table(name schema.Name) (*schema.Table, error) {
	if s.Version > newestPaimon {
		return nil, fmt.Errorf("its version %d is newer than this release reads (%d); upgrade driftcheck", s.Version, newestPaimon)
	}
	if len(s.Fields) == 0 {
		return nil, errors.New("it has no fields, so it is not a Paimon schema")
	}
	t := &schema.Table{Schema: name.Schema, Name: name.Name, Comment: s.Comment, Layout: &schema.Layout{Rows: schema.Appends}}
	for _, f := range s.Fields {
		declared, err := paimonType(f.Type, 0)
		if err != nil || f.Name == "" {
			return nil, fmt.Errorf("field %s: %w", f.Name, cmp.Or(err, errors.New("it has no name")))
		}
		c := schema.Column{Name: f.Name, Comment: f.Description, Default: f.DefaultValue}
		c.Type, c.NotNull = strings.CutSuffix(declared, " NOT NULL")
		t.Columns = append(t.Columns, c)
	}
	l := t.Layout
	if len(s.PartitionKeys) > 0 {
		l.PartitionBy = catalog.Parts(s.PartitionKeys, nil)
	}
	if len(s.PrimaryKeys) > 0 {
		l.Rows, l.Key = schema.RowModel(strings.Replace(cmp.Or(s.Options.MergeEngine, "deduplicate"), "deduplicate", string(schema.Replaces), 1)), catalog.Parts(s.PrimaryKeys, nil)
		if l.Rows == schema.Replaces && s.Options.IgnoreDelete == "true" {
			l.Rows = "ignore-delete"
		}
	}
	return t, nil
}

// paimonType keeps a trailing NOT NULL, which is where Paimon has nullability.
func paimonType(raw json.RawMessage, depth int) (declared string, err error) {
	var nested struct {
		Type                string
		Nullable            *bool
		Fields              []paimonField
		Element, Key, Value json.RawMessage
	}
	isPlain := json.Unmarshal(raw, &nested.Type) == nil
	if depth > maxTypeDepth || !isPlain && json.Unmarshal(raw, &nested) != nil {
		return "", errType
	}
	kind, required := strings.CutSuffix(strings.ToUpper(nested.Type), " NOT NULL")
	suffix := dialect.When(required || nested.Nullable != nil && !*nested.Nullable, " NOT NULL")
	switch {
	case isPlain:
		var c schema.Column
		err = ddl.ParseType(lake.Paimon.Syntax, kind, &c)
		return c.Type + suffix, err
	case kind == "MAP":
		nested.Fields = []paimonField{{Type: nested.Key}, {Type: nested.Value}}
	case kind != "ROW":
		nested.Fields = []paimonField{{Type: nested.Element}}
	}
	var parts []string
	for _, f := range nested.Fields {
		if declared, err = paimonType(f.Type, depth+1); err != nil {
			return "", err
		}
		parts = append(parts, dialect.Field(f.Name, declared))
	}
	return kind + "<" + strings.Join(parts, ", ") + ">" + suffix, nil
}
