package testserver

import "syscall"

func detached() *syscall.SysProcAttr { return nil }

func handOver(string) error { return nil }
