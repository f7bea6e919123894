package goldengate

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// release is the FORMAT RELEASE of a trail, as major.minor.
type release float64

const (
	unknownRelease             release = 0
	firstWithANSIQuotes        release = 12
	firstWithTrailDefs         release = 12.2
	firstWithoutClassicCapture release = 21
)

// parseRelease reads the first two numbers of 19, 12.1 or 12.1.2.
func parseRelease(text string) release {
	parts := strings.Split(text+".0", ".")
	number, _ := strconv.ParseFloat(parts[0]+"."+parts[1], 64) // anything else is unknown
	return release(number)
}

func (r release) isKnown() bool {
	return r > unknownRelease
}

// isBefore reports whether the release is known to be older than another.
func (r release) isBefore(other release) bool {
	return r.isKnown() && r < other
}

// olderRelease returns the older of two releases, as far as they are known.
func olderRelease(a, b release) release {
	if !a.isKnown() || b.isBefore(a) {
		return b
	}
	return a
}

// usesTrailDefs says whether a Replicat, or with nil an unknown one, takes the source's definitions from the trail.
// The trail's format decides that, not the product's version.
func (d *deployment) usesTrailDefs(replicat *process, format release) schema.State {
	overrides := replicat != nil && replicat.switches.overrideTrailDefs
	switch {
	case overrides || d.settings.ignoreTrailDefs || format.isBefore(firstWithTrailDefs):
		return schema.Off
	case format.isKnown(), d.running.inMicroservices():
		return schema.On
	default:
		return ""
	}
}

// binding says how a Replicat, or with nil an unknown one, finds a value's column.
// With no definition of the source, it takes the target's and so goes by position.
func (d *deployment) binding(replicat *process, format release) pipeline.Binding {
	assumesTargetDefs := d.settings.assumeTargetDefs || replicat != nil && replicat.switches.assumeTargetDefs
	trailDefs := d.usesTrailDefs(replicat, format)
	switch {
	case trailDefs == schema.On, replicat != nil && !assumesTargetDefs:
		return pipeline.ByName
	case trailDefs == schema.Off && assumesTargetDefs:
		return pipeline.ByPosition
	default:
		d.caveat("whether Replicat binds columns by name or by position",
			"that takes the Replicat's file and the trail's FORMAT RELEASE, or --set format-release")
		return pipeline.BindingUnknown
	}
}

// mayUseSourceDefs reports whether SOURCEDEFS may be in force for a table: a trail's own definitions win without OVERRIDE.
func (d *deployment) mayUseSourceDefs(p *process, table schema.Name) bool {
	return p.sourceDefs != "" && d.usesTrailDefs(p, d.capturedFormat(table)) != schema.On
}

// capturedFormat is the format of the first trail that a table is written to.
func (d *deployment) capturedFormat(table schema.Name) release {
	selections := d.selections(pipeline.Captures, table, nil)
	if d.settings.format != unknownRelease || len(selections) == 0 {
		return d.settings.format
	}
	return selections[0].statement.trailFormat()
}
