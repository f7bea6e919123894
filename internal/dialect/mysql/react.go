package mysql

import "github.com/driftcheck/driftcheck/internal/dialect"

// react is what the server does in strict mode, where it refuses every faulty write.
var react = dialect.Codes(map[dialect.Fault]string{
	dialect.NoTable:         "MySQL 1146",
	dialect.NoColumn:        "MySQL 1054",
	dialect.NullRefused:     "MySQL 1048",
	dialect.Duplicate:       "MySQL 1062",
	dialect.CheckFailed:     "MySQL 3819",
	dialect.NoParent:        "MySQL 1452",
	dialect.NoPartition:     "MySQL 1526",
	dialect.WritesGenerated: "MySQL 3105",
	dialect.TooLong:         "MySQL 1406",
	dialect.OutOfRange:      "MySQL 1264",
	dialect.BadDate:         "MySQL 1292",
	dialect.BadValue:        "MySQL 1366",
	dialect.BadLabel:        "MySQL 1265",
	dialect.BadCharacter:    "MySQL 1366",
})
