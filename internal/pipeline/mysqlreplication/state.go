package mysqlreplication

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlserver"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// Fingerprints hash these texts, so they are frozen.
const (
	factStopped    = "stopped"
	factConnecting = "connecting"
	factError      = "error %d"
	factPurged     = "purged"
)

// link is the target's replication from the source, as its server shows it.
type link struct {
	in      pipeline.Input
	replica *schema.MySQLServer
	// source is nil if that server was not read.
	source *schema.MySQLServer
	// channels are those that read from the source.
	channels []*schema.Channel
}

// judgeState adds what the target's channels show, if its server was read.
func judgeState(in pipeline.Input, built *pipeline.Pipeline) {
	l := link{in: in, replica: serverstate.MySQL(in.Target.Catalog), source: serverstate.MySQL(in.Source.Catalog)}
	if l.replica == nil {
		return
	}
	built.KnowsState = true
	built.Problems = l.hiddenErrors()
	if refusal := serverstate.RefusalOf(in.Target.Catalog.Server, serverstate.Channels); refusal != nil {
		built.Caveats = append(built.Caveats, schema.Caveat{What: "the pipeline's state", Why: serverstate.WhyRefused(refusal)})
		return
	}

	l.channels = serverstate.ChannelsFrom(in.Source.Catalog, l.replica)
	built.Problems = append(built.Problems, l.sameServerID()...)
	if len(l.channels) == 0 {
		l.judgeUnlinked(built)
		return
	}
	if l.source == nil {
		unknown := schema.Caveat{What: "which source the replica reads from", Why: "the source's server was not read"}
		built.Caveats = append(built.Caveats, unknown)
	}

	first := l.channels[0]
	built.CaptureUser = first.Login
	built.ApplyUser = first.ApplyLogin
	built.IsStreaming = first.Receiver.State == "Yes"
	for _, channel := range l.channels {
		lag := l.lagOf(channel)
		built.Problems = slices.Concat(built.Problems, l.threadProblems(channel, lag), l.settingProblems(channel))
		built.Processes = append(built.Processes, pipeline.Process{
			Name:       cmp.Or(channel.Name, "default"),
			Kind:       "channel",
			Running:    serverstate.Runs(channel),
			LagSeconds: lag.Seconds,
			LagBytes:   lag.Bytes,
		})
	}
	// Where the source is not known, nothing tells which channel's filters hold.
	if len(l.channels) == 1 {
		filters := newFilters(l, first)
		built.Route = filters.route
		built.Problems = append(built.Problems, filters.misdirected()...)
	}
}

func (l link) judgeUnlinked(built *pipeline.Pipeline) {
	if len(l.replica.Channels) == 0 {
		const message = "The target is no replica, so nothing arrives. The tables were judged as for a new one."
		problem := pipeline.NotFed(false, l.in.Wishes, message, "set the target up as a replica of the source")
		built.Problems = append(built.Problems, problem)
		return
	}
	if len(parseGTIDs(l.replica.GTIDExecuted)[l.source.UUID]) > 0 && serverstate.Runs(&l.replica.Channels[0]) {
		why := "the target has transactions of the source, but now reads from another server; compare it with that one too"
		built.Caveats = append(built.Caveats, schema.Caveat{What: "the pipeline's state", Why: why})
		return
	}
	other := l.replica.Channels[0]
	message := fmt.Sprintf("The target replicates from %s:%d, which is not the source.", other.SourceHost, other.SourcePort)
	advice := "point the replica at the source or, if it is fed through that server, compare it with that one"
	built.Problems = append(built.Problems, pipeline.NotFed(true, l.in.Wishes, message, advice))
}

func channelObject(channel *schema.Channel) string {
	if channel.Name == "" {
		return "the replica"
	}
	return "channel " + channel.Name
}

// command writes a statement such as "START REPLICA" for one channel, in the replica's own words. The thread may be "".
func (l link) command(channel *schema.Channel, verb, thread string) string {
	target := l.in.Target
	words := []string{mysqlserver.InOwnWords(target.Catalog, verb+" REPLICA")}
	if channel.Name != "" && target.Engine == schema.MariaDB {
		words = append(words, target.Literal(channel.Name))
	}
	if thread != "" {
		words = append(words, thread)
	}
	if len(l.replica.Channels) > 1 && target.Engine != schema.MariaDB {
		words = append(words, "FOR CHANNEL "+target.Literal(channel.Name))
	}
	return strings.Join(words, " ")
}

