package live

import (
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/schema"
)

// LockWait is how long a read waits for a locked table, before it goes on without it.
const LockWait = 2 * time.Second

// Locked is the gap for a table that was left out. The lock is a clause such as "process 7 holds a lock on shop.orders".
// It must not quote the holder's query, which can hold rows' values.
func Locked(table *schema.Table, lock string) schema.Gap {
	reason := fmt.Errorf("%s; try again when it is released, or leave the table out with %s", lock, option.Exclude.Flag())
	return Unreadable(table, "its definition", reason)
}
