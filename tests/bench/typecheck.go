// Type-checks net/http from its source, and prints a heap profile of that, sampled finely.
package main

import (
	"go/importer"
	"go/token"
	"os"
	"runtime"
	"runtime/pprof"
)

func main() {
	runtime.MemProfileRate = 256
	checked, err := importer.ForCompiler(token.NewFileSet(), "source", nil).Import("net/http")
	if err != nil {
		panic(err)
	}
	runtime.GC()
	pprof.Lookup("allocs").WriteTo(os.Stdout, 0)
	runtime.KeepAlive(checked)
}
