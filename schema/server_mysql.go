package schema

// MySQLServer is the state of a MySQL or MariaDB server.
type MySQLServer struct{}
