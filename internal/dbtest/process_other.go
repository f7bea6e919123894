//go:build !linux

package dbtest

import "os/exec"

func unprivileged(command *exec.Cmd, folder string) error {
	command.Dir = folder
	return nil
}

func stop(command *exec.Cmd) { _ = command.Process.Kill() } // it may have exited already
