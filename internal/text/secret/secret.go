// Package secret keeps passwords out of messages.
package secret

import (
	"net/url"
	"regexp"
	"strings"
)

const mask = "***"

var (
	inURL     = regexp.MustCompile(`(://[^:/@\s]*:)\S*@`)
	inSetting = regexp.MustCompile(`(?i)\b((?:\w*password|pwd|token|secret|credential)\s*=\s*)[^&;\s]+`)
	// inConnect is Oracle's user/password@service, and user:password@host without a scheme.
	inConnect = regexp.MustCompile(`^[^/:@\s]+[/:][^@\s]*@|:thin:`)
)

// MayHold reports whether a text looks like a connection string with a password.
func MayHold(text string) bool { return inConnect.MatchString(text) || inSetting.MatchString(text) }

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
	return inSetting.ReplaceAllString(HideInURLs(text), "${1}"+mask)
}

// HideInURLs masks only the passwords of URLs, for a text that must otherwise stay exact.
func HideInURLs(text string) string { return inURL.ReplaceAllString(text, "${1}"+mask+"@") }
