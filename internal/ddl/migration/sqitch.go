package migration

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	planName     = "sqitch.plan"
	deployFolder = "deploy"
)

func (f *file) isPlan() bool { return path.Base(f.name) == planName }

// plannedChange is a line of a Sqitch plan.
type plannedChange struct {
	name string
	line int
	// tagsBefore counts the tags above it.
	tagsBefore int
	// reworkTags are those between it and the next change of its name. One of them is in its script's name.
	reworkTags []string
}

func parsePlan(text string) []plannedChange {
	var changes []plannedChange
	var tags []string
	latest := map[string]int{}
	for i, line := range strings.Split(text, "\n") {
		words := strings.Fields(strings.TrimLeft(line, "+ \t"))
		switch {
		case len(words) == 0, words[0][0] == '#', words[0][0] == '%':
		case words[0][0] == '@':
			tags = append(tags, words[0])
		default:
			name := words[0]
			if earlier, isReworked := latest[name]; isReworked {
				changes[earlier].reworkTags = tags[changes[earlier].tagsBefore:]
			}
			latest[name] = len(changes)
			changes = append(changes, plannedChange{name: name, line: i + 1, tagsBefore: len(tags)})
		}
	}
	return changes
}

// stems returns the names that the change's script may have, without the suffix.
func (c plannedChange) stems() []string {
	if len(c.reworkTags) == 0 {
		return []string{c.name}
	}
	var stems []string
	for _, tag := range c.reworkTags {
		stems = append(stems, c.name+tag)
	}
	return stems
}

// followPlans puts the deploy scripts that each Sqitch plan lists in the place of its project's files.
func (f *folder) followPlans() error {
	scripts := map[string]*file{}
	// deployFolders has the folder of scripts for each plan.
	deployFolders := map[string]string{}
	for _, file := range f.files {
		scripts[path.Join(file.dir, file.stem)] = file
		if file.isPlan() {
			deployFolders[file.name] = path.Join(file.dir, deployFolder)
		}
	}
	if above := path.Join("..", planName); path.Base(f.root) == deployFolder && f.exists(above) {
		deployFolders[above] = "."
		f.files = append(f.files, newFile(above))
	}
	if len(deployFolders) == 0 {
		return nil
	}

	var ordered []*file
	for _, file := range f.files {
		if file.isPlan() {
			planned, err := f.readPlan(file.name, deployFolders[file.name], scripts)
			if err != nil {
				return err
			}
			ordered = append(ordered, planned...)
		}
	}

	f.files = slices.DeleteFunc(f.files, func(file *file) bool { return file.isPlanned || file.isPlan() })
	f.leaveOut("Sqitch's revert and verify scripts", func(file *file) bool {
		return slices.Contains(file.folders(), "revert") || slices.Contains(file.folders(), "verify")
	})
	f.leaveOut("not in "+planName, func(*file) bool { return true })
	f.files = ordered
	return nil
}

func (f *folder) exists(name string) bool {
	_, err := fs.Stat(f.disk, f.pathOf(name))
	return err == nil
}

func (f *folder) readPlan(plan, deploy string, scripts map[string]*file) ([]*file, error) {
	text, err := textfile.Read(f.disk, f.pathOf(plan))
	if err != nil {
		return nil, err
	}

	var planned []*file
	for _, change := range parsePlan(text) {
		stems := change.stems()
		found := slices.IndexFunc(stems, func(stem string) bool { return scripts[path.Join(deploy, stem)] != nil })
		if found < 0 {
			where := schema.Location{File: f.pathOf(plan), Line: change.line}
			missing := path.Join(deployFolder, stems[0]) + ".sql"
			f.addGap(where, "the script "+missing+" of this change was not found; add it, or read the database live")
			continue
		}

		script := scripts[path.Join(deploy, stems[found])]
		script.isPlanned = true
		planned = append(planned, script)
	}
	return planned, nil
}
