record(1)

# NAME

record - record a running program's stacks, and fold or draw them

# SYNOPSIS

*record* [_OPTION_]... *-p* _PID_[,_PID_]...

*record* [_OPTION_]... *-a*|*--cgroup* _PATH_

*record* [_OPTION_]... *--* _COMMAND_ [_ARGUMENT_]...

*record --check*

# DESCRIPTION

Takes samples from the kernel, or from the profiler of the target's language,
and prints the folded stacks for *flamegraph*(1). With *-o* it draws the graph
itself. It needs no tracer, and writes nothing but its output.

The recording ends at Ctrl-C, SIGTERM or SIGHUP, after *-d*, or when the target
exits; each of these still gives the stacks. No tracer, probe or temporary file
is left, even after SIGKILL, though a command then runs on. Nothing passes
through a shell, and no argument becomes text in a generated script.

Warnings go to standard error, each with its cure: of overhead, lost events and
missing names, and where a tenth of the target's CPU time is not in the samples,
or a tenth of the stacks is cut. A terminal also shows progress, and the total.

# TARGET

*-p*, *--pid* _PID_[,_PID_]...
	Running processes, with their threads and with the children that they have
	or make. Blanks may part the ids too, as in *-p "$(pidof nginx)"*. The
	recording ends when the last of those named has exited. record never
	stops or signals them, except as LANGUAGES says.

*-a*, *--all*
	The whole machine.

*--cgroup* _PATH_
	A container or a service: its control group, with those below it. _PATH_ is
	its folder, or its name in _/proc/PID/cgroup_. The recording also ends when
	the group is removed.

_COMMAND_
	Runs once record is ready, with its threads and children. When the
	stacks go to standard output, the command's own goes to standard error. If
	the recording ends first, the command and its descendants get SIGTERM, and
	SIGKILL five seconds later. After Ctrl-C it first has five seconds to end by
	itself.

*-d*, *--duration* _SECONDS_
	Stop after this long, counted from when record is ready. It may have a
	fraction.

# MODES

*--mode* _MODE_
	What a stack's weight is.

*cpu* (the default)
	Samples on CPU. A process or thread that runs for less than one period of *-F*
	is missed, except by *-a*, *--cgroup* and bpftrace.

*offcpu*
	Microseconds off CPU, by the stack that blocked, until the thread runs
	again. Time merely preempted ends in a frame _[preempted]_. Waits that began
	before the recording or outlast it count for the part within it.

*offwake*
	As *offcpu*, and above a frame _--_ the stack that ended the wait, leaf first
	and marked \_[w]. It ends in the waker's name, _[timer]_ or _[interrupt]_; or it
	is _[still waiting]_, or _[waker not seen]_ after a loss. A waker outside record's
	pid namespace is _[other namespace]_. Every wakeup on the
	machine is traced, but of other processes only the target's wakers are kept.

*hotcold*
	Microseconds on and off CPU together. Off-CPU frames end in \_[o].

*memory*
	Bytes asked of malloc, calloc, realloc, memalign, aligned_alloc,
	posix_memalign, valloc and pvalloc, and so of operator new and strdup. This
	mode and the next two probe the one allocator that each process has at the
	start: a preloaded or linked malloc, else the C library's. For a script, that
	is its interpreter's and the system's C library. A request counts even if it
	fails, unless its size is negative.

*leaks*
	Bytes allocated during the recording, and not freed by its end. Outside glibc
	only bpftrace follows posix_memalign; the others say what they left out. A block
	that realloc resized belongs to the caller of realloc.

*peak*
	Those of the same bytes that were live when their sum over all the target's
	processes was largest. Standard error says when that was.

*faults*
	Page faults.

*kmem*
	Bytes that the kernel allocates: slab objects and whole pages. Pages that only
	back slab objects are not counted again, except with *--user*.

*calls*
	Calls of the *--function*, or the sum of an argument.

