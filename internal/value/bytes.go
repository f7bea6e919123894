package value

import "cmp"

// asBytes returns the byte strings that a domain's values are stored as. It
// reports false for a family that has no agreed form in bytes.
func (d Domain) asBytes() (Domain, bool) {
	switch {
	case d.Family == Binary:
		return d, true
	case d.Family == Text:
		return Domain{Family: Binary, Bytes: d.BytesIn(cmp.Or(d.Charset, ASCII)), NoEmpty: d.NoEmpty}, true
	case d.Family == UUID:
		return Domain{Family: Binary, Bytes: uuidBytes, Padded: true, NoEmpty: true}, true
	case d.Family == Bits:
		bytes := (d.Chars + bitsPerByte - 1) / bitsPerByte
		return Domain{Family: Binary, Bytes: bytes, Padded: true, NoEmpty: true}, true
	case d.Name == Geometry:
		return Domain{Family: Binary, NoEmpty: true}, true
	}
	return Domain{}, false
}

// fitBytes also serves a target of text that stores any bytes.
func (to *destination) fitBytes(source, target Domain) []Loss {
	limit := cmp.Or(target.Bytes, target.Chars)

	var losses []Loss
	if exceeds(source.Bytes, limit) {
		losses = append(losses, Loss{
			Aspect:  Length,
			Grade:   gradeOfLimit(limit, hugeBytes),
			Example: repeated("x", limit+1),
			Detail:  to.countLimits(source.Bytes, limit, "byte"),
		})
	}

	shortest := int64(1)
	if source.Padded {
		shortest = source.Bytes
	}
	if target.Padded && shortest < limit {
		losses = append(losses, to.zeroFillLoss("x", limit))
	}
	return append(losses, to.fitEmpty(source, target)...)
}

func (to *destination) zeroFillLoss(example string, length int64) Loss {
	return Loss{
		Aspect:  Padding,
		Grade:   Ordinary,
		Example: example,
		Detail:  "is filled with zero bytes to " + count(length, "byte") + " " + to.place,
	}
}

func (to *destination) fitBits(source, target Domain) []Loss {
	if !exceeds(source.Chars, target.Chars) {
		return nil
	}
	return []Loss{{
		Aspect:  Length,
		Grade:   Ordinary,
		Example: repeated("1", max(source.Chars, target.Chars+1)),
		Detail:  to.countLimits(source.Chars, target.Chars, "bit"),
	}}
}
