// Package ggsci reads what GGSCI and Admin Client print about GoldenGate's processes, and says where each stands.
// No message repeats a line of a transcript, since that can hold a login.
//
// # From a transcript to a chain
//
// A transcript is pasted text. It can be quoted by a mail client, cut off at any byte, and show one group many times.
// [Chain.Read] goes through it line by line:
//
//  1. A prompt, an ALTER, or a row of INFO ALL tells something of one process directly (transcript.go).
//  2. The heading of an INFO starts a reply: all that one command printed for one group (reply.go). A plain INFO has a
//     summary, DETAIL adds a table of trails, and SHOWCH adds a section for each checkpoint (showch.go).
//  3. A reply that has ended is merged into its [Process] (merge.go). A later reply can show less than an earlier one.
//     The earlier positions are then kept, and marked as stale if the process has moved since.
//
// Nothing in the output names a process's neighbours. [Chain.Writer] works them out from the names of the trails.
//
// # What a chain answers
//
// [Chain.Status] judges each process, and each reader against the writer of its trail. A chain counts as drained only
// when every position is known and every reader is at the end of its trail.
//
// [Chain.Rebuild] gives the commands that re-create a group at its checkpoints. It takes all positions from one reply,
// and refuses a reply that may have been cut.
package ggsci
