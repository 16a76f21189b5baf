collapse-perf(1)

# NAME

collapse-perf - fold perf's samples into one line for each stack

# SYNOPSIS

*collapse-perf* [_OPTION_]... [_FILE_]...

*stackcollapse-perf.pl* [_OPTION_]... [_FILE_]...

# DESCRIPTION

Reads the output of *perf script*, in any of its layouts, or a perf.data
recording, from the files or from standard input. Either may be compressed. Prints
_root;...;leaf weight_ for each distinct stack, sorted, for *flamegraph*(1).

The columns that *perf script -F* chose are settled once for a file, from its
first 64 KiB. Where they do not show where a thread's name ends, as with
*-F comm,trace*, a message names a choice that does.

The root is the thread's name, with blanks as \_. A frame is its symbol without
the offset and the argument list, or _[module]_ where there is no symbol. The
weight is the sample's period where one is printed, and otherwise 1.

Different counters do not add up, so only the first one seen is kept, and the
others are named on standard error. Tracepoints are kept when there is no
counter. Lost events, gaps in a hardware trace, missing call chains and a large
share of frames with no symbol are reported too, with the cure.

The Perl script's options (*--pid*, *--tid*, *--kernel*, *--jit*, *--all*,
*--addrs*, *--srcline*, *--inline*, *--context*, *--event-filter*) may be
abbreviated. *flamekit*(7) gives the other spellings.

# THE ROOT FRAME

*--pid*
	Add the process id: _nginx-812_. It is _?_ unless *perf script* was given
	*-F +pid*.

*--tid*
	Add the process and thread ids: _nginx-812/815_.

*--no-comm*
	Leave the root frame out, so that all threads merge.

# FRAMES

*--kernel*, *--jit*, *--all*
	Mark kernel frames with \_[k], JIT-compiled frames with \_[j], or both.
	The palettes of *flamegraph* colour by these marks.

*--addrs*
	Show the address of a frame with no symbol: _[libc.so.6 <3fb35>]_.

*--modules*
	Put the module before the name: _libc.so.6`malloc_, _kernel`schedule_.

*--srcline*
	Add the file and line that *perf script -F +srcline* prints:
	_work:app.c:13_. For perf.data, use *--inline --context*.

*--inline*
	Add the calls that were inlined at each address. The binaries and their
	debug information must be on this machine. A frame is left alone if the binary
	has another name at that place.

	A DWARF recording has its inlined calls anyway. On the text of one, this
	option repeats a function that was inlined into itself, since perf does not
	mark those: read the perf.data, or use *perf script --no-inline*.

	The Perl script runs *addr2line*(1) instead. *--compat* keeps its argument
	lists, and its habit of naming an inlined C++ function with internal linkage
	after its caller. Neither mode names an address after a symbol that ends before
	it, or repeats the wrong file names of addr2line 2.40 for some DWARF 5 headers.

*--context*
	With *--inline*, add the file and line to each frame: _work:app.c:13_.

# SYMBOLS

Text has its names already, so these bear only on perf.data and on *--inline*.

*--symfs* _DIR_
	Look for binaries and debug files under _DIR_ rather than under /, and for
	perf's cache in _DIR/.debug_ rather than in _~/.debug_.

*--kallsyms* _FILE_
	Take the kernel's symbols from this copy of _/proc/kallsyms_.

# SAMPLES AND WEIGHTS

*--event-filter* _EVENT_
	Keep this event. _cycles_ also matches _cycles:u_ and _cpu_core/cycles/_.
	If nothing matches, the events seen are listed and the exit status is 1.

*--time* _START_,_END_
	Keep this span: in seconds as *perf script* prints them, or as in *+2,+3* from
	the first sample. *flamekit*(7) has the other forms. If the span holds no
	sample, a message gives the recording's.

*--time-order*
	Print the stacks in order of time, merging only neighbours, for
	*flamegraph --flamechart*.

