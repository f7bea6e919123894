package datasail

import "github.com/driftcheck/driftcheck/internal/pipeline"

// support is a cell of the vendor's matrix.
type support uint8

const (
	no support = iota
	yes
	// limited is subject to the types being compatible.
	limited
)

// link is a row of the matrix.
type link struct {
	sources                           []string
	target                            string
	create, add, drop, rename, retype support
	// byDefault are the changes that are applied when no policy is set.
	byDefault []pipeline.Kind
}

const (
	mysql, veDB, postgres             = "MySQL", "veDB", "PostgreSQL"
	cdw, ce                           = "ByteHouse CDW", "ByteHouse CE"
	starRocks, doris, iceberg, paimon = "StarRocks", "Doris", "Iceberg", "Paimon"
)

var (
	anySource    = []string{mysql, veDB, postgres}
	addOnly      = []pipeline.Kind{pipeline.AddColumn}
	addAndRetype = []pipeline.Kind{pipeline.AddColumn, pipeline.Retype}
)

// matrices follow the two tables of the vendor's page on DDL in real-time sync, as of 2026-11-06.
var matrices = map[string][]link{
	"database": {
		// sources, target, create, add, drop, rename, retype, applied by default
		{anySource, cdw, yes, yes, yes, yes, limited, addOnly},
		{anySource, ce, yes, yes, yes, yes, limited, addAndRetype},
		{anySource, starRocks, yes, yes, yes, no, limited, addAndRetype},
		{anySource, doris, yes, yes, yes, no, limited, addAndRetype},
		{[]string{mysql}, iceberg, yes, yes, no, yes, limited, addOnly},
		{anySource, paimon, no, yes, no, no, no, addOnly},
	},
	"sharded": {
		{anySource, cdw, no, yes, no, no, limited, addOnly},
		{[]string{mysql, veDB}, ce, no, yes, yes, yes, limited, addAndRetype},
		{anySource, starRocks, no, yes, no, no, limited, addAndRetype},
		{anySource, doris, no, yes, no, no, limited, addAndRetype},
	},
}

func (l link) supports(kind pipeline.Kind) support {
	return map[pipeline.Kind]support{pipeline.CreateTable: l.create, pipeline.AddColumn: l.add, pipeline.DropColumn: l.drop,
		pipeline.RenameColumn: l.rename, pipeline.Retype: l.retype}[kind]
}
