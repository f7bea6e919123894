package mysql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// The parts of the names that the server makes up.
const (
	primaryKeyName      = "PRIMARY"
	foreignKeyInfix     = "_ibfk_"
	checkInfix          = "_chk_"
	checkPrefixOfMaria  = "CONSTRAINT_"
	functionalIndexName = "functional_index"
)

// The most bytes of a column that an index can hold.
const (
	longestPartOfInnoDB = 3072
	longestPartOfMyISAM = 1000
)

// lengthOfPoint is in bytes.
const lengthOfPoint = 25

// infixOf is what follows the table's name in the name that a constraint gets, or "" if that has no table's name.
func (a *amender) infixOf(kind schema.ConstraintKind) string {
	switch {
	case kind == schema.ForeignKey:
		return foreignKeyInfix
	case kind == schema.Check && !a.isMariaDB:
		return checkInfix
	}
	return ""
}

// keyMaker names the keys of one statement, and gives its foreign keys their indexes.
type keyMaker struct {
	isMariaDB bool
	notes     *tableNotes
	// written are all the keys that the statement adds.
	written []change.Op
	// lastForeignKey is the number in the last name that was made up for one.
	lastForeignKey int
}

func (a *amender) newKeyMaker(table *schema.Table, notes *tableNotes, written []change.Op) keyMaker {
	return keyMaker{isMariaDB: a.isMariaDB, notes: notes, written: written, lastForeignKey: lastNumber(table, foreignKeyInfix)}
}

// lastNumber is the highest n among the constraints whose names are the table's, the infix and n.
func lastNumber(table *schema.Table, infix string) int {
	last := 0
	for _, constraint := range table.Constraints {
		if digits, isNamedSo := strings.CutPrefix(constraint.Name, table.Name+infix); isNamedSo {
			number, _ := strconv.Atoi(digits) // any other ending counts as 0
			last = max(last, number)
		}
	}
	return last
}

// make returns what the server adds for a key that is written. It drops the indexes that are no longer needed.
func (k *keyMaker) make(table *schema.Table, key change.Op) []change.Op {
	k.dropSuperseded(table)
	if index, isIndex := indexOf(key); isIndex && index.Name != primaryKeyName {
		named := namedIndex(table, index)
		k.noteOrder(named.Index.Name, key)
		return []change.Op{named}
	}
	added, isConstraint := key.(change.AddConstraint)
	if !isConstraint {
		return []change.Op{key}
	}

	switch added.Constraint.Kind {
	case schema.ForeignKey:
		return k.makeForeignKey(table, added)
	case schema.Check:
		k.nameCheck(table, &added.Constraint)
	case schema.PrimaryKey:
		added.Constraint.Name = primaryKeyName
		k.noteOrder(primaryKeyName, key)
	}
	return []change.Op{added}
}

// descending lists the columns that keep a key from serving a foreign key, since it sorts them backwards.
func (k *keyMaker) descending(key change.Op) nameSet {
	if k.isMariaDB {
		return nil
	}
	if added, isIndex := key.(change.AddIndex); isIndex {
		return added.Wording.Descending
	}
	return key.(change.AddConstraint).Wording.Descending
}

func (k *keyMaker) noteOrder(index string, key change.Op) {
	for _, column := range k.descending(key) {
		k.notes.descending = append(k.notes.descending, indexedColumn{index: index, column: column})
	}
}

// indexOf returns the index that an added index, unique key or primary key is.
func indexOf(key change.Op) (index schema.Index, isIndex bool) {
	switch key := key.(type) {
	case change.AddIndex:
		return key.Index, true
	case change.AddConstraint:
		constraint := key.Constraint
		if constraint.Kind == schema.PrimaryKey {
			constraint.Name = primaryKeyName
		}
		if catalog.IsUniqueKey(&constraint) {
			return schema.Index{Name: constraint.Name, Parts: catalog.Parts(constraint.Columns, constraint.Prefixes), Unique: true}, true
		}
	}
	return schema.Index{}, false
}

// namedIndex names an index after its first column: a, then a_2.
func namedIndex(table *schema.Table, index schema.Index) change.AddIndex {
	if index.Name != "" || len(index.Parts) == 0 {
		return change.AddIndex{Index: index}
	}
	base := functionalIndexName
	if at := columnAt(table.Columns, index.Parts[0].Column); at >= 0 && catalog.PlainColumns(index.Parts) != nil {
		base = table.Columns[at].Name
	}

	isTaken := func(name string) bool { return indexAt(table, name) >= 0 || strings.EqualFold(name, primaryKeyName) }
	index.Name = base
	for n := 2; isTaken(index.Name); n++ {
		index.Name = fmt.Sprint(base, "_", n)
	}
	return change.AddIndex{Index: index}
}

