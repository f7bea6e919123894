package migration

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// rank is the place of a type of object in an export.
type rank int

const (
	unranked rank = iota
	rankOwners
	rankTypes
	rankRoutines
	rankTables
	rankIndexes
	rankKeys
	rankForeignKeys
	rankDependents
	rankLast
)

var (
	// rankOfName is for a folder or a file that is named after a type of object, in the singular.
	rankOfName = ranks(map[rank]string{
		rankOwners:      "database schema user role tablespace extension",
		rankTypes:       "type typespec domain enum sequence",
		rankRoutines:    "function procedure package packagespec packagebody typebody",
		rankTables:      "table",
		rankIndexes:     "index indice partition",
		rankKeys:        "constraint key primarykey uniquekey check checkconstraint",
		rankForeignKeys: "refconstraint foreignkey fkey fk",
		rankDependents: "view materializedview mview materializedviewlog trigger synonym comment " +
			"grant objectgrant policy publication data",
	})
	rankOfSuffix = ranks(map[rank]string{
		rankTypes:       ".typ .tps .seq .sqs",
		rankRoutines:    ".fnc .prc .pks .pkb .pkg .pck .spc .bdy .pls .tpb",
		rankTables:      ".tab .tbl",
		rankIndexes:     ".idx .ind",
		rankKeys:        ".con .cns .pk",
		rankForeignKeys: ".fk .rcon",
		rankDependents:  ".trg .vw .mvw .syn .grt",
	})
	// rankOfEnding is for a file that is named after an object, as in ORDERS_CONSTRAINT.
	rankOfEnding = ranks(map[rank]string{
		rankIndexes:     "index idx ix pk uk",
		rankKeys:        "constraint nonfk",
		rankForeignKeys: "refconstraint fk",
		rankDependents:  "trigger trg",
	})

	objectWithEnding = regexp.MustCompile(`^[A-Z][A-Z_$#.]*[_.]([A-Za-z]+)\d*$`)
	wordSeparators   = strings.NewReplacer("_", "", "-", "", " ", "")
	digitsOrNot      = regexp.MustCompile(`\d+|\D+`)
	// dashedTime is diesel's version, in which the dashes do not count.
	dashedTime = regexp.MustCompile(`^(\d{4})-(\d\d)-(\d\d)-(\d{6})`)
)

func ranks(words map[rank]string) map[string]rank {
	byWord := map[string]rank{}
	for rank, list := range words {
		for word := range strings.FieldsSeq(list) {
			byWord[word] = rank
		}
	}
	return byWord
}

func rankOfType(name string) rank {
	name = wordSeparators.Replace(strings.ToLower(name))
	singular := strings.TrimSuffix(name, "s")
	if start, isPlural := strings.CutSuffix(name, "ies"); isPlural {
		singular = start + "y"
	}
	return cmp.Or(rankOfName[singular], rankOfName[strings.TrimSuffix(name, "es")])
}

// isObject reports whether the file is named after an object, so that its name says nothing else.
func (f *file) isObject() bool {
	isExported := rankOfType(path.Base(f.dir)) != unranked && f.stem == strings.ToUpper(f.stem)
	return isExported && f.number() == ""
}

func (f *file) rank() rank {
	// Inside the folder for one type, a name is an object's.
	if numbered.MatchString(f.stem) || rankOfType(path.Base(f.dir)) == rankTables && rankOfSuffix[f.suffix] == unranked {
		return unranked
	}

	dottedType := rankOfType(strings.TrimPrefix(path.Ext(f.stem), "."))
	ending := unranked
	if match := objectWithEnding.FindStringSubmatch(f.stem); match != nil {
		ending = rankOfEnding[strings.ToLower(match[1])]
	}
	return cmp.Or(rankOfSuffix[f.suffix], rankOfType(f.stem), dottedType, ending)
}

// entry is a file or a folder, among its siblings.
type entry struct {
	key  string
	rank rank
	// file is nil for a folder.
	file     *file
	children []*entry
}

// sortByPath puts V2 before V10, and in each folder the tables before what depends on them.
func (f *folder) sortByPath() {
	folders := map[string]*entry{".": {}}
	var folderAt func(dir string) *entry
	folderAt = func(dir string) *entry {
		if folders[dir] == nil {
			name := path.Base(dir)
			folders[dir] = &entry{key: naturalKey(name), rank: rankOfType(name)}
			parent := folderAt(path.Dir(dir))
			parent.children = append(parent.children, folders[dir])
		}
		return folders[dir]
	}

	for _, file := range f.files {
		parent := folderAt(file.dir)
		parent.children = append(parent.children, &entry{key: naturalKey(file.stem), rank: file.rank(), file: file})
		if isPrisma := file.stem == "migration" && file.dir != "."; isPrisma {
			parent.key = path.Base(file.dir) // it compares names as text
		}
	}
	f.files = folders["."].appendFiles(nil)
}

func (e *entry) appendFiles(files []*file) []*file {
	if e.file != nil {
		return append(files, e.file)
	}

	slices.SortStableFunc(e.children, func(a, b *entry) int { return cmp.Compare(a.key, b.key) })
	rankTheRest(e.children)
	slices.SortStableFunc(e.children, func(a, b *entry) int { return cmp.Compare(a.rank, b.rank) })
	for _, child := range e.children {
		files = child.appendFiles(files)
	}
	return files
}

// rankTheRest places the entries that are of no known type. Each stays on its side of the tables.
func rankTheRest(sorted []*entry) {
	place := unranked
	if !slices.ContainsFunc(sorted, func(e *entry) bool { return e.rank == rankTables }) {
		place = rankTables // they must be the tables
	}
	for _, e := range sorted {
		switch e.rank {
		case unranked:
			e.rank = place
		case rankTables:
			place = rankLast
		default:
		}
	}
}

// naturalKey pads numbers, and puts 1_x before 1.1_x and 1_1_x.
func naturalKey(name string) string {
	name = dashedTime.ReplaceAllString(strings.ToLower(name), "$1$2$3$4")
	number := leadingNumber.FindString(name)
	if number != "" {
		name = strings.ReplaceAll(number, "_", ".") + "\x01" + name[len(number):]
	}
	return digitsOrNot.ReplaceAllStringFunc(name, func(run string) string {
		if run[0] >= '0' && run[0] <= '9' {
			return fmt.Sprintf("%030s", run)
		}
		return strings.Replace(run, "__", "\x01", 1)
	})
}
