// Package value treats a column type as a set of values.
//
// Each dialect maps its declared types to a [Domain]: a [Family], such as
// numbers or text, and the limits within it, such as a range, a scale, a length
// or a character set. Two columns of any two engines can then be compared with
// no table of type pairs, and this package knows no engine.
//
// [Fit] asks whether the source's set lies within the target's. For each way in
// which it does not, it returns a [Loss] with
//
//   - an [Aspect]: what is lost, such as the range or the time of day;
//   - a [Grade]: how likely a source is to hold such a value;
//   - an example: one source value that does not survive.
//
// Within a family, Fit compares limits. Across families it first converts the
// source the way that a pipeline would: to the text that it prints as
// ([Domain.AsText]), to its bytes, or to a number ([Domain.AsNumber]). Where no
// conversion applies, the loss is of the aspect [Kind].
//
// [Union] goes the other way. It gives a set that holds both of two others,
// which is what a column has to be widened to.
//
// A [Charset] is a repertoire of characters with the bytes that each takes. What
// one set's characters become in another is found by encoding them, once for
// each pair of sets.
package value
