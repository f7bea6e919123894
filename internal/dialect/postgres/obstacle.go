package postgres

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

func obstacles(w dialect.Write) []dialect.Obstacle {
	return slices.Concat(bindingRowSecurity(w), unloggedRows(w))
}

// unloggedRows takes a table for meant if the source's is unlogged too.
func unloggedRows(w dialect.Write) []dialect.Obstacle {
	if !hasUnloggedRows(w.Table) || w.Origin != nil && hasUnloggedRows(w.Origin) {
		return nil
	}
	return []dialect.Obstacle{{
		Variant:  "unlogged",
		State:    "UNLOGGED",
		Message:  w.Table.Name + " is UNLOGGED on the target. A crash empties it, and the pipeline does not send its rows again.",
		Discards: true,
		SomeRows: true,
		Fix:      change.SetTable{Unlogged: new(false)},
		Advice:   "once its first load is done",
	}}
}

// bindingRowSecurity finds row-level security that binds whoever writes.
func bindingRowSecurity(w dialect.Write) []dialect.Obstacle {
	table := w.Table
	if !table.RowSecurity {
		return nil
	}
	isOwner, bypasses := standingOf(w)
	if bypasses == schema.On || isOwner && !table.ForceRowSecurity {
		return nil
	}

	obstacle := dialect.Obstacle{
		Variant:  "row-security",
		State:    "row-level security",
		SomeRows: true,
		Fix:      change.SetTable{RowSecurity: new(false)},
		Advice:   "or give the pipeline's login BYPASSRLS, which leaves the policies in force for all others",
	}
	if isOwner {
		obstacle.Fix = change.SetTable{ForceRowSecurity: new(false)}
		obstacle.Advice = "or give the table's owner BYPASSRLS"
	}
	subject := table.Name + " has row-level security on the target"
	switch {
	case w.IsNative && bypasses == schema.Off:
		obstacle.SomeRows = false
		obstacle.Message = subject + ", which binds the subscription. Its first row stops it, whatever the policies say."
	case w.IsNative:
		obstacle.Message = subject + ". Unless the role that writes has BYPASSRLS, the first row stops the subscription."
	default:
		obstacle.Discards = true
		obstacle.IsNote = bypasses == "" && !table.ForceRowSecurity
		obstacle.Message = subject + ". Where its policies bind the pipeline's login, an insert fails, " +
			"and an update or delete finds no row."
	}
	return []dialect.Obstacle{obstacle}
}

// standingOf says whether the role that writes owns the table, and whether it is exempt from all policies.
func standingOf(w dialect.Write) (isOwner bool, bypasses schema.State) {
	role := w.Login
	if w.ActsAsOwner {
		role = w.Owner
	}
	if w.Catalog.Server == nil || role == "" {
		return w.ActsAsOwner, ""
	}
	accounts := serverstate.AccountsNamed(w.Catalog.Server, role)
	if len(accounts) == 0 {
		return w.ActsAsOwner, ""
	}
	rights := serverstate.RightsOf(w.Catalog.Server, accounts[0])
	if rights.HasItself("SUPERUSER", "BYPASSRLS") {
		return false, schema.On
	}
	return rights.HasRole(w.Owner), schema.Off
}
