// Package postgreslogical describes PostgreSQL's own logical replication.
//
// A subscription takes what any of its publications sends. Tables and columns are found by
// name, and a value travels as the text that the source prints, which the target's type parses.
// No DDL is carried.
package postgreslogical

import (
	"cmp"
	"errors"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

const kind = "postgres-logical"

// Product is logical replication.
var Product = &pipeline.Product{
	Kind:     kind,
	Build:    build,
	Settings: []string{"publication", "subscription", "binary", "publish_via_partition_root", "wal_level"},
}

// Fingerprints hash these texts, so they are frozen.
const (
	objectPublication = "publication"
	factNotListed     = "not listed"
	factPartition     = "partition"
	factAbsent        = "absent"
)

// The variants of problems.
const (
	variantColumnNotListed      = "column-not-listed"
	variantIdentityNotListed    = "identity-not-listed"
	variantFilterOffIdentity    = "filter-off-identity"
	variantListWithFullIdentity = "list-with-full-identity"
	variantGeneratedIdentity    = "generated-identity"
	variantPartitionAbsent      = "partition-absent"
)

// subscription is the target's subscription, with the publications that it takes.
type subscription struct {
	source pipeline.Side
	// name is "" when it was not given.
	name string
	// found holds the target's own subscriptions to the source. If they were read from a running server, members has their tables.
	found   []*schema.Subscription
	members map[schema.Name]membership
	// isCutover is set when the target is about to take over.
	isCutover bool
	// publications has at least one.
	publications []publication
	// targets holds the target's tables by their own and their partitions' names; nil with no target.
	targets map[schema.Name]*schema.Table
	// binary holds for all tables. Where the subscriptions differ in it, binaryColumns has the columns that it holds for.
	binary        bool
	binaryColumns map[*schema.Column]bool
	// viaRoot is publish_via_partition_root, given for all publications.
	viaRoot bool
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	if err := in.RequireEngine(kind, schema.Postgres); err != nil {
		return nil, err
	}
	binary, binaryErr := in.Settings.Switch("binary")
	viaRoot, viaRootErr := in.Settings.Switch("publish_via_partition_root")
	walLevel, walLevelErr := in.Settings.Choice("wal_level", "", "logical", "replica", "minimal")
	if err := errors.Join(binaryErr, viaRootErr, walLevelErr); err != nil {
		return nil, err
	}
	chosen, err := choosePublications(in.Source.Catalog.Publications, pipeline.SplitList(in.Settings["publication"]))
	if err != nil {
		return nil, err
	}

	s := &subscription{
		source:    in.Source,
		name:      in.Settings["subscription"],
		found:     findSubscriptions(in, chosen),
		isCutover: in.Wishes.Cutover,
		targets:   indexTargets(in.Target.Catalog),
		binary:    binary,
		viaRoot:   viaRoot,
	}
	if len(s.found) > 0 {
		chosen = s.takeFound(in.Settings, chosen)
	}
	logging := in.Source.Catalog.Logging
	logging.WALLevel = cmp.Or(walLevel, logging.WALLevel)
	built := &pipeline.Pipeline{
		Applier:    "the subscription",
		Traits:     traits,
		Attachment: s.attach(in),
		Route:      s.route,
		React:      react,
		Convert:    s.convert,
		Logged:     s.logged,
		Handle:     s.handle,
		Procedure:  s.procedure,
		Server:     &logging,
	}

	if len(chosen) == 0 {
		chosen = []schema.Publication{{AllTables: true}}
		built.Caveats = []schema.Caveat{{What: "publications", Why: "the source has none, so one for all tables is assumed"}}
	}
	for _, definition := range chosen {
		s.publications = append(s.publications, newPublication(definition))
		built.Problems = append(built.Problems, pipeline.OmittedOperations(&definition, publicationObject(definition.Name))...)
		if definition.Generated {
			built.SendsGenerated = true
		}
	}
	s.judgeState(in, built)
	return built, nil
}

// takeFound takes from the target's own subscriptions what the settings leave open, and returns the publications in use.
func (s *subscription) takeFound(given pipeline.Settings, chosen []schema.Publication) []schema.Publication {
	s.members = indexMembers(s.found)
	if given["binary"] == "" {
		s.takeBinaryOption(chosen)
	}
	if given["publication"] != "" || len(chosen) == 0 {
		return chosen
	}
	// If the source has none of them, that is reported, and the tables are judged as if all were published.
	return subscribedPublications(chosen, s.found...)
}

var traits = pipeline.Traits{
	Binding:              pipeline.ByName,
	Keys:                 pipeline.KeyPolicy{FromLog: true},
	Keyless:              pipeline.MatchesEqual,
	Lookup:               pipeline.ByIdentity,
	Triggers:             schema.Off,
	Cascades:             schema.Off,
	ExactNames:           true,
	AsText:               true,
	OverridesIdentity:    true,
	ChecksGeneratedTypes: true,
}

func indexTargets(target *schema.Catalog) map[schema.Name]*schema.Table {
	if target == nil {
		return nil
	}

	targets := map[schema.Name]*schema.Table{}
	for _, table := range target.Tables {
		for _, partition := range partitionsOf(table) {
			targets[partition.name] = table
		}
		targets[qualify(table.ID())] = table
	}
	return targets
}

func react(fault dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	switch fault {
	case dialect.NoColumn, dialect.WritesGenerated:
		return dialect.Reaction{Code: `"is missing replicated column"`}
	case dialect.NoTable, dialect.KeyUnmapped:
		return dialect.Reaction{Code: "SQLSTATE 55000"}
	default:
		return usual
	}
}
