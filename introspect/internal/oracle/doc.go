// Package oracle reads a live Oracle dictionary.
//
// It connects through godror where the build has cgo and Oracle's client library is installed, and through go-ora
// otherwise (connect.go). Both get the same login, made from the URL (login.go).
//
// A read runs a few queries for the database, and then a fixed number for each schema, however many tables it has.
// Their text is in sql/, and queries.go says how each is run:
//
//   - The DBA_ views come first, since the ALL_ views leave out in silence what the login has no privilege on.
//     If they are refused, the ALL_ views are read and the catalog gets a gap that names the grant.
//   - A column that a release lacks is selected as NULL. The view itself is asked which columns it has.
//   - What the rules can do without, such as logging and free space, stays unknown when it is refused.
//
// The queries share no snapshot. So the time of each table's last DDL is read before the others and again after them,
// and the read fails with live.ErrChanged if it moved.
package oracle
