package testcontainers

import (
	"os/exec"
	"syscall"
)

// DieWithParent keeps a process from outliving a test that panics or times out.
func DieWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
