// What -o must not harm: a stream, an input, another user's file, the folder round it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";

const STACKS = "a;b 100\n";
const WRITE = "flamegraph in --format folded -o";
const NOBODY = 65534;
const asRoot = { skip: process.getuid() !== 0 && "only root can act for another user" };
const withMounts = { skip: bash("unshare --mount true").status !== 0 && "this machine forbids namespaces" };

const inFolder = (t, script) => stdoutOf(script, { cwd: folderWith(t, { in: STACKS, old: "old\n" }) });

test("a stream that is named is written where it stands", (t) => {
	for (const [name, fd] of [["/dev/stdout", 1], ["/dev/stderr", 2], ["/dev/fd/7", 7], ["link", 7]])
		for (const opening of [">", ">>"]) {
			const job = `{ echo first >&${fd}; ${WRITE} ${name}; echo last >&${fd}; } ${fd}${opening}log`;

			assert.equal(inFolder(t, `ln -s /proc/self/fd/7 link; ${job}; cat log`), `first\n${STACKS}last\n`);
		}
	assert.equal(inFolder(t, `${WRITE} /dev/stdout | cat`), STACKS);
	assert.equal(inFolder(t, `{ ${WRITE} /proc/$$/fd/7 7>&-; } 7>>old; cat old`), `old\n${STACKS}`);
});

test("a capture that stands where the output's name was forgotten is kept", (t) => {
	const captures = "flamegraph in --format pprof | tee 1.cap >2.cap";

	assert.match(inFolder(t, `${captures}; flamegraph -o *.cap 2>&1; echo $?; cmp *.cap`), /would replace '1.cap', which is a pprof[^]*\n2\n$/);
	assert.match(inFolder(t, `${captures}; mv 1.cap capture; flamegraph in -o capture 2>&1; cmp capture 2.cap`), /would replace/);
	assert.match(inFolder(t, "flamegraph in -o a.out && flamegraph in -o a.out && cat a.out"), /<svg/);
});

test("a compression that we cannot write is refused", (t) => {
	for (const name of ["a.folded.zst", "a.pb.XZ", "a.svgz"])
		assert.match(inFolder(t, `flamegraph in -o ${name} 2>&1; echo $?; ls`), /end the name in .gz[^]*\n2\nin\nold\n$/);
});

test("no input is replaced, by any of its names", (t) => {
	for (const words of ["in -o in", "-o in <in", "- -o link <in", "link -o hard", "--nameattr in -o in old"]) {
		const script = `ln -s in link; ln in hard; flamegraph --format folded ${words} 2>&1; echo $?; cat in`;

		assert.match(inFolder(t, script), /would replace the input[^]*\n2\na;b 100\n$/, words);
	}
});

test("a link leads to its file, even to one that is not there yet", (t) => {
	const script = `mkdir sub; ln -s ../new sub/link; ln -s sub/link link; ${WRITE} link; cat new; readlink link`;

	assert.equal(inFolder(t, script), `${STACKS}sub/link\n`);
	assert.match(inFolder(t, `ln -s loop loop; ! ${WRITE} loop 2>&1`), /cannot write loop/);
});

test("a run that is killed while it writes leaves nothing behind", (t) => {
	for (const signal of ["TERM", "KILL"]) {
		// The output is open by the time that the attributes are read.
		const script = `mkfifo slow; flamegraph in --nameattr slow -o old & exec 7>slow; kill -${signal} $!; wait`;

		assert.equal(inFolder(t, `${script}; ls -A; cat old`), "in\nold\nslow\nold\n");
	}
});

test("a file is replaced without /proc too", withMounts, (t) => {
	const script = `chmod 640 old; unshare --mount sh -c 'mount -t tmpfs none /proc/$$/fd && exec ${WRITE} old'`;

	assert.equal(inFolder(t, `${script}; ls -A; stat -c %a old; cat old`), `in\nold\n640\n${STACKS}`);
});

test("another user's file stays theirs", asRoot, (t) => {
	const script = `chown ${NOBODY}:${NOBODY} old; chmod 640 old; ${WRITE} old; stat -c '%u %g %a' old; cat old`;

	assert.equal(inFolder(t, script), `${NOBODY} ${NOBODY} 640\n${STACKS}`);
});

test("another user's link in a shared folder is not followed", asRoot, (t) => {
	const plant = `mkdir -m 1777 shared; ln -s ../old shared/link; chown -h ${NOBODY} shared/link; ln -s shared/link mine`;

	for (const name of ["shared/link", "mine"])
		assert.equal(
			inFolder(t, `${plant}; ${WRITE} ${name} 2>&1; cat old`),
			`flamegraph: cannot write ${name} (Permission denied)\nold\n`,
		);
});
