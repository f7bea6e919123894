package oracle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/sijms/go-ora/v2/network"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// fakeListener reads each request to connect, sends its answer and hangs up.
type fakeListener struct {
	port     int
	answer   []byte
	requests chan string
}

func listen(t *testing.T, answer []byte) *fakeListener {
	t.Helper()
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })

	const moreThanADriverRetries = 100
	listener := &fakeListener{
		port:     socket.Addr().(*net.TCPAddr).Port,
		answer:   answer,
		requests: make(chan string, moreThanADriverRetries),
	}
	go func() {
		for {
			conn, err := socket.Accept()
			if err != nil {
				return
			}
			listener.serve(conn)
		}
	}()
	return listener
}

// serve ignores its errors, which show in the test as a missing request or answer.
func (l *fakeListener) serve(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(5 * time.Second))

	request := ""
	buffer := make([]byte, 4096)
	for !strings.Contains(request, "CONNECT_DATA") {
		length, err := conn.Read(buffer)
		if err != nil {
			break
		}
		request += string(buffer[:length])
	}
	l.requests <- request
	_, _ = conn.Write(l.answer)
}

func (l *fakeListener) lastRequest() string {
	request := ""
	for len(l.requests) > 0 {
		request = <-l.requests
	}
	return request
}

// Each way to name a database must reach the listener's port and ask for the right service.
func TestGoOraDialsWhatIsNamed(t *testing.T) {
	listener := listen(t, nil)
	withPort := strings.NewReplacer("{port}", fmt.Sprint(listener.port)).Replace
	setTNSAdmin(t, map[string]string{"tnsnames.ora": withPort("PROD =\r\n (DESCRIPTION =\r\n" +
		"  (ADDRESS_LIST = (ADDRESS = (PROTOCOL = TCP)(HOST = 127.0.0.1)(PORT = {port}))) # main\r\n" +
		"  (CONNECT_DATA = (SERVICE_NAME = main)))\r\n")})

	tests := []struct{ server, want string }{
		{server: "127.0.0.1:{port}/shop?", want: "SERVICE_NAME=shop"},
		{server: "127.0.0.1:{port}?sid=ORCL&", want: "SID=ORCL"},
		{server: "(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=127.0.0.1)(PORT={port}))(CONNECT_DATA=(SERVICE_NAME=a)))?", want: "SERVICE_NAME=a"},
		{server: "(description = (address = (port = {port}) (host = 127.0.0.1) (protocol = tcp)) (CONNECT_DATA = (SERVICE_NAME = b)))?", want: "SERVICE_NAME = b"},
		{server: "prod?", want: "SERVICE_NAME=main"},
	}
	for _, test := range tests {
		_, err := Connect(t.Context(), parseAddress(t, "oracle://u:s3cr@"+withPort(test.server)+"driver=go-ora"))
		request := listener.lastRequest()
		if !strings.Contains(request, test.want) || err == nil || strings.Contains(err.Error(), "s3cr") {
			t.Errorf("%s: want %s, got the request %q and %v", test.server, test.want, request, err)
		}
	}
}

// refusePacket is how a listener turns a connection down with an error's number.
func refusePacket(code int) []byte {
	const headerLength, typeOffset, refuseType, messageLengthOffset = 12, 4, 4, 10

	message := fmt.Sprintf("(DESCRIPTION=(ERR=%d))", code)
	packet := make([]byte, headerLength)
	binary.BigEndian.PutUint16(packet, uint16(headerLength+len(message)))
	packet[typeOffset] = refuseType
	binary.BigEndian.PutUint16(packet[messageLengthOffset:], uint16(len(message)))
	return append(packet, message...)
}

func TestARefusalKeepsTheDriversError(t *testing.T) {
	const accountLocked = 28000
	listener := listen(t, refusePacket(accountLocked))

	_, err := Connect(t.Context(), parseAddress(t, fmt.Sprintf("oracle://u:s3cr@127.0.0.1:%d/shop?driver=go-ora", listener.port)))
	cause, found := errors.AsType[*network.OracleError](err)
	if !errors.Is(err, live.ErrLoginRefused) || !found || cause.ErrCode != accountLocked || strings.Contains(err.Error(), "s3cr") {
		t.Errorf("got %v", err)
	}
}

func TestMarkLoginFailure(t *testing.T) {
	withPassword := login{password: "p"}
	tests := []struct {
		message string
		account login
		want    error
	}{
		{message: "ORA-01017: invalid username/password; logon denied", account: withPassword, want: live.ErrLoginRefused},
		{message: "ORA-01017: invalid username/password; logon denied", account: login{wallet: "w"}, want: live.ErrLoginRefused},
		{message: "ORA-01017: invalid username/password; logon denied", want: live.ErrNeedsPassword},
		{message: "ORA-28001: the password has expired", account: withPassword, want: live.ErrLoginRefused},
		{message: "ORA-12170: TNS:Connect timeout occurred", want: live.ErrTimeout},
		{message: "ORA-12541: TNS:no listener", account: withPassword, want: live.ErrUnreachable},
		{message: "ORA-12514: TNS:listener does not currently know of service", account: withPassword},
	}
	for _, test := range tests {
		fromDriver := errors.New(test.message)
		err := markLoginFailure(fromDriver, test.account)
		if !errors.Is(err, fromDriver) {
			t.Errorf("%s: the driver's error is lost", test.message)
		}
		for _, cause := range []error{live.ErrLoginRefused, live.ErrNeedsPassword, live.ErrTimeout, live.ErrUnreachable} {
			if got := errors.Is(err, cause); got != errors.Is(test.want, cause) {
				t.Errorf("%s: errors.Is(%q) is %t", test.message, cause, got)
			}
		}
	}
}
