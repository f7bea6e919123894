package introspect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/oracle"
	"github.com/driftcheck/driftcheck/introspect/internal/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/recording"
	"github.com/driftcheck/driftcheck/schema"
)

// collector writes an engine's script, and reads its output.
type collector struct {
	script func(schemas []string) string
	read   func(context.Context, *recording.Recording, live.Request) (*schema.Catalog, error)
}

var collectors = map[schema.Engine]collector{
	schema.Oracle:   {script: oracle.CollectScript, read: oracle.ReadCollected},
	schema.Postgres: {script: postgres.CollectScript, read: postgres.ReadCollected},
	schema.MySQL:    {script: mysql.CollectScript, read: mysql.ReadCollected},
	schema.MariaDB:  {script: mysql.CollectScript, read: mysql.ReadCollected},
}

// CollectScript returns a script for an engine's own client, which only reads. Load takes its output as a source.
// With no schemas, it reads those that a live read would.
func CollectScript(engine schema.Engine, schemas []string) (string, error) {
	c, isKnown := collectors[engine]
	if !isKnown {
		known := []string{"oracle", "postgres", "mysql", "mariadb"}
		return "", fmt.Errorf("there is a script only for %s%s", strings.Join(known, ", "), suggest.Hint(string(engine), known))
	}
	// The clients take some lines for commands, even within a string.
	if slices.ContainsFunc(schemas, func(name string) bool { return name == "" || strings.ContainsAny(name, "\r\n") }) {
		return "", errors.New("a schema's name cannot be empty, or have a line break")
	}
	return c.script(schemas), nil
}

// readCollected reads all the schemas that the script has. The comparison then picks its own.
func readCollected(ctx context.Context, text io.Reader) (catalog *schema.Catalog, err error) {
	// The readers trust a server's answers to fit each other, which those in an edited file need not.
	defer func() {
		if recover() != nil {
			err = errors.New("its answers do not fit each other; run the script again, and copy its output as it is")
		}
	}()
	output, err := recording.Read(text)
	if err != nil {
		return nil, err
	}
	c, isKnown := collectors[output.Family]
	if !isKnown {
		return nil, errors.New("it is from the script of another release of driftcheck")
	}
	schemas := output.Schemas()
	if len(schemas) == 0 || schemas[0] == "" {
		return nil, errors.New("the script found no schema to read; check the client's database, and the schemas that collect was given")
	}
	catalog, err = c.read(ctx, output, live.Request{Schemas: schemas, Progress: func(string) {}, LastTry: true})
	if err != nil {
		return nil, err
	}
	catalog.ReadAt = output.At
	return catalog, nil
}
