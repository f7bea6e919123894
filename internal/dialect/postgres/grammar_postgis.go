package postgres

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readAddGeometryColumn reads the PostGIS call with which shp2pgsql and older scripts add a column:
//
//	AddGeometryColumn([[database,] schema,] table, column, srid, shape, dimensions [, use_typmod])
func readAddGeometryColumn(p *ddl.Parser) {
	// So many arguments follow the table's path.
	const afterPath = 4

	call := *p
	if call.Ahead(1).Is(".") {
		call.Advance(2)
	}
	if !call.Accept("ADDGEOMETRYCOLUMN") {
		return
	}
	arguments := readConstantArguments(&call)
	if len(arguments) <= afterPath {
		p.Fail("AddGeometryColumn needs a table, a column, an SRID, a type and a dimension")
	}

	path := arguments[:len(arguments)-afterPath]
	rest := arguments[len(path):]
	p.Table = p.Qualify(path)
	p.Emit(change.AddColumn{Column: schema.Column{
		Name:     rest[0],
		Type:     spellGeometry(rest[1], rest[2], rest[3]),
		Location: p.Location(),
	}})
}

// readConstantArguments gives the strings and numbers that a function is called with, and leaves out TRUE and FALSE.
func readConstantArguments(call *ddl.Parser) []string {
	var arguments []string
	call.List(func() {
		switch argument := call.SkipItem(); {
		case len(argument) == 0:
			call.FailBuiltAtRunTime()
		case argument[0].IsAny("TRUE", "FALSE"):
		case argument[0].Kind == ddl.Word:
			call.FailBuiltAtRunTime()
		case argument[0].Kind == ddl.String:
			arguments = append(arguments, argument[0].Text)
		default:
			arguments = append(arguments, ddl.Join(argument))
		}
	})
	return arguments
}

// spellGeometry writes the type as the catalog prints it.
// A third dimension is a height, unless the shape says that it is a measure.
func spellGeometry(srid, shape, dimensions string) string {
	shape = strings.ToLower(shape)
	if dimensions == "4" {
		shape += "zm"
	} else if dimensions == "3" && !strings.HasSuffix(shape, "m") {
		shape += "z"
	}

	if unknown := srid == "0" || srid == "-1"; unknown {
		return "geometry(" + shape + ")"
	}
	return "geometry(" + shape + "," + srid + ")"
}
