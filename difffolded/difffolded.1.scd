difffolded(1)

# NAME

difffolded - join two profiles for a differential flame graph

# SYNOPSIS

*difffolded* [_OPTION_]... _BEFORE_ _AFTER_

*difffolded.pl* [_OPTION_]... _BEFORE_ _AFTER_

# DESCRIPTION

Prints _stack before after_ for each stack in either file, sorted by stack.
*flamegraph*(1) draws that with the widths of _AFTER_, growth in red and
shrinkage in blue. Either file may be *-* for standard input, and may be
gzipped. Each may be in any format: see *flamekit*(7), also for the options of
the formats. Lines with no count are left out and reported.

# OPTIONS

*-n*, *--normalize*
	Scale the counts of _BEFORE_ so that they add up to those of _AFTER_, for
	runs of different length or load. Each result is cut to a whole number. The
	totals are those of the whole files, whatever shaping drops.

*-s*, *--strip-hex*
	Write every hex number such as _0x7f3a_ as _0x..._, so that stacks still
	match when addresses have moved. *-ns* gives both options.

*--input-format* _NAME_, *--metric* _NAME_, *--by-thread*, *--state* _LIST_
	Choose the format, what to weigh, whether threads stay apart, and which of a
	dump's threads count. See *flamekit*(7).

*--demangle*, *--focus* _RE_, *--ignore* _RE_, *--root-at* _RE_, *--hide* _RE_,
*--rename* _RE_=_TEXT_, *--collapse-recursion*, *--max-depth* _N_
	Narrow and simplify both profiles. See *flamekit*(7).

*--threads* _N_
	Use at most _N_ threads. The default is one for each CPU.

*--help*, *--version*
	Show a summary of the options, or the version.

# EXIT STATUS

0 on success; 1 on a read or write error, or when a file holds text but no
stack; 2 on a usage error.

# EXAMPLES

```
difffolded before.folded after.folded | flamegraph > diff.svg
```

Runs of different length, with numbered threads merged, coloured by the change
in each whole subtree:

```
difffolded -n --rename 'worker-[0-9]+=worker' before.folded after.folded |
	flamegraph --diff-total > diff.svg
```

# SEE ALSO

*flamekit*(7), *flamegraph*(1)
