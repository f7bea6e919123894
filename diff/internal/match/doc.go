// Package match pairs a source's tables and columns with a target's, and works out the facts that several rules need.
// It reports nothing. Rules, fixes and plans only read what it has built, so no rule can affect another.
//
// It works in two stages. [Build] looks at the whole of both catalogs: it loads the pipeline, applies the scope,
// pairs the schemas, asks the pipeline for each source table's route, and finds the target table at the end of each
// delivery. The result is a [Comparison] with a [Table] for each source table in scope.
//
// [Table.Examine] then looks at one table in depth. It pairs the columns, and works out what becomes of each column's
// values, whether the target's key identifies the source's rows, which partition keys have no place, and what the
// log lacks. Those [Facts] are large, so a caller takes one table at a time and lets them go.
package match
