package pipeline

import (
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// Attachment says how a pipeline uses its servers, which decides what they have to be fit for.
// Its zero value asks only what any reader of a log and any writer of rows would.
type Attachment struct {
	// CaptureUser and ApplyUser are its logins on the source and the target; "" if they are not known.
	CaptureUser string
	ApplyUser   string

	// IsNative is set when the target server itself fetches and applies the changes.
	IsNative bool
}

// Wishes is what the user has said of the pipeline, beside its files and settings.
type Wishes struct {
	// CaptureUser and ApplyUser win over those that the files or the servers name.
	CaptureUser string
	ApplyUser   string
	// Cutover is set when the target is about to take over, so the pipeline must have caught up.
	Cutover bool
	// MaxLag is how far a process may be behind.
	MaxLag time.Duration
}

// Process is a subscription, a slot or a replica's channel, as it was found. What is not known is nil.
type Process struct {
	Name    string
	Kind    string
	Running bool
	// LagSeconds and LagBytes say how far it is behind, and RetainedBytes how much log the source keeps for it.
	LagSeconds    *int64
	LagBytes      *int64
	RetainedBytes *int64
}

// WhyRefused words a refusal for the list of what was not checked.
func WhyRefused(refusal schema.Refusal) string {
	if refusal.Grant == "" {
		return "the login may not read it"
	}
	return "the login may not read it; " + refusal.Grant
}
