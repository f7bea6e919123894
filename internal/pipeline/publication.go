package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// Frozen: reports have it.
const variantOperationsOmitted = "operations-omitted"

// OmittedOperations reports a publication that leaves out changes of rows. Truncates are left to a plan that has one.
func OmittedOperations(publication *schema.Publication, object string) []Problem {
	omitted := slices.DeleteFunc(slices.Clone(publication.Omits), func(operation string) bool { return operation == "truncate" })
	if len(omitted) == 0 {
		return nil
	}

	operations := strings.Join(omitted, ", ")
	return []Problem{{
		Kind:     LeavesOut,
		Variant:  variantOperationsOmitted,
		Doubtful: true,
		Object:   object,
		Source:   operations,
		Message:  fmt.Sprintf("Publication %s leaves out %s, so those changes never reach the target.", publication.Name, operations),
	}}
}
