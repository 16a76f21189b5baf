flamegraph(1)

# NAME

flamegraph - draw a profile as an interactive flame graph

# SYNOPSIS

*flamegraph* [_OPTION_]... [_FILE_]... > graph.svg

*flamegraph* [_OPTION_]... [_FILE_]... *-o* graph.html

# DESCRIPTION

*flamegraph* reads a profile from the files, or from standard input, and draws it
as one self-contained SVG, as an HTML page, or on the terminal. The input is
folded stacks or a profiler's own file, such as perf.data; *flamekit*(7) covers
the formats. It takes every option of flamegraph.pl, and is also installed under
that name.

Each line of folded input holds a stack, root first, and a count:

```
main;parse;lex 250
```

A count is an integer, a decimal or in exponent form. Lines need not be sorted
or distinct, and may be compressed. Lines without a count are skipped
and reported.

When every line has two counts, as *difffolded*(1) prints them, the graph is
_differential_: the second count sets the widths, and the change sets the
colours, red for growth and blue for shrinkage. Where the first is likely the end
of a name, as in _nginx, 812 700_, a note says so; *--input-format folded* then
reads one count.

A name may end in a mark, which is hidden and only guides some palettes:
*\_[k]* kernel, *\_[i]* inlined, *\_[j]* JIT, *\_[w]* waker. Frames named *-* and
*--* are separators, drawn in grey.

# OPTIONS

Those of flamegraph.pl may be abbreviated. *flamekit*(7) gives the other
spellings.

## Output

*-o*, *--output* _FILE_
	Write _FILE_, of the kind that its suffix says: _.svg_, _.html_, _.folded_,
	_.speedscope.json_, or _.pb_ or _.pprof_ for pprof; gzipped if _.gz_ follows.
	_.png_, _.zst_ and the like are refused; any other gets an SVG, unless it holds
	a profile. The file is replaced
	whole, keeps its owner and mode, and is never an input. Another user's symlink
	in a folder such as _/tmp_ is not followed. _/dev/stdout_ is the stream.
	See also *CONVERTING*.

*--format* _NAME_
	Write *svg*, *html*, *folded*, *pprof* or *speedscope*, whatever the suffix.

*--html*
	Instead of an SVG, write one self-contained page that holds the whole
	profile, with a table, a timeline and every metric. Press *?* in it for the
	keys; viewer.md, in flamekit's documentation, describes it.

	*--inverted*, *--reverse*, *--flamechart*, *--sort*, *--diff-total*, *--dark*
	and *--metric* choose the first view. *--countname*, *--factor* and *--total*
	apply to the first metric alone. *--time* and shaping apply before the page is
	written. In its Difference view, only a *--color-rule* overrides the colour of
	change. *?* shows the *--notes*. *--width*, *--minwidth*, *--fluid*,
	*--fontwidth* and *--nameattr* have no effect, and the default font and
	background are the page's own.

*--top* _N_
	Instead of a graph, print a table of the _N_ functions with the most weight
	of their own. _total_ adds what they call, counting recursion once. For
	differential input, _change_ is that of _self_, or with *--diff-total* that
	of _total_.

*--by* self|total|change
	The order of that table, and at first of the one in *--terminal*. By
	_change_, rises and falls rank by their size, functions that are _new_ or
	_gone_ say so, and *--top* leaves out those that did not change.

*--tree*
	Instead of a graph, print the call tree with the heaviest first: each line
	has a frame's share, for differential input the change in that, and its
	indented name. Frames under 0.5% are left out, unless *--minwidth* says
	otherwise. With *--reverse* it lists each function's callers. With *--top*
	_N_ it has only the _N_ heaviest lines. A call with 90% of its caller's weight
	then shares its line, as in _a > b > (7 more) > c (41.20%)_.

*--annotate* _RE_
	Instead of a graph, print the source of each function that matches, with
	the columns of *--top* beside its lines. An inlined call counts on the line
	that makes it: in _total_ alone where it is a frame, else in _self_ too. A
	file that is missing, or newer than the binary (without one, than the
	profile), gives only line numbers. A note says when a sample may belong to
	the instruction before.

*--asm*
	Add the instructions, for x86-64 and arm64, to *--annotate* or *--terminal*.
	It needs Capstone and the binary that ran, but no debug information.

