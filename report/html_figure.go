package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/schema"
)

// figure is the columns of a table on both sides, with a line between those that belong together.
type figure struct {
	Table  string
	Source figureSide
	Target figureSide
	Rows   int
	// Straight and Shifted are SVG paths, for the columns that keep their position and those that do not.
	// The drawing is one unit wide, and one unit high for each row.
	Straight string
	Shifted  string
}

type figureSide struct {
	Title   string
	Columns []figureColumn
}

type figureColumn struct {
	Name     string
	Type     string
	Severity diff.Severity
}

// columnSeverities has the worst severity of each column of a table that has a finding.
type columnSeverities map[string]diff.Severity

// figuresOf draws the tables that have an error or a warning, or any finding if withInfo is set.
func figuresOf(r *diff.Report, withInfo bool) []figure {
	severities := worstSeverities(r.Findings, withInfo)

	var figures []figure
	for _, match := range r.Drifted {
		if match.Source == nil || match.Target == nil {
			continue
		}
		worst, hasFinding := severities[match.Source.ID()]
		if !hasFinding {
			continue
		}

		drawn := drawFigure(match, worst)
		if r.Kind() == diff.KindReplay {
			drawn.Source.Title = "Then"
			drawn.Target.Title = "Today"
		}
		figures = append(figures, drawn)
	}
	return figures
}

func worstSeverities(findings []diff.Finding, withInfo bool) map[schema.Name]columnSeverities {
	tables := map[schema.Name]columnSeverities{}
	// Findings are ranked, so the worst is written last.
	for i := range slices.Backward(findings) {
		f := &findings[i]
		if f.Severity == diff.Info && !withInfo {
			continue
		}
		table := schema.Name{Schema: f.Schema, Name: f.Table}
		if tables[table] == nil {
			tables[table] = columnSeverities{}
		}
		tables[table][f.Column] = f.Severity
	}
	return tables
}

func drawFigure(match diff.Match, worst columnSeverities) figure {
	source := figureColumns(match.Source, worst)
	target := figureColumns(match.Target, worst)

	var straight, shifted strings.Builder
	for from, column := range source {
		to := targetPosition(match, from)
		if to < 0 {
			continue
		}
		// A finding has the source's name for a column, which the target's need not share.
		target[to].Severity = column.Severity

		path := &straight
		if from != to {
			path = &shifted
		}
		fmt.Fprintf(path, "M0 %d.5C.5 %d.5 .5 %d.5 1 %d.5", from, from, to, to)
	}

	return figure{
		Table:    match.Source.ID().String(),
		Source:   figureSide{Title: "Source: " + match.Source.Name, Columns: source},
		Target:   figureSide{Title: "Target: " + match.Target.Name, Columns: target},
		Rows:     max(len(source), len(target)),
		Straight: straight.String(),
		Shifted:  shifted.String(),
	}
}

func figureColumns(table *schema.Table, worst columnSeverities) []figureColumn {
	columns := make([]figureColumn, len(table.Columns))
	for i := range table.Columns {
		column := &table.Columns[i]
		columns[i] = figureColumn{Name: column.Name, Type: column.Type, Severity: worst[column.Name]}
		if column.NotNull {
			columns[i].Type += " NOT NULL"
		}
	}
	return columns
}

// targetPosition is where a source column goes, or -1. A match without positions, such as a replay's, goes by name.
func targetPosition(match diff.Match, sourcePosition int) int {
	if match.Columns == nil {
		name := match.Source.Columns[sourcePosition].Name
		return slices.IndexFunc(match.Target.Columns, func(column schema.Column) bool { return column.Name == name })
	}
	if sourcePosition >= len(match.Columns) {
		return -1
	}
	return match.Columns[sourcePosition]
}
