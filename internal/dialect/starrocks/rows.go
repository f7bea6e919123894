package starrocks

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/value"
)

var rows = &dialect.Rows{
	Print:     func(_ *rowcheck.Column, quoted string) string { return quoted },
	CanPrint:  func(d *value.Domain) bool { return d.Family != value.Opaque },
	Value:     mysql.RowValue,
	Nth:       dialect.LimitAndOffset,
	Remainder: "MOD",
	Estimates: mysql.EstimateRows,
}
