// Package lake describes the table formats Iceberg and Paimon.
//
// A format has no SQL of its own. Statements for Iceberg are Spark SQL, though the
// model keeps its types under Iceberg's names, as its metadata files have them.
// Statements for Paimon are Flink SQL, whose types it shares.
package lake

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/schema"
)

// Iceberg is Apache Iceberg, through Spark.
var Iceberg = &dialect.Dialect{
	Engine:  schema.Iceberg,
	Family:  schema.Iceberg,
	Title:   "Iceberg",
	Syntax:  sparkSyntax,
	Markers: dialect.Markers{Strong: []string{"USING ICEBERG"}},
	Traits:  dialect.Traits{KeysMergeRows: true, PlacesColumns: true, React: icebergReact},
	Types:   dialect.Types{Domain: icebergDomain, Candidates: icebergCandidates},
	SQL: dialect.SQL{
		Client:        "spark-sql, in the table's catalog and with Iceberg's SQL extensions",
		Quote:         mysql.Quote,
		Literal:       sparkLiteral,
		Column:        sparkColumn,
		RenderSpecial: renderSpark,
		Refuses:       icebergRefuses,
		Design:        design,
	},
}

// Paimon is Apache Paimon, through Flink.
var Paimon = &dialect.Dialect{
	Engine:    schema.Paimon,
	Family:    schema.Paimon,
	Title:     "Paimon",
	Syntax:    flinkSyntax,
	Obstacles: paimonObstacles,
	Traits:    dialect.Traits{KeysMergeRows: true, PlacesColumns: true, React: paimonReact},
	Types:     dialect.Types{Domain: paimonDomain, Candidates: paimonCandidates},
	SQL: dialect.SQL{
		Client:        "Flink's SQL client, in the table's catalog",
		Quote:         mysql.Quote,
		Literal:       flinkLiteral,
		Column:        flinkColumn,
		RenderSpecial: renderFlink,
		Refuses:       paimonRefuses,
		Design:        design,
	},
}
