flamekit(7)

# NAME

flamekit - flame graph tools, and the options that they share

# SYNOPSIS

```
flamegraph perf.data -o a.html
perf script | collapse-perf | flamegraph > a.svg
record -p PID -d 30 -o cpu.html
difffolded a.folded b.folded | flamegraph > diff.svg
```

# DESCRIPTION

*flamegraph*(1) draws any profile, *difffolded*(1) compares two, and *record*(1)
records a running program. A collapser turns a profile into folded stacks, one line
for each: _root;...;leaf count_.

Every filter reads the files named, or standard input. gzip, zstd, xz, a BOM,
CRLF, trailing blanks and terminal colour codes change nothing. UTF-16 is known by
its BOM; any other text is bytes, and no encoding is guessed. The same input gives the same output on any
number of threads. Lines that are skipped are summed up on standard error, with
the number of the first.

A filter's options take one dash or two, in any letter case, with the value
after a blank or *=*, before or after the files. *--* ends them.

# INPUT

*flamegraph*, *difffolded* and *collapse-generic* read every format, and know
each file by its first 64 KiB. Files of several formats are summed, and a folder
stands for its files. The other collapsers, and *--compat*, keep to
their own format.

Text that fits no format is read as folded if it holds a stack of several frames,
or if most of its lines are a name and a count. Otherwise it is refused, and so
is a file with the marks of two formats.

*--input-format* _NAME_
	Read the input as one of the FORMATS below, whatever it looks like.

*--metric* _NAME_
	Choose what to weigh. For perf it names an event, and for bpftrace a map.
	One that an input lacks is an error.

	Without it, one metric is chosen among those that all inputs have, whatever
	their order: the default of most, unless that is empty. Standard error names
	it and the others. Synonyms are one metric, such as _cpu_, _cpu-clock_ and
	_process_cpu_, or _alloc_ and _alloc_space_. A bare _time_ goes with another
	input's default.

*--countname* _UNIT_
	Give input that has no unit, such as folded stacks, this one, and convert times
	or sizes to it: _ns_, _us_, _ms_, _s_, _min_, _h_, _bytes_, _KiB_ or _MiB_.

	Without it, several inputs' times convert to the finest of their units, and so
	do sizes. Other unlike units are refused, and so is input of no unit beside
	times or sizes. *difffolded -n* needs no like units.

	Samples whose period is known, as in JFR and in the pprof files of *record*,
	become times where the inputs' periods differ, beside a time of the same
	metric, or if _UNIT_ is a time. _samples_ keeps them as counts.

*--by-thread*
	*--group-by thread*, but input that names no threads is kept as it is.
	perf's stacks start with their thread anyway, unless *--no-comm* is given.

*--state* _LIST_
	Keep only the threads of a dump or JFR recording that are in these states,
	given with commas between them. Each matches whole words in any letter case: _chan_ matches
	_chan receive_, but _waiting_ does not match _TIMED_WAITING_. If none matches,
	the input's states are listed. Input that
	tells no states is kept whole.

*--time* _START_,_END_
	Keep this span of any input that has times. Either end may be empty, or:

	- a local time, if the input has a wall clock: _03:10_, _03:10:20_ or
	  _2026-12-31T03:10_, perhaps with _Z_ or _+01:00_. Without a date, it is the
	  latest up to the input's end;
	- _-10m_, back from the input's end;
	- _+2_, in seconds from its first sample;
	- _4702.5_, in seconds on its own clock. Only such an _END_ is included.

	For *difffolded*, each run in a folder has ends of its own. A JVM's thread dump
	names no zone, and is read as local time.

	A wait is cut at the ends. Of the periods of *record --every*, only those in
	the span are opened.

These three commands also take the options of *collapse-perf*(1) and
*collapse-bpftrace*(1), spelled in full.

```
flamegraph --kernel --colors java perf.data -o cpu.svg
flamegraph --map @bytes --strip-offsets bpftrace.txt -o bytes.html
flamegraph --state blocked --by-thread jstack.txt -o stuck.svg
```

# FORMATS

*folded*
	Folded stacks, with one count or two. With *--input-format folded* only the
	last number of a line is a count.

*perf*
	perf.data, or the text of *perf script*.

*bpftrace*, *stap*, *generic* (also *dtrace*, *bcc*)
	The output of those tracers.

*pprof*
	The profiles of Go and others, with each sample type as a metric.

*jemalloc* (also *gperftools*), *gperftools-cpu*, *firefox* (also *samply*)
	Native heaps and CPU profiles, and the Firefox Profiler's JSON.

*jfr*
	Java Flight Recorder's files, from the JDK or async-profiler. The metrics
	include _cpu_, _wall_, _alloc_ and _lock_.

*cpuprofile*, *heapprofile*, *trace-events*, *speedscope*
	V8's profiles, Chrome's trace events and speedscope's files, all in JSON.

*jstack*, *jcmd-json*, *gdb*, *eu-stack*, *go*, *py-spy*, *py-spy-json*, *faulthandler*
	Thread dumps. Each thread in each dump is one sample. Those in text may
	stand anywhere in the first 64 MiB of a log, with a prefix on each line.
	Java, Go and py-spy tell states.

