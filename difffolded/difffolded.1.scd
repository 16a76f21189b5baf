difffolded(1)

# NAME

difffolded - compare two profiles, for a graph or for a verdict

# SYNOPSIS

*difffolded* [_OPTION_]... _BEFORE_ _AFTER_

*difffolded.pl* [_OPTION_]... _BEFORE_ _AFTER_

# DESCRIPTION

Prints _stack before after_ for each stack in either file, sorted by stack.
*flamegraph*(1) draws that with the widths of _AFTER_, growth in red and
shrinkage in blue. Either file may be *-* for standard input, and may be
in any format of *flamekit*(7). Lines with no count are left out and reported.

Either may also be a folder with a file for each run, such as *record --repeat*
makes. Its hidden files are ignored, and the runs are summed. A warning says when
less than a fifth of the weight is in stacks that both sides have.

With *--report* or *--fail-above* it prints a verdict instead: what has changed
by more than the runs differ among themselves. That takes about five runs a side.
comparing.md, in flamekit's documentation, has the method and a recipe for CI.

# OPTIONS

*-n*, *--normalize*
	Scale the counts of _BEFORE_ so that they add up to those of _AFTER_, for
	runs of different length or load. Results keep the decimals that hold the sum
	within 1%. Folded counts are cut to whole numbers, as Perl's are, unless
	*--countname* gives them a unit. The totals are those of the whole files, whatever
	shaping drops. A verdict scales every run to the same total.

*-s*, *--strip-hex*
	Write every hex number such as _0x7f3a_ as _0x..._, so that stacks still
	match when addresses have moved. *-ns* gives both options.

*--before* _START_,_END_, *--after* _START_,_END_
	*--time* for one side. With both, one input can be both sides.

*--report* text|markdown|json
	List the functions that surely changed: before, after, the change with its
	interval, and the path that leads there. The first explains the most, and the
	callers above it are left out. Text and Markdown stop at 20. Implies *--tidy*.

*--fail-above* _PERCENT_
	Exit with 3 if a function, or the whole, has surely grown by more than that
	share of the whole before. Implies *--report text* unless another is given.

*--input-format* _NAME_, *--metric* _NAME_, *--countname* _UNIT_, *--time* _START_,_END_, *--by-thread*, *--state* _LIST_
	Choose the format, what to weigh and in what unit, and which time and threads
	count. See *flamekit*(7). The options of *collapse-perf*(1) and
	*collapse-bpftrace*(1) apply to their input.

*--where* _KEY_=_RE_, *--group-by* _KEY_, *--demangle*, *--tidy*, *--focus* _RE_, *--ignore* _RE_, *--root-at* _RE_, *--hide* _RE_,
*--rename* _RE_=_TEXT_, *--collapse-recursion*, *--max-depth* _N_
	Narrow and simplify both profiles. See *flamekit*(7). Here *--tidy* also
	follows a program that has been renamed, and says so.

*--threads* _N_
	Use at most _N_ threads. The default is one for each CPU.

*--help*, *--help-all*, *--version*
	Show a summary of the main options, one of all, or the version.

# JSON

_fails_
	Whether the exit status is 3.

_limit_, _shares_, _runs_, _unit_
	*--fail-above* or null; *-n*; the number of runs _before_ and _after_; what
	the weights count, or null.

_noise_
	Where it is taken from: "runs", "sampling" (one run a side) or "unknown".

_undecided_, _could\_miss_, _left\_out_
	Whether there is no verdict; the growth that the noise could hide, in
	percent; the odd runs' paths.

_whole_, _changes_
	The whole, and an array of functions. Each has _before_ and _after_, the mean
	weights of a run; _change_ and its _interval_, in percent of the whole before;
	and _fails_. The whole also has _changed_, which is false within the noise.

A function also has _function_, its name; _weight_, which is "self" or "total";
_part\_of_, the caller whose change this is part of, or null; _path_, from the
root; and _by\_path_, the percentage of the change that came that way.

# EXIT STATUS

0 on success; 1 on a read or write error, or for runs too unlike each other;
2 on a usage error; 3 for a regression above *--fail-above*. That option
gives 1 where the noise is unknown or too great for a verdict.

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

*flamekit*(7), *flamegraph*(1), *record*(1)
