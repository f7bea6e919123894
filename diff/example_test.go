package diff_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/report"
	"github.com/driftcheck/driftcheck/schema"
)

func loadShop() (source, target *schema.Catalog) {
	source, target, err := introspect.LoadPair(context.Background(),
		introspect.Source{Location: "../fixtures/shop/source.sql"},
		introspect.Source{Location: "../fixtures/shop/target.sql"})
	if err != nil {
		log.Fatal(err)
	}
	return source, target
}

func ExampleCompare() {
	source, target := loadShop()
	r, err := diff.Compare(source, target, diff.Options{Tables: []string{"orders"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range r.Findings[:r.Summary.Error] {
		fmt.Println(f.Rule, f.Subject(), f.Effect)
	}
	// Output:
	// column-missing SHOP.ORDERS.CHANNEL silent
	// type-loss SHOP.ORDERS.PLACED_AT silent
	// type-loss SHOP.ORDERS.AMOUNT stops
}

func ExamplePlan() {
	source, target := loadShop()
	change := diff.Proposal{Files: os.DirFS("../fixtures/shop"), Source: []string{"change.sql"}}
	r, err := diff.Plan(source, target, change, diff.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Changes[0].Handling, r.Failed())
	fmt.Println(r.Steps[0].On, r.Steps[0].Run)
	// Output:
	// ignored true
	// target ALTER TABLE shop.customers ADD COLUMN phone varchar(20)
}

func ExampleBaseline() {
	source, target := loadShop()
	r, err := diff.Compare(source, target, diff.Options{})
	if err != nil {
		log.Fatal(err)
	}
	baseline, err := diff.ParseBaseline("inline", "[[accept]]\nrule = 'type-loss'")
	if err != nil {
		log.Fatal(err)
	}
	baseline.Accept(r, time.Now())
	fmt.Println(r.Summary.Error, "errors are left")
	if err := report.Write(io.Discard, r, report.Options{Format: "html"}); err != nil {
		log.Fatal(err)
	}
	// Output: 2 errors are left
}
