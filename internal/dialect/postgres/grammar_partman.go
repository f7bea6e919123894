package postgres

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readCreateParent reads the call that hands a table to pg_partman:
//
//	create_parent(p_parent_table => 'schema.table', ..., p_default_table => false)
//
// Which ranges that makes depends on the day. Its default partition takes all other rows, so only that is kept.
func readCreateParent(p *ddl.Parser) {
	call := *p
	if call.Ahead(1).Is(".") {
		call.Advance(2)
	}
	if !call.Accept("CREATE_PARENT") {
		return
	}

	var parent ddl.Token
	position := 0
	call.List(func() {
		argument := call.SkipItem()
		if len(argument) == 0 {
			call.FailBuiltAtRunTime()
		}
		last := argument[len(argument)-1]
		switch {
		case argument[0].Is("P_PARENT_TABLE"), position == 0 && len(argument) == 1:
			parent = last
		case argument[0].Is("P_DEFAULT_TABLE") && !last.Is("TRUE"):
			call.Fail("it calls create_parent, whose partitions only the server knows; read the database live or from a dump")
		}
		position++
	})
	if parent.Kind != ddl.String {
		p.FailBuiltAtRunTime()
	}

	p.Table = p.Qualify(strings.Split(parent.Text, "."))
	child := schema.Name{Schema: p.Table.Schema, Name: p.Table.Name + "_default"}
	p.Emit(change.Attach{Child: child, Partition: schema.Partition{Name: child.Name, Default: true}, Create: true})
}