*latency*
	Microseconds from the entry of the *--function* to its return. Recursion
	counts once, and a call left by *longjmp*(3) not at all, except with bpftrace.
	Standard error gets the number of calls that returned, their
	median to three digits, and their maximum.

*event*
	Occurrences of the event of *-e*, or the sum of a field.

# LANGUAGES

record names a program's own functions with no flags. It says what it adds to a
command, and removes the files that the runtime writes for it.

Java
	*cpu*, *offcpu* and *memory* use the JVM's flight recorder. *java* or *javac* as
	the command starts it by arguments. Any other JVM is asked over its attach
	socket, and gets one SIGQUIT to open that, if it is sure to answer. One that
	cannot be asked is recorded natively. *offcpu* pauses the JVM for a dump of its
	threads at the start and the end, and twice for each 12 MB of events.

node, .NET
	A command gets *NODE_OPTIONS* or *DOTNET_PerfMapEnabled*, and so writes a perf
	map.

Python
	*cpu* uses *py-spy*, which pauses Python for each sample, if it is installed
	and knows that version. Otherwise a command gets *PYTHONPERFSUPPORT*, with
	which 3.12 and later write a perf map.

# OTHER USERS' PROCESSES

As root, record runs no program of a target's. What it writes, removes or runs
on a target's behalf it does as that target's user; *py-spy* keeps
CAP_SYS_PTRACE. It reads only regular files for a target, and resolves their
paths within the target's root. A perf map must be no link and, while its process
lives, must belong to that user, to root or to you.

# WHAT TO RECORD

*--function* _BINARY_:_NAME_
	The function to probe; the mode is then *calls* unless given. _BINARY_ is a
	path, a file that the target has loaded (_libc_, _libssl.so.3_), or a program
	on PATH. _NAME_ is a symbol, or a C++ or Rust name without arguments, which
	takes in all overloads. Calls that were inlined are not seen.

*--slower-than* _TIME_
	Draw only the calls that take longer than this; the mode is then *latency*.
	_TIME_ ends in _ns_, _us_, _ms_ or _s_. On top of the function, except with
	bpftrace, are those calls' waits, marked \_[o], and samples that share out the
	rest of their time.

*-e*, *--event* _EVENT_
	An event as *perf list* shows it; the mode is then *event*. Tracepoints and
	generic events, such as _cycles_, need no tracer; the others need perf. Every
	tracepoint, page fault and context switch is recorded unless *-F* is given.
	Other counters are sampled, and each sample weighs its period. Tracepoints
	that a wildcard or a list names are added up; of other events one is kept.

*--weight* *arg*_N_|_FIELD_
	For *calls*, sum an integer argument, from *arg0* to *arg5*. For *event*, sum
	a field of the tracepoint, as *collapse-perf*(1) does.

*-F*, *--frequency* _HZ_
	Samples a second. The default is 499; with *-a* it is 97, with *--every* 19, and for
	the flight recorder and py-spy 100. A short *--slower-than* raises it, up to 3989.

*--user*, *--kernel*
	Keep only the user frames, or only the kernel's. The weights stay the same.

*--inline*
	Add the calls that the compiler inlined, from the debug information.
	DWARF stacks have them anyway. SystemTap cannot serve it.

# HOW

*--backend* *builtin*|*perf*|*bpftrace*|*stap*
	Use this source of samples, rather than the first of these that can serve.
	See BACK ENDS.

*--native*
	Leave a language's runtime alone, and record it as any other program.
	*--backend* implies it.

*--runtime* *java*|*node*|*python*|*dotnet*
	Say what a script or a wrapper will run. record knows these by itself also
	behind *env*, a script's first line or a version manager.

