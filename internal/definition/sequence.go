package definition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// The settings of a sequence, and of an identity column.
const (
	SequenceType = "as"
	Increment    = "increment by"
	MinValue     = "minvalue"
	MaxValue     = "maxvalue"
	Start        = "start with"
	Cache        = "cache"
	Cycle        = "cycle"
	Order        = "order"
)

// The values of a setting that is a keyword alone.
const (
	Yes = "yes"
	No  = "no"
)

var sequenceSettings = []string{SequenceType, Increment, MinValue, MaxValue, Start, Cache, Cycle, Order}

// IsSequenceSetting tells an identity's settings from a column's others.
func IsSequenceSetting(setting schema.Setting) bool {
	return slices.Contains(sequenceSettings, setting.Name)
}

func (k *Keeper) readSequenceOptions(p *ddl.Parser, d *schema.Definition) {
	for !p.Done() {
		if !p.Accept("OWNED", "BY") {
			readSequenceOption(p, d, "")
			continue
		}
		d.Table = ""
		d.Column = ""
		if path := p.Path(); len(path) > 1 {
			d.Table = path[len(path)-2]
			d.Column = path[len(path)-1]
			k.list(d)
		}
	}
}

// readSequenceOption consumes one option, or one token of another. The column is "" unless it is an identity's.
func readSequenceOption(p *ddl.Parser, d *schema.Definition, column string) {
	word := p.Next().Text
	if word == "NO" {
		word += p.Next().Text
	}
	setting := schema.Setting{Column: column}

	switch word {
	case "AS":
		var typed schema.Column
		p.Type(&typed)
		setting.Name = SequenceType
		setting.Value = typed.Type
	case "INCREMENT", "MINVALUE", "MAXVALUE", "START", "CACHE":
		p.AcceptAny("BY", "WITH", "=")
		at := slices.IndexFunc(sequenceSettings, func(name string) bool { return strings.HasPrefix(name, strings.ToLower(word)) })
		setting.Name = sequenceSettings[at]
		setting.Value = p.OneOf("-") + p.Next().Text
	case "NOMINVALUE", "NOMAXVALUE", "NOCYCLE", "NOORDER":
		unset(d, schema.Setting{Column: column, Name: strings.ToLower(strings.TrimPrefix(word, "NO"))})
		return
	case "NOCACHE":
		setting.Name = Cache
		setting.Value = "0"
	case "CYCLE", "ORDER":
		setting.Name = strings.ToLower(word)
		setting.Value = Yes
	default:
		return
	}
	set(d, setting)
}

// SequenceSettings completes the stated settings of a sequence with their defaults, in the order in which a statement has them.
// The column is "" unless the sequence is an identity's, whose type is then given.
func (l *Language) SequenceSettings(settings []schema.Setting, column, dataType string) []schema.Setting {
	stated := map[string]string{}
	for _, setting := range settings {
		if setting.Column == column && IsSequenceSetting(setting) {
			stated[setting.Name] = setting.Value
		}
	}
	descends := strings.HasPrefix(stated[Increment], "-")

	var complete []schema.Setting
	for _, usual := range l.SequenceDefaults(cmp.Or(dataType, stated[SequenceType]), descends) {
		usual.Value = cmp.Or(stated[usual.Name], usual.Value)
		if usual.Name == Start && usual.Value == "" {
			usual.Value = ValueOf(complete, MinValue)
			if descends {
				usual.Value = ValueOf(complete, MaxValue)
			}
		}
		if usual.Name != SequenceType || column == "" {
			complete = append(complete, usual)
		}
	}
	return complete
}
