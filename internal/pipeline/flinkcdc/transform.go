package flinkcdc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	plainColumn = regexp.MustCompile("^(`[^`]+`|[\\pL_][\\pL\\pN_$]*)$")
	aliased     = regexp.MustCompile("(?is)^(.+?)\\s+AS\\s+(`[^`]+`|[\\pL_][\\pL\\pN_$]*)$")
	metadata    = regexp.MustCompile(`(?i)^(__\w+__|op_ts|CURRENT_\w+|LOCALTIME(STAMP)?|NULL|TRUE|FALSE)$`)
	constant    = regexp.MustCompile(`^('[^']*'|-?[\d.]+)$`)
)

// transform applies a projection and its keys to a route, and returns the columns' way to the target.
func (j *job) transform(route *pipeline.Route, t *schema.Table, r rule) (d pipeline.Delivery) {
	route.Location = j.at(r.block)
	d.Location = route.Location
	all := r.Settings["projection"] == ""
	var kept []string
	for _, item := range pipeline.SplitList(r.Settings["projection"]) {
		expression, name := item, item
		if match := aliased.FindStringSubmatch(item); match != nil {
			expression, name = strings.TrimSpace(match[1]), match[2]
		}
		m := pipeline.ColumnMap{Target: strings.Trim(name, "`")}
		switch {
		case item == "*" || item == `\*`:
			all = true
		case plainColumn.MatchString(expression) && !metadata.MatchString(expression):
			source := strings.Trim(expression, "`")
			if kept, route.Names = append(kept, source), append(route.Names, source); source != m.Target {
				d.Columns = append(d.Columns, pipeline.ColumnMap{Target: m.Target, Source: source})
			}
		default:
			m.Uses = slices.DeleteFunc(catalog.ColumnNames(t), func(column string) bool { return !catalog.Mentions(expression, column) })
			if d.Columns = append(d.Columns, m); !metadata.MatchString(expression) && !constant.MatchString(expression) {
				route.Problems = append(route.Problems, pipeline.Problem{Kind: pipeline.CannotEvaluate, Doubtful: true, Column: m.Target, Object: "projection", Source: strings.Join(m.Uses, ", "), Location: route.Location,
					Message: fmt.Sprintf("%s is computed by a transform. driftcheck cannot tell whether the result fits.", m.Target)})
			}
		}
	}
	if all {
		// With * the original stays, and a second name for it is one more column.
		for i, m := range d.Columns {
			d.Columns[i].Source, d.Columns[i].Uses = "", nil
			if t.Column(m.Target) != nil { // it takes the original's place
				d.Columns[i].Uses = []string{m.Target}
			}
		}
	} else {
		route.Omits = func(column string) bool {
			return !slices.ContainsFunc(kept, func(name string) bool { return strings.EqualFold(name, column) })
		}
	}
	j.transformKeys(route, &d, r)
	return d
}

func (j *job) transformKeys(route *pipeline.Route, d *pipeline.Delivery, r rule) {
	for _, name := range pipeline.SplitList(r.Settings["primary-keys"]) {
		name = strings.Trim(name, "`")
		d.Key = append(d.Key, name)
		if at := slices.IndexFunc(d.Columns, func(m pipeline.ColumnMap) bool { return strings.EqualFold(m.Target, name) }); at < 0 {
			route.Key = append(route.Key, name)
		} else if source := d.Columns[at].Source; source != "" {
			route.Key = append(route.Key, source)
		}
	}
	for _, name := range pipeline.SplitList(r.Settings["partition-keys"]) {
		if name = strings.Trim(name, "`"); !slices.ContainsFunc(d.Columns, func(m pipeline.ColumnMap) bool { return strings.EqualFold(m.Target, name) }) {
			route.Names = append(route.Names, name)
		}
	}
	for _, key := range []string{"filter", "converter-after-transform"} {
		caveat := schema.Caveat{What: "what a transform's " + key + " does to the rows", Why: "that depends on the values"}
		if r.Settings[key] != "" && !slices.Contains(j.flow.Caveats, caveat) {
			j.flow.Caveats = append(j.flow.Caveats, caveat)
		}
	}
}
