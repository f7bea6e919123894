package mysql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // the same zones on every machine

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/schema"
)

func checkCompressedColumns(p *preflight.Pass) {
	isUnderstood := p.IsNative && (p.Target.Catalog == nil || isMariaDB(p.Target))
	if !p.IsNamed() || isUnderstood || len(p.Server.MySQL.Compressed) == 0 {
		return
	}
	flowing := p.Flowing()
	for _, column := range p.Server.MySQL.Compressed {
		if !flowing[column.Name] {
			continue
		}
		p.Report(pipeline.Problem{
			Kind:     pipeline.CannotCapture,
			Variant:  "compressed-column",
			Doubtful: !p.IsNative,
			Stops:    true,
			Table:    column.Name,
			Column:   column.Part,
			Source:   "COMPRESSED",
			Message:  fmt.Sprintf("%s is COMPRESSED, and is logged as a type that few readers but MariaDB itself can decode.", column.Part),
			Fix:      pipeline.Tell("redefine %s.%s on the source without COMPRESSED", column.Name.Name, column.Part),
		})
	}
}

// withoutSnapshots are the storage engines that keep rows, and have no transactions.
var withoutSnapshots = []string{"myisam", "aria", "memory", "archive", "csv", "mrg_myisam"}

func checkSourceEngines(p *preflight.Pass) {
	if !p.IsClient() {
		return
	}
	for _, flow := range p.Flows {
		table := flow.Source
		if !slices.Contains(withoutSnapshots, strings.ToLower(table.Storage)) {
			continue
		}
		p.Report(pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "no-snapshot",
			IsAdvice: true,
			Table:    table.ID(),
			Source:   table.Storage,
			Message: fmt.Sprintf("%s uses %s, which has no snapshots. A first load of it is consistent only while nothing writes to it.",
				table.Name, table.Storage),
			Fix: pipeline.Offer(p.Place, "copies the table, and blocks writes meanwhile",
				"ALTER TABLE "+p.Side.Qualified(table.ID())+" ENGINE = InnoDB"),
		})
	}
}

// shadowName matches the copy on which gh-ost or pt-online-schema-change makes a change.
var shadowName = regexp.MustCompile(`^_(.+)_(?:gho|new)$`)

func checkShadowTables(p *preflight.Pass) {
	if !p.IsClient() {
		return
	}
	var flowing map[schema.Name]bool
	for _, shadow := range p.Side.Catalog.Tables {
		match := shadowName.FindStringSubmatch(shadow.Name)
		if match == nil {
			continue
		}
		if flowing == nil {
			flowing = p.Flowing()
		}
		table := schema.Name{Schema: shadow.Schema, Name: match[1]}
		if !flowing[table] {
			continue
		}
		p.Report(pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  "online-change",
			Doubtful: true,
			Table:    table,
			Object:   shadow.Name,
			Source:   "under way",
			Message: fmt.Sprintf("An online change of %s is under way in %s. When that takes its place, the pipeline meets a definition "+
				"that was not compared.", table.Name, shadow.Name),
			Fix: pipeline.Tell("check the change with driftcheck plan, and start no pipeline until it is done; drop %s if it is left over",
				shadow.Name),
		})
	}
}

// fixedZone matches the offsets that Java takes for a zone, such as +08:00 and GMT+8.
var fixedZone = regexp.MustCompile(`^(?:GMT|UTC|UT)?([+-])(\d{1,2}):?(\d\d)?$`)

func offsetOf(zone string, at time.Time) (offset time.Duration, isKnown bool) {
	if match := fixedZone.FindStringSubmatch(zone); match != nil {
		offset, err := time.ParseDuration(match[1] + match[2] + "h0" + match[3] + "m")
		return offset, err == nil
	}
	location, err := time.LoadLocation(zone)
	if err != nil || zone == "Local" {
		return 0, false
	}
	_, seconds := at.In(location).Zone()
	return time.Duration(seconds) * time.Second, true
}

func writeOffset(seconds int) string {
	return time.Time{}.In(time.FixedZone("", seconds)).Format("-07:00")
}

func checkTimeZoneSetting(p *preflight.Pass) {
	if p.TimeZone == "" {
		return
	}
	expected, isKnown := offsetOf(p.TimeZone, p.Side.Catalog.ReadAt)
	if !isKnown {
		p.NotChecked("the time zone", p.TimeZoneSetting+" names one that driftcheck does not know")
		return
	}
	actual := p.Server.MySQL.UTCOffsetSeconds
	if int(expected.Seconds()) == actual {
		return
	}
	p.Report(pipeline.Problem{
		Kind:    pipeline.HarmfulSetting,
		Variant: "time-zone",
		Object:  p.TimeZoneSetting,
		Source:  p.TimeZone,
		Message: fmt.Sprintf("%s is %s, and the source's time zone is at %s. The pipeline refuses to start or, in older releases, "+
			"shifts every TIMESTAMP.", p.TimeZoneSetting, p.TimeZone, writeOffset(actual)),
		Fix: pipeline.Tell("set %s to the source's time zone", p.TimeZoneSetting),
	})
}

// checkTimeouts reports only limits below the server's own defaults, which readers expect.
func checkTimeouts(p *preflight.Pass) {
	if !p.IsClient() {
		return
	}
	const (
		shortestWait     = 300
		defaultWait      = "28800"
		defaultWriteWait = 60
	)
	server := p.Server.MySQL
	if server.WaitTimeout < shortestWait {
		preflight.Timeout(p, "wait_timeout", time.Duration(server.WaitTimeout)*time.Second, setGlobal(p, "wait_timeout", defaultWait))
	}
	if server.NetWriteTimeout < defaultWriteWait {
		fix := setGlobal(p, "net_write_timeout", fmt.Sprint(shortestWait))
		preflight.Timeout(p, "net_write_timeout", time.Duration(server.NetWriteTimeout)*time.Second, fix)
	}
	if server.StatementTimeoutMillis > 0 {
		variable := "max_execution_time"
		if isMariaDB(p.Side) {
			variable = "max_statement_time"
		}
		preflight.Timeout(p, variable, time.Duration(server.StatementTimeoutMillis)*time.Millisecond, setGlobal(p, variable, "0"))
	}
}