func (k *keyMaker) makeForeignKey(table *schema.Table, added change.AddConstraint) []change.Op {
	var made []change.Op
	constraint := added.Constraint
	needed := schema.Index{Name: constraint.Name, Parts: catalog.Parts(constraint.Columns, nil)}
	if !k.isServed(table, needed) && !k.makesDo(table, needed) {
		// Of two indexes that were made for the same columns, the newer stays.
		k.dropImplicit(table, func(old schema.Index) bool { return serves(needed, old) })
		index := namedIndex(table, needed)
		k.notes.implicit = append(k.notes.implicit, index.Index.Name)
		made = append(made, index)
	}

	if !keepsForeignKeys(table) {
		return made
	}
	if constraint.Name == "" || added.Wording.NamesIndex && !k.isMariaDB {
		k.lastForeignKey++
		constraint.Name = fmt.Sprint(table.Name, foreignKeyInfix, k.lastForeignKey)
	}
	return append(made, change.AddConstraint{Constraint: constraint})
}

// makesDo reports whether a foreign key's name is taken, and a descending index has its columns. MySQL makes
// no foreign key so, but lets one come to this, and its dump must not be unreadable.
func (k *keyMaker) makesDo(table *schema.Table, needed schema.Index) bool {
	isTaken := indexAt(table, needed.Name) >= 0 && !k.notes.implicit.has(needed.Name)
	hasColumns := func(index schema.Index) bool { return serves(index, needed) }
	return !k.isMariaDB && isTaken && slices.ContainsFunc(table.Indexes, hasColumns)
}

// enginesWithoutForeignKeys read a foreign key, make its index, and forget it.
var enginesWithoutForeignKeys = dialect.Words("myisam aria memory heap archive csv blackhole mrg_myisam merge federated")

func keepsForeignKeys(table *schema.Table) bool {
	return !enginesWithoutForeignKeys[strings.ToLower(table.Storage)]
}

// serves reports whether an index starts with all the parts of another.
func serves(index, needed schema.Index) bool {
	isSame := func(x, y schema.IndexPart) bool { return strings.EqualFold(x.Column, y.Column) && x.Prefix == y.Prefix }
	length := len(needed.Parts)
	return index.Method == "" && len(index.Parts) >= length && slices.EqualFunc(index.Parts[:length], needed.Parts, isSame)
}

// isServed reports whether the table or the statement has an index that takes the place of one which is made for a foreign key.
func (k *keyMaker) isServed(table *schema.Table, needed schema.Index) bool {
	canServe := func(index schema.Index, descending nameSet) bool {
		isBackwards := func(part schema.IndexPart) bool { return descending.has(part.Column) }
		return serves(index, needed) && !isHashed(table, index) && !slices.ContainsFunc(needed.Parts, isBackwards)
	}

	for _, index := range table.Indexes {
		outranks := len(index.Parts) > len(needed.Parts) || !k.notes.implicit.has(index.Name)
		if outranks && canServe(index, k.notes.descendingIn(index.Name)) {
			return true
		}
	}
	if primary := table.PrimaryKey(); primary != nil {
		index, _ := indexOf(change.AddConstraint{Constraint: *primary})
		if canServe(index, k.notes.descendingIn(primaryKeyName)) {
			return true
		}
	}
	return slices.ContainsFunc(k.written, func(key change.Op) bool {
		index, isIndex := indexOf(key)
		return isIndex && canServe(index, k.descending(key))
	})
}

func (k *keyMaker) dropSuperseded(table *schema.Table) {
	k.dropImplicit(table, func(index schema.Index) bool { return k.isServed(table, index) })
}

func (k *keyMaker) dropImplicit(table *schema.Table, isDropped func(schema.Index) bool) {
	for _, name := range slices.Clone(k.notes.implicit) {
		at := indexAt(table, name)
		if at >= 0 && !isDropped(table.Indexes[at]) {
			continue
		}
		k.notes.implicit.remove(name)
		if at >= 0 {
			table.Indexes = slices.Delete(table.Indexes, at, at+1)
		}
	}
}

// nameCheck names a check t_chk_1. MariaDB names one after the column that it is written on, or else CONSTRAINT_1.
func (k *keyMaker) nameCheck(table *schema.Table, check *schema.Constraint) {
	columns := check.Columns
	check.Columns = nil
	switch {
	case k.isMariaDB && len(columns) > 0:
		check.Name = columns[0]
		return
	case check.Name != "":
	case k.isMariaDB:
		check.Name = checkPrefixOfMaria + "1"
		for n := 2; k.isCheckName(table, check.Name); n++ {
			check.Name = fmt.Sprint(checkPrefixOfMaria, n)
		}
	default:
		check.Name = fmt.Sprint(table.Name, checkInfix, lastNumber(table, checkInfix)+1)
	}

	if k.isMariaDB {
		k.notes.tableChecks = append(k.notes.tableChecks, check.Name)
	}
}

