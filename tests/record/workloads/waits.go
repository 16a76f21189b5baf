// Waits on a channel, and writes a block profile if given a path, as record advises.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

//go:noinline
func awaitReply() {
	<-time.After(300 * time.Millisecond)
}

func main() {
	runtime.SetBlockProfileRate(1)
	awaitReply()
	if len(os.Args) > 1 {
		file, err := os.Create(os.Args[1])
		if err != nil || pprof.Lookup("block").WriteTo(file, 0) != nil {
			os.Exit(1)
		}
	}
}
