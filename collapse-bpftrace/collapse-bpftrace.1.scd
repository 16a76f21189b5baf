collapse-bpftrace(1)

# NAME

collapse-bpftrace - fold a bpftrace map into one line for each stack

# SYNOPSIS

*collapse-bpftrace* [_OPTION_]... [_FILE_]...

*stackcollapse-bpftrace.pl* [_OPTION_]... [_FILE_]...

# DESCRIPTION

Reads the output of *bpftrace*(8), as text or from *-f json*, from the files or
from standard input. Prints _root;...;leaf weight_ for each distinct stack in
the keys of one map, sorted, for *flamegraph*(1). The script's own output and
bpftrace's messages are passed over.

## Which map

The one named by *--map*, or else _@_ if it has stacks, or else the first that
has. Other maps with stacks are named on standard error. Maps without stacks,
such as a leftover _@start[tid]_, are ignored. A map that is printed several
times adds up, so a script that prints at intervals must also *clear*() it.

If no map has stacks, those that the script printed by itself, as with
_printf("%s", kstack)_, are folded, and each counts once. Two that are printed
for one event count twice, so put them in one key. Those in _raw_ mode are not
found.

## The stack

The plain parts of the key come first, in their order. Neighbours stay one
frame, as printed. The stacks follow, the last in the key first. One that is
clearly the kernel's, being rooted in _entry\_\*_, _asm\_\*_, _ret\_from\_fork\*_,
_el0\*_ or a kernel address, goes on top wherever it stands.

[[ *key*
:[ *stack*
|  @[kstack, ustack, comm]
:  comm;user...;kernel...
|  @[comm, ustack, kstack]
:  comm;user...;kernel...
|  @[comm, pid, ustack]
:  nginx, 812;user...
|  @[comm, kstack, pid]
:  nginx;812;kernel...
|  @[(name=comm, stack=ustack)]
:  comm;user...

A record's values, and those of a tuple that holds a stack, are parts like any
other. An empty stack adds no frame, and a key with nothing else is
_[no stack]_.

A frame is the line as printed, in any stack mode, except that one in _perf_
mode loses its address and module. From bpftrace 0.24 on, JSON keys have no
spaces; a _perf_-mode address is then taken to have 16, 12 or 6 digits. The
keys of 0.22 and 0.23, which are escaped twice, are read like the others.

## The weight

The value; for *stats*() its total; for *hist*() and *lhist*() the sum of the
buckets. A value that is negative, also when printed unsigned (2^63 and up), or
that is no number, is skipped and reported.

# OPTIONS

*--map* _NAME_
	Fold this map. Its _@_ is optional.

*--strip-offsets*
	Write _main+52_ as _main_, so that a function is one frame.

# SHAPING

*--where* _KEY_=_RE_, *--group-by* _KEY_, *--demangle*, *--tidy*, *--focus* _RE_, *--ignore* _RE_, *--root-at* _RE_, *--hide* _RE_,
*--rename* _RE_=_TEXT_, *--collapse-recursion*, *--max-depth* _N_
	Narrow and simplify the profile. See *flamekit*(7).

# GENERAL

*--compat*
	Print what stackcollapse-bpftrace.pl prints wherever it can parse the input:
	the entries in their order, unmerged, and _perf_-mode frames whole. The name
	*stackcollapse-bpftrace.pl* implies it.

*--threads* _N_
	Use at most _N_ threads. The default is one for each CPU. The output does
	not depend on it.

*--help*, *--version*
	Show a summary of the options, or the version.

# EXIT STATUS

0 on success, also when the input holds no map at all; 1 on a read or write
error, when the input is not bpftrace's or has maps but no stack, or when the
map named is absent; 2 on a usage error.

# EXAMPLES

Where the CPU time goes:

```
bpftrace -e 'profile:hz:99 { @[kstack, ustack, comm] = count(); }' > out
collapse-bpftrace --strip-offsets out | flamegraph > cpu.svg
```

Two graphs from one run:

```
bpftrace -p 812 -e 'uprobe:libc:malloc /pid == 812/ {
	@bytes[ustack] = sum(arg0); @calls[ustack] = count(); }' > out
collapse-bpftrace --map bytes out | flamegraph --countname bytes > bytes.svg
collapse-bpftrace --map calls out | flamegraph --countname calls > calls.svg
```

# SEE ALSO

*flamekit*(7), *flamegraph*(1), *record*(1), *bpftrace*(8)
