package main

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"testing"
)

// A generatedLog is plain "git log" for that many merges, made as it is read.
type generatedLog struct {
	left    int
	pending []byte
	peak    uint64 // of the memory that the process holds
}

const generatedEntry = `commit %040x
Author: Ada Q <ada@example.com>
Date:   Thu Jan 1 00:00:00 1970 +0000

    Merge pull request #%[1]d from ada-q/topic
    
    Automatic merge from submit-queue (batch tested with PRs %[1]d, 7)
    
    Retry uploads
    
    **What this PR does / why we need it**: A dropped link lost the file.
    
    Fixes #%[1]d
    /sig storage
    
    ` + "```release-note\n    Uploads are retried.\n    ```\n\n"

func (g *generatedLog) Read(p []byte) (int, error) {
	if len(g.pending) == 0 {
		if g.left%10_000 == 0 {
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			g.peak = max(g.peak, m.Sys-m.HeapReleased)
		}
		if g.left == 0 {
			return 0, io.EOF
		}
		g.pending = fmt.Appendf(nil, generatedEntry, g.left)
		g.left--
	}
	n := copy(p, g.pending)
	g.pending = g.pending[n:]
	return n, nil
}

// BenchmarkStream runs the whole command, JSON included, on a generated log.
func BenchmarkStream(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	for _, messages := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("messages=", messages), func(b *testing.B) {
			var peak uint64
			for b.Loop() {
				log := &generatedLog{left: messages}
				if status := run(nil, log, io.Discard, io.Discard); status != exitOK || log.left > 0 {
					b.Fatalf("status %d with %d messages left", status, log.left)
				}
				peak = max(peak, log.peak)
			}
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
			b.ReportMetric(float64(b.N*messages)/b.Elapsed().Seconds(), "messages/s")
		})
	}
}
