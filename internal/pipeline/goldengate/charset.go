package goldengate

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// charsetProblems judges what a Replicat does between two character sets.
func (d *deployment) charsetProblems(p *process) []pipeline.Problem {
	if p.role != pipeline.Applies || d.target.Catalog == nil {
		return nil
	}
	from := d.source.Catalog.Charset
	to := d.target.Catalog.Charset
	if from == "" || to == "" {
		if p.switches.passesCharsThrough {
			d.caveat("whether SOURCECHARSET PASSTHRU garbles text", "that takes the character sets of both sides")
		}
		return nil
	}
	isSevenBit := strings.EqualFold(from, "US7ASCII")
	switch {
	case d.source.Charsets.Find(from) == d.target.Charsets.Find(to):
		return nil
	case p.switches.passesCharsThrough && !isSevenBit:
		return []pipeline.Problem{p.harm(variantUnconverted, factCharsetPassThru, p.at,
			fmt.Sprintf("text in %s is stored unconverted in a database in %s, and is garbled", from, to))}
	case isSevenBit && !p.switches.handlesBadChars:
		return []pipeline.Problem{{
			Kind:     pipeline.HarmfulSetting,
			Variant:  variantEightBit,
			Doubtful: true,
			Stops:    true,
			Object:   p.title(),
			Source:   from,
			Location: p.at,
			Message:  "A US7ASCII database stores whatever bytes its clients send. The first one above 127 stops Replicat with OGG-03517.",
			Fix:      pipeline.Tell("if the source holds such text, give %s its true character set with SOURCECHARSET OVERRIDE", p.title()),
		}}
	}
	return nil
}
