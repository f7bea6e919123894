package mysql

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

// obstacles finds a storage engine that does not keep what is written. One that the source has too is meant.
func obstacles(w dialect.Write) []dialect.Obstacle {
	engine := w.Table.Storage
	if engine == "" || w.Origin != nil && w.Origin.Storage == engine {
		return nil
	}
	obstacle := dialect.Obstacle{
		Variant: "storage-engine",
		State:   "ENGINE=" + engine,
		Fix:     change.SetTable{Storage: new("InnoDB")},
		Advice:  "unless the engine is meant; then load the table afresh",
	}
	var harm string
	switch strings.ToUpper(engine) {
	case "BLACKHOLE", "EXAMPLE":
		obstacle.Discards = true
		harm = "throws every row away, with no error"
	case "MEMORY":
		obstacle.Discards = true
		obstacle.SomeRows = true
		harm = "forgets every row when the server restarts"
	case "ARCHIVE":
		if w.InsertsOnly {
			return nil
		}
		harm = "refuses every update and delete with error 1031"
	case "S3":
		harm = "is read-only"
	case "MRG_MYISAM", "MERGE":
		obstacle.SomeRows = true
		harm = "refuses every insert unless the table has an INSERT_METHOD"
	default:
		return nil
	}
	obstacle.Message = fmt.Sprintf("%s uses the %s engine on the target, which %s.", w.Table.Name, engine, harm)
	return []dialect.Obstacle{obstacle}
}
