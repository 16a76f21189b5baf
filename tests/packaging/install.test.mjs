// Each way of getting flamekit onto a machine runs the main job, outside the checkout.

import assert from "node:assert/strict";
import { test } from "node:test";
import { capture } from "../support/captures.mjs";
import { bash, folderWith, stdoutOf } from "../support/shell.mjs";

const skip =
	((process.env.SANITIZED || process.env.EMULATED) && "these make builds of their own") ||
	(bash("git rev-parse HEAD").status !== 0 && "this is not a git checkout");

// Nothing of the build under test, or of the make that runs it, may leak in.
const env = {
	PATH: "/usr/bin:/bin:/usr/sbin",
	CHECKOUT: process.cwd(),
	BUILD: undefined,
	MAKEFLAGS: "",
	CFLAGS: "-O0", // For every make alike, since changed flags rebuild.
};

test("installing", { skip }, async (t) => {
	const cwd = folderWith(t, { in: capture("perf", [{ frames: ["app", "work"], weight: 7 }]) });
	const run = (command) => stdoutOf(`set -eo pipefail; ${command}`, { cwd, env });
	const assertDraws = (bin) => {
		for (const line of [
			`${bin}/collapse-perf in | ${bin}/flamegraph`,
			`perl -w ${bin}/stackcollapse-perf.pl in | ${bin}/flamegraph.pl`,
		])
			assert.match(run(line), /<title>work \(7 samples, 100.00%\)/);
	};

	// All is built from the tarball of a fresh clone, which shows that both are whole.
	run(`git clone -q "file://$CHECKOUT" clone; make -s -C clone dist
		mkdir source; tar -xzf clone/build/*.tar.gz -C source --strip-components 1; rm -rf clone; cd source
		make -s -j"$(nproc)" deb static
		make -s install PREFIX="$PWD/../my prefix"
		make -s install uninstall PREFIX=/usr DESTDIR="$PWD/../undone"`);

	await t.test("where it was built", () => assertDraws("source/build/bin"));

	run("mv source/build/*.deb .; mv source/build/static/bin static; rm -rf source");

	await t.test("installed, with the source gone", () => assertDraws("'./my prefix/bin'"));

	await t.test("every command has a man page and completion", () => {
		for (const name of run("ls 'my prefix/bin' | grep -v '\\.pl$'").trim().split("\n"))
			run(`test -s 'my prefix/share/man/man1/${name}.1'`);
		assert.equal(
			run(`source 'my prefix/share/bash-completion/completions/collapse-perf'
				_flamekit static/collapse-perf --ker ''; echo "\${COMPREPLY[@]}"`),
			"--kernel\n",
		);
	});

	await t.test("uninstall leaves no file", () => assert.equal(run("find undone ! -type d"), ""));

	await t.test("from the Debian package", () => {
		assert.match(run("dpkg-deb --field ./*.deb Depends"), /libc6.*zlib1g/);
		run("dpkg-deb --extract ./*.deb package");
		assertDraws("package/usr/bin");
	});

	await t.test("static binaries need no library", () => {
		assert.doesNotMatch(run("readelf -l static/collapse-* static/flamegraph"), /INTERP/);
		assertDraws("static");
	});

	const mayRecord = bash("chroot / perf record --no-bpf-event -e cpu-clock -o /dev/null true").status === 0;

	await t.test("a static record, alone in an empty root, profiles a program", { skip: !mayRecord && "it takes root" }, () => {
		const program = "void spin(void) { for (volatile long i = 0; i < 100000000; i++); } int main() { spin(); }";

		run(`mkdir root; cp static/record root; echo '${program}' | cc -static -xc - -o root/app`);
		assert.match(run("chroot root /record /app 2>/dev/null"), /^app;_start;.*;main;spin \d+$/m);
	});
});