*--samples*
	Count each sample as 1, whatever its period. Without this option or another
	that chooses the weights, a capture of *record --keep* has those of its mode.

*--weight* _FIELD_
	Weigh each sample by a field of its tracepoint, in decimal or 0x hex.
	_A\*B_ multiplies two fields. With _A_,_B_ a sample uses the first that it
	has. A field named _order_ stands for 2^order of this machine's pages, in
	bytes. Samples without the field are left out and counted. In perf.data a field
	has the name in its tracepoint's _format_ file, which is nearly always its label
	in the text.

*--off-cpu*
	Weigh the stack at which a thread left the CPU by the microseconds until it
	ran again. Time that it was merely preempted ends in a frame _[preempted]_.
	Needs samples of _context-switches_ or _sched:sched_switch_, and the records
	of *--switch-events*; a system-wide _sched:sched_switch_ does without those.

*--hot-cold*
	As *--off-cpu*, and add the samples of _cpu-clock_ or _task-clock_ in
	microseconds. Off-CPU frames are marked \_[o], which
	*flamegraph --colors hotcold* draws in cold colours.

*--leaks*
	Weigh the stacks of allocations by the bytes that were never freed. Needs
	the capture of *record --mode leaks --keep*. As text it must have the
	process ids, from *perf script -F +pid*.

*--until* _SECONDS_
	When the recording ended, on perf's clock. Waits that never ended are
	counted up to then, rather than up to the last time in the input. With
	*--leaks*, later events are left out.

# SHAPING

*--where* _KEY_=_RE_, *--group-by* _KEY_, *--demangle*, *--tidy*, *--focus* _RE_, *--ignore* _RE_, *--root-at* _RE_, *--hide* _RE_,
*--rename* _RE_=_TEXT_, *--collapse-recursion*, *--max-depth* _N_
	Narrow and simplify the profile. See *flamekit*(7).

# GENERAL

*--compat*
	Print what stackcollapse-perf.pl prints wherever it can parse the input,
	faults included. The name *stackcollapse-perf.pl* implies it.

*--threads* _N_
	Use at most _N_ threads. The default is one for each CPU. The output does
	not depend on it.

*--help*, *--version*
	Show a summary of the options, or the version.

# ENVIRONMENT

*DEBUGINFOD_URLS*
	The servers to ask for a program whose symbols are found nowhere else; never
	for the kernel. One that has sent nothing after 5 seconds is given up for that
	run, unless *DEBUGINFOD_TIMEOUT* sets another limit. What they send is kept in
	_~/.cache/debuginfod_client_.

# EXIT STATUS

0 on success, also when the input holds no samples at all; 1 on a read or write
error, or when the input holds text but no sample; 2 on a usage error.

# EXAMPLES

Where the CPU time goes:

```
perf record -F 99 -g -- ./app
collapse-perf perf.data | flamegraph > cpu.svg
```

All threads as one, by the number of samples, with the module of each frame:

```
perf script | collapse-perf --no-comm --samples --modules
```

Two seconds of a recording, as a chart over time:

```
collapse-perf --time 4702.5,4704.5 --time-order perf.data |
	flamegraph --flamechart > chart.svg
```

Inlined calls with their lines, in a recording from another machine:

```
collapse-perf --inline --context --symfs host1/ --kallsyms host1/kallsyms \\
	host1/perf.data
```

Where it waits, and that beside where it runs:

```
perf record -g -e context-switches/period=1/ -e cpu-clock/freq=999/ \\
	--switch-events -- ./app
collapse-perf --off-cpu perf.data | flamegraph --countname us > off.svg
collapse-perf --hot-cold perf.data | flamegraph --colors hotcold > all.svg
```

Kernel memory by the stack that asked for it:

```
perf record -g -e kmem:kmalloc -e kmem:mm_page_alloc -- ./app
perf script | collapse-perf --weight bytes_alloc,order
```

# SEE ALSO

*flamekit*(7), *flamegraph*(1), *record*(1), *perf-script*(1)
