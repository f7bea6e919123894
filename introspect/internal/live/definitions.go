package live

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Definition is a table's CREATE statement as a server prints it. Problem says why there is none.
type Definition struct {
	Table     schema.Name
	Statement string
	Problem   string
}

// FromDefinitions builds a catalog with the DDL reader, for servers whose other metadata misleads.
func FromDefinitions(syntax *ddl.Syntax, start *schema.Catalog, definitions []Definition) (*schema.Catalog, error) {
	for _, d := range definitions {
		if d.Problem != "" || d.Statement == "" {
			start.Gaps = append(start.Gaps, schema.Gap{Kind: schema.Unreadable, Table: d.Table, Reason: strings.TrimSuffix("the server gave no definition of "+d.Table.Name+": "+d.Problem, ": ")})
		}
	}
	builder := ddl.NewBuilder(syntax, nil, start)
	for _, d := range definitions {
		builder.Session.Schema = d.Table.Schema
		if err := builder.Read("", strings.NewReader(d.Statement)); err != nil {
			return nil, err
		}
	}
	catalog := builder.Catalog()
	for _, t := range catalog.Tables {
		t.Location = schema.Location{}
		for i := range t.Columns {
			t.Columns[i].Location = schema.Location{}
		}
	}
	for i := range catalog.Gaps {
		catalog.Gaps[i].Location = schema.Location{}
	}
	return catalog, nil
}
