// Writes cpu.pb.gz and heap.pb.gz, of known shape: heavy takes three times the CPU of light, mix is
// inlined into both, and keep holds 64 blocks of 1 MiB, while waste drops 32.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"syscall"
	"time"
)

var sum uint64
var kept [64][]byte
var wasted []byte

func mix(x uint64) uint64 { return (x*6364136223846793005 + 1) ^ x/1000003 }

func cpuTime() time.Duration {
	var usage syscall.Rusage

	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

//go:noinline
func spin(duration time.Duration) {
	for end := cpuTime() + duration; cpuTime() < end; {
		for i := 0; i < 1000000; i++ {
			sum = mix(sum)
		}
	}
}

//go:noinline
func heavy(context.Context) { spin(750 * time.Millisecond) }

//go:noinline
func light(context.Context) { spin(250 * time.Millisecond) }

//go:noinline
func keep() {
	for i := range kept {
		kept[i] = make([]byte, 1<<20)
	}
}

//go:noinline
func waste() {
	for i := 0; i < 32; i++ {
		wasted = make([]byte, 1<<20)
	}
	wasted = nil
}

func create(name string) *os.File {
	file, err := os.Create(name)
	if err != nil {
		panic(err)
	}
	return file
}

func main() {
	runtime.MemProfileRate = 1
	keep()
	waste()
	runtime.GC()
	pprof.WriteHeapProfile(create("heap.pb.gz"))

	pprof.StartCPUProfile(create("cpu.pb.gz"))
	pprof.Do(context.Background(), pprof.Labels("thread", "first"), heavy)
	pprof.Do(context.Background(), pprof.Labels("thread", "second"), light)
	pprof.StopCPUProfile()
}
