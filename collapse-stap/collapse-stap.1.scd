collapse-stap(1)

# NAME

collapse-stap - fold SystemTap's backtraces into one line for each stack

# SYNOPSIS

*collapse-stap* [_OPTION_]... [_FILE_]...

*stackcollapse-stap.pl* [_OPTION_]... [_FILE_]...

# DESCRIPTION

Reads what a SystemTap script prints, from the files or from standard input:
one or more backtraces, leaf first, and then a count alone on a line. Prints
_root;...;leaf count_ for each distinct stack, sorted, for *flamegraph*(1).

Every printer's form is read: *print_backtrace*(), *print_syms*() and
*print_stack*(), and their user, _sprint_, _brief_ and _fileline_ variants.
C++ and Rust symbols are demangled as perf does it, with no argument list or
hash. Some lines, and the frames that they give:

```
0x4011a5 : work+0xc/0x40 at app.c:9 [/opt/app]   work
_ZNK4shop4Cart5totalEv+0x11 [app] (inexact)      shop::Cart::total
0x4011a5 [/opt/app+0x11a5/0x9000]                [app]
0x4011a5 : 0x4011a5                              0x4011a5
nginx (812)                                      nginx
@/srv/init.lua:12                                @/srv/init.lua:12
```

Any other line is a frame too, so a label printed after the backtrace becomes
the root. So does an unindented number right above an indented count. A line of
several addresses, as *backtrace*() gives, is a frame for each.

Lines that start with _WARNING:_, _ERROR:_ or _Pass N:_ are never frames, nor is
a shell prompt, an unindented sentence that ends in a full stop, or a
capitalised title at the top. Frames with no count after them, and negative
counts, are skipped and reported.

## An array that is never read

SystemTap prints such an array at its exit, as _name["KEY"]=VALUE_, so the
shortest profiling script needs no _probe end_:

```
stap -e 'global s; probe timer.profile { s[execname(), sprint_backtrace()]++ }'
```

The first array with a stack in its keys is folded, and the others are reported.
A key's plain parts are the roots, in their order, and the kernel's stack goes
on top. Statistics weigh their _@sum_.

# SHAPING

*--where* _KEY_=_RE_, *--group-by* _KEY_, *--demangle*, *--tidy*, *--focus* _RE_, *--ignore* _RE_, *--root-at* _RE_, *--hide* _RE_,
*--rename* _RE_=_TEXT_, *--collapse-recursion*, *--max-depth* _N_
	Narrow and simplify the profile. See *flamekit*(7).

# GENERAL

*--compat*
	Name frames as stackcollapse-stap.pl does: mangled, with argument lists, and
	cut at the last _+_. The name *stackcollapse-stap.pl* implies it.

*--threads* _N_
	Use at most _N_ threads. The default is one for each CPU. The output does
	not depend on it.

*--help*, *--version*
	Show a summary of the options, or the version.

# EXIT STATUS

0 on success, also when the input holds only messages; 1 on a read or write
error, or when the input holds text but no stack; 2 on a usage error.

# EXAMPLES

Where the kernel spends its time:

```
stap --all-modules -e 'global s
	probe timer.profile { s[backtrace()] <<< 1 }
	probe timer.s(30) { exit() }
	probe end { foreach (b in s) { print_syms(b); printf("\\t%d\\n", @count(s[b])) } }
' > out
collapse-stap out | flamegraph > kernel.svg
```

# SEE ALSO

*flamekit*(7), *flamegraph*(1), *record*(1), *stap*(1)
