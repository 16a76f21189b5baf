// The JDK's own dumps of a program whose threads halt in known places.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith, stdoutOf } from "../support/shell.mjs";
import { folded, lacking, started, weightOf, workload } from "./stuck.mjs";

const RESTING = /Stuck\$Rester\.run;Stuck\.rest;java\.util\.concurrent\.locks\.LockSupport\.park;[^;]*\.park$/;

test("a JVM with a deadlock", { skip: lacking("javac", "jstack", "jcmd") }, async (t) => {
	const folder = folderWith(t);

	stdoutOf(`javac -d ${folder} '${workload("Stuck.java")}'`);

	const pid = await started(t, "java", "-cp", folder, "Stuck");

	for (const command of ["jstack -l $PID", "jcmd $PID Thread.print -e"]) {
		await t.test(command, () => {
			const dump = stdoutOf(command, { env: { PID: pid } });

			assert.equal(weightOf(folded(dump)), dump.match(/ nid=/g).length);
			assert.equal(weightOf(folded(dump + dump), RESTING), 6);
			assert.equal(weightOf(folded(dump, "--by-thread"), /^say "hi": bye;Stuck\$Rester/), 1);
			assert.equal(
				folded(dump, "--by-thread --state blocked"),
				"left;Stuck$Taker.run;Stuck.take 1\nright;Stuck$Taker.run;Stuck.take 1\n",
			);
		});
	}

	const skip = !stdoutOf(`jcmd ${pid} help`).includes("Thread.dump_to_file") && "this JDK is older than 21";

	await t.test("jcmd $PID Thread.dump_to_file", { skip }, () => {
		for (const format of ["plain", "json"]) {
			stdoutOf(`jcmd ${pid} Thread.dump_to_file -format=${format} ${folder}/${format}`);

			const stacks = stdoutOf(`collapse-generic ${folder}/${format}`);

			assert.equal(weightOf(stacks, RESTING), 3);
			assert.equal(weightOf(stacks, /^Stuck\$Taker\.run;Stuck\.take$/), 2);
		}
	});
});
