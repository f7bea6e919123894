package value

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Spatial is the domain of geometries of one shape and one reference system. Either may be "" for any.
func Spatial(shape, srid string) Domain {
	if shape == Geometry {
		shape = ""
	}
	return Domain{Name: Geometry, Large: true, Shape: shape, SRID: srid}
}

func (to *destination) fitSpatial(source, target Domain) []Loss {
	var losses []Loss
	// A collection takes the other collections too.
	isCollected := target.Shape == "geometrycollection" && strings.HasPrefix(source.Shape, "multi")
	if target.Shape != "" && source.Shape != target.Shape && !isCollected {
		losses = append(losses, Loss{
			Aspect: Kind,
			Grade:  Ordinary,
			Detail: fmt.Sprintf("can hold a %s, and only a %s %s", cmp.Or(source.Shape, "geometry of any shape"), target.Shape, to.place),
		})
	}
	switch {
	case target.SRID == "", source.SRID == target.SRID:
	case source.SRID == "":
		losses = append(losses, Loss{Aspect: Kind, Grade: Rare, Detail: fmt.Sprintf("takes any SRID, and only %s %s",
			target.SRID, to.place)})
	default:
		detail := fmt.Sprintf("has SRID %s, and %s %s", source.SRID, target.SRID, to.place)
		losses = append(losses, Loss{Aspect: Kind, Grade: Ordinary, Detail: detail})
	}
	return losses
}

// fitParts compares two opaque types of one name, if the parts of both are known. Their printed form goes by position.
func (to *destination) fitParts(source, target Domain) []Loss {
	if len(source.Elements) == 0 || len(target.Elements) == 0 {
		return nil
	}
	if len(source.Elements) != len(target.Elements) {
		return []Loss{{
			Aspect: Kind,
			Grade:  Ordinary,
			Nested: true,
			Detail: fmt.Sprintf("is of a type with %d fields on the source and %d %s", len(source.Elements), len(target.Elements), to.place),
		}}
	}

	var losses []Loss
	for position, element := range source.Elements {
		part := "a bound"
		if element.Name != "" {
			part = "a field " + element.Name
		}
		inner := to.fit(element.Domain, target.Elements[position].Domain)
		if slices.IndexFunc(target.Elements, func(other Element) bool { return other.Name == element.Name }) > position {
			detail := "stands elsewhere " + to.place + ", so another field gets its value"
			inner = append(inner, Loss{Aspect: Field, Grade: Ordinary, Detail: detail})
		}
		for _, loss := range inner {
			loss.Nested = true
			loss.Detail = "has " + part + " that " + loss.Detail
			losses = append(losses, loss)
		}
	}
	return losses
}
