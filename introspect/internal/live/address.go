package live

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/opened"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// Address is a database URL, taken apart. net/url will not do: its errors repeat
// the password, and it refuses Oracle's descriptors and PostgreSQL's lists of hosts.
type Address struct {
	Scheme   string
	User     string
	Password string
	// Host is as it was written, with its port.
	Host string
	// Path has no leading slash.
	Path    string
	Options url.Values
}

var errMalformed = errors.New("a URL is malformed (it is not shown, as it may hold a password); " +
	"write it as engine://user:password@host:port/database, with % / ? # in a password as %25 %2F %3F %23")

var (
	schemeForm = regexp.MustCompile(`^[a-z][a-z0-9+:]*$`)
	// hostsForm is a list of names or [IPv6] addresses, each perhaps with a port.
	hostsForm = regexp.MustCompile(`^((\[[^\]]*\]|[^:,]*)(:\d{1,5})?,?)*$`)
)

// ParseAddress reads a URL.
func ParseAddress(text string) (Address, error) {
	parts := splitURL(text)
	address, err := parts.unescape()
	if err != nil {
		return Address{}, errMalformed // err quotes the URL
	}

	hostIsValid := isDescriptor(address.Host) || hostsForm.MatchString(address.Host)
	if !hostIsValid || !schemeForm.MatchString(address.Scheme) || parts.splitsPassword(address.Options) {
		return Address{}, errMalformed
	}

	if address.Options.Has("user") {
		address.User = address.Options.Get("user")
		address.Options.Del("user")
	}
	if address.Options.Has("password") {
		address.Password = address.Options.Get("password")
		address.Options.Del("password")
	}
	return address, nil
}

// urlParts are the pieces of a URL, still escaped.
type urlParts struct {
	scheme, user, password, host, path, query string
}

func splitURL(text string) urlParts {
	var parts urlParts
	var rest string
	parts.scheme, rest, _ = strings.Cut(text, "://")
	rest, parts.query, _ = strings.Cut(rest, "?")

	// A password may hold a bare @, so the last one ends the login.
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		parts.user, parts.password, _ = strings.Cut(rest[:at], ":")
		rest = rest[at+1:]
	}

	if isDescriptor(rest) {
		parts.host = rest
	} else {
		parts.host, parts.path, _ = strings.Cut(rest, "/")
	}
	return parts
}

// isDescriptor recognises Oracle's (DESCRIPTION=...), which may hold slashes and colons.
func isDescriptor(host string) bool { return strings.HasPrefix(host, "(") }

func (p urlParts) unescape() (Address, error) {
	user, userErr := url.PathUnescape(p.user)
	password, passwordErr := url.PathUnescape(p.password)
	path, pathErr := url.PathUnescape(p.path)
	options, optionsErr := url.ParseQuery(p.query)

	address := Address{
		Scheme:   strings.ToLower(p.scheme),
		User:     user,
		Password: password,
		Host:     p.host,
		Path:     path,
		Options:  options,
	}
	return address, errors.Join(userErr, passwordErr, pathErr, optionsErr)
}

// splitsPassword looks for signs of a bare / or ? in the login. That would
// move a piece of the password into the parts that messages show.
func (p urlParts) splitsPassword(options url.Values) bool {
	if strings.Contains(p.user, "/") {
		return true
	}
	if !strings.Contains(p.query, "@") {
		return false
	}

	// After a path, an @ in an option's value is plausible.
	for name := range options {
		if strings.Contains(name, "@") {
			return true
		}
	}
	return p.path == ""
}

// String leaves out the password and the options, which can hold other secrets.
func (a Address) String() string {
	text := a.Scheme + "://"
	if a.User != "" {
		text += a.User + "@"
	}
	return strings.TrimSuffix(text+a.Host+"/"+a.Path, "/")
}

// HostPort returns host:port, with localhost and the default port for what the URL leaves out.
func (a Address) HostPort(defaultPort string) string {
	if _, _, err := net.SplitHostPort(a.Host); err == nil {
		return a.Host
	}
	if a.Host == "" {
		return net.JoinHostPort("localhost", defaultPort)
	}
	return net.JoinHostPort(strings.Trim(a.Host, "[]"), defaultPort)
}

// Allow refuses any other option, so that a mistyped TLS setting is never ignored.
func (a Address) Allow(known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(a.Options)) {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown URL option %q (known: %s)%s", name, strings.Join(known, ", "), suggest.Hint(name, known))
		}
	}
	return nil
}

// TLS loads the certificates that the options ssl-ca, ssl-cert and ssl-key name.
func (a Address) TLS() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}

	if path := a.Options.Get("ssl-ca"); path != "" {
		authorities, err := opened.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("ssl-ca: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		found := config.RootCAs.AppendCertsFromPEM(authorities)
		if !found {
			return nil, fmt.Errorf("ssl-ca: %s holds no PEM certificate", path)
		}
	}

	if path := a.Options.Get("ssl-cert"); path != "" {
		certificate, err := tls.LoadX509KeyPair(path, a.Options.Get("ssl-key"))
		if err != nil {
			return nil, fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}

// BasicLogin is the Authorization header for the URL's user, or "". A variable has the password, unless the URL does.
func (a Address) BasicLogin(passwordVariable string) string {
	if a.User == "" {
		return ""
	}
	login := a.User + ":" + cmp.Or(a.Password, os.Getenv(passwordVariable))
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(login))
}
