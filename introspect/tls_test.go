package introspect_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// selfSigned returns a certificate for 127.0.0.1, and not for localhost, with its key.
func selfSigned(t *testing.T) (certificate, key string) {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "test"}, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}))
}

func TestTLSModes(t *testing.T) {
	// The servers may run as another user, who cannot enter t.TempDir.
	folder, err := os.MkdirTemp("", "driftcheck-tls")
	if err != nil {
		t.Fatal(err)
	}
	dbtest.AtExit(func() { os.RemoveAll(folder) })
	ours, key, other := filepath.Join(folder, "ours.pem"), filepath.Join(folder, "key.pem"), filepath.Join(folder, "other.pem")
	certificate, private := selfSigned(t)
	stranger, _ := selfSigned(t)
	write(t, ours, certificate)
	write(t, key, private)
	write(t, other, stranger)
	if err := errors.Join(dbtest.Share(folder), dbtest.Share(ours), dbtest.Share(key)); err != nil {
		t.Fatal(err)
	}
	for _, engine := range []schema.Engine{schema.Postgres, schema.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			options := []string{"--ssl-cert=" + ours, "--ssl-key=" + key}
			spell := strings.NewReplacer()
			if engine == schema.Postgres {
				options = []string{"--ssl=on", "--ssl_cert_file=" + ours, "--ssl_key_file=" + key}
				spell = strings.NewReplacer("ssl-mode", "sslmode", "ssl-ca", "sslrootcert", "REQUIRED", "require", "DISABLED", "disable",
					"VERIFY_CA", "verify-ca", "VERIFY_IDENTITY", "verify-full")
			}
			secure, plain := dbtest.Instance(t, engine, "tls", options...).Create(t, "").URL(), dbtest.Start(t, engine).Create(t, "").URL()
			misnamed := strings.Replace(secure, "127.0.0.1", "localhost", 1)
			for location, refusal := range map[string]string{
				secure: "", plain: "", secure + "?ssl-mode=REQUIRED": "", secure + "?ssl-mode=DISABLED": "",
				secure + "?ssl-mode=VERIFY_IDENTITY&ssl-ca=" + ours:   "",
				misnamed + "?ssl-mode=VERIFY_CA&ssl-ca=" + ours:       "",
				misnamed + "?ssl-mode=VERIFY_IDENTITY&ssl-ca=" + ours: "certificate",
				secure + "?ssl-mode=VERIFY_CA&ssl-ca=" + other:        "certificate",
				plain + "?ssl-mode=REQUIRED":                          "TLS",
				secure + "?ssl-mode=strong":                           "mode",
			} {
				_, err := introspect.Load(t.Context(), introspect.Source{Location: spell.Replace(location)})
				if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
					t.Errorf("%s: want refusal %q, got %v", spell.Replace(location), refusal, err)
				}
			}
		})
	}
}
