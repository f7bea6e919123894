package dbtest

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// Engines are the engines that can be started.
var Engines = []schema.Engine{schema.Postgres, schema.MySQL, schema.MariaDB}

// Server is a running server. Its administrator has no password.
type Server struct {
	Engine schema.Engine
	Port   int
	// Folder holds its data and its log.
	Folder string
	bin    string
}

// instance names one of a package's servers.
type instance struct {
	engine schema.Engine
	name   string
}

var (
	startersLock sync.Mutex
	// starters start each server once. They run outside the lock, so that servers can start side by side.
	starters = map[instance]func() (*Server, error){}
)

// Start returns the package's server for an engine, starting it on first use.
func Start(t testing.TB, engine schema.Engine) *Server {
	t.Helper()
	return Instance(t, engine, "main")
}

// Instance returns a further server, with further command-line options.
func Instance(t testing.TB, engine schema.Engine, name string, options ...string) *Server {
	t.Helper()
	bin, install := Locate(engine)
	if bin == "" {
		Missing(t, string(engine), install)
	}

	key := instance{engine: engine, name: name}
	startersLock.Lock()
	if starters[key] == nil {
		starters[key] = sync.OnceValues(func() (*Server, error) { return New(engine, bin, options...) })
	}
	start := starters[key]
	startersLock.Unlock()

	server, err := start()
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// New starts a server that logs what capture needs and does not wait for its disk.
func New(engine schema.Engine, bin string, options ...string) (*Server, error) {
	folder, err := newFolder(string(engine))
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	s := &Server{Engine: engine, Port: port, Folder: folder, bin: bin}

	initialize, serve := s.commands()
	serve.Args = append(serve.Args, options...)
	if err := errors.Join(unprivileged(initialize, folder), unprivileged(serve, folder)); err != nil {
		return nil, err
	}

	if text, err := initialize.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", initialize.Path, err, text)
	}
	if err := launch(serve, folder, s.Admin().Run); err != nil {
		return nil, err
	}
	return s, nil
}

// Program prepares one of the engine's programs.
func (s *Server) Program(name string, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(s.bin, name), args...)
}
