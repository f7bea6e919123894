package datasail

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// The modes of a task, and the vendor's names of sources and targets. Fingerprints hash them, so they are frozen.
const (
	databaseMode = "database"
	shardedMode  = "sharded"

	mysql    = "MySQL"
	veDB     = "veDB"
	postgres = "PostgreSQL"

	byteHouseCDW = "ByteHouse CDW"
	byteHouseCE  = "ByteHouse CE"
	starRocks    = "StarRocks"
	doris        = "Doris"
	iceberg      = "Iceberg"
	paimon       = "Paimon"
)

// support is a cell of the vendor's matrix.
type support uint8

const (
	no support = iota
	yes
	// limited is subject to the types being compatible.
	limited
)

// changes says which changes are supported.
type changes struct {
	create, add, drop, rename, retype support
}

// offer is a row of the matrix.
type offer struct {
	sources []string
	target  string
	changes changes
	// appliedByDefault are the changes that are applied when no policy is set.
	appliedByDefault []pipeline.ChangeKind
}

var (
	anySource    = []string{mysql, veDB, postgres}
	addOnly      = []pipeline.ChangeKind{pipeline.AddColumn}
	addAndRetype = []pipeline.ChangeKind{pipeline.AddColumn, pipeline.Retype}
)

// matrices follow the two tables of the vendor's page on DDL in real-time sync, as of 2026-11-06.
var matrices = map[string][]offer{
	databaseMode: {
		{
			sources:          anySource,
			target:           byteHouseCDW,
			changes:          changes{create: yes, add: yes, drop: yes, rename: yes, retype: limited},
			appliedByDefault: addOnly,
		},
		{
			sources:          anySource,
			target:           byteHouseCE,
			changes:          changes{create: yes, add: yes, drop: yes, rename: yes, retype: limited},
			appliedByDefault: addAndRetype,
		},
		{
			sources:          anySource,
			target:           starRocks,
			changes:          changes{create: yes, add: yes, drop: yes, rename: no, retype: limited},
			appliedByDefault: addAndRetype,
		},
		{
			sources:          anySource,
			target:           doris,
			changes:          changes{create: yes, add: yes, drop: yes, rename: no, retype: limited},
			appliedByDefault: addAndRetype,
		},
		{
			sources:          []string{mysql},
			target:           iceberg,
			changes:          changes{create: yes, add: yes, drop: no, rename: yes, retype: limited},
			appliedByDefault: addOnly,
		},
		{
			sources:          anySource,
			target:           paimon,
			changes:          changes{create: no, add: yes, drop: no, rename: no, retype: no},
			appliedByDefault: addOnly,
		},
	},
	shardedMode: {
		{
			sources:          anySource,
			target:           byteHouseCDW,
			changes:          changes{create: no, add: yes, drop: no, rename: no, retype: limited},
			appliedByDefault: addOnly,
		},
		{
			sources:          []string{mysql, veDB},
			target:           byteHouseCE,
			changes:          changes{create: no, add: yes, drop: yes, rename: yes, retype: limited},
			appliedByDefault: addAndRetype,
		},
		{
			sources:          anySource,
			target:           starRocks,
			changes:          changes{create: no, add: yes, drop: no, rename: no, retype: limited},
			appliedByDefault: addAndRetype,
		},
		{
			sources:          anySource,
			target:           doris,
			changes:          changes{create: no, add: yes, drop: no, rename: no, retype: limited},
			appliedByDefault: addAndRetype,
		},
	},
}

// findOffer returns nil for a pair that the mode's matrix lacks.
func findOffer(mode, source, target string) *offer {
	for _, row := range matrices[mode] {
		if row.target == target && slices.Contains(row.sources, source) {
			return &row
		}
	}
	return nil
}

func (c changes) supportFor(kind pipeline.ChangeKind) support {
	switch kind {
	case pipeline.CreateTable:
		return c.create
	case pipeline.AddColumn:
		return c.add
	case pipeline.DropColumn:
		return c.drop
	case pipeline.RenameColumn:
		return c.rename
	case pipeline.Retype:
		return c.retype
	default:
		return no
	}
}
