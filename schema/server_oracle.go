package schema

// OracleServer is the state of an Oracle database.
type OracleServer struct{}
