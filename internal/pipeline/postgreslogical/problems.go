package postgreslogical

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

func publicationObject(name string) string { return objectPublication + " " + name }

// identityConflicts reports a column list or a row filter that makes the source refuse updates.
func (s *subscription) identityConflicts(table *schema.Table, listed listing) []pipeline.Problem {
	if !listed.needsIdentity() {
		return nil
	}
	identity := s.source.Log.Table(s.source.Catalog, table)
	variant, why := findIdentityConflict(table, listed, identity)
	if variant == "" {
		return nil
	}

	return []pipeline.Problem{{
		Kind:    pipeline.BreaksIdentity,
		Variant: variant,
		Stops:   true,
		Object:  publicationObject(listed.publication),
		Source:  identity.State,
		Message: fmt.Sprintf("%s is in publication %s, and %s. The source refuses every UPDATE and DELETE on it.",
			table.Name, listed.publication, why),
		Fix: pipeline.Tell("change publication %s, or the replica identity of %s, so that they agree", listed.publication, table.Name),
	}}
}

// findIdentityConflict describes the last column at fault, or returns "".
func findIdentityConflict(table *schema.Table, listed listing, identity dialect.Logged) (variant, why string) {
	if len(listed.columns) > 0 && identity.All {
		return variantListWithFullIdentity, "it has a column list, and the table has REPLICA IDENTITY FULL"
	}

	for _, name := range slices.Backward(catalog.ColumnNames(table)) {
		inIdentity := identity.All || slices.Contains(identity.Columns, name)
		if inIdentity && listed.omitsColumn(name) {
			return variantIdentityNotListed, "its column list leaves out " + name + ", which is in the replica identity"
		}
		if !inIdentity && catalog.Mentions(listed.rowFilter, name) {
			return variantFilterOffIdentity, "its row filter uses " + name + ", which is not in the replica identity"
		}
	}
	return "", ""
}

// unsentIdentity reports a generated column in the replica identity that is not published, which release 18 does not allow.
func (s *subscription) unsentIdentity(table *schema.Table, listed listing) []pipeline.Problem {
	release := serverstate.ReleaseOf(s.source.Catalog.Version)
	if !listed.needsIdentity() || release.Before(18) {
		return nil
	}
	for i := range table.Columns {
		column := &table.Columns[i]
		isSent := column.Stored && (listed.sendsGenerated || slices.Contains(listed.columns, column.Name))
		if column.Generated == "" || isSent {
			continue
		}
		identity := s.source.Log.Table(s.source.Catalog, table)
		if !identity.All && !slices.Contains(identity.Columns, column.Name) {
			continue
		}
		return []pipeline.Problem{{
			Kind:     pipeline.BreaksIdentity,
			Variant:  variantGeneratedIdentity,
			IsAdvice: len(release) == 0,
			Stops:    true,
			Column:   column.Name,
			Source:   identity.State,
			Target:   factNotListed,
			Message: fmt.Sprintf("%s is a generated column in the replica identity, and is not published. "+
				"From release 18 on, the source refuses every UPDATE and DELETE on %s.", column.Name, table.Name),
			Fix: pipeline.Tell("give %s a replica identity without %s, or publish generated columns and store their values on the target",
				table.Name, column.Name),
		}}
	}
	return nil
}

// unlistedColumns reports the columns that both sides have and a column list leaves out.
func (s *subscription) unlistedColumns(table *schema.Table, listed listing) []pipeline.Problem {
	target := s.targets[qualify(table.ID())]
	if target == nil {
		return nil
	}

	var problems []pipeline.Problem
	for i := range table.Columns {
		column := &table.Columns[i]
		if !listed.omitsColumn(column.Name) || column.Generated != "" || target.Column(column.Name) == nil {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.LeavesOut,
			Variant:  variantColumnNotListed,
			Doubtful: true,
			Column:   column.Name,
			Object:   publicationObject(listed.publication),
			Source:   factNotListed,
			Message: fmt.Sprintf("%s is on both sides, but not in the column list of publication %s, so its values never arrive.",
				column.Name, listed.publication),
			Fix: pipeline.Tell("add %s to the column list with ALTER PUBLICATION %s SET TABLE, naming all its tables",
				column.Name, listed.publication),
		})
	}
	return problems
}

// missingLeaves reports the partitions that are sent under names which the target lacks.
func (s *subscription) missingLeaves(table *schema.Table, listed listing) []pipeline.Problem {
	if listed.viaRoot || s.targets == nil {
		return nil
	}
	missing := slices.DeleteFunc(leavesOf(table), func(leaf schema.Name) bool { return s.targets[leaf] != nil })
	if len(missing) == 0 {
		return nil
	}

	return []pipeline.Problem{{
		Kind:    pipeline.NeedsPartition,
		Variant: variantPartitionAbsent,
		Stops:   true,
		Object:  missing[0].Name,
		Source:  factPartition,
		Target:  factAbsent,
		Message: fmt.Sprintf("%s sends rows under its partitions' own names, and the target has no %s. "+
			"Such a row stops the subscription.",
			table.Name, firstOf(missing)),
		Fix: pipeline.Tell("give the target partitions of those names, or set publish_via_partition_root = true on the publication"),
	}}
}
