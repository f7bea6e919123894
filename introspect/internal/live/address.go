package live

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// Address is a database URL, taken apart. net/url will not do: its errors repeat
// the password, and it refuses Oracle's descriptors and PostgreSQL's lists of hosts.
type Address struct {
	Scheme, User, Password string
	// Host is as it was written, with its port.
	Host    string
	Path    string
	Options url.Values
}

var (
	errAddress = errors.New("a URL is malformed (it is not shown, as it may hold a password); " +
		"write it as engine://user:password@host:port/database, with % / ? # in a password as %25 %2F %3F %23")
	schemeName = regexp.MustCompile(`^[a-z+:]+$`)
	hostsForm  = regexp.MustCompile(`^((\[[^\]]*\]|[^:,]*)(:\d{1,5})?,?)*$`)
)

// ParseAddress reads a URL.
func ParseAddress(text string) (a Address, err error) {
	scheme, rest, _ := strings.Cut(text, "://")
	rest, query, _ := strings.Cut(rest, "?")
	login := ""
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		login, rest = rest[:at], rest[at+1:]
	}
	user, password, _ := strings.Cut(login, ":")
	if a.Host = rest; !strings.HasPrefix(rest, "(") {
		a.Host, a.Path, _ = strings.Cut(rest, "/")
	}
	a.Scheme = strings.ToLower(scheme)
	var failures [4]error
	a.User, failures[0] = url.PathUnescape(user)
	a.Password, failures[1] = url.PathUnescape(password)
	a.Path, failures[2] = url.PathUnescape(a.Path)
	a.Options, failures[3] = url.ParseQuery(query)
	// A bare ? or / in a password moves the rest of it into the host or the options.
	cut := strings.Contains(user, "/") || strings.Contains(query, "@") && (a.Path == "" || slices.ContainsFunc(slices.Collect(maps.Keys(a.Options)),
		func(key string) bool { return strings.Contains(key, "@") }))
	if errors.Join(failures[:]...) != nil || cut || !schemeName.MatchString(a.Scheme) || !strings.HasPrefix(a.Host, "(") && !hostsForm.MatchString(a.Host) {
		return Address{}, errAddress
	}
	for _, key := range []string{"user", "password"} {
		if field := map[string]*string{"user": &a.User, "password": &a.Password}[key]; a.Options.Has(key) {
			*field = a.Options.Get(key)
			a.Options.Del(key)
		}
	}
	return a, nil
}

// String leaves out the password and the options, which can hold other secrets.
func (a Address) String() string {
	text := a.Scheme + "://"
	if a.User != "" {
		text += a.User + "@"
	}
	return strings.TrimSuffix(text+a.Host+"/"+a.Path, "/")
}

// HostPort fills in the defaults.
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
	for _, key := range slices.Sorted(maps.Keys(a.Options)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("unknown URL option %q (known: %s)%s", key, strings.Join(known, ", "), suggest.Hint(key, known))
		}
	}
	return nil
}

// TLS loads the certificates that the options ssl-ca, ssl-cert and ssl-key name.
func (a Address) TLS() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if path := a.Options.Get("ssl-ca"); path != "" {
		pem, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("ssl-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ssl-ca: %s holds no PEM certificate", path)
		}
	}
	if path := a.Options.Get("ssl-cert"); path != "" {
		pair, err := tls.LoadX509KeyPair(path, a.Options.Get("ssl-key"))
		if err != nil {
			return nil, fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}
