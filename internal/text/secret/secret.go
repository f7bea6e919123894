// Package secret keeps passwords out of messages.
package secret

import (
	"net/url"
	"regexp"
	"strings"
)

const mask = "***"

var (
	// inURL runs to the last @, since a password that was not escaped may have one.
	inURL = regexp.MustCompile(`(://[^:/@\s]*:)\S*@`)
	// inSetting is a URL's parameter, or a word of a connection string.
	inSetting = regexp.MustCompile(`(?i)\b((?:\w*password|pwd|token|secret|credential)\s*=\s*)[^&;\s]+`)
	// inConnectString is Oracle's user/password@service, its JDBC URL, and user:password@host without a scheme.
	inConnectString = regexp.MustCompile(`^[^/:@\s]+[/:][^@\s]*@|:thin:`)
)

// MayHold reports whether a text looks like a connection string with a password.
func MayHold(text string) bool {
	return inConnectString.MatchString(text) || inSetting.MatchString(text)
}

// Hide masks the known secrets in a text, and whatever stands where a password would.
func Hide(text string, known ...string) string {
	for _, secret := range known {
		if secret == "" {
			continue
		}
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret)} {
			text = strings.ReplaceAll(text, form, mask)
		}
	}

	text = HideInURLs(text)
	return inSetting.ReplaceAllString(text, "${1}"+mask)
}

// HideInURLs masks only the passwords of URLs, for a text that must otherwise stay exact.
func HideInURLs(text string) string { return inURL.ReplaceAllString(text, "${1}"+mask+"@") }
