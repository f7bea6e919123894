package ddl

// Limits on hostile or broken input, far above what real schemas need.
const (
	maxStatementBytes  = 64 << 20
	maxStatementTokens = 4 << 20
	maxBrackets        = 10_000 // a server prints a long chain of ORs with a bracket for each
	maxPartitions      = 1 << 20
	maxNesting         = 200
	maxIncludeDepth    = 20
	maxRunsOfFile      = 20_000
	maxDebts           = 100
	maxVariableBytes   = 64 << 10
)