*--source*
	Put the sampled functions' lines in the page, and list their files.
	Otherwise a page holds no source text. It never holds machine code.

*--source-dir* _DIR_
	Look for _/a/b/c.h_ also as _DIR/a/b/c.h_, _DIR/b/c.h_ and _DIR/c.h_, and for
	Java's _a.B.f_ as _DIR/a/B.java_. It may be repeated. Since a profile can
	name any path, only regular files are read: those within such a folder or the
	working one, and those that a local binary's debug information names.

*--terminal*
	Explore the graph on the terminal; the input may still be standard input.
	*--inverted*, *--reverse* and *--diff-total* choose the first view. It needs
	ncursesw. See *IN THE TERMINAL*.

## Input

*--input-format* _NAME_, *--metric* _NAME_, *--time* _START_,_END_, *--by-thread*, *--state* _LIST_
	Choose the format, what to weigh, and which time and threads count. See
	*flamekit*(7). The options of *collapse-perf*(1) and *collapse-bpftrace*(1)
	apply to their input.

## Words

*--title* _TEXT_
	The heading. The default is "Flame Graph", "Icicle Graph" or "Flame Chart".

*--subtitle* _TEXT_
	A second heading.

*--countname* _TEXT_
	What the counts measure. The default is the unit of the capture, with times
	and bytes shown as *--human* shows them. For folded input, and with
	*--factor*, it is "samples". A unit of time or size converts such counts, as
	*flamekit*(7) says.

*--nametype* _TEXT_
	What the names are, shown on hover. The default is "Function:".

*--factor* _NUMBER_
	Multiply the counts that are shown. Widths and percentages do not change.

*--human*
	Show counts to three digits in a fitting unit: "1.25 s" when *--countname*
	is a unit of time, "4.50 MiB" when it is one of size, and otherwise "1.25M samples".

*--notes* _TEXT_
	Put a comment in the file.

*--nameattr* _FILE_
	Give frames links, titles and other attributes. See *NAME ATTRIBUTES*.

*--encoding* _NAME_
	Accepted and ignored. The output is always UTF-8.

Text in options stays text: *<* and *&* need no escaping, and an entity such as
*&amp;* is not escaped again. Bytes that XML cannot hold become U+FFFD.

## Layout

*--width* _PIXELS_
	The width of the image. The default is 1200.

*--fluid*
	Make the graph as wide as the browser's window. *--width* still decides
	which frames are too narrow to be in the file.

*--height* _PIXELS_
	The height of a frame. The default is 16, or 18 with *--html*.

*--minwidth* _PIXELS_|_PERCENT_*%*
	Leave out narrower frames. The default is 0.1 pixels; 0 keeps all.

*--total* _COUNT_
	The count that the whole width stands for, to leave room for time that has
	no stack or to draw several graphs to one scale. It is ignored if the input
	holds more.

*--inverted*
	Draw an icicle graph, with the root at the top.

*--reverse*
	Merge stacks from the leaf, to show who calls each function.

*--flamechart*
	Keep the input's order, and merge only neighbours. In an SVG widths are still
	weights; the page draws input that has times on a clock, with a lane for each
	thread.

*--sort* *name*|*width*
	Order the children of each frame by name (the default), or widest first.
	*--flamechart* rules out the latter.

*--truncate* *right*|*left*|*smart*
	Which end of a long label is cut. *smart* first drops the return type, the
	package and any arguments, and then the class. The default is *right*, as in
	flamegraph.pl, or *smart* with *--html*.

*--fonttype* _FONTS_
	The font, or several with commas between them. The default is Verdana.

*--fontsize* _PIXELS_
	The default is 12.

*--fontwidth* _RATIO_
	The width of an average character relative to the font size, which decides
	where labels are cut. The default is 0.59.

## Colours

*--colors* _PALETTE_
	See *PALETTES*. The default is *hot*, which also stands in, with a warning,
	for an unknown palette. With *--hot-cold* it is *hotcold*.

*--color-rule* _PATTERN_*=*_COLOR_
	Colour the frames whose name, with its mark, matches a PCRE2 pattern. It may
	be repeated, and the first rule that matches wins. Rules come before the
	palette, palette.map and differential colours.

