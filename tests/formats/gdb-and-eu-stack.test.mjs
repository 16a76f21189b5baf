// What gdb and eu-stack print for a C++ program whose threads halt in known places.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith, stdoutOf } from "../support/shell.mjs";
import { folded, lacking, mayNotAttach, started, untilAsleep, weightOf, workload } from "./stuck.mjs";

const OWN_FRAMES = "--root-at '^work$' --hide 'pause|syscall_cancel|^\\['";
const QUEUE = "shop::Queue<unsigned long, void (*)(int)>::operator()";
const GDB = "gdb -nx -batch -iex 'set debuginfod enabled off' -p $PID";

const DUMPS = {
	"gdb's bt": [`${GDB} -ex 'thread apply all bt'`, "work;inlined"],
	"gdb's bt full": [`${GDB} -ex 'thread apply all bt full'`, "work;inlined"],
	"eu-stack": ["eu-stack -p $PID", "work"],
	"eu-stack, mangled": ["eu-stack -r -m -p $PID", "work"],
	"eu-stack, with everything": ["eu-stack -v -b -l -p $PID", "work;inlined"],
};

test("a C++ program", { skip: lacking("g++") || mayNotAttach }, async (t) => {
	const program = `${folderWith(t)}/stuck`;

	stdoutOf(`g++ -g -O0 -pthread -o ${program} '${workload("stuck.cpp")}'`);

	const pid = await started(t, program);

	for (const [name, [command, callers]] of Object.entries(DUMPS)) {
		await t.test(name, { skip: lacking(command.split(" ")[0]) }, async () => {
			await untilAsleep(pid);

			const dump = stdoutOf(command, { env: { PID: pid, DEBUGINFOD_URLS: "" } });

			assert.equal(weightOf(folded(dump)), 3);
			assert.equal(folded(dump, OWN_FRAMES), `${callers};${QUEUE};rest 2\n`);
		});
	}
});
