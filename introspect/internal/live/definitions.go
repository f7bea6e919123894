package live

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Definition is a table's CREATE statement, as a server prints it.
type Definition struct {
	Table     schema.Name
	Statement string
	// Problem says why there is no statement.
	Problem string
}

// FromDefinitions adds tables to a catalog with the DDL reader, for servers whose other metadata misleads.
func FromDefinitions(syntax *ddl.Syntax, start *schema.Catalog, definitions []Definition) (*schema.Catalog, error) {
	for _, definition := range definitions {
		if definition.Problem != "" || definition.Statement == "" {
			start.Gaps = append(start.Gaps, definition.gap())
		}
	}

	builder := ddl.NewBuilder(syntax, nil, start)
	builder.ReadsDefinitions = true
	for _, definition := range definitions {
		builder.Session.Schema = definition.Table.Schema
		if err := builder.Read("", strings.NewReader(definition.Statement)); err != nil {
			return nil, err
		}
	}

	catalog := builder.Catalog()
	clearLocations(catalog)
	return catalog, nil
}

func (d Definition) gap() schema.Gap {
	reason := "the server gave no definition of " + d.Table.Name
	if d.Problem != "" {
		reason += ": " + d.Problem
	}
	return schema.Gap{Kind: schema.Unreadable, Table: d.Table, Reason: reason}
}

// clearLocations removes line numbers, which point into no file.
func clearLocations(catalog *schema.Catalog) {
	for _, table := range catalog.Tables {
		table.Location = schema.Location{}
		for i := range table.Columns {
			table.Columns[i].Location = schema.Location{}
		}
	}
	for i := range catalog.Gaps {
		catalog.Gaps[i].Location = schema.Location{}
	}
}
