package mysql

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

func (r *reader) indexes() error {
	err := r.eachOfTable("indexes", func(t *schema.Table, v row) {
		at, found := slices.BinarySearchFunc(t.Indexes, v.text(1), func(x schema.Index, name string) int { return cmp.Compare(x.Name, name) })
		if !found {
			x := schema.Index{Name: r.strings.Get(v[1]), Unique: string(v[2]) == "0"}
			if method := string(v[6]); method == "FULLTEXT" || method == "SPATIAL" || method == "VECTOR" {
				x.Method = strings.ToLower(method)
			}
			t.Indexes = slices.Insert(t.Indexes, at, x)
		}
		x, place := &t.Indexes[at], max(v.number(3), 1)
		for len(x.Parts) < place {
			x.Parts = append(x.Parts, schema.IndexPart{})
		}
		if x.Parts[place-1].Column = r.strings.Get(v[4]); len(v[4]) == 0 {
			x.Parts[place-1].Expression = r.expression(v.text(7))
		} else if x.Method == "" {
			x.Parts[place-1].Prefix = v.number(5)
		}
	})
	for _, t := range r.tables {
		if at := slices.IndexFunc(t.Indexes, func(x schema.Index) bool { return x.Name == "PRIMARY" }); at >= 0 {
			t.Constraints = append(t.Constraints, catalog.KeyOn("PRIMARY", schema.PrimaryKey, t.Indexes[at].Parts))
			t.Indexes = slices.Delete(t.Indexes, at, at+1)
		}
	}
	return err
}

func foreignKey(t *schema.Table, name string) *schema.Constraint {
	if at := slices.IndexFunc(t.Constraints, func(k schema.Constraint) bool { return k.Kind == schema.ForeignKey && k.Name == name }); at >= 0 {
		return &t.Constraints[at]
	}
	return nil
}

func (r *reader) foreignKeys() error {
	found := false
	err := r.eachOfTable("foreign_keys", func(t *schema.Table, v row) {
		if found = true; foreignKey(t, v.text(1)) == nil {
			t.Constraints = append(t.Constraints, schema.Constraint{Name: v.text(1), Kind: schema.ForeignKey,
				References: &schema.Reference{Table: schema.Name{Schema: v.text(3), Name: v.text(4)}}})
		}
		k := foreignKey(t, v.text(1))
		k.Columns, k.References.Columns = append(k.Columns, v.text(2)), append(k.References.Columns, v.text(5))
	})
	if err != nil || !found {
		return err
	}
	if gap, hidden := r.hiddenActions[r.database]; hidden {
		r.catalog.Gaps = append(r.catalog.Gaps, gap)
	}
	return r.eachOfTable("foreign_key_rules", func(t *schema.Table, v row) {
		if k := foreignKey(t, v.text(1)); k != nil {
			k.References.OnDelete, k.References.OnUpdate = live.Action(v.text(2)), live.Action(v.text(3))
		}
	})
}

func (r *reader) checks() error {
	query := "checks_mysql"
	if r.catalog.Engine == schema.MariaDB && r.atLeast(10, 2, 22) {
		query = "checks_mariadb"
	} else if r.catalog.Engine == schema.MariaDB || !r.atLeast(8, 0, 16) {
		return nil
	}
	return r.eachOfTable(query, func(t *schema.Table, v row) {
		t.Constraints = append(t.Constraints, schema.Constraint{Name: v.text(1), Kind: schema.Check, Expression: r.expression(v.text(2)), Disabled: v.text(3) == "NO"})
	})
}

func (r *reader) triggers() error {
	return r.eachOfTable("triggers", func(t *schema.Table, v row) {
		t.Triggers = append(t.Triggers, schema.Trigger{Name: v.text(1), Timing: strings.ToLower(v.text(2)), Events: strings.Split(strings.ToLower(v.text(3)), ",")})
	})
}

func (r *reader) partitions(expected int) error {
	layout := func(t *schema.Table, method, key string) *schema.Partitioning {
		level, err := ddl.ParsePartitioning(dialect.Syntax, method+" ("+key+")")
		r.gap(t, "partition key", err)
		return cmp.Or(level, &schema.Partitioning{})
	}
	err := r.eachOfTable("partitions", func(t *schema.Table, v row) {
		if t.Partitioning == nil {
			expected--
			if t.Partitioning = layout(t, v.text(2), v.text(3)); len(v[5]) > 0 {
				t.Partitioning.Template = layout(t, v.text(5), v.text(6))
			}
		}
		top := t.Partitioning
		if top.Template != nil {
			if top.Template.Count = max(top.Template.Count, v.number(7)); v.number(7) > 1 {
				return
			}
		}
		form := map[schema.PartitionMethod]string{schema.ByRange: "VALUES LESS THAN (", schema.ByList: "VALUES IN ("}[top.Method]
		if form == "" {
			top.Count++
			return
		}
		bound := v.text(4)
		if top.Method == schema.ByList && (bound == "" || strings.HasPrefix(bound, "MAXVALUE")) {
			bound = "DEFAULT" // as MariaDB prints it under LIST COLUMNS
		}
		p, err := ddl.ParseBound(dialect.Syntax, form+bound+")")
		r.gap(t, "partition "+v.text(1), err)
		p.Name = v.text(1)
		top.Partitions = append(top.Partitions, p)
	})
	if err == nil && expected > 0 {
		return live.ErrChanged
	}
	if err != nil || r.catalog.Engine != schema.MariaDB {
		return err
	}
	return r.defaultPartitions()
}

// defaultPartitions tells MariaDB's DEFAULT partition from VALUES IN (0), which
// information_schema prints alike. Only the table's definition can, so each such table costs a query.
func (r *reader) defaultPartitions() error {
	for _, t := range r.tables {
		if t.Partitioning == nil {
			continue
		}
		at := slices.IndexFunc(t.Partitioning.Partitions, func(p schema.Partition) bool { return len(p.Values) == 1 && slices.Equal(p.Values[0], []string{"0"}) })
		if at < 0 {
			continue
		}
		rows, err := r.all("SHOW CREATE TABLE " + dialect.Quote(t.Schema) + "." + dialect.Quote(t.Name))
		if err != nil || len(rows) == 0 {
			r.gap(t, "partitions", cmp.Or(err, live.ErrChanged))
			continue
		}
		for i, p := range t.Partitioning.Partitions {
			if regexp.MustCompile("PARTITION [`\"]?" + regexp.QuoteMeta(p.Name) + "[`\"]? DEFAULT").MatchString(rows[0][1]) {
				t.Partitioning.Partitions[i].Values, t.Partitioning.Partitions[i].Default = nil, true
			}
		}
	}
	return nil
}
