// Package option lets an error name a setting that callers know by two names: a
// field of the Go API, and a flag of the command.
//
// The library passes a [Name] to [Errorf] as an argument, for the verb %s:
//
//	option.Errorf("the URL names no database; give %s", option.Schemas)
//
// That error reads "...; give Options.Schemas". The command prints errors through
// [WithFlags], which makes it "...; give --schema", however it was wrapped or joined.
//
// An error that is turned into a string loses its second wording. So wrap with %w,
// change the text (to hide a password, say) with [Edit], and call [WithFlags] in
// place of Error where the text goes into a report, since reports name flags.
package option

import (
	"errors"
	"fmt"
	"strings"
)

// Name is a setting. It prints as the field of the Go API.
type Name int

// The settings that errors name.
const (
	Schemas Name = iota
	Tables
	Exclude
	Pipeline
	Settings
	AsOf
	Timeout
	SourceCharset
	TargetCharset
	ProbeTimeout
	ProbeRows
	Settle
	MaxLag
	Pair
	Encoding
	Groups
)

var names = map[Name]struct{ field, flag string }{
	Schemas:       {field: "Options.Schemas", flag: "--schema"},
	Tables:        {field: "Options.Tables", flag: "--table"},
	Exclude:       {field: "Options.Exclude", flag: "--exclude"},
	Pipeline:      {field: "Pipeline.Inputs", flag: "--pipeline"},
	Settings:      {field: "Pipeline.Settings", flag: "--set"},
	Groups:        {field: "Pipeline.Groups", flag: "--group"},
	AsOf:          {field: "Options.AsOf", flag: "--as-of"},
	Timeout:       {field: "the context's deadline", flag: "--timeout"},
	SourceCharset: {field: "the source's Source.Charset", flag: "--source-charset"},
	TargetCharset: {field: "the target's Source.Charset", flag: "--target-charset"},
	ProbeTimeout:  {field: "ProbeOptions.Timeout", flag: "--probe-timeout"},
	ProbeRows:     {field: "ProbeOptions.RowLimit", flag: "--probe-rows"},
	Settle:        {field: "RowOptions.Settle", flag: "--settle"},
	MaxLag:        {field: "Transcripts.MaxLag", flag: "--max-lag"},
	Pair:          {field: "report.Write", flag: "--pair"},
	Encoding:      {field: "Encoding", flag: "--encoding"},
}

// String returns the setting's name in the Go API.
func (n Name) String() string { return names[n].field }

// Flag returns the command's flag, with its dashes.
func (n Name) Flag() string { return names[n].flag }

// wordedError is an error with a wording for each kind of caller.
type wordedError struct {
	withFields string
	withFlags  string
	cause      error
}

func (e *wordedError) Error() string { return e.withFields }
func (e *wordedError) Unwrap() error { return e.cause }

// Errorf is fmt.Errorf, %w included, for arguments of which some may be a [Name].
func Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)

	flagArgs := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Name:
			flagArgs[i] = arg.Flag()
		case error:
			flagArgs[i] = errors.New(WithFlags(arg))
		default:
			flagArgs[i] = arg
		}
	}

	return &wordedError{
		withFields: err.Error(),
		withFlags:  fmt.Errorf(format, flagArgs...).Error(),
		cause:      err,
	}
}

// Edit returns an error whose two wordings are those of err after edit. It does not
// wrap err, so what the edit takes out cannot be reached through it.
func Edit(err error, edit func(string) string) error {
	return &wordedError{withFields: edit(err.Error()), withFlags: edit(WithFlags(err))}
}

// WithFlags returns the text of err with each [Name] in it as the command's flag.
func WithFlags(err error) string {
	if worded, ok := err.(*wordedError); ok { //nolint:errorlint // the tree is walked a level at a time
		return worded.withFlags
	}

	// A wrapper's text holds the text of each of its causes, in their order.
	var text strings.Builder
	rest := err.Error()
	for _, cause := range causes(err) {
		before, after, found := strings.Cut(rest, cause.Error())
		if !found {
			continue
		}
		text.WriteString(before)
		text.WriteString(WithFlags(cause))
		rest = after
	}
	text.WriteString(rest)
	return text.String()
}

// causes returns the errors that err wraps directly.
func causes(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if cause := errors.Unwrap(err); cause != nil {
		return []error{cause}
	}
	return nil
}
