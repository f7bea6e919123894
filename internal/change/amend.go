package change

// runAmended is run, with what the engine does unasked before and after a change.
func (e *Editor) runAmended(change Change) error {
	return e.run(change)
}