*--bgcolors* *yellow*|*blue*|*green*|*grey*|*#*_rrggbb_
	A gradient or a flat colour for the background. The default suits the
	palette.

*--dark*
	Light text on a dark background.

*--search-color* _COLOR_
	The colour of the frames that a search matches. The default is magenta.

*--hash*
	Vary the shade by the first and last letters of the name, so that similar
	names look alike. By default it varies by the whole name.

*--random*
	Vary the shade at random. Without this option, the same input always gives
	the same bytes.

*--cp*
	Keep colours consistent between graphs. See *FILES*.

A _COLOR_ is spelled as in CSS: *#ff8800*, *rgb(255,136,0)* or *orange*. A
name is left to the browser, which draws one that it does not know in black.

## Differential graphs

*--diff-total*
	Colour each frame by the change in its whole subtree, not only in its own
	count, and give that change in its title. Frames that vanished are drawn
	too, pale with a dashed outline, where they were and as wide as they were.
	Their ancestors widen to hold them; titles keep the true counts.

*--negate*
	Swap red and blue, and the sign of each change.

## Shaping

*--where* _KEY_=_RE_, *--group-by* _KEY_, *--demangle*, *--tidy*, *--focus* _RE_, *--ignore* _RE_, *--root-at* _RE_, *--hide* _RE_, *--rename* _RE_=_TEXT_, *--collapse-recursion*, *--max-depth* _N_
	Narrow and simplify the profile before it is drawn, and before *--reverse*
	turns it round. See *flamekit*(7).

## General

*--threads* _N_
	Use at most _N_ threads. The default is one for each CPU. The output is the
	same for any number.

*--help*, *--help-all*, *--version*
	Show a summary of the main options, one of all, or the version.

# PALETTES

*hot*, *mem*, *io*
	Warm colours for CPU time, green for memory, blue for waiting.

*red*, *green*, *blue*, *aqua*, *yellow*, *purple*, *orange*
	Shades of one colour. *wakeup* is aqua on a blue background.

*hotcold*
	For *--hot-cold*: warm on the CPU, and blue for frames marked
	*\_[o]*, which are off it. *[preempted]* is aqua. Only this palette hides
	that mark.

*chain*
	Blue for a blocked stack, and aqua for its wakers above a *--* frame.

The palettes for languages draw the kernel (*\_[k]*) in orange, and other native
code in red:

