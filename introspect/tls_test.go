package introspect_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// selfSigned returns a certificate for 127.0.0.1, and not for localhost, with its key.
func selfSigned(t *testing.T) (certificate, key string) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		SerialNumber:          big.NewInt(1),
		Subject:               pkix.Name{CommonName: "test"},
		IsCA:                  true,
		BasicConstraintsValid: true,
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(time.Hour),
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		t.Fatal(err)
	}

	certificate = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	key = string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}))
	return certificate, key
}

// certificateFiles are the paths of a server's certificate and key, and of a certificate that has nothing to do with it.
type certificateFiles struct{ certificate, key, unrelated string }

func writeCertificates(t *testing.T) certificateFiles {
	// The servers may run as another user, who cannot enter t.TempDir.
	folder, err := os.MkdirTemp("", "driftcheck-tls")
	if err != nil {
		t.Fatal(err)
	}
	dbtest.AtExit(func() { os.RemoveAll(folder) })
	files := certificateFiles{
		certificate: filepath.Join(folder, "server.pem"),
		key:         filepath.Join(folder, "key.pem"),
		unrelated:   filepath.Join(folder, "unrelated.pem"),
	}

	certificate, key := selfSigned(t)
	unrelated, _ := selfSigned(t)
	writeFile(t, files.certificate, certificate)
	writeFile(t, files.key, key)
	writeFile(t, files.unrelated, unrelated)

	for _, path := range []string{folder, files.certificate, files.key} {
		if err := dbtest.Share(path); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// asLibpq turns the options of the mysql client into those of libpq.
var asLibpq = strings.NewReplacer(
	"ssl-mode", "sslmode",
	"ssl-ca", "sslrootcert",
	"REQUIRED", "require",
	"DISABLED", "disable",
	"VERIFY_CA", "verify-ca",
	"VERIFY_IDENTITY", "verify-full",
)

func TestTLSModes(t *testing.T) {
	files := writeCertificates(t)
	serverOptions := map[schema.Engine][]string{
		schema.Postgres: {"--ssl=on", "--ssl_cert_file=" + files.certificate, "--ssl_key_file=" + files.key},
		schema.MariaDB:  {"--ssl-cert=" + files.certificate, "--ssl-key=" + files.key},
	}

	for engine, options := range serverOptions {
		t.Run(string(engine), func(t *testing.T) {
			plain := dbtest.Start(t, engine).Create(t, "").URL()
			secure := dbtest.Instance(t, engine, "tls", options...).Create(t, "").URL()
			misnamed := strings.Replace(secure, "127.0.0.1", "localhost", 1)

			tests := []struct{ location, refusal string }{
				{location: secure},
				{location: plain},
				{location: secure + "?ssl-mode=REQUIRED"},
				{location: secure + "?ssl-mode=DISABLED"},
				{location: secure + "?ssl-mode=VERIFY_IDENTITY&ssl-ca=" + files.certificate},
				{location: misnamed + "?ssl-mode=VERIFY_CA&ssl-ca=" + files.certificate},
				{location: misnamed + "?ssl-mode=VERIFY_IDENTITY&ssl-ca=" + files.certificate, refusal: "certificate"},
				{location: secure + "?ssl-mode=VERIFY_CA&ssl-ca=" + files.unrelated, refusal: "certificate"},
				{location: plain + "?ssl-mode=REQUIRED", refusal: "TLS"},
				{location: secure + "?ssl-mode=strong", refusal: "mode"},
			}
			for _, test := range tests {
				location := test.location
				if engine == schema.Postgres {
					location = asLibpq.Replace(location)
				}

				err := loadError(t.Context(), location)
				if test.refusal != "" {
					expectError(t, err, test.refusal)
					expectCause(t, err, nil)
				} else if err != nil {
					t.Errorf("%s: %v", location, err)
				}
			}
		})
	}
}
