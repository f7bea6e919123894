// Package all lists the replication products, and loads the one that a user names by its kind or its files.
package all

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/datasail"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/flinkcdc"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate"
	"github.com/driftcheck/driftcheck/internal/pipeline/mysqlreplication"
	"github.com/driftcheck/driftcheck/internal/pipeline/postgreslogical"
)

// products are offered a file in this order.
var products = []*pipeline.Product{
	datasail.Product,
	debezium.Product,
	flinkcdc.Product,
	goldenGate(),
	mysqlreplication.Product,
	postgreslogical.Product,
}

// goldenGate adds the two fields that goldengate.Product does not set.
func goldenGate() *pipeline.Product {
	product := *goldengate.Product
	product.Files = "GoldenGate parameter, DEFGEN or GGSCI files"
	product.Folders = []string{"dirprm"}
	return &product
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
