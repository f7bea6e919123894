package dbtest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	// startLimit is how long a server may take to answer, on a busy machine.
	startLimit   = 3 * time.Minute
	pollInterval = 100 * time.Millisecond
)

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

// listen opens a port that the system chooses.
func listen() (listener net.Listener, port int, err error) {
	listener, err = net.Listen("tcp", loopback(0))
	if err != nil {
		return nil, 0, err
	}
	return listener, listener.Addr().(*net.TCPAddr).Port, nil
}

// The ports of servers lie below those that systems give to connections, any of which could take one before its server does.
const (
	firstPort = 10000
	portCount = 22000
)

// FreePort returns a loopback port that nothing listens on.
func FreePort() (port int, err error) {
	const attempts = 100
	for range attempts {
		port = firstPort + rand.IntN(portCount)
		var listener net.Listener
		listener, err = net.Listen("tcp", loopback(port))
		if err == nil {
			return port, listener.Close()
		}
	}
	return 0, err
}

// NewFolder makes a folder for a server's files, which Stop removes.
func NewFolder(engine string) (string, error) {
	folder, err := os.MkdirTemp("", "driftcheck-"+engine)
	if err != nil {
		return "", err
	}
	AtExit(func() { os.RemoveAll(folder) })
	return folder, nil
}

// launch starts a server that Stop will end, with its log in a folder, and waits until it answers a query.
// The channel is closed when it has exited.
func launch(server *exec.Cmd, folder string, query func(string) (string, error)) (<-chan struct{}, error) {
	log, err := os.OpenFile(filepath.Join(folder, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	server.Stdout = log
	server.Stderr = log
	if err := server.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // it ends by a signal, or else its log says why
		close(exited)
	}()
	AtExit(func() {
		stop(server)
		<-exited
	})

	if err := awaitAnswer(query, exited); err != nil {
		text, _ := os.ReadFile(log.Name()) // the first error matters more
		return nil, fmt.Errorf("%s did not start: %w\n%s", server.Path, err, text)
	}
	return exited, nil
}

// awaitAnswer returns the last error if the server exits first, or takes too long.
func awaitAnswer(query func(string) (string, error), exited <-chan struct{}) error {
	timeout := time.After(startLimit)
	for {
		_, err := query("SELECT 1")
		if err == nil {
			return nil
		}

		select {
		case <-exited:
			return err
		case <-timeout:
			return err
		case <-time.After(pollInterval):
		}
	}
}

// Serve starts a server that is no database, with its log in a folder, and waits until it answers. Stop ends it.
func Serve(server *exec.Cmd, folder string, ask func() error) error {
	_, err := launch(server, folder, func(string) (string, error) { return "", ask() })
	return err
}