*--call-graph* *fp*|*dwarf*[,_BYTES_]|*lbr*
	How to find the callers: by frame pointers, from a copy of the top _BYTES_ of
	the stack, or with perf by the CPU's branch records. The default is *dwarf*,
	which needs no frame pointers. It copies 65528 bytes, the most that the kernel
	can, or 16384 in the modes that count each event; perf copies 16384 for *cpu*
	and otherwise 8192. A deeper stack is rooted in _[truncated]_. With *-a*, and
	for Java, node, .NET and Go, the default is *fp*. A mode that probes functions
	keeps *dwarf*, except for a node that record starts. bpftrace always uses
	*fp*, and SystemTap *dwarf*. With this option, Java and Python are not recorded
	by their own profilers.

*--force*
	Measure *latency* though the program, or the function's own file, may throw
	exceptions or is written in Go. Other libraries are not held against it. The
	return probe aborts any process in which an exception passes through
	the function, or Go moves the stack during it.

# OUTPUT

*-o*, *--output* _FILE_
	A name that ends in _.svg_ or _.html_ gets a graph with the mode's title,
	palette and unit; _.pb_ or _.pprof_ a pprof profile; _.speedscope.json_ one for
	speedscope. Any other gets folded stacks, and _-_ is standard output.
	A further _.gz_ compresses it. The file is replaced whole, and only if there
	are stacks. Give *-o* several times for several files from one recording.

*--format* _NAME_
	Write *folded*, *svg*, *html*, *pprof* or *speedscope*, whatever the suffix,
	and so also to standard output.

*--terminal*
	At the end, explore the graph on the terminal, as in *flamegraph*(1). Any
	*-o* is written first.

*--live*
	Explore the last ten seconds on the terminal while recording. Space pauses,
	*w* switches to all so far, and *q* ends the recording; any *-o* gets all of it.
	A command reads no keys, and what it prints to the terminal appears at the end.
	It does not go with *--every*, *--repeat*, *--where*, *--group-by*, *leaks* or *peak*.

*--every* _TIME_
	Close a pprof file whenever the clock is at a multiple of _TIME_, such as _1m_,
	in the folder that *-o* names. For *cpu*, *offcpu* and *hotcold*. No sample is
	lost between two files, and a kill loses only the open one. A restart carries on;
	a second recorder, or another mode, is refused. A full disk or a jump of the clock is told and
	survived. Only you can read the files, and the group of a set-group-ID folder.
	As with *--live*, Java and Python are recorded natively.

*--retain* _AGE_|_SIZE_
	Delete the oldest periods past an age, such as _7d_, or a size, such as _500M_.
	Give it twice for both. Other files, and the newest period, stay.

*--repeat* _N_
	Record _N_ times, for *difffolded*(1). *-o* names a folder, which first loses
	any _run-1.folded_ and so on, and then gets new ones. A command gets the same
	input each time; without one, *-d* ends each run. A run that fails or is
	interrupted is not kept, and ends the series with exit status 1.

*--source*, *--source-dir* _DIR_
	Put the sampled functions' source in the page, as in *flamegraph*(1). Without
	a page, *--source* is refused. *--source-dir* also serves *--terminal*.

*--title* _TEXT_, *--subtitle* _TEXT_
	The graph's headings, in place of the mode's name and the target.

*--where*, *--group-by*, *--demangle*, *--tidy*, *--focus*, *--ignore*, *--root-at*, *--hide*, *--rename*, *--collapse-recursion*, *--max-depth*
	Shape the stacks of every *-o*. See *flamekit*(7).

*--keep* _FILE_
	Save the capture in a new file that only you can read, as it holds copies of
	the target's stacks. It is a perf.data, which *perf report* reads, and which
	*flamegraph* weighs as record did; give that *--colors hotcold* or *chain* for
	*hotcold* or *offwake*. Perf maps stay in _/tmp_ for it.

	From bpftrace it is a map with its addresses named, from Java a JFR file without
	native code or the waits at either end, and from py-spy one for speedscope. A tracer's capture lacks the
	waits that began before the recording.

*--dry-run*
	Print the commands and the script, and run none of them. With *--backend*,
	that tracer need not work on this machine.

*--check*
	Report the tracers, the runtimes' profilers, what the kernel allows, the back ends that can serve
	each mode, and what stands in the way of the others.

