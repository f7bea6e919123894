package finding

// The fixed words that stand in a finding's Source, Target or Object. Fingerprints hash them and users' baselines
// store those, so they are frozen: add new ones, and never reword one. Wording that may change belongs in Message.
const (
	FactAbsent        = "absent"
	FactTable         = "table"
	FactNotUnderstood = "not understood"
	FactRefused       = "refused"
	FactLeftOut       = "left out"
	FactNotMapped     = "not mapped"
	FactShared        = "shared by shards"
	FactNearlyFull    = "nearly full"

	FactNull           = "NULL"
	FactNotNull        = "NOT NULL"
	FactComputed       = "computed"
	FactStored         = "stored"
	FactIdentity       = "identity"
	FactAlwaysIdentity = "GENERATED ALWAYS AS IDENTITY"
	FactNoDefault      = "no default"
	FactCharacterSet   = "character set"
	FactUnicode        = "UTF-8"

	FactNoKey           = "no key"
	FactNoKeyAndLOBs    = "no key, and LOBs"
	FactNoKeyNoEquality = "no key, and no equality"
	FactAllColumns      = "all columns"
	FactMappingKey      = "the mapping's key"
	FactNotLogged       = "not logged"

	FactDeferrable     = "deferrable"
	FactOldNulls       = "NOT NULL NOT VALID"
	FactPublished      = "computed and sent"
	FactSequence       = "sequence"
	FactBehind         = "behind"
	FactNotKnown       = "not known"
	FactNotReplicated  = "not replicated"
	FactNoPartition    = "no partition"
	FactNotPartitioned = "not partitioned"
	FactNoBounds       = "no bounds"

	FactNewLayout    = "new layout"
	FactRenamedLabel = "a renamed label"
	FactOtherRows    = "other rows"
	FactOtherValues  = "other values"
)

// The facts that are built around names or values. They are frozen too.
const (
	FormatNotNull      = "%s NOT NULL"
	FormatUserType     = "%s (%s)"
	FormatConversion   = "%s into %s"
	FormatRetyped      = "%s (%s as %s)"
	FormatNeeds        = "needs %s"
	FormatUnique       = "UNIQUE %s"
	FormatForeignKey   = "FOREIGN KEY %s to %s"
	FormatCheck        = "CHECK (%s)"
	FormatExclusion    = "EXCLUDE %s"
	FormatPerPartition = "%s per partition"

	FormatEnds          = "ends %s"
	FormatAnyHash       = "any hash of %s"
	FormatUnlisted      = "values of %s that the target does not list"
	FormatBelow         = "below %s"
	FormatFrom          = "from %s on"
	FormatBetween       = "from %s to below %s"
	FactAnyValue        = "of any value"
	FactKeyOfExpression = "the key"
)
