package oracle

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// writeWallet makes a cwallet.sso: a header with a key, the password under that key, and a PKCS #12 file.
func writeWallet(t *testing.T, certificate []byte) (folder string) {
	const password = "sixteen-letters!"
	if _, err := exec.LookPath("openssl"); err != nil {
		dbtest.Missing(t, "openssl", "apt-get install openssl")
	}
	export := exec.Command("openssl", "pkcs12", "-export", "-nokeys", "-certpbe", "PBE-SHA1-3DES", "-passout", "pass:"+password)
	export.Stdin = strings.NewReader(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	store, err := export.Output()
	if err != nil {
		t.Fatal(err)
	}
	key := make([]byte, aes.BlockSize)
	block, _ := aes.NewCipher(key)
	hidden := make([]byte, len(password))
	vector := []byte{0xC0, 0x34, 0xD8, 0x31, 0x1C, 0x02, 0xCE, 0xF8, 0x51, 0xF0, 0x14, 0x4B, 0x81, 0xED, 0x4B, 0xF2}
	cipher.NewCBCEncrypter(block, vector).CryptBlocks(hidden, []byte(password))
	header := []byte{0xA1, 0xF8, 0x4E, 0x36, 0, 0, 0, 6, 0, 0, 0, 33, 6}

	folder = t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "cwallet.sso"), slices.Concat(header, key, hidden, store), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestAWalletsCertificateIsTrusted(t *testing.T) {
	// It is started only for its certificate, which is for 127.0.0.1 and its own authority.
	web := httptest.NewTLSServer(nil)
	web.Close()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: web.TLS.Certificates})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	handshakes := make(chan error, 100)
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			handshakes <- connection.(*tls.Conn).Handshake()
			connection.Close()
		}
	}()

	wallet := "&wallet=" + url.QueryEscape(writeWallet(t, web.Certificate().Raw))
	for ending, isTrusted := range map[string]bool{"/shop?ssl=true": false, "/shop?ssl=true" + wallet: true, "?sid=A&ssl=true" + wallet: true} {
		address, err := live.ParseAddress(fmt.Sprintf("oracle://u:p@%s%s&driver=go-ora", listener.Addr(), ending))
		if err != nil {
			t.Fatal(err)
		}
		_, err = Connect(t.Context(), address)
		select {
		case handshake := <-handshakes:
			if (handshake == nil) != isTrusted {
				t.Errorf("%s: the handshake gave %v, and the login %v", ending, handshake, err)
			}
		case <-time.After(5 * time.Second):
			t.Errorf("%s: no handshake: %v", ending, err)
		}
	}

	address, _ := live.ParseAddress(fmt.Sprintf("oracle://u@%s/shop?ssl=true&driver=go-ora%s", listener.Addr(), wallet))
	if _, err := Connect(t.Context(), address); !errors.Is(err, live.ErrNeedsPassword) {
		t.Errorf("a wallet without a password gives %v", err)
	}
}

func TestFurtherKeysOfAnAddressAreLeftOut(t *testing.T) {
	got := withPlainAddresses("(DESCRIPTION=(ADDRESS=(PROTOCOL=tcp)(SEND_BUF_SIZE=9)(HOST=h)(PORT=1))(CONNECT_DATA=(SID=A)))")
	if got != "(DESCRIPTION=(ADDRESS=(PROTOCOL=tcp)(HOST=h)(PORT=1))(CONNECT_DATA=(SID=A)))" {
		t.Errorf("got %s", got)
	}
}