*--help*, *--version*
	Print the options, or the version.

# BACK ENDS

*builtin*
	The default, which has every mode. Events go into the graph as they come. It
	misses the frames beyond the copied stack. It holds each binary open from when
	it is mapped, so that file system stays busy until the end.

*perf*
	For LBR, and a CPU's own events. It lacks *offwake*, *peak* and *latency*.
	Events go to *TMPDIR*: with DWARF, 8 MB a second for each busy thread. It also
	misses frames past 127, and the names in a deleted file, an exited container,
	or a process whose main thread had exited.

*bpftrace*
	For long recordings of very frequent events, which it sums in the kernel. It
	lacks *offwake*, *peak*, *faults*, *kmem* and *event*. It follows frame pointers,
	and so misses the function that called into a C library without them, except
	for allocations and the probed function.

*stap*
	For kernels without perf events. It sums in the kernel too, and has only *cpu*,
	*offcpu* and *memory*. It misses the callers of the vdso, frames past 100, and
	the names in files that were loaded later.

The last two do not work in a pid namespace.

# ENVIRONMENT

*TMPDIR*
	Where a tracer's capture lies, without a name, unless *--keep* is given. The
	recording ends early when a capture's disk has less than 64 MiB left.

*BPFTRACE_MAX_MAP_KEYS*, or *BPFTRACE_MAP_KEYS_MAX*
	How many stacks or live blocks bpftrace can hold; either name serves every
	version. Unless it is set, record uses 65536, or 262144 for *leaks*. What
	does not fit is reported.

*DEBUGINFOD_URLS*
	The servers to ask for the symbols of stripped programs.

*SYSTEMTAP_RELEASE*
	When this or *DEBUGINFOD_URLS* is set, SystemTap is left to find the kernel's
	files.

# EXIT STATUS

0 when the stacks were written; 2 on a usage error; 1 on any other failure,
which includes a recording with no samples. It is also 1, with the stacks still
written, when the command fails or the recording is cut short.

# NOTES

A mode that needs tracefs mounts it on _/sys/kernel/tracing_ if it is not
mounted, as perf does. The built-in sampler needs elfutils, and *--backend perf*
needs 5.10 or later. DWARF and probes in user code work on x86-64 and arm64.

A thread on each CPU empties a buffer that is filling, at real-time priority or
the best that this user may give. In modes that count every event, the target
waits rather than lose any. Up to 1 GiB may wait to be folded.
Before Linux 6.0, a loss is on record only if another event follows it on that
CPU, so one at the very end can go unreported.

With *-a*, *--cgroup* or bpftrace, the tasks on a CPU share its one clock, as in
perf. Tasks that take turns in step with it get too many or too few samples, for
as long as they stay in step. Record for longer, or check with another *-F*.

While its standard output is a pipe, record keeps Ctrl-C from the rest of the
pipeline, so that the reader lives to draw the graph; Ctrl-Z then ends the
recording too. Where *sudo*(8) gives it a terminal of its own it cannot: use *-o*
or *-d* there.

# EXAMPLES

Where a server spends its CPU time, and where it waits:

```
record -p 812 -d 30 | flamegraph > cpu.svg
record --mode offcpu -p 812 -d 10 -o waits.svg
```

Who asks the disks for how much, on the whole machine:

```
record -e block:block_rq_insert --weight bytes -a -d 30 -o disk.svg
```

The kernel's share at a high rate, with bpftrace, keeping the capture:

```
record --backend bpftrace --kernel -F 997 --keep raw.txt -a -d 5 > k.folded
```

A service, by its control group:

```
record --cgroup system.slice/nginx.service -d 30 -o nginx.html
```

# SEE ALSO

*flamekit*(7), *flamegraph*(1), *collapse-perf*(1), *collapse-bpftrace*(1),
*collapse-stap*(1), *perf-record*(1), *bpftrace*(8), *stap*(1), *jcmd*(1)
