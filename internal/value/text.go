package value

import (
	"cmp"
	"fmt"
	"unicode/utf8"
)

const (
	gigabyte = 1 << 30
	// headerBytes allows for the few bytes by which a "1 GB" type falls short of that.
	headerBytes = 16
	// hugeBytes is the size from which a value is an edge value.
	hugeBytes = gigabyte - headerBytes
)

// noRoom is the capacity of a type that is too short for a single character.
const noRoom = -1

// capacity is how many characters of one width a domain holds; 0 is no limit.
func (d Domain) capacity(width int64) int64 {
	if d.Bytes == 0 {
		return d.Chars
	}
	byBytes := d.Bytes / width
	if byBytes == 0 {
		return noRoom
	}
	return min(byBytes, cmp.Or(d.Chars, byBytes))
}

// MaxChars is the most characters that a text holds; 0 is no limit.
func (d Domain) MaxChars() int64 { return d.capacity(int64(d.Charset.Width("x"))) }

// BytesIn is the most bytes that a value takes in a character set; 0 is no limit.
func (d Domain) BytesIn(charset *Charset) int64 {
	if d.Family == Binary {
		return d.Bytes
	}
	var most int64
	for _, class := range conversionOf(d.Charset, charset).classes {
		most = max(most, d.capacity(class.sourceWidth)*class.targetWidth)
	}
	return most
}

// fillsWithZeros reports whether a text type pads with NUL bytes, which come back as part of the value.
func (d Domain) fillsWithZeros() bool { return d.Padded && d.AnyBytes }

func (to *destination) fitText(source, target Domain) []Loss {
	converted := conversionOf(source.Charset, target.Charset)

	var losses []Loss
	if loss, found := to.repertoireLoss(source, converted); found {
		losses = append(losses, loss)
	}
	if loss, found := to.lengthLoss(source, target, converted); found {
		losses = append(losses, loss)
	}
	if loss, found := to.paddingLoss(source, target); found {
		losses = append(losses, loss)
	}
	if target.NoNUL && !source.NoNUL {
		losses = append(losses, Loss{
			Aspect:  NULCharacter,
			Grade:   Edge,
			Example: `\0`,
			Detail:  "can hold NUL characters only on the source",
		})
	}
	return append(losses, to.fitEmpty(source, target)...)
}

func (to *destination) repertoireLoss(source Domain, converted *conversion) (Loss, bool) {
	if converted.lost == 0 {
		return Loss{}, false
	}
	lost := string(converted.lost)
	if source.capacity(int64(source.Charset.Width(lost))) == noRoom {
		return Loss{}, false
	}
	return Loss{
		Aspect:  Repertoire,
		Grade:   Ordinary,
		Example: lost,
		Detail:  "can hold characters such as " + lost + " that " + to.name + " cannot encode",
	}, true
}

// lengthLoss finds the likeliest class of character that makes a value too long.
func (to *destination) lengthLoss(source, target Domain, converted *conversion) (likeliest Loss, found bool) {
	for _, class := range converted.classes {
		sourceChars := source.capacity(class.sourceWidth)
		targetChars := target.capacity(class.targetWidth)
		if sourceChars == noRoom || !exceeds(sourceChars, targetChars) {
			continue
		}
		targetChars = max(targetChars, 0)
		grade := gradeOfLimit(max(target.Bytes, target.Chars), hugeBytes)
		example := repeated(string(class.sample), targetChars+1)

		if class.sample < utf8.RuneSelf {
			sourceIsLimited := sourceChars != 0
			detail := to.limits(source.describeLength(sourceChars), target.describeLength(targetChars), sourceIsLimited)
			return Loss{Aspect: Length, Grade: grade, Example: example, Detail: detail}, true
		}

		if class.sample > lastInBMP {
			grade = min(grade, Rare)
		}
		if found && grade <= likeliest.Grade {
			continue
		}
		found = true
		likeliest = Loss{
			Aspect:  Expansion,
			Grade:   grade,
			Example: example,
			Detail: fmt.Sprintf("holds %s like %c on the source and %d %s, where each takes %d of its %d bytes",
				count(sourceChars, "character"), class.sample, targetChars, to.place, class.targetWidth, target.Bytes),
		}
	}
	return likeliest, found
}

// describeLength writes a number of ASCII characters in the unit that the type is declared in.
func (d Domain) describeLength(chars int64) string {
	switch {
	case chars >= hugeBytes:
		return fmt.Sprintf("%d GB", (chars+headerBytes)/gigabyte)
	case chars == d.Bytes && chars != d.Chars:
		return count(chars, "byte")
	}
	return count(chars, "character")
}

func (to *destination) paddingLoss(source, target Domain) (Loss, bool) {
	if !target.Padded {
		return Loss{}, false
	}
	// Blanks added to a value that is padded already change nothing, but NUL bytes do.
	gainsZeros := target.fillsWithZeros() && source.MaxChars() < target.Bytes
	if source.Padded && !gainsZeros {
		return Loss{}, false
	}

	loss := Loss{Aspect: Padding, Grade: Edge, Example: "x ", Detail: "is padded to a fixed length " + to.place}
	if target.fillsWithZeros() {
		loss.Grade = Ordinary
	}
	return loss, true
}

func (to *destination) fitEmpty(source, target Domain) []Loss {
	if source.NoEmpty || !target.NoEmpty {
		return nil
	}
	return []Loss{{Aspect: Empty, Grade: Edge, Example: "''", Detail: "can be an empty string, which is NULL " + to.place}}
}
