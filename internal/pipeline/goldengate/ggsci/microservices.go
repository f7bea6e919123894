package ggsci

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/rest"
	"github.com/driftcheck/driftcheck/schema"
)

// ReadFile is Read for a file that may hold replies of the REST API instead.
func (c *Chain) ReadFile(name, text string) (showsProcess bool, err error) {
	if !rest.Recognise(text) {
		return c.Read(name, text), nil
	}
	deployment, err := rest.Parse(text)
	if err != nil {
		return false, fmt.Errorf("%s: %w", name, err)
	}
	c.include(name, deployment)
	return len(c.Processes) > 0, nil
}

// include takes in what the REST API has said, in the file of that name.
func (c *Chain) include(name string, deployment *rest.Deployment) {
	for _, g := range deployment.Groups {
		// A reply with only a parameter file says nothing of the process.
		if g.Status == "" && g.Reads.Name == "" && len(g.Writes) == 0 {
			continue
		}
		shown := replyOf(g)
		shown.location = schema.Location{File: name}
		p := c.group(shown.role, shown.name, shown.location)
		p.merge(shown)
		p.Site = g.Site
		p.InMicroservices = true
		p.StartedInUTC = true
		p.modeIsKnown = g.Mode != ""
	}
	c.sortByRole()
}

func replyOf(g *rest.Group) *reply {
	shown := &reply{name: g.Name, status: parseStatus(g.Status), started: g.Started.UTC(), trailCount: len(g.Writes)}
	if g.LagSeconds != nil {
		shown.lag = new(time.Duration(*g.LagSeconds * float64(time.Second)))
	}
	kind := localTrail
	switch {
	case g.Collection == rest.Paths:
		shown.role = Path
		kind = remoteTrail
	case g.Collection == rest.Replicats:
		shown.role = Replicat
		shown.mode = strings.ToUpper(modeForm.FindString(g.Mode))
		if g.IsParallel {
			shown.mode = parallel
		}
	case g.Reads.Name != "":
		shown.role = Pump
	default:
		shown.role = Extract
		shown.mode = integrated
		shown.threads = []Thread{{Number: 1, Current: positionOf(g.Current), Recovery: positionOf(g.Recovery)}}
	}
	if g.Reads.Name != "" {
		shown.reads = &Trail{Path: g.Reads.Name, Position: positionOf(g.Reads)}
	}
	for _, place := range g.Writes {
		shown.writes = append(shown.writes, Trail{Path: place.Name, Position: positionOf(place), kind: kind})
		shown.hasCheckpoints = shown.hasCheckpoints || place.Sequence != nil
	}
	return shown
}

func positionOf(place rest.Place) Position {
	return Position{Sequence: place.Sequence, RBA: place.Offset, SCN: parseSCN(string(place.SCN)), Time: place.Time.UTC()}
}

var (
	pathCommand = pattern(`^INFO DISTPATH\b`)
	// pathRow has a path's name and status. Its layout is not confirmed, so a path's faults are all doubtful.
	pathRow = pattern(`^([\w$#]+) (running|stopped|paused|killed|abended)$`)
)

// readPathRow reports whether a line of INFO DISTPATH showed a path.
func (r *transcriptReader) readPathRow(line string) bool {
	match := pathRow.FindStringSubmatch(line)
	if match == nil || !r.listsPaths {
		return false
	}
	r.placed(r.chain.group(Path, match[1], r.at)).Status = parseStatus(match[2])
	return true
}

// placed notes that a process is where the last prompt was.
func (r *transcriptReader) placed(p *Process) *Process {
	p.Site = cmp.Or(r.site, p.Site)
	p.InMicroservices = p.InMicroservices || r.inAdminClient
	return p
}

// sitePrompt has the program, the host, and the deployment that Admin Client names after it.
var sitePrompt = pattern(`^(GGSCI|OGG) ?\((?:https?://(?:[^ @/]*@)?)?([\w.-]+)[^ )]*(?: ([\w.-]+))?`)

func (r *transcriptReader) readSite(prompt string) {
	match := sitePrompt.FindStringSubmatch(prompt)
	r.site = ""
	r.inAdminClient = strings.HasPrefix(strings.ToUpper(prompt), "OGG")
	switch {
	case match == nil, strings.EqualFold(match[2], "not"): // as in "not connected"
	case r.inAdminClient:
		r.site = strings.TrimSpace(match[2] + " " + match[3])
	default:
		r.site = match[2]
	}
}

// isApartFrom reports whether two processes are in different deployments, whose trails have nothing but a path between them.
func (p *Process) isApartFrom(other *Process) bool {
	areMicroservices := p.InMicroservices && other.InMicroservices
	areSitesKnown := p.Site != "" && other.Site != ""
	return areMicroservices && areSitesKnown && p.Site != other.Site
}
