package ddl

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// addGeometryColumn follows PostGIS's AddGeometryColumn, with which shp2pgsql and older scripts add a column.
func (p *Parser) addGeometryColumn() {
	call := *p
	if call.ahead(1).Is(".") {
		call.pos += 2
	}
	if !call.Accept("ADDGEOMETRYCOLUMN") {
		return
	}
	var args []string
	call.List(func() {
		arg := call.SkipItem()
		if len(arg) == 0 || arg[0].Kind == Word && !arg[0].Is("TRUE") && !arg[0].Is("FALSE") {
			call.Fail(builtAtRunTime)
		}
		if arg[0].Kind == String {
			args = append(args, arg[0].Text)
		} else if arg[0].Kind != Word {
			args = append(args, Join(arg))
		}
	})
	// The table's path and the column come before the SRID, the shape and the number of dimensions.
	n := len(args)
	if n < 5 {
		p.Fail("AddGeometryColumn needs a table, a column, an SRID, a type and a dimension")
	}
	shape := strings.ToLower(args[n-2])
	if args[n-1] == "4" {
		shape += "zm"
	} else if args[n-1] == "3" && !strings.HasSuffix(shape, "m") {
		shape += "z"
	}
	if srid := args[n-3]; srid != "0" && srid != "-1" {
		shape += "," + srid
	}
	p.Table = p.qualify(args[:n-4])
	p.emit(change.AddColumn{Column: schema.Column{Name: args[n-4], Type: "geometry(" + shape + ")", Location: p.location()}}, false)
}
