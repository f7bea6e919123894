package pipeline

import (
	"github.com/driftcheck/driftcheck/schema"
)

// ProblemKind is a kind of fault in a pipeline's own configuration or state.
type ProblemKind uint8

// The kinds of problem.
const (
	NamesNothing    ProblemKind = iota // it names a table or column that does not exist
	CannotEvaluate                     // an expression or transform is not understood
	HidesErrors                        // a setting turns stops into silence
	StaleDefinition                    // a definitions file differs from the source
	CannotCapture                      // the connector skips a table or column
	LeavesOut                          // some rows or operations are never sent
	BreaksIdentity                     // a setting conflicts with what identifies a row
	NeedsPartition                     // a partition has to exist on the target by name
	NeedsRestart                       // a process still has an old definition
	IsDown                             // a process has failed
	NeverApplied                       // records are on their way that nothing maps
	Lags                               // a process is far behind
	HarmfulSetting                     // a setting drops operations, alters values or keeps the pipeline from starting
	UnfitServer                        // a server cannot run the pipeline
	LosesLog                           // the log that is needed is gone or at risk, or is kept for nobody
	LacksGrant                         // the pipeline's login lacks a right
	RefusesWrites                      // the target refuses or discards rows
	NotLogged                          // a server keeps changes out of its log

	UnknownSetting  // a setting is neither judged nor known to have no bearing
	LosesValues     // some values of a column do not get through, whatever the target
	MismatchesKey   // the sink cannot work with the target's key
	MisplacesValues // the sink puts values into other columns than theirs

	DropsColumn    // a column that both sides have is not written
	LeavesSequence // a sequence is not carried, though others are or could be

	// ProblemKinds counts the kinds above, each of which needs a rule to report it.
	ProblemKinds
)

// Problem is something that only the pipeline's own files or its servers' state show. It becomes a finding.
//
// Object, Source and Target are hashed into the fingerprints that baselines store, so a
// product keeps their fixed texts in constants and never changes them.
type Problem struct {
	// Masks is set when the column is given other values on purpose.
	Masks bool
	Kind  ProblemKind
	// Variant tells this cause from the others of its Kind, as a short constant such as
	// "long-name". Reports fold the problems that share it.
	Variant string

	// Table is needed only outside a Route, which is about one table already.
	Table  schema.Name
	Column string
	// Object is the setting, process or partition at fault.
	Object string
	// Source and Target are the facts that were compared.
	Source, Target string
	Message        string

	// Doubtful lowers an error to a warning.
	Doubtful bool
	// IsAdvice lowers it to info.
	IsAdvice bool
	// Stops is set when the harm is not silent, and Slows when it is only delay.
	Stops bool
	Slows bool
	// OfRunningState is set when it comes from what a server was doing, and not from a definition.
	OfRunningState bool

	Location schema.Location
	Fix      []Step
}
