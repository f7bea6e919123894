package history

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/schema"
)

// Import replays the DDL in Debezium's schema history. The engine may be "".
// It returns the number of new entries, and what was not understood.
func (s *Store) Import(
	ctx context.Context, name string, text io.Reader, engine schema.Engine,
) (added int, gaps []schema.Gap, err error) {
	// The whole file is read first, so that a damaged one leaves no half history.
	records, err := readRecords(name, text)
	if err != nil {
		return 0, nil, err
	}
	replay, err := newReplayer(name, cmp.Or(engine, records[0].engine()))
	if err != nil {
		return 0, nil, err
	}

	for _, moment := range groupByMoment(records) {
		observed, err := replay.observe(ctx, moment)
		if err != nil {
			return added, nil, err
		}
		gaps = observed.Catalog.Gaps // these include those of earlier moments

		// A history starts with its first table.
		if len(observed.Catalog.Tables) == 0 && len(s.entries) == 0 {
			continue
		}
		stored, err := s.Add(observed)
		if err != nil {
			return added, nil, err
		}
		if stored {
			added++
		}
	}

	if len(s.entries) == 0 {
		return 0, nil, fmt.Errorf("%s defines no table", name)
	}
	return added, gaps, nil
}

// replayer applies the DDL of one moment after another to a schema.
type replayer struct {
	file    string
	builder *ddl.Builder
	// clock never runs backwards, though the times of records can.
	clock time.Time
	// everSeen is needed because the folder can hold tables that this connector never saw, and those are not dropped.
	everSeen map[schema.Name]bool
}

func newReplayer(file string, engine schema.Engine) (*replayer, error) {
	if engine == "" {
		return nil, fmt.Errorf("%s has neither binlog positions nor SCNs; only the histories of MySQL, MariaDB and Oracle can be read",
			file)
	}
	dialect, err := dialects.For(engine)
	if err != nil {
		return nil, err
	}

	builder := ddl.NewBuilder(dialect.Syntax, nil, &schema.Catalog{Engine: engine})
	builder.KeepText = true
	return &replayer{file: file, builder: builder, everSeen: map[schema.Name]bool{}}, nil
}

// observe applies the records of one moment, and returns the schema after them.
func (r *replayer) observe(ctx context.Context, moment []record) (Observation, error) {
	var log statementLog
	for _, current := range moment {
		if ctx.Err() != nil {
			return Observation{}, context.Cause(ctx)
		}
		// A moment has the time of its first statement.
		if log.count == 0 && current.time().After(r.clock) {
			r.clock = current.time()
		}
		if err := r.apply(current, &log); err != nil {
			return Observation{}, err
		}
	}

	last := moment[len(moment)-1]
	catalog := r.builder.Catalog()
	catalog.Position = last.position()
	for _, table := range catalog.Tables {
		r.everSeen[table.ID()] = true
	}

	return Observation{
		Catalog:    catalog,
		At:         r.clock,
		Covers:     func(name schema.Name) bool { return r.everSeen[name] },
		imported:   true,
		statements: log.texts,
		truncated:  log.truncated,
		// A second snapshot only shows that a table changed at some time before it.
		exact: !last.inSnapshot(),
	}, nil
}

func (r *replayer) apply(current record, log *statementLog) error {
	r.builder.Session.Schema = cmp.Or(current.SchemaName, current.DatabaseName)
	r.builder.Each = func(statement change.Statement) error {
		statement.Location = schema.Location{File: r.file, Line: current.line}
		log.add(statement, current.inSnapshot())
		return r.builder.Apply(statement)
	}
	return r.builder.Read(r.file, strings.NewReader(current.DDL))
}

// statementLog is what an entry keeps of the statements of one moment.
type statementLog struct {
	count     int
	texts     []string
	truncated []schema.Name
}

// add keeps the text of a statement that changes a table. Others can hold passwords, and a snapshot's were never run.
func (l *statementLog) add(statement change.Statement, inSnapshot bool) {
	l.count++
	for _, made := range statement.Changes {
		if _, truncates := made.Op.(change.Truncate); truncates {
			l.truncated = append(l.truncated, made.Table)
		}
	}

	if !inSnapshot && statement.Text != "" && slices.ContainsFunc(statement.Changes, changesTable) {
		l.texts = append(l.texts, secret.HideInURLs(statement.Text))
	}
}

func changesTable(made change.Change) bool {
	_, onlyDeclares := made.Op.(change.Declare)
	return !onlyDeclares
}
