package finding

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/text/digest"
)

// Users' baselines hold fingerprints. If this test fails, put the old text back: a changed digest would void their entries.
func TestFactsAreFrozen(t *testing.T) {
	released := []string{
		FactAbsent, FactTable, FactNotUnderstood, FactRefused, FactLeftOut, FactNotMapped, FactShared, FactNearlyFull,
		FactNull, FactNotNull, FactComputed, FactStored, FactIdentity, FactAlwaysIdentity, FactNoDefault, FactCharacterSet,
		FactUnicode, FactNoKey, FactNoKeyAndLOBs, FactNoKeyNoEquality, FactAllColumns, FactMappingKey, FactNotLogged,
		FactNoPartition, FactNotPartitioned, FactNoBounds, FactNewLayout, FactRenamedLabel, FactOtherRows, FactOtherValues,
		FormatNotNull, FormatUserType, FormatConversion, FormatRetyped, FormatNeeds, FormatUnique, FormatForeignKey,
		FormatCheck, FormatExclusion, FormatPerPartition, FormatEnds, FormatAnyHash, FormatUnlisted, FormatBelow,
		FormatFrom, FormatBetween, FactAnyValue, FactKeyOfExpression,
	}
	if got := digest.Strings(released...); got != "355dc791be13c753" {
		t.Errorf("a fact was reworded; the digest is now %s", got)
	}
}

func TestFingerprintIgnoresWordingAndPlace(t *testing.T) {
	f := Finding{Rule: "type-loss", Schema: "SHOP", Table: "ORDERS", Column: "PLACED_AT", Source: "DATE", Target: "date"}
	reworded := f
	reworded.Message = "Anything."
	reworded.Variant = "time-of-day"
	reworded.Location.Line = 7
	for _, same := range []Finding{f, reworded} {
		if got := same.Fingerprint(); got != "bab152539a1616cb" {
			t.Errorf("%+v has the fingerprint %s", same, got)
		}
	}

	f.Basis = "more"
	if f.Fingerprint() == reworded.Fingerprint() {
		t.Error("the basis is not in the fingerprint")
	}
}
