package flinkcdc

import "github.com/driftcheck/driftcheck/internal/pipeline"

// The releases in which something changed. Without a version, a job is taken to run the newest.
var (
	starRocksTakesDecimalKeys = pipeline.Release{Major: 3, Minor: 1}
	lenientByDefault          = pipeline.Release{Major: 3, Minor: 2}
	refusesUnknownOptions     = pipeline.Release{Major: 3, Minor: 2}
	dorisTakesTimes           = pipeline.Release{Major: 3, Minor: 3}
	paimonFitsRows            = pipeline.Release{Major: 3, Minor: 5}
	starRocksAltersColumns    = pipeline.Release{Major: 3, Minor: 6}
	starRocksTakesAllScalars  = pipeline.Release{Major: 3, Minor: 6}
	routesMatchExactly        = pipeline.Release{Major: 3, Minor: 6}
	firstTransformWins        = pipeline.Release{Major: 3, Minor: 6}
)
