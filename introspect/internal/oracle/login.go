package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

const defaultPort = "1521"

// driverName is the URL's option "driver".
type driverName string

const (
	anyDriver    driverName = ""
	godrorDriver driverName = "godror"
	goOraDriver  driverName = "go-ora"
)

// login is what both drivers need.
type login struct {
	driver         driverName
	user, password string
	// role is SYSDBA or its like, or empty.
	role string
	// descriptor is (DESCRIPTION=...), or an alias that only Oracle's client can resolve.
	descriptor string
	// alias is the name that the descriptor was found under, or "".
	alias string
	// configDir and wallet are folders.
	configDir, wallet string
}

func newLogin(address live.Address) (login, error) {
	if err := address.Allow("sid", "ssl", "wallet", "tns_admin", "as", "driver", "support_mode", "space"); err != nil {
		return login{}, err
	}
	options := address.Options
	driver := driverName(options.Get("driver"))
	if !slices.Contains([]driverName{anyDriver, godrorDriver, goOraDriver}, driver) {
		return login{}, fmt.Errorf("unknown driver %q; use godror or go-ora", driver)
	}
	if ssl := options.Get("ssl"); !slices.Contains([]string{"", "true", "false"}, ssl) {
		return login{}, fmt.Errorf("ssl is true or false, not %q", ssl)
	}

	role := strings.ToUpper(options.Get("as"))
	if !slices.Contains([]string{"", "SYSDBA", "SYSOPER", "SYSBACKUP", "SYSDG", "SYSKM", "SYSRAC", "SYSASM"}, role) {
		return login{}, fmt.Errorf("as cannot be %q; use sysdba, sysoper, sysbackup or sysdg", role)
	}

	wallet := options.Get("wallet")
	configDir := cmp.Or(options.Get("tns_admin"), wallet, os.Getenv("TNS_ADMIN"))
	descriptor, err := descriptorOf(address, configDir)
	if err != nil {
		return login{}, err
	}
	alias := ""
	if isDescriptor(descriptor) && !isDescriptor(address.Host) && !namesService(address) {
		alias = address.Host
	}
	return login{
		alias:      alias,
		driver:     driver,
		user:       address.User,
		password:   address.Password,
		role:       role,
		descriptor: descriptor,
		configDir:  configDir,
		wallet:     wallet,
	}, nil
}

func (l login) lacksPassword() bool {
	return l.password == "" && l.wallet == ""
}

// clientsConnectString is for Oracle's client library. That finds a stored password only under the very string that it was
// stored for. And it keeps the first configuration folder of a process, so each side's wallet is named in its descriptor.
func (l login) clientsConnectString() string {
	switch {
	case l.alias != "" && l.password == "":
		return l.alias
	case l.wallet == "" || !usesTLS.MatchString(l.descriptor) || strings.Contains(strings.ToUpper(l.descriptor), "WALLET"):
		return l.descriptor
	}
	wallet := `(MY_WALLET_DIRECTORY="` + l.wallet + `")`
	if at := securityClause.FindStringIndex(l.descriptor); at != nil {
		return l.descriptor[:at[1]] + wallet + l.descriptor[at[1]:]
	}
	return strings.TrimSuffix(strings.TrimSpace(l.descriptor), ")") + "(SECURITY=" + wallet + "))"
}

var securityClause = regexp.MustCompile(`(?i)\(\s*SECURITY\s*=`)

func namesService(address live.Address) bool {
	return address.Path != "" || address.Options.Get("sid") != ""
}

func isDescriptor(text string) bool {
	return strings.HasPrefix(text, "(")
}

// descriptorOf reads what stands in a URL for the server: a descriptor, a host with a service, or an alias.
func descriptorOf(address live.Address, configDir string) (string, error) {
	switch {
	case isDescriptor(address.Host):
		return address.Host, nil
	case namesService(address):
		return describeHost(address), nil
	case strings.Contains(address.Host, ":"):
		return "", errors.New("the URL names no service; end it with /SERVICE or ?sid=SID")
	default:
		alias := address.Host
		folder := cmp.Or(configDir, filepath.Join(os.Getenv("ORACLE_HOME"), "network", "admin"))
		return cmp.Or(lookUpAlias(filepath.Join(folder, "tnsnames.ora"), alias, 0), alias), nil
	}
}

func describeHost(address live.Address) string {
	host, port, _ := net.SplitHostPort(address.HostPort(defaultPort)) // HostPort always has both

	protocol := "TCP"
	security := ""
	if address.Options.Get("ssl") == "true" {
		protocol = "TCPS"
		security = "(SECURITY=(SSL_SERVER_DN_MATCH=ON))"
	}
	service := "SERVICE_NAME=" + address.Path
	if sid := address.Options.Get("sid"); sid != "" {
		service = "SID=" + sid
	}
	return fmt.Sprintf("(DESCRIPTION=(ADDRESS=(PROTOCOL=%s)(HOST=%s)(PORT=%s))(CONNECT_DATA=(%s))%s)",
		protocol, host, port, service, security)
}
