//go:build !linux

package testcontainers

import "os/exec"

// DieWithParent does nothing: only Linux has a signal for that.
func DieWithParent(*exec.Cmd) {}
