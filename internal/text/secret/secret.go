// Package secret keeps passwords out of messages.
package secret

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Mask stands in the place of a password.
const Mask = "***"

var (
	// inURL runs to the last @, since a password that was not escaped may have one.
	inURL = regexp.MustCompile(`(://[^:/@\s]*:)\S*@`)
	// inSetting is a URL's parameter, or a word of a connection string.
	inSetting = regexp.MustCompile(`(?i)\b((?:\w*passw(?:or)?d|\w*pwd|pass|token|secret|credential)\s*=\s*)` + settingValue)
)

// settingValue may have blanks if it is quoted, as libpq and ODBC allow.
const settingValue = `(?:'(?:\\.|[^'\\\n])*'|"[^"\n]*"|\{[^}\n]*\}|[^&;\s])+`

// NotShown stands in a message for a word that [MayHold] a password.
const NotShown = "(it is not shown, as it may hold a password)"

// Misplaced is the error for a connection string in a place that takes none.
func Misplaced(place string) error {
	const advice = "if it is a path, start it with ./"
	return fmt.Errorf("%s takes no connection string, and its value looks like one %s; %s", place, NotShown, advice)
}

// Hide masks the known secrets in a text, and whatever stands where a password would.
func Hide(text string, known ...string) string {
	for _, secret := range known {
		if secret == "" {
			continue
		}
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret)} {
			text = strings.ReplaceAll(text, form, Mask)
		}
	}

	text = HideInURLs(text)
	return inSetting.ReplaceAllString(text, "${1}"+Mask)
}

// HideInURLs masks only the passwords of URLs, for a text that must otherwise stay exact.
func HideInURLs(text string) string { return inURL.ReplaceAllString(text, "${1}"+Mask+"@") }
