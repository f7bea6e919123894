package mysql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlserver"
	"github.com/driftcheck/driftcheck/internal/preflight"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/text/amount"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// checkWritable takes a read-only replica for normal, since its own threads are not bound.
func checkWritable(p *preflight.Pass) {
	server := p.Server.MySQL
	if !server.ReadOnly {
		return
	}
	variable := "read_only"
	if server.SuperReadOnly {
		variable = "super_read_only"
	}
	problem := pipeline.Problem{
		Kind:    pipeline.RefusesWrites,
		Variant: "read-only",
		Stops:   true,
		Object:  variable,
		Target:  "ON",
		Fix:     setGlobal(p, "read_only", "OFF"),
	}
	switch {
	case p.IsClient() && (server.SuperReadOnly || !writesAnyway(p)):
		problem.Doubtful = !server.SuperReadOnly && !p.HasLogin(userOf(p))
		problem.Message = variable + " is on on the target, so the pipeline's first write fails with error 1290."
	case p.Wishes.Cutover:
		problem.IsAdvice = true
		problem.Message = variable + " is on on the target, so applications cannot write to it yet."
	default:
		return
	}
	p.Report(problem)
}

// writesAnyway reports whether the pipeline's login is known to be exempt from read_only.
func writesAnyway(p *preflight.Pass) bool {
	exempting := []string{"SUPER", "CONNECTION_ADMIN"}
	if isMariaDB(p.Side) {
		exempting = []string{"READ_ONLY ADMIN"}
		if releaseOf(p.Side).Before(10, 11) {
			exempting = append(exempting, "SUPER")
		}
	}
	return slices.ContainsFunc(serverstate.AccountsNamed(p.Server, userOf(p)), func(account *schema.Account) bool {
		return serverstate.RightsOf(p.Server, account).Has(exempting...)
	})
}

func checkStrictness(p *preflight.Pass) {
	mode := p.Server.MySQL.SQLMode
	if !p.IsClient() || strings.Contains(mode, "STRICT_") {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.HidesErrors,
		Variant:  "not-strict",
		Doubtful: true,
		Object:   "sql_mode",
		Target:   "not strict",
		Message: "sql_mode is not strict on the target. " +
			"Unless the pipeline sets its own, a value that does not fit is cut, with no error.",
		Fix: setGlobal(p, "sql_mode", p.Side.Literal(strings.Trim(mode+",STRICT_TRANS_TABLES", ","))),
	})
}

// smallestDefaultPacket is that of MySQL 5.7. A limit that is no lower may be a default, and is then only worth a note.
const smallestDefaultPacket = 4 << 20

func checkPacket(p *preflight.Pass) {
	source := serverstate.MySQL(p.Source.Catalog)
	if source == nil || !p.IsNamed() {
		return
	}
	variable := "max_allowed_packet"
	limit := p.Server.MySQL.MaxAllowedPacket
	if p.IsNative {
		variable = "replica_max_allowed_packet"
		limit = p.Server.MySQL.ReplicaMaxAllowedPacket
	}
	hasLargeRows := func(flow preflight.Flow) bool { return hasLargeColumn(p, flow) }
	if limit >= source.MaxAllowedPacket || !slices.ContainsFunc(p.Flows, hasLargeRows) {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "packet",
		Doubtful: true,
		IsAdvice: !p.IsNative && limit >= smallestDefaultPacket,
		Stops:    true,
		Object:   variable,
		Source:   fmt.Sprint(source.MaxAllowedPacket),
		Target:   fmt.Sprint(limit),
		Message: fmt.Sprintf("The source takes rows of up to %s, and %s is %s on the target. A larger row stops the pipeline.",
			amount.Bytes(source.MaxAllowedPacket), mysqlserver.InOwnWords(p.Side.Catalog, variable), amount.Bytes(limit)),
		Fix: setGlobal(p, variable, fmt.Sprint(source.MaxAllowedPacket)),
	})
}

func hasLargeColumn(p *preflight.Pass, flow preflight.Flow) bool {
	return slices.ContainsFunc(flow.Source.Columns, func(column schema.Column) bool {
		domain := p.Source.DomainOf(&column)
		return domain.Large || domain.Family == value.JSON
	})
}

// checkRelease knows what the vendors support: a replica of the same product, and of the same series or a later one.
func checkRelease(p *preflight.Pass) {
	if !p.IsNamed() || !p.IsNative || p.Source.Catalog.Version == "" {
		return
	}
	source := releaseOf(p.Source).Series(2)
	target := releaseOf(p.Target).Series(2)
	isSameProduct := isMariaDB(p.Source) == isMariaDB(p.Target)
	isOldMySQLIntoMariaDB := isMariaDB(p.Target) && source.Before(8)
	if isSameProduct && !target.Before(source...) || isOldMySQLIntoMariaDB {
		return
	}
	p.Report(pipeline.Problem{
		Kind:     pipeline.UnfitServer,
		Variant:  "release",
		Doubtful: true,
		Stops:    true,
		Object:   "version",
		Source:   p.Source.Title + " " + source.String(),
		Target:   p.Target.Title + " " + target.String(),
		Message: fmt.Sprintf("%s %s is not made to replicate from %s %s. An event or a collation that it does not know stops it.",
			p.Target.Title, target, p.Source.Title, source),
		Fix: pipeline.Tell("run %s %s or later on the target", p.Source.Title, source),
	})
}

// checkSameBehaviour looks at what makes the same statement give other rows, as it will once the target has taken over.
func checkSameBehaviour(p *preflight.Pass) {
	source := serverstate.MySQL(p.Source.Catalog)
	if source == nil || !p.IsNamed() && !p.Wishes.Cutover {
		return
	}
	target := p.Server.MySQL
	report := func(variable, onSource, onTarget, harm string) {
		if onSource == onTarget {
			return
		}
		p.Report(pipeline.Problem{
			Kind:     pipeline.UnfitServer,
			Variant:  variable,
			Doubtful: true,
			IsAdvice: !p.Wishes.Cutover,
			Object:   variable,
			Source:   onSource,
			Target:   onTarget,
			Message:  fmt.Sprintf("%s differs between the two servers. %s", variable, harm),
			Fix:      setGlobal(p, variable, p.Side.Literal(onSource)),
		})
	}
	report("time_zone", writeOffset(source.UTCOffsetSeconds), writeOffset(target.UTCOffsetSeconds),
		"On the target, NOW() and each TIMESTAMP read as another time of day.")
	// Each series has modes of its own.
	if p.Source.Engine == p.Target.Engine && slices.Equal(releaseOf(p.Source).Series(1), releaseOf(p.Target).Series(1)) {
		report("sql_mode", source.SQLMode, target.SQLMode, "The target takes or refuses other statements.")
	}
}
