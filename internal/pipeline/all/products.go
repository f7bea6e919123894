// Package all lists the replication products, and loads the one that a user names by its kind or its files.
package all

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/awsdms"
	"github.com/driftcheck/driftcheck/internal/pipeline/datasail"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/flinkcdc"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlreplication"
	"github.com/driftcheck/driftcheck/internal/pipeline/postgreslogical"
)

// products are offered a file in this order.
var products = []*pipeline.Product{
	awsdms.Product,
	datasail.Product,
	debezium.Product,
	flinkcdc.Product,
	goldengate.Product,
	mysqlreplication.Product,
	postgreslogical.Product,
}

// Kinds lists the products' names.
func Kinds() []string {
	kinds := make([]string, len(products))
	for i, product := range products {
		kinds[i] = product.Kind
	}
	slices.Sort(kinds)
	return kinds
}
