package dbtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// nobody is the id of that user, and of its group.
const nobody = 65534

// unprivileged runs a command as nobody when the tests run as root, which PostgreSQL refuses to be.
func unprivileged(command *exec.Cmd, folder string) error {
	command.Dir = folder
	if os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(folder, nobody, nobody)
}

func stop(command *exec.Cmd) {
	signal := syscall.SIGKILL
	if filepath.Base(command.Path) == "postgres" {
		signal = syscall.SIGQUIT // so that it takes its children and shared memory with it
	}
	_ = command.Process.Signal(signal) // it may have exited already
}

// Share hands a file to the user that the servers run as.
func Share(path string) error { return unprivileged(&exec.Cmd{}, path) }

// Detach makes a program take a password from its standard input, not from the terminal.
func Detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
