package oracle

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// readAlterDatabase reads the clauses of ALTER DATABASE that set what is logged.
func readAlterDatabase(p *ddl.Parser) bool {
	var logging schema.Logging
	var level *schema.Supplemental
	switch {
	case p.Accept("DATABASE"):
		level = &logging.Database
	case p.Accept("PLUGGABLE", "DATABASE"):
		level = &logging.PDB
	default:
		return false
	}

	for !p.Done() {
		switch {
		case p.Accept("ARCHIVELOG"):
			logging.Archive = schema.On
		case p.Accept("NOARCHIVELOG"):
			logging.Archive = schema.Off
		case p.Accept("NO", "FORCE", "LOGGING"):
			logging.Force = schema.Off
		case p.Accept("FORCE", "LOGGING"):
			logging.Force = schema.On
		case p.Accept("ADD", "SUPPLEMENTAL", "LOG"):
			level.Minimal = schema.On // any kind turns the minimal one on
			switchSupplemental(level, readLogGroups(p), schema.On)
		case p.Accept("DROP", "SUPPLEMENTAL", "LOG"):
			groups := readLogGroups(p)
			switchSupplemental(level, groups, schema.Off)
			if len(groups) == 0 {
				level.Minimal = schema.Off
			}
		default:
			p.Next()
		}
	}
	p.Emit(change.SetLogging{Logging: logging})
	return true
}

func switchSupplemental(level *schema.Supplemental, groups []schema.LogGroup, state schema.State) {
	for _, group := range groups {
		switch group.Kind {
		case schema.LogAll:
			level.All = state
		case schema.LogPrimaryKey:
			level.PrimaryKey = state
		case schema.LogUnique:
			level.Unique = state
		case schema.LogForeignKey:
			level.ForeignKey = state
		}
	}
}

// readLogGroups follows SUPPLEMENTAL LOG. DATA alone, which is minimal logging, gives none.
func readLogGroups(p *ddl.Parser) []schema.LogGroup {
	if p.Accept("GROUP") {
		return []schema.LogGroup{readNamedLogGroup(p)}
	}
	p.Expect("DATA")
	if !p.Is("(") {
		return nil
	}

	var groups []schema.LogGroup
	p.List(func() { groups = append(groups, readKeyLogGroup(p)) })
	p.Expect("COLUMNS")
	return groups
}

func readNamedLogGroup(p *ddl.Parser) schema.LogGroup {
	group := schema.LogGroup{Name: p.Name(), Kind: schema.LogColumns}
	if p.Is("(") {
		p.List(func() {
			column := p.Name()
			if !p.Accept("NO", "LOG") {
				group.Columns = append(group.Columns, column)
			}
		})
	}
	group.Always = p.Accept("ALWAYS")
	return group
}

func readKeyLogGroup(p *ddl.Parser) schema.LogGroup {
	switch {
	case p.Accept("ALL"):
		return schema.LogGroup{Kind: schema.LogAll}
	case p.Accept("PRIMARY", "KEY"):
		return schema.LogGroup{Kind: schema.LogPrimaryKey}
	case p.Accept("FOREIGN", "KEY"):
		return schema.LogGroup{Kind: schema.LogForeignKey}
	}
	p.Expect("UNIQUE")
	p.AcceptAny("INDEX", "KEY")
	return schema.LogGroup{Kind: schema.LogUnique}
}
