package diff_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/driftcheck/driftcheck/diff"
)

// The benchmark has the exact figures. This only tells linear from quadratic, on a machine that may be busy.
func TestManyTenantsStayLinear(t *testing.T) {
	const few, many = 200, 4000
	const allowance = 4
	small := min(timeTenants(t, few), timeTenants(t, few))
	limit := allowance * many / few * small
	if large := timeTenants(t, many); large > limit && timeTenants(t, many) > limit {
		t.Errorf("%d tenants take %s, and %d take %s", few, small, many, large)
	}
}

// timeTenants reads a schema for each tenant, and plans a new column in each.
func timeTenants(t *testing.T, tenants int) time.Duration {
	var script, change strings.Builder
	for number := range tenants {
		fmt.Fprintf(&script, `CREATE SCHEMA s%[1]d; CREATE TYPE s%[1]d.status AS ENUM ('new');
			CREATE TABLE s%[1]d.orders (id int PRIMARY KEY, status s%[1]d.status, parent int REFERENCES s%[1]d.orders);`, number)
		fmt.Fprintf(&change, "ALTER TABLE s%d.orders ADD coupon text;\n", number)
	}
	proposal := diff.Proposal{Source: []string{"c.sql"}, Files: fstest.MapFS{"c.sql": {Data: []byte(change.String())}}}

	start := time.Now()
	catalog := load(t, "postgres", script.String())
	report, err := diff.Plan(catalog, catalog, proposal, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if report.Summary.Error != tenants {
		t.Fatalf("%d tenants give %d errors", tenants, report.Summary.Error)
	}
	return time.Since(start)
}
