//go:build !linux

package dbtest

import "os/exec"

func unprivileged(command *exec.Cmd, folder string) error {
	command.Dir = folder
	return nil
}

func stop(command *exec.Cmd) { _ = command.Process.Kill() } // it may have exited already

// Share hands a file to the user that the servers run as.
func Share(string) error { return nil }

// Detach makes a program take a password from its standard input, where the system allows.
func Detach(*exec.Cmd) {}
