package value

import (
	"slices"
	"strconv"
	"strings"
)

func (to *destination) fitElements(source, target Domain) []Loss {
	var losses []Loss
	for position, element := range source.Elements {
		part := source.describeElement(position)
		match := matchingElement(source, target, position)
		if match == nil {
			losses = append(losses, Loss{
				Aspect: Field,
				Grade:  Ordinary,
				Nested: true,
				Detail: "has " + part + " that " + to.name + " lacks",
			})
			continue
		}

		inner := to.fit(element.Domain, match.Domain)
		if match.NotNull && !element.NotNull {
			inner = append(inner, Loss{Aspect: Null, Grade: Rare, Example: "NULL", Detail: "can be NULL only on the source"})
		}
		for _, loss := range inner {
			loss.Nested = true
			loss.Detail = "has " + part + " that " + loss.Detail
			if source.Family == Array {
				loss.Example = "{" + loss.Example + "}"
			}
			losses = append(losses, loss)
		}
	}
	return losses
}

// matchingElement finds the target's element for one of the source's, or nil.
// Fields match by name; where either side has none, by position.
func matchingElement(source, target Domain, position int) *Element {
	name := source.Elements[position].Name
	byName := slices.IndexFunc(target.Elements, func(e Element) bool {
		return e.Name != "" && strings.EqualFold(e.Name, name)
	})
	if byName >= 0 {
		return &target.Elements[byName]
	}

	if position >= len(target.Elements) {
		return nil
	}
	byPosition := &target.Elements[position]
	bothNamed := source.Family == Struct && name != "" && byPosition.Name != ""
	if bothNamed {
		return nil
	}
	return byPosition
}

func (d Domain) describeElement(position int) string {
	name := d.Elements[position].Name
	switch {
	case d.Family == Struct && name != "":
		return "a field " + name
	case d.Family == Struct:
		return "a field " + strconv.Itoa(position+1)
	case d.Family == Map && position == 0:
		return "a key"
	case d.Family == Map:
		return "a value"
	}
	return "an element"
}
