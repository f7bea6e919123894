// Package ddl reads SQL scripts into changes. It knows no engine: a dialect
// describes its own in a [Syntax].
//
// A script goes through three stages, one statement at a time, so that a dump
// of any size needs little memory:
//
//  1. The [Lexer] cuts bytes into tokens, by the dialect's [Lexicon].
//  2. The splitter cuts tokens into statements as the engine's client would, by
//     the dialect's [Scripting]. It passes over rows of data without keeping
//     them, and forgives a missing terminator.
//  3. The [Parser] turns a statement into changes, by recursive descent.
//
// [Script] drives the stages and follows included files. [Builder] applies the
// changes to a catalog, and records what it could not read as a gap.
//
// # The grammar
//
// This package holds the grammar that several engines have in common. It is
// tolerant: it takes some clauses that a given engine would refuse. At each
// point where engines differ, the parser tries these in turn:
//
//  1. The dialect's hook for that point, in [Grammar].
//  2. The shared grammar, as the dialect's [Traits] and [Keywords] shape it.
//  3. The lists of what has no bearing on replication, in [NoBearing].
//
// A statement, action or clause that none of them knows makes its statement
// unreadable. [NewClauses] gives the notation of the lists.
//
// A hook reads tokens with the parser's exported methods and reports changes
// with [Parser.Emit]. To look ahead, it copies the parser and reads from the copy.
package ddl
