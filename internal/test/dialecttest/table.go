package dialecttest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// CheckSpellings reads each type as it is written, and expects the model's spelling of it.
func CheckSpellings(t *testing.T, d *dialect.Dialect, spellings map[string]string) {
	t.Helper()
	for written, want := range spellings {
		got, err := Column(d, written)
		if err != nil || got.Type != want {
			t.Errorf("%s in %s: got %q and %v, want %q", written, d.Engine, got.Type, err, want)
		}
	}
}

// CheckInvalidTypes reads each type as it is written, and expects an error with these words.
func CheckInvalidTypes(t *testing.T, d *dialect.Dialect, errors map[string]string) {
	t.Helper()
	for written, want := range errors {
		_, err := Column(d, written)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s in %s: got %v, want %q", written, d.Engine, err, want)
		}
	}
}

// CheckDomains expects each type, in the model's spelling, to hold these values in a release of the engine.
func CheckDomains(t *testing.T, d *dialect.Dialect, version string, domains map[string]value.Domain) {
	t.Helper()
	cat := &schema.Catalog{Engine: d.Engine, Version: version}
	for declared, want := range domains {
		got := d.Domain(cat, &schema.Column{Type: declared})
		// They are compared in print, since equal big numbers can differ in memory.
		if fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
			t.Errorf("%s in %s %s:\n got %+v\nwant %+v", declared, d.Engine, version, got, want)
		}
	}
}

// Offer is the types that a dialect should offer for a domain, parted by " | ".
type Offer struct {
	For   value.Domain
	IsKey bool
	Want  string
}

// CheckOffers compares a dialect's candidates with each offer.
func CheckOffers(t *testing.T, d *dialect.Dialect, offers []Offer) {
	t.Helper()
	for _, offer := range offers {
		candidates := d.Candidates(&schema.Catalog{Engine: d.Engine}, offer.For, offer.IsKey)
		got := dialect.JoinEach(candidates, " | ", func(candidate change.Type) string { return candidate.Type })
		if got != offer.Want {
			t.Errorf("%s in %s: got %q, want %q", offer.For.Family, d.Engine, got, offer.Want)
		}
	}
}

// Rendering is the statements that a change should be written as.
type Rendering struct {
	Op  change.Op
	SQL []string
	// Hazard is a part of the first statement's, if that matters.
	Hazard string
}

// CheckRenderings writes each change to the catalog's last table, and checks it with CheckChanges too.
func CheckRenderings(t *testing.T, d *dialect.Dialect, cat *schema.Catalog, renderings map[string]Rendering) {
	t.Helper()
	for name, want := range renderings {
		t.Run(name, func(t *testing.T) {
			statements := Render(t, d, cat, cat.Tables[len(cat.Tables)-1], want.Op)
			if got := SQL(statements); !slices.Equal(got, want.SQL) {
				t.Fatalf("\n got %q\nwant %q", got, want.SQL)
			}
			if want.Hazard != "" && !strings.Contains(statements[0].Hazard, want.Hazard) {
				t.Errorf("the hazard is %q, want %q", statements[0].Hazard, want.Hazard)
			}
		})
	}
}

// Refusal is a part of the reason for which an engine should refuse a change; "" if it should make it.
type Refusal struct {
	Op     change.Op
	Reason string
}

// CheckRefusals asks for each change to the catalog's last table.
func CheckRefusals(t *testing.T, d *dialect.Dialect, cat *schema.Catalog, refusals map[string]Refusal) {
	t.Helper()
	w := d.On(cat, cat.Tables[len(cat.Tables)-1])
	for name, want := range refusals {
		got := w.Refuses(w, want.Op)
		if (got == "") != (want.Reason == "") || !strings.Contains(got, want.Reason) {
			t.Errorf("%s in %s: got %q, want %q", name, d.Engine, got, want.Reason)
		}
	}
}

// Retype is the change that gives a column another type.
func Retype(column, declared string) change.AlterColumn {
	return change.AlterColumn{Name: column, Type: &change.Type{Type: declared}}
}

// Designed is the creation of a table db.fresh, with a primary key if one is given, as the dialect designs it.
func Designed(d *dialect.Dialect, columns []schema.Column, key ...string) change.CreateTable {
	table := &schema.Table{Schema: "db", Name: "fresh", Columns: slices.Clone(columns)}
	if len(key) > 0 {
		table.Constraints = []schema.Constraint{{Kind: schema.PrimaryKey, Columns: key}}
	}
	d.Design(d.On(&schema.Catalog{Engine: d.Engine}, table))
	return change.CreateTable{Table: table}
}