func (k *keyMaker) isCheckName(table *schema.Table, name string) bool {
	return constraintAt(table, schema.Check, name) >= 0 || slices.ContainsFunc(k.written, func(key change.Op) bool {
		added, _ := key.(change.AddConstraint)
		return added.Constraint.Kind == schema.Check && strings.EqualFold(added.Constraint.Name, name)
	})
}

// columnCheckAt returns the place of the check that is part of a column's definition in MariaDB, or -1.
func (a *amender) columnCheckAt(table *schema.Table, notes *tableNotes, column string) int {
	if !a.isMariaDB || notes.tableChecks.has(column) {
		return -1
	}
	return constraintAt(table, schema.Check, column)
}

// fitKeys gives each part of a key the prefix that the server keeps. MySQL also makes an index on a geometry spatial.
func (a *amender) fitKeys(table *schema.Table) {
	for at, index := range table.Indexes {
		if !a.isMariaDB && isOnGeometry(table, index) {
			table.Indexes[at].Method = "spatial"
		}
		for i := range index.Parts {
			part := &index.Parts[i]
			part.Prefix = fittingPrefix(table, part.Column, part.Prefix)
			if a.isMariaDB && index.Method == "" {
				shortenPart(table, part, index.Unique)
			}
		}
	}

	if key := table.PrimaryKey(); key != nil && key.Prefixes != nil {
		parts := catalog.Parts(key.Columns, key.Prefixes)
		for i, part := range parts {
			parts[i].Prefix = fittingPrefix(table, part.Column, part.Prefix)
		}
		key.Prefixes = catalog.KeyOn(key.Name, key.Kind, parts).Prefixes
	}
}

func isOnGeometry(table *schema.Table, index schema.Index) bool {
	if len(index.Parts) != 1 {
		return false
	}
	column := table.Column(index.Parts[0].Column)
	return column != nil && geometryTypes[column.Type]
}

// fittingPrefix is 0 for a prefix that is no shorter than its column, or on a type that can have none.
func fittingPrefix(table *schema.Table, name string, prefix int) int {
	if prefix == 0 {
		return 0
	}
	column := table.Column(name)
	if column == nil || isLOB(column.Type) || prefix < stringLength(column.Type) {
		return prefix
	}
	return 0
}

// shortenPart follows MariaDB, which indexes as much of a long value as the storage engine can.
func shortenPart(table *schema.Table, part *schema.IndexPart, isUnique bool) {
	column := table.Column(part.Column)
	if column != nil && column.Type == "point" {
		part.Prefix = lengthOfPoint
	}
	if column == nil || isUnique {
		return
	}
	most := int64(longestPartOfInnoDB)
	if strings.EqualFold(table.Storage, "MyISAM") {
		most = longestPartOfMyISAM
	}

	if column.Type == "json" || isText(column.Type) {
		most /= bytesPerCharacter(column.Charset)
	}
	if strings.HasPrefix(column.Type, "tiny") {
		most = min(most, lobBytes("tiny"))
	}

	length := int64(cmp.Or(part.Prefix, stringLength(column.Type)))
	if length == 0 && isLOB(column.Type) || length > most {
		part.Prefix = int(most)
	}
}

// isHashed reports whether a unique key has a whole LOB, of which MariaDB indexes only a hash.
func isHashed(table *schema.Table, index schema.Index) bool {
	return index.Unique && slices.ContainsFunc(index.Parts, func(part schema.IndexPart) bool {
		at := columnAt(table.Columns, part.Column)
		return at >= 0 && part.Prefix == 0 && isLOB(table.Columns[at].Type)
	})
}

func isLOB(declared string) bool {
	name, _, _ := strings.Cut(declared, "(")
	return strings.HasSuffix(name, "text") || strings.HasSuffix(name, "blob") || name == "json"
}

// stringLength is the n of CHAR(n), VARBINARY(n) and the like, or 0.
func stringLength(declared string) int {
	name, sizes := dialect.SplitType(declared)
	if strings.HasSuffix(name, "char") || strings.HasSuffix(name, "binary") {
		return sizes[0]
	}
	return 0
}

func isForeignKey(k schema.Constraint) bool { return k.Kind == schema.ForeignKey }

func columnAt(columns []schema.Column, name string) int {
	return slices.IndexFunc(columns, func(column schema.Column) bool { return strings.EqualFold(column.Name, name) })
}

func indexAt(table *schema.Table, name string) int {
	return slices.IndexFunc(table.Indexes, func(index schema.Index) bool { return strings.EqualFold(index.Name, name) })
}

func constraintAt(table *schema.Table, kind schema.ConstraintKind, name string) int {
	return slices.IndexFunc(table.Constraints, func(k schema.Constraint) bool {
		return k.Kind == kind && strings.EqualFold(k.Name, name)
	})
}
