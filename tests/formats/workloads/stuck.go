// Brings its goroutines to a halt in known places, and dumps them as its argument says.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"syscall"
	"time"
)

type queue struct{ items chan int }

func (q *queue) take(note string) { <-q.items }

func lock(held *sync.Mutex) { held.Lock() }

//go:noinline
func descend(levels int, q *queue) {
	if levels == 0 {
		select {}
	}
	descend(levels-1, q)
}

func settled() bool {
	text := make([]byte, 1<<20)
	return !strings.Contains(string(text[:runtime.Stack(text, true)]), "[runnable]")
}

func main() {
	runtime.GOMAXPROCS(1)
	q := &queue{make(chan int)}
	var held sync.Mutex

	held.Lock()
	for i := 0; i < 3; i++ {
		go q.take("next")
	}
	go lock(&held)
	go descend(150, q)
	for !settled() {
		runtime.Gosched()
	}

	switch os.Args[1] {
	case "debug=1":
		pprof.Lookup("goroutine").WriteTo(os.Stdout, 1)
	case "debug=2":
		pprof.Lookup("goroutine").WriteTo(os.Stdout, 2)
	case "panic":
		panic("stuck")
	case "quit":
		syscall.Kill(os.Getpid(), syscall.SIGQUIT)
		time.Sleep(time.Hour)
	}
}
