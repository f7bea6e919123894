package mysql

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/url"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// The values of the mysql client's ssl-mode.
const (
	sslDisabled       = "DISABLED"
	sslPreferred      = "PREFERRED"
	sslRequired       = "REQUIRED"
	sslVerifyCA       = "VERIFY_CA"
	sslVerifyIdentity = "VERIFY_IDENTITY"
)

// sslMode also understands the Go driver's option tls, for a URL that was copied from a program.
func sslMode(options url.Values) string {
	if mode := options.Get("ssl-mode"); mode != "" {
		return strings.ToUpper(mode)
	}

	switch setting := options.Get("tls"); {
	case setting == "true":
		return sslVerifyIdentity
	case setting == "skip-verify":
		return sslRequired
	case setting == "false":
		return sslDisabled
	case setting != "":
		return strings.ToUpper(setting)
	case options.Has("ssl-ca"):
		return sslVerifyCA
	}
	return sslPreferred
}

// configureTLS needs config.Addr to be set.
func configureTLS(config *driver.Config, address live.Address) error {
	settings, err := address.TLS()
	if err != nil {
		return err
	}
	settings.ServerName, _, _ = net.SplitHostPort(config.Addr) // a socket has no name to check

	switch mode := sslMode(address.Options); mode {
	case sslDisabled:
		return nil
	case sslPreferred:
		settings.InsecureSkipVerify = true
		config.AllowFallbackToPlaintext = true
	case sslRequired:
		settings.InsecureSkipVerify = true
	case sslVerifyCA:
		// crypto/tls cannot check the chain without the host's name, so its check is replaced.
		settings.InsecureSkipVerify = true
		settings.VerifyConnection = verifyChain(settings.RootCAs)
	case sslVerifyIdentity:
		// This is what crypto/tls does by itself.
	default:
		return fmt.Errorf("unknown ssl-mode %q; use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY", mode)
	}
	config.TLS = settings
	return nil
}

func verifyChain(roots *x509.CertPool) func(tls.ConnectionState) error {
	return func(state tls.ConnectionState) error {
		intermediates := x509.NewCertPool()
		for _, certificate := range state.PeerCertificates[1:] {
			intermediates.AddCert(certificate)
		}
		_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
		return err
	}
}
