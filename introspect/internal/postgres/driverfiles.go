package postgres

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"

	"github.com/driftcheck/driftcheck/internal/file/opened"
)

// driverFiles are the files that pgx opens by itself. A URL's option names each, or else a variable, or else it is at home.
var driverFiles = []struct{ option, variable, atHome string }{
	{option: "passfile", variable: "PGPASSFILE", atHome: ".pgpass"},
	{option: "servicefile", variable: "PGSERVICEFILE", atHome: ".pg_service.conf"},
	{option: "sslcert", variable: "PGSSLCERT", atHome: ".postgresql/postgresql.crt"},
	{option: "sslkey", variable: "PGSSLKEY", atHome: ".postgresql/postgresql.key"},
	{option: "sslrootcert", variable: "PGSSLROOTCERT", atHome: ".postgresql/root.crt"},
}

// noteDriverFiles keeps them from being written over.
func noteDriverFiles(options url.Values) {
	home, _ := os.UserHomeDir() // without one, no file is found there
	for _, file := range driverFiles {
		opened.Note(cmp.Or(options.Get(file.option), os.Getenv(file.variable), filepath.Join(home, file.atHome)))
	}
}
