package flinkcdc

import (
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

const settingTimeZone = "server-time-zone"

// attachment reads the source's and the sink's settings apart, since both have a username.
func (j *job) attachment() pipeline.Attachment {
	source := j.file.Source.settings
	attachment := j.reader.Attachment(source["username"], source["server-id"])
	attachment.ApplyUser = connect.Literal(j.file.Sink.settings["username"])
	attachment.TimeZone = connect.Literal(source[settingTimeZone])
	attachment.TimeZoneSetting = settingTimeZone
	if slot := connect.Literal(source["slot.name"]); slot != "" {
		attachment.Slots = []string{slot}
		attachment.Plugin = connect.Literal(source["decoding.plugin.name"])
	}
	return attachment
}

// timeZoneCaveats says so if the job names the source's time zone, and the source does not tell it.
func (j *job) timeZoneCaveats() []schema.Caveat {
	if j.file.Source.settings[settingTimeZone] == "" || serverstate.MySQL(j.source.Catalog) != nil {
		return nil
	}
	return []schema.Caveat{{What: settingTimeZone, Why: "the source's time zone was not read"}}
}
