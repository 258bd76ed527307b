//go:build !unix

package prmeta_test

import "time"

var processStart = time.Now()

// cpuTime falls back on the wall clock, which needs an idle machine.
func cpuTime() time.Duration { return time.Since(processStart) }
