package schema

// Server is the state of a running server: its settings, and what replicates from it or into it.
// It is no part of a catalog's hash or history. Only the part for its engine is set.
type Server struct {
	// Refused lists what the login was not allowed to read. All that depends on it is unknown.
	Refused []Refusal `json:"refused,omitempty"`

	Postgres *PostgresServer `json:"postgres,omitempty"`
	MySQL    *MySQLServer    `json:"mysql,omitempty"`
	Oracle   *OracleServer   `json:"oracle,omitempty"`
}

// Refusal is a part of a server's state that the login may not read.
type Refusal struct {
	// Topic is a short constant of the engine's, such as "slots".
	Topic string `json:"topic"`
	// Grant is the statement that would allow it.
	Grant string `json:"grant,omitempty"`
}
