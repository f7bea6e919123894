package rowcheck

// Result is what was found of one source table. The target's extra rows count for the first of its sources.
type Result struct {
	// Rows counts the source's.
	Rows      int64 `json:"rows"`
	Missing   Tally `json:"missing"`
	Extra     Tally `json:"extra"`
	Different int64 `json:"different"`
	Changing  int64 `json:"changing"`
	// Unjudged counts the missing rows that Table.IgnoresMissing excuses.
	Unjudged int64 `json:"unjudged"`
	// Columns has an item for each column.
	Columns []ColumnTally `json:"columns"`

	// Differences has the rows themselves, if they were asked for. IsCut is set when there were too many to keep.
	Differences []Difference `json:"differences,omitempty"`
	IsCut       bool         `json:"is_cut,omitempty"`
	// Doubts say why a difference may be a row that was on its way.
	Doubts []string `json:"doubts,omitempty"`
	// Failure says why the table could not be read, or is "".
	Failure string `json:"failure,omitempty"`
}

// Tally counts some rows.
type Tally struct {
	Rows int64 `json:"rows"`
	// First has those with the lowest keys.
	First []Sample `json:"first,omitempty"`
}

// ColumnTally counts the rows that differ in a column.
type ColumnTally struct {
	Tally
	Manners map[Manner]int64 `json:"manners,omitempty"`
}

// Sample is a row's key and, if they were asked for, the start of a column's two values.
type Sample struct {
	Key    []string `json:"key"`
	Source string   `json:"source,omitempty"`
	Target string   `json:"target,omitempty"`
}

// Difference is a row as each side has it. One of them is nil if the row is missing or extra.
type Difference struct {
	Source Row `json:"source"`
	Target Row `json:"target"`
	// Copies is how many rows just like it the target has when its turn comes, if they cannot be told apart by a key.
	Copies int `json:"copies,omitempty"`
}

// MostKept is the rows of one table that a script repairs. Past it, a reload is quicker.
const MostKept = 10_000
