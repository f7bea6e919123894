package schema

// Probe counts the rows of a source table that a finding puts at risk.
type Probe struct {
	Table Name `json:"table,omitzero"`
	// Where is a condition in the source's SQL. Without GroupBy, the rows that
	// meet it are counted.
	Where string `json:"where,omitempty"`
	// GroupBy lists expressions. The rows that repeat an earlier row's values are counted.
	GroupBy []string `json:"group_by,omitempty"`
	// Partial is set when Where looks at only the start of a long value, so that the count can be too low.
	Partial bool `json:"partial,omitempty"`
}

// Count is the result of a Probe.
type Count struct {
	Rows int64
	// Sampled is the row limit, if the table may have more rows than were read.
	Sampled int64
	// Err is why there is no count.
	Err error
}
