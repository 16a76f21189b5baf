collapse-generic(1)

# NAME

collapse-generic - fold any profiler's output, and merge folded files

# SYNOPSIS

*collapse-generic* [_OPTION_]... [_FILE_]...

*stackcollapse.pl* [_OPTION_]... [_FILE_]...

# DESCRIPTION

Reads every format that *flamekit*(7) lists, with its options, from the files or
from standard input. This page covers its own: blocks of frames, leaf first, each
closed by a count, as DTrace and bcc print them. Folded lines keep their names.
Prints _root;...;leaf count_ for each distinct stack, sorted, for
*flamegraph*(1). Sums are exact, so collapsing in parts and merging the results
gives the same bytes as collapsing the whole.

A frame loses a final _+0x1f_ or _+31_, and its argument list. A Java name, which
is one that holds both _/_ and _;_, loses its leading _L_ and is split at each
_->_, with \_[i] after the inlined calls. SystemTap's frames, as sample-bt prints
them, are named as *collapse-stap*(1) names them.

A banner is known by what it says, or by standing unindented at the top with a
blank line and no count after it. Frames with no count after them, and negative
counts, are skipped and reported.

## DTrace

Two stacks in one key make one stack, with the later one as the root. Keys that
follow the stack, as in _@[ustack(), execname]_, are its roots; a key that comes
before it is its leaf. A number is a key when its stack comes straight after it,
with no blank line. A 64-bit one passes for a value between two stacks, or if it
is the only one and no more than the next value. *quantize*() and *lquantize*() weigh the sum of
their buckets.

## bcc and libbpf-tools

The multi-line output of *profile*, *offcputime*, *offwaketime*, *wakeuptime*
and *stackcount* folds to what the same tool prints with *-f*, with names cut as
above. Of *memleak*'s reports, the last in each file is folded, by bytes.

The index, address and module that libbpf-tools print around a frame go, and one
with no symbol is _[unknown]_. They leave C++ and Rust names mangled: see
*--demangle*.

# INPUT

*--input-format* _NAME_, *--metric* _NAME_, *--countname* _UNIT_, *--time* _START_,_END_, *--by-thread*, *--state* _LIST_
	Choose the format, what to weigh and in what unit, and which time and threads
	count. See *flamekit*(7). The options of *collapse-perf*(1) and
	*collapse-bpftrace*(1) apply to their input.

# SHAPING

*--where* _KEY_=_RE_, *--group-by* _KEY_, *--demangle*, *--tidy*, *--focus* _RE_, *--ignore* _RE_, *--root-at* _RE_, *--hide* _RE_,
*--rename* _RE_=_TEXT_, *--collapse-recursion*, *--max-depth* _N_
	Narrow and simplify the profile. See *flamekit*(7).

# GENERAL

*--compat*
	Name the frames of blocks as stackcollapse.pl does, faults included. The name
	*stackcollapse.pl* implies it.

*--threads* _N_
	Use at most _N_ threads. The default is one for each CPU. The output does
	not depend on it.

*--help*, *--help-all*, *--version*
	Show a summary of the main options, one of all, or the version.

# EXIT STATUS

0 on success, also when the input holds only banners and messages; 1 on a read
or write error, or when the input holds text but no stack; 2 on a usage error.

# EXAMPLES

DTrace and bcc:

```
dtrace -n 'profile-97 { @[ustack(), execname] = count(); } tick-30s { exit(0); }' |
	collapse-generic | flamegraph > cpu.svg
offcputime 30 | collapse-generic | flamegraph --colors io --countname us > off.svg
```

The sum of a fleet's profiles:

```
collapse-generic host*.folded.gz | flamegraph > fleet.svg
```

Each machine folds its own recording, and only the folded stacks travel. With
pipefail, one that is down or has no recording fails the whole:

```
set -o pipefail
parallel --nonall --ssh 'ssh -C' --sshloginfile hosts collapse-perf perf.data |
	collapse-generic > fleet.folded
```

One large text in parts, each cut at the blank line that ends a sample. Add
*--sshloginfile* to spread the parts over machines:

```
parallel --pipe --recend '\\n\\n' --block 100M collapse-perf < big.perf |
	collapse-generic > big.folded
```

Each part chooses its event or map by itself, so where there are several, give
*--event-filter* or *--map*. Cut bpftrace's text with *--recend '\\n'*
*--recstart '@'*, and DTrace's only if its keys hold one stack.

# SEE ALSO

*flamekit*(7), *flamegraph*(1), *collapse-stap*(1), *parallel*(1)
