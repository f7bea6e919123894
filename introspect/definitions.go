package introspect

import (
	"regexp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// dumpHeading has the release of the server that a dump is from.
var dumpHeading = regexp.MustCompile(`(?m)^-- (?:Dumped from database version|Server version)\s+([\d.]+)`)

// originOf tells a dump from a script that someone has written.
func originOf(head []byte) schema.Definitions {
	match := dumpHeading.FindSubmatch(head[:min(len(head), dumpHeadingSize)])
	if match == nil {
		return schema.Definitions{Origin: schema.FromScript}
	}
	return schema.Definitions{Origin: schema.FromDump, Release: string(match[1])}
}

// startKeeper has a builder's statements followed for their definitions. It returns nil where none are needed.
func (in *input) startKeeper(d *dialect.Dialect, builder *ddl.Builder) *definition.Keeper {
	if d.Exact == nil || !in.source.Exact && !d.Exact.DropsDependents {
		return nil
	}
	keeper := definition.NewKeeper(&d.Exact.Language, in.source.Exact, nil)
	keeper.FindTable = func(name schema.Name) *schema.Table {
		return builder.Session.Editor.Subject(change.Change{Table: name})
	}
	builder.Watch = keeper.Follow
	return keeper
}

// definitionsOf completes what is known of a file's origin. The keeper may be nil.
func (in *input) definitionsOf(d *dialect.Dialect, keeper *definition.Keeper, origin schema.Definitions) *schema.Definitions {
	if d.Exact == nil {
		return nil
	}
	if keeper == nil {
		return &origin
	}
	origin.List = keeper.List()
	origin.Whole = in.source.Exact
	if !origin.Whole {
		return &origin
	}

	isGranted := func(each schema.Definition) bool {
		return slices.ContainsFunc(each.Privileges, func(right schema.Privilege) bool { return right != definition.PublicExecute })
	}
	if !slices.ContainsFunc(origin.List, isGranted) {
		origin.Unread = append(origin.Unread, schema.UnreadKind{Kind: definition.Grant, Why: "its DDL has none"})
	}
	for _, optional := range d.Exact.DumpedOnRequest {
		isThere := func(each schema.Definition) bool { return slices.Contains(optional.Kinds, each.Kind) }
		if origin.Origin != schema.FromDump || slices.ContainsFunc(origin.List, isThere) {
			continue
		}
		for _, kind := range optional.Kinds {
			origin.Unread = append(origin.Unread, schema.UnreadKind{Kind: kind, Why: "the dump has none, as one without " + optional.Flag})
		}
	}
	return &origin
}
