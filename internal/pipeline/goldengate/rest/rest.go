// Package rest reads the replies of the REST API of GoldenGate Microservices. They hold parameter
// files, and so passwords, and no error quotes them.
//
// A text is one reply, several in a row, or a JSON array of them. Each says in its links what it is
// about. The replies on one process are gathered into a [Group].
package rest

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Collection is a kind of process, by its name in a URL.
type Collection string

// The collections.
const (
	Extracts  Collection = "extracts"
	Replicats Collection = "replicats"
	Paths     Collection = "sources"
)

// Deployment is what some replies say.
type Deployment struct {
	Groups []*Group
	// Globals has the lines of that file.
	Globals []string
}

// Group is an Extract, a Replicat or a distribution path.
type Group struct {
	Collection Collection
	Name       string
	// Site is the host, and the deployment if a proxy serves several. It is "" if the replies have no links.
	Site       string
	Parameters []string
	Alias      string
	Status     string
	// Mode is a Replicat's type, such as "integrated", or "" if no reply tells.
	Mode       string
	IsParallel bool
	Started    time.Time
	// LagSeconds is nil if no reply tells.
	LagSeconds *float64
	// Reads is the trail that it reads. An Extract that reads redo has Current and Recovery in its place.
	Reads             Place
	Current, Recovery Place
	Writes            []Place
}

// Place is a position in a trail, or in redo. Any part may be missing.
type Place struct {
	Name     string    `json:"name"`
	Sequence *int64    `json:"sequence"`
	Offset   *int64    `json:"offset"`
	SCN      text      `json:"scn"`
	Time     timestamp `json:"timestamp"`
}

// text is a string or a number.
type text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *text) UnmarshalJSON(data []byte) error {
	*t = text(strings.Trim(string(data), `"`))
	return nil
}

// timestamp is zero for anything that is no time.
type timestamp struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *timestamp) UnmarshalJSON(data []byte) error {
	t.Time, _ = time.Parse(time.RFC3339, strings.Trim(string(data), `"`))
	return nil
}

type reply struct {
	Links []struct {
		Rel  string `json:"rel"`
		Href string `json:"href"`
	} `json:"links"`
	Response response `json:"response"`
}

// response has the fields of all the resources that are read.
type response struct {
	Config      []string               `json:"config"`
	Lines       []string               `json:"lines"`
	Status      string                 `json:"status"`
	Credentials struct{ Alias string } `json:"credentials"`
	Mode        struct {
		Type     string `json:"type"`
		Parallel bool   `json:"parallel"`
	} `json:"mode"`
	// Source is "tranlogs" or an object.
	Source      json.RawMessage `json:"source"`
	Targets     []Place         `json:"targets"`
	LastStarted timestamp       `json:"lastStarted"`
	Lag         *float64        `json:"lag"`
	Current     struct {
		Input  []struct{ Current, Recovery Place } `json:"input"`
		Output []Place                             `json:"output"`
	} `json:"current"`
}

var marks = regexp.MustCompile(`"\$schema"\s*:\s*"api:standardResponse"`)

// Recognise reports whether a text holds replies.
func Recognise(text string) bool {
	return strings.IndexAny(strings.TrimSpace(text), "{[") == 0 && marks.MatchString(text)
}

// Parse reads the replies in a text.
func Parse(text string) (*Deployment, error) {
	replies, err := decode(text)
	if err != nil {
		return nil, errors.New("it is cut off, or is no reply of GoldenGate's REST API; save the whole reply, as it came")
	}
	d := &Deployment{}
	for _, r := range replies {
		d.add(r)
	}
	if len(d.Groups) == 0 && d.Globals == nil {
		return nil, errors.New("no reply in it is about one Extract, Replicat or path; save those of /extracts/NAME and /replicats/NAME")
	}
	return d, nil
}

func decode(text string) ([]reply, error) {
	var replies []reply
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		err := json.Unmarshal([]byte(text), &replies)
		return replies, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var next reply
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			return replies, nil
		}
		if err != nil {
			return nil, err
		}
		replies = append(replies, next)
	}
}

var (
	// resourcePath has the deployment, the collection and the name as its groups.
	resourcePath = regexp.MustCompile(`/services/(?:([^/]+)/[^/]+/)?v2/(extracts|replicats|sources|config/files)/([^/]+)`)
	processLine  = regexp.MustCompile(`(?im)^\s*(EXTRACT|REPLICAT)\s+([\w$#]+)`)
)

// subject says what a reply is about. Without links, its parameters tell.
func (r reply) subject() (site string, collection Collection, name string) {
	for _, link := range r.Links {
		address, err := url.Parse(link.Href)
		if err != nil || link.Rel != "self" && link.Rel != "canonical" {
			continue
		}
		if match := resourcePath.FindStringSubmatch(address.Path); match != nil {
			site = strings.TrimSpace(address.Hostname() + " " + match[1])
			collection = Collection(match[2])
			name = strings.ToUpper(match[3])
		}
	}
	if match := processLine.FindStringSubmatch(strings.Join(r.parameters(), "\n")); match != nil {
		return site, Collection(strings.ToLower(match[1]) + "s"), strings.ToUpper(match[2])
	}
	return site, collection, name
}

func (r reply) parameters() []string {
	if r.Response.Config != nil {
		return r.Response.Config
	}
	return r.Response.Lines
}

func (d *Deployment) add(r reply) {
	site, collection, name := r.subject()
	if name == "GLOBALS" {
		d.Globals = r.Response.Lines
	}
	if !slices.Contains([]Collection{Extracts, Replicats, Paths}, collection) {
		return
	}
	at := slices.IndexFunc(d.Groups, func(g *Group) bool { return g.Collection == collection && g.Name == name && g.Site == site })
	if at < 0 {
		at = len(d.Groups)
		d.Groups = append(d.Groups, &Group{Collection: collection, Name: name, Site: site})
	}
	d.Groups[at].merge(r)
}

func (g *Group) merge(r reply) {
	said := r.Response
	if lines := r.parameters(); lines != nil {
		g.Parameters = lines
	}
	g.Alias = cmp.Or(said.Credentials.Alias, g.Alias)
	g.Status = cmp.Or(said.Status, g.Status)
	g.Mode = cmp.Or(said.Mode.Type, g.Mode)
	g.IsParallel = g.IsParallel || said.Mode.Parallel
	g.Started = cmp.Or(said.LastStarted.Time, g.Started)
	g.LagSeconds = cmp.Or(said.Lag, g.LagSeconds)

	var source Place
	if json.Unmarshal(said.Source, &source) == nil && g.Reads.Name == "" {
		g.Reads.Name = source.Name
	}
	// A process's own targets say where it was told to start, so only their names count.
	if len(g.Writes) == 0 {
		for _, target := range said.Targets {
			g.Writes = append(g.Writes, Place{Name: target.Name})
		}
	}
	if len(said.Current.Output) > 0 {
		g.Writes = said.Current.Output
	}
	for _, input := range said.Current.Input {
		if g.Collection == Extracts && g.Reads.Name == "" {
			g.Current = input.Current
			g.Recovery = input.Recovery
			continue
		}
		input.Current.Name = cmp.Or(input.Current.Name, g.Reads.Name)
		g.Reads = input.Current
	}
}