[[ *palette*
:[ *green*
:[ *aqua*
:[ *yellow*
|  *java*
:  Java
:  inlined
:  C++ code
|  *js*
:  JavaScript
:  built-in
:  C++ code
|  *perl*
:  Perl
:  none
:  C++ code
|  *python*
:  the program
:  installed packages
:  standard library
|  *rust*
:  crates
:  inlined
:  std, core, alloc

# IN THE BROWSER

[[ Hover
:[ Show a frame's name, count and share.
|[ Click
:[ Zoom to a frame. Use Ctrl-click if it is a link.
|[ Ctrl-F, F3
:[ Search for a whole name, or else a JavaScript regular expression, or else a text.
|[ Ctrl-I
:[ Ignore case, or heed it again.
|[ Escape
:[ Reset the zoom, and then clear the search.

The matched share counts each sample once, however many of its frames match. The
share of the zoom counts matches in the zoomed frame and past it. It says "at
least" when frames that *--minwidth* left out could add to it, and how much they
hold. A mark matches only a pattern that spells it, such as \_\\[k\\]. In a
picture larger than the window, the controls and the details stay in sight.

The address keeps the state, so a view can be sent as a link: *?s=*_PATTERN_ is
the search, *ic=1* ignores case, and *x=* and *y=* name the zoomed frame.

# IN THE TERMINAL

[[ arrows, h j k l
:[ Move. Away from the root they follow the widest child, and zoom if it is too narrow.
|[ PgUp, PgDn, Home, End
:[ Move by a page, to the root, or to the top of the widest tower.
|[ Enter, Backspace
:[ Zoom in, and out a step.
|[ Escape
:[ End the search, or else zoom all the way out.
|[ /
:[ Search for a whole name, or else a PCRE2 pattern, or else a text. A capital makes case matter.
|[ n, N
:[ Go to the next and the previous match, the heaviest first.
|[ r
:[ Reverse: functions by their own weight, with their callers above.
|[ i
:[ Turn the graph upside down.
|[ t
:[ Show the table of functions, which a search narrows. There s sorts, Enter finds the function in the graph, and r shows its callers.
|[ a
:[ Show the function's source.
|[ d
:[ In a diff, colour by the change of each frame alone, or with its callees and the frames that vanished.
|[ ?, q
:[ Help, and quit.

Long names are shortened as by *--truncate smart*. It uses 256 colours or 8, as
*TERM* allows, and none if *NO\_COLOR* is set. It follows a resize, and puts the
terminal back however it ends, short of SIGKILL.

# CONVERTING

In both of these formats a name keeps its bytes and its mark, so folded stacks
return byte for byte.

## pprof

The file is gzipped, unless its name ends in _.pb_. It has every metric of the
input, with the chosen one as its default, and its files, lines and labels. A copy
of a pprof file also keeps addresses, mappings, negative values and the period.
*--countname ns* gives folded input a unit.

A differential profile is written as *pprof -diff_base* has it: the weights before
are negated, and labelled _pprof::base_.

pprof holds only whole numbers, so fractions of a time become nanoseconds. These
come with a warning:

- Other fractions become thousandths or the like, in a unit such as _count/1000_,
  which flamekit reads back as fractions.
- What is finer than a nanosecond, or than nine decimals, is rounded.
- A weight past 2^63 - 1 becomes several samples, and pprof's own sums overflow.

## speedscope

Input with threads or times gives a sampled profile for each thread, the heaviest
first, in order of time and without pauses. A differential profile gives _before_
and _after_, which are read back as two metrics. Any other gives one, sorted, or
with *--flamechart* in the input's order.

A frame without a file has its module there. A byte that is not UTF-8 is written
as one of \\udc80 to \\udcff, as Python does. speedscope itself rounds weights past
2^53.

# NAME ATTRIBUTES

Each line of the *--nameattr* file holds a frame's name, with its mark if it has
one, and then _key_*=*_value_ fields, all parted by tabs.

[[ *title*
:[ Replaces the text shown on hover.
|[ *href*
:[ Makes the frame a link.
|[ *target*
:[ Where the link opens. The default is \_top.
|[ *id*, *class*
:[ Set on the frame's element.
|[ *g_extra*
:[ More attributes for that element, as name="value" pairs.
|[ *a_extra*
:[ The same, but used only with *href*.

# FILES

_palette.map_
	With *--cp*, colours are taken from this file in the current folder, and new
	names are added to it. Each line is _NAME_*->*_COLOR_. The file is replaced
	atomically, so a run that is killed leaves the old one whole. A line with no
	valid colour is dropped with a warning; one with no arrow is an error.

# EXIT STATUS

0 on success. 1 if reading or writing fails, if the counts overflow, or if the
input was damaged and only its whole samples were drawn. 2 on a usage
error, or when the input holds no stack; the SVG then shows an error message.

# EXAMPLES

Draw a recording:

```
flamegraph perf.data -o cpu.svg
perf script | collapse-perf | flamegraph --title 'Checkout' > cpu.svg
```

Keep every frame and the timeline, in one file to attach to a ticket:

```
flamegraph --title 'Checkout' app.jfr -o app.html
```

Fill the window, heaviest first, keeping the methods of long Java names:

```
flamegraph --fluid --sort width --truncate smart --colors java \\
	app.folded > app.svg
```

Match a dark page, and pick out the locks:

```
flamegraph --dark --search-color cyan --color-rule 'mutex|futex=#4488ff' \\
	app.folded > app.svg
```

Tell your own code from its libraries:

```
flamegraph --colors rust server.folded > server.svg
flamegraph --colors python job.folded > job.svg
```

Show time on and off the CPU together:

```
flamegraph --hot-cold perf.data -o both.svg
```

See which subtrees grew, shrank or vanished:

```
difffolded -n old.folded new.folded | flamegraph --diff-total > diff.svg
```

Draw only what happens below one function, with recursion merged:

```
flamegraph --root-at '^handle_request$' --collapse-recursion \\
	app.folded > request.svg
```

Put the ten heaviest functions in a CI log:

```
flamegraph --top 10 app.folded
```

# SEE ALSO

*collapse-perf*(1), *collapse-generic*(1), *difffolded*(1), *record*(1),
*flamekit*(7)
