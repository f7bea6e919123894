package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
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
	// configDir and wallet are folders.
	configDir, wallet string
}

func newLogin(address live.Address) (login, error) {
	if err := address.Allow("sid", "ssl", "wallet", "tns_admin", "as", "driver", "support_mode"); err != nil {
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

	wallet := options.Get("wallet")
	configDir := cmp.Or(options.Get("tns_admin"), wallet, os.Getenv("TNS_ADMIN"))
	descriptor, err := descriptorOf(address, configDir)
	if err != nil {
		return login{}, err
	}
	return login{
		driver:     driver,
		user:       address.User,
		password:   address.Password,
		role:       strings.ToUpper(options.Get("as")),
		descriptor: descriptor,
		configDir:  configDir,
		wallet:     wallet,
	}, nil
}

func (l login) lacksPassword() bool {
	return l.password == "" && l.wallet == ""
}

func isDescriptor(text string) bool {
	return strings.HasPrefix(text, "(")
}

// descriptorOf reads what stands in a URL for the server: a descriptor, a host with a service, or an alias.
func descriptorOf(address live.Address, configDir string) (string, error) {
	namesService := address.Path != "" || address.Options.Get("sid") != ""
	switch {
	case isDescriptor(address.Host):
		return address.Host, nil
	case namesService:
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
	if address.Options.Get("ssl") == "true" {
		protocol = "TCPS"
	}
	service := "SERVICE_NAME=" + address.Path
	if sid := address.Options.Get("sid"); sid != "" {
		service = "SID=" + sid
	}
	return fmt.Sprintf("(DESCRIPTION=(ADDRESS=(PROTOCOL=%s)(HOST=%s)(PORT=%s))(CONNECT_DATA=(%s)))", protocol, host, port, service)
}