func (l link) threadProblems(channel *schema.Channel, lag pipeline.Lag) []pipeline.Problem {
	if serverstate.Runs(channel) {
		return lag.Judge(l.in.Wishes)
	}
	if l.needsPurgedLog(channel) {
		return []pipeline.Problem{{
			Kind:    pipeline.LosesLog,
			Variant: "purged",
			Stops:   true,
			Object:  channelObject(channel),
			Source:  factPurged,
			Message: fmt.Sprintf("The source has removed binary logs that %s has not read. It can never go on.", channelObject(channel)),
			Fix:     pipeline.Tell("build the replica again from a new backup of the source"),
		}}
	}

	thread := channel.Applier
	which := "applier"
	if thread.State == "Yes" || thread.ErrorNumber == 0 && channel.Receiver.ErrorNumber != 0 {
		thread = channel.Receiver
		which = "receiver"
	}
	problem := pipeline.Problem{Kind: pipeline.IsDown, Stops: true, Object: channelObject(channel)}
	subject := fmt.Sprintf("The %s thread of %s", which, channelObject(channel))
	start := l.command(channel, "START", "")
	switch {
	case thread.ErrorNumber != 0:
		problem.Variant = "failed"
		problem.Target = fmt.Sprintf(factError, thread.ErrorNumber)
		problem.Message = fmt.Sprintf("%s has failed with error %d, so nothing arrives: %s", subject, thread.ErrorNumber, thread.Error)
		problem.Fix = pipeline.Offer(pipeline.OnTarget, "first mend the cause, or it stops again at the same place", start)
	case thread.State == "No":
		problem.Variant = "stopped"
		problem.Target = factStopped
		problem.Message = subject + " is stopped, so nothing arrives."
		problem.Fix = pipeline.Offer(pipeline.OnTarget, "first find out why it was stopped", start)
	default:
		problem.Variant = "connecting"
		problem.Target = factConnecting
		problem.Message = subject + " is not connected to the source, so nothing arrives."
		problem.Fix = pipeline.Tell("check that the target can reach %s:%d", channel.SourceHost, channel.SourcePort)
	}
	return []pipeline.Problem{problem}
}

func (l link) needsPurgedLog(channel *schema.Channel) bool {
	if l.source == nil || channel.Receiver.State == "Yes" {
		return false
	}
	if channel.UsesGTIDs && l.source.GTIDMode != "" {
		return !parseGTIDs(l.replica.GTIDExecuted, channel.GTIDRetrieved).includes(parseGTIDs(l.source.GTIDPurged))
	}
	logs := l.source.Logs
	// MariaDB goes by its GTID, which may well be at the start of the oldest log. So there it is known only once it has tried.
	const fatalErrorFromSource = 1236
	isSure := !channel.UsesGTIDs || channel.Receiver.ErrorNumber == fatalErrorFromSource
	return isSure && len(logs) > 0 && channel.Receiver.File != "" && logNumber(channel.Receiver.File) < logNumber(logs[0].Name)
}

func logNumber(file string) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(path.Ext(file), ".")) // the server always numbers its logs
	return number
}

func (l link) lagOf(channel *schema.Channel) pipeline.Lag {
	lag := pipeline.Lag{Object: channelObject(channel), Seconds: channel.LagSeconds, DelaySeconds: channel.DelaySeconds}
	if l.source == nil {
		return lag
	}
	if l.source.GTIDMode == "ON" && parseGTIDs(l.replica.GTIDExecuted).includes(parseGTIDs(l.source.GTIDExecuted)) {
		lag.Bytes = new(int64(0))
		return lag
	}
	at := slices.IndexFunc(l.source.Logs, func(log schema.BinaryLog) bool { return log.Name == channel.Applier.File })
	if at < 0 {
		return lag
	}
	// The two servers are not read at the same instant, so the replica can be ahead.
	behind := -channel.Applier.Offset
	for _, log := range l.source.Logs[at:] {
		behind += log.Bytes
	}
	lag.Bytes = new(max(behind, 0))
	return lag
}
