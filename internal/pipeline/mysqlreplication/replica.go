package mysqlreplication

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// The values of replica_type_conversions, in lower case.
const (
	allLossy    = "all_lossy"
	allNonLossy = "all_non_lossy"
	allSigned   = "all_signed"
	allUnsigned = "all_unsigned"
)

var knownModes = []string{allLossy, allNonLossy, allSigned, allUnsigned, "error_if_missing_field"}

// The errors for a type that is not converted.
const (
	refusalFrom8   = "MySQL 13146"
	refusalBefore8 = "MySQL 1677"
)

// replica is the target, as far as it converts types.
type replica struct {
	modes []string
	// modesAssumed is set when neither the settings nor the catalog gave the modes.
	modesAssumed bool
	refusalCode  string
	isMariaDB    bool
}

func readReplica(in pipeline.Input) (replica, error) {
	r := replica{refusalCode: refusalFrom8}
	target := in.Target.Catalog
	if target == nil {
		return r, nil
	}

	r.isMariaDB = target.Engine == schema.MariaDB
	if r.isMariaDB || strings.HasPrefix(target.Version, "5.") {
		r.refusalCode = refusalBefore8
	}

	setting, known := conversionsSetting(in.Settings, target)
	r.modesAssumed = !known
	r.modes = pipeline.LowerWords(strings.Trim(setting, `'"`))
	for _, mode := range r.modes {
		if !slices.Contains(knownModes, mode) {
			const allowed = "ALL_LOSSY, ALL_NON_LOSSY, ALL_SIGNED or ALL_UNSIGNED, with commas between them"
			return replica{}, fmt.Errorf("%s cannot be %.40q; use %s", conversionsKey, mode, allowed)
		}
	}
	return r, nil
}

// conversionsSetting tells a setting that is empty, which is the default, from one that is not known.
func conversionsSetting(given pipeline.Settings, target *schema.Catalog) (setting string, known bool) {
	for _, key := range []string{oldConversionsKey, conversionsKey} {
		if setting, found := given[key]; found {
			return setting, true
		}
	}
	if target.TypeConversions != nil {
		return *target.TypeConversions, true
	}
	return "", false
}

func (r replica) has(mode string) bool { return slices.Contains(r.modes, mode) }
