package change

// journal lists the entries in the order in which they were added, made writable or dropped.
// Indexes and Editor.Progress each read on from where they stopped, so no change costs more with more tables.
type journal struct {
	entries []*entry
	// changeStart is where the change that is being applied began. wasRead is set once an index has read past that.
	changeStart int
	wasRead     bool
}

func (j *journal) note(changed *entry) {
	isRepeat := len(j.entries) > j.changeStart && j.entries[len(j.entries)-1] == changed
	if !isRepeat || j.wasRead {
		j.entries = append(j.entries, changed)
	}
}

// endChange notes a change's entries again if they were read meanwhile, since a table is changed after it is noted.
func (j *journal) endChange() {
	if j.wasRead {
		j.entries = append(j.entries, j.entries[j.changeStart:]...)
	}
	j.changeStart = len(j.entries)
	j.wasRead = false
}

// since returns what was noted from a position on, and moves that to the end.
func (j *journal) since(position *int) []*entry {
	unread := j.entries[*position:]
	*position = len(j.entries)
	if len(j.entries) > j.changeStart {
		j.wasRead = true
	}
	return unread
}
