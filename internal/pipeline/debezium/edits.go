package debezium

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/javaregexp"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// columnEdit is a setting that cuts or masks the text of some columns.
type columnEdit struct {
	// setting leaves out a hash's salt, which is a secret.
	setting string
	columns javaregexp.List
	// length is what a text is cut to, or 0 for a mask.
	length int64
}

var editSetting = regexp.MustCompile(`^column\.(?:truncate\.to\.(\d{1,9})\.chars|mask\.with\.\d+\.chars|(mask\.hash)\..*)$`)

func (c *connector) readEdits() error {
	for _, key := range slices.Sorted(maps.Keys(c.Settings)) {
		parts := editSetting.FindStringSubmatch(key)
		if parts == nil {
			continue
		}
		edit := columnEdit{setting: key}
		if parts[2] != "" {
			edit.setting = "column." + parts[2]
		}
		edit.length, _ = strconv.ParseInt(parts[1], 10, 64) // a mask has none
		var err error
		edit.columns, err = javaregexp.CompileList(javaregexp.Split(c.Settings[key]))
		if err != nil {
			return fmt.Errorf("%s: %w", edit.setting, err)
		}
		c.edits = append(c.edits, edit)
	}
	return nil
}

func (c *connector) narrows(table schema.Name, column pipeline.Column) (narrowing pipeline.Narrowing, narrows bool) {
	for _, edit := range c.edits {
		if edit.length == 0 || column.Domain.Family != value.Text || !edit.columns.Match(table.String()+"."+column.Name) {
			continue
		}
		left := column.Domain
		left.Chars = min(edit.length, cmp.Or(left.Chars, edit.length))
		return pipeline.Narrowing{
			Domain:   left,
			Setting:  fmt.Sprintf(hopTruncation, edit.length),
			Intended: true,
			Fix:      pipeline.Tell("if %s is meant to be cut, accept the finding in a baseline", column.Name),
		}, true
	}
	return c.reader.Narrows(column)
}

// masks reports the masked columns of a table that has one of the names.
func (c *connector) masks(table *schema.Table, names []string) []pipeline.Problem {
	var problems []pipeline.Problem
	for _, edit := range c.edits {
		for _, column := range table.Columns {
			isListed := func(name string) bool { return edit.columns.Match(name + "." + column.Name) }
			if edit.length == 0 && slices.ContainsFunc(names, isListed) {
				problems = append(problems, c.Masks(edit.setting, column.Name))
			}
		}
	}
	return problems
}
