package schema

// PostgresServer is the state of a PostgreSQL server.
type PostgresServer struct{}
