package dbtest

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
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

	process *exec.Cmd
	exited  <-chan struct{}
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
	return shared(t, instance{engine: engine, name: name}, bin, install, options)
}

// OtherRelease returns the package's server of PostgreSQL 18 or MySQL 5.7.
func OtherRelease(t testing.TB, engine schema.Engine, options ...string) *Server {
	t.Helper()
	bin, install := LocateOther(engine)
	return shared(t, instance{engine: engine, name: "other release"}, bin, install, options)
}

func shared(t testing.TB, key instance, bin, install string, options []string) *Server {
	t.Helper()
	if bin == "" {
		Missing(t, string(key.engine), install)
	}
	startersLock.Lock()
	if starters[key] == nil {
		starters[key] = sync.OnceValues(func() (*Server, error) { return New(key.engine, bin, options...) })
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
	folder, err := NewFolder(string(engine))
	if err != nil {
		return nil, err
	}
	port, err := FreePort()
	if err != nil {
		return nil, err
	}
	s := &Server{Engine: engine, Port: port, Folder: folder, bin: bin}

	initialize, _ := s.commands()
	if err := s.prepare(initialize); err != nil {
		return nil, err
	}
	if err := s.configure(); err != nil {
		return nil, err
	}
	return s, s.serve(options)
}

// prepare runs the program that fills the data folder.
func (s *Server) prepare(initialize *exec.Cmd) error {
	if err := unprivileged(initialize, s.Folder); err != nil {
		return err
	}
	if text, err := initialize.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", initialize.Path, err, text)
	}
	return nil
}

func (s *Server) serve(options []string) error {
	_, s.process = s.commands()
	s.process.Args = append(s.process.Args, options...)
	err := unprivileged(s.process, s.Folder)
	if err == nil {
		s.exited, err = launch(s.process, s.Folder, s.Admin().Run)
	}
	return err
}

// ShutDown ends the server in good order.
func (s *Server) ShutDown(t testing.TB) {
	t.Helper()
	signal := syscall.SIGTERM
	if s.Engine == schema.Postgres {
		signal = syscall.SIGINT // so that it does not wait for its clients
	}
	if err := s.process.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	<-s.exited
}

// Restart starts the server again, with these further options in place of those that it had.
func (s *Server) Restart(t testing.TB, options ...string) {
	t.Helper()
	s.ShutDown(t)
	if err := s.serve(options); err != nil {
		t.Fatal(err)
	}
}

// Standby starts a physical standby of a PostgreSQL server.
func (s *Server) Standby(t testing.TB) *Server {
	t.Helper()
	folder, folderErr := NewFolder("standby")
	port, portErr := FreePort()
	if err := errors.Join(folderErr, portErr); err != nil {
		t.Fatal(err)
	}
	standby := &Server{Engine: s.Engine, Port: port, Folder: folder, bin: s.bin}
	backup := s.Program("pg_basebackup", "-d", s.Admin().URL(), "-D", standby.dataFolder(), "-R", "--checkpoint=fast", "--no-sync")
	if err := standby.prepare(backup); err != nil {
		t.Fatal(err)
	}
	if err := standby.serve(nil); err != nil {
		t.Fatal(err)
	}
	return standby
}

// Program prepares one of the engine's programs.
func (s *Server) Program(name string, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(s.bin, name), args...)
}