*sample*, *xctrace*, *vtune*, *visual-studio*, *ghc*
	The call trees of macOS's sample, of *xctrace export*, of VTune and Visual
	Studio as CSV, and GHC's .prof files.

formats.md, in flamekit's documentation, tells how to make each, and its metrics.

The files of *perf report*, heaptrack, callgrind and Xdebug are refused, with the
way to convert them.

# SHAPING

Every command takes these options. _RE_ is a
PCRE2 pattern, matched anywhere within a frame's name; anchor it with ^ and $.
It sees the name as it would be folded unshaped, with any mark such as \_[k].
It matches bytes, or UTF-8 characters if it starts with (\*UTF).

A pattern option may be given more than once. The steps apply in the order
below, and the weight of dropped stacks is reported on standard error.

*--where* _KEY_=_RE_
	Keep the samples whose label matches. The keys are pprof's own, and, where
	the input tells them, _thread_, _tid_, _process_, _pid_, _cpu_, _cgroup_ and
	_state_. A process with no known name goes by its id. A key that no sample
	has is an error that lists the keys.

*--group-by* _KEY_
	Root each stack in its label, or in _[no KEY]_. The first key is outermost.

	```
	flamegraph --where endpoint=^/api --group-by tenant cpu.pb.gz > api.svg
	```

*--demangle*
	Make C++ and Rust symbols readable, as perf prints them: with no argument
	list and no hash. It also finishes the Rust names that a C++ demangler left
	half done. A module, an offset or a mark around the symbol stays. The
	patterns below see the result. Without it, a note suggests it where at least
	three names, and a tenth of all, need it.

	```
	profile-libbpf -f 30 | flamegraph --demangle > cpu.svg
	```

*--tidy*
	Remove from names what differs between runs or builds of the same code. The
	patterns see the result, and marks such as \_[k] stay. So does a line of
	definition, or a closure's hash, that tells two functions apart; *difffolded*
	matches those by their order. py-spy's lines only say how far a function had come,
	so its methods of one name and file merge. So do a Java class's lambda stubs, but
	not the lambdas' bodies above them.

[[ *what*
:[ *from*
:[ *to*
|  JIT tiers
:  JS:\*f, JS:^f, LazyCompile:~f
:  JS:f
|  lines, columns, offsets
:  f a.js:10:5, run (job.py:12), g+0x1f
:  f a.js, run (job.py), g
|  a JVM's own classes
:  A$$Lambda$7/0x7f, $Proxy12
:  A$$Lambda, $Proxy
|  Rust's hashes
:  f::hcb834a1162e5ad6c
:  f
|  a compiler's copies
:  f.cold, f.isra.0, f.part.1, f.llvm.88
:  f
|  numbers of threads
:  pool-1-thread-3, GC\_Thread#0, kworker/3:1
:  pool-thread, GC\_Thread, kworker

*--focus* _RE_
	Keep only the stacks in which a frame matches.

	```
	flamegraph --focus '^malloc$' app.folded > callers.svg
	```

*--ignore* _RE_
	Drop the stacks in which a frame matches.

	```
	collapse-perf --ignore '^swapper$' perf.data
	```

*--root-at* _RE_
	Start each stack at its outermost matching frame, and drop those with none.

	```
	flamegraph --root-at handle_request app.folded > request.svg
	```

*--hide* _RE_
	Remove the matching frames. Their weight stays with their callers, or with
	_[no stack]_ if none is left.

	```
	flamegraph --hide '^std::' app.folded > own-code.svg
	```

*--rename* _RE_=_TEXT_
	Replace each match within a name. The rule is split at its last _=_. In
	_TEXT_, _$1_ is a group and _$$_ a dollar sign. A frame whose name becomes
	empty is removed. Each rule sees the result of the one before.

	```
	collapse-perf --rename '^(worker)-[0-9]+$=$1' perf.data
	```

*--collapse-recursion*
	Merge neighbouring frames of the same name. *stackcollapse-recursive.pl*
	does this to folded files.

	```
	flamegraph --collapse-recursion parser.folded > parser.svg
	```

*--max-depth* _N_
	Keep the _N_ frames nearest the root. The weight of the rest stays with the
	last one kept.

	```
	flamegraph --max-depth 12 app.folded > overview.svg
	```

A pattern that does not compile is a usage error that shows where. One that
backtracks without end is stopped, with exit status 1.

# EXIT STATUS

0
	Success; also a collapser that was given no samples at all, which it says.

1
	A failure, including input that holds text but no stack, or of which only a
	part was whole; or no verdict from *difffolded*.

2
	A usage error; and, as with Perl's, *flamegraph* finding no stack.

3
	A regression, from *difffolded --fail-above*.

# SEE ALSO

*record*(1), *collapse-perf*(1), *collapse-bpftrace*(1), *collapse-stap*(1),
*collapse-generic*(1), *flamegraph*(1), *difffolded*(1), *flamekit-overlay*(1)
