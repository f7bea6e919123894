package migration

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Tags are the words, in lower case, that mark a file or a folder as one engine's.
type Tags struct {
	// Known has those of all engines.
	Known []string
	// Own has those of the engine that is read, the best first. If it is empty, the files of all engines are listed.
	Own []string
}

// replacedReason says by itself which files it is about, so the report need not list them all.
const replacedReason = "replaced by this engine's own file of that version"

// variant is a file as one engine's form of a migration.
type variant struct {
	tag string
	// of is what the forms of one migration have in common.
	of string
	// isCertain is set for a tag between dots. Any other may be a plain word, unless another engine has a form too.
	isCertain bool
}

func (t Tags) variantOf(file *file) (variant, bool) {
	dir := "."
	for _, name := range file.folders() {
		if tag := strings.ToLower(name); slices.Contains(t.Known, tag) {
			return variant{tag: tag, of: dir + "/"}, true
		}
		dir = path.Join(dir, name)
	}

	stem := strings.ToLower(file.stem)
	parts := strings.Split(stem, ".")
	for _, tag := range parts[1:] {
		if slices.Contains(t.Known, tag) {
			return variant{tag: tag, of: file.migration(), isCertain: true}, true
		}
	}

	for word := range strings.FieldsFuncSeq(stem, func(c rune) bool { return strings.ContainsRune("._-", c) }) {
		if slices.Contains(t.Known, word) {
			return variant{tag: word, of: path.Join(file.dir, strings.Replace(stem, word, "*", 1))}, true
		}
	}
	return variant{}, false
}

// migration names the migration that the file is a form of, with its direction.
func (f *file) migration() string {
	name, _, _ := strings.Cut(f.stem[len(f.number()):], ".")
	return f.version() + name
}

// version is migration without the description.
func (f *file) version() string {
	if f.hasUndoTag() {
		return path.Join(f.dir, "undo:"+f.number())
	}
	return path.Join(f.dir, "do:"+f.number())
}

// keepEngine takes out the files for other engines, and the generic ones that this engine has its own form of.
func (f *folder) keepEngine(tags Tags) {
	variants := f.variants(tags)
	if len(tags.Own) == 0 || len(variants) == 0 {
		return
	}

	best := map[string]int{}
	for _, v := range variants {
		preference := slices.Index(tags.Own, v.tag)
		if known, isKnown := best[v.of]; preference >= 0 && (!isKnown || preference < known) {
			best[v.of] = preference
		}
	}
	f.leaveOut("meant for other engines", func(file *file) bool {
		v, isVariant := variants[file]
		return isVariant && slices.Index(tags.Own, v.tag) != best[v.of]
	})

	// own counts this engine's files, and generic the others, by migration and by version.
	own := map[string]int{}
	generic := map[string]int{}
	for _, file := range f.files {
		counts := generic
		if variants[file].isCertain {
			counts = own
		}
		counts[file.migration()]++
		counts["all of "+file.version()]++
	}
	f.leaveOut(replacedReason, func(file *file) bool {
		version := "all of " + file.version()
		hasVersion := file.number() != "" && own[version] > 0 && generic[version] == 1
		return !variants[file].isCertain && (own[file.migration()] > 0 || hasVersion)
	})
}

// variants finds the files that are for one engine, and notes their tags.
func (f *folder) variants(tags Tags) map[*file]variant {
	variants := map[*file]variant{}
	firstTag := map[string]string{}
	hasRival := map[string]bool{}
	for _, file := range f.files {
		v, isVariant := tags.variantOf(file)
		if !isVariant || file.isObject() {
			continue
		}
		variants[file] = v
		if firstTag[v.of] == "" {
			firstTag[v.of] = v.tag
		}
		hasRival[v.of] = hasRival[v.of] || firstTag[v.of] != v.tag
	}
	maps.DeleteFunc(variants, func(_ *file, v variant) bool { return !v.isCertain && !hasRival[v.of] })

	seen := map[string]bool{}
	for _, v := range variants {
		seen[v.tag] = true
	}
	f.listing.Tags = slices.Sorted(maps.Keys(seen))
	return variants
}
