// record names the functions of JavaScript, Python and .NET programs, leaves nothing behind, and says what
// sees those of Ruby and PHP.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
	advised, background, folder, here, lineOn, needs, needsAll, pathOf, profile, profileBusy, profileOf, readOrEmpty,
	record, remarksOf, run, start, until, withFake,
} from "./harness.mjs";
import { asNobody, has, mostlyIn, needsPySpy, needsRoot, pidIn, withOnly, wrapped } from "./runtimes.mjs";

const SCRIPT = `function price(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i % 7; return sum; }
	function checkout() { globalThis.kept = price(1e6); }
	console.error("pid", process.pid, "runs");
	for (let i = 0; i < Number(process.argv[1]); i++) checkout();`;
const node = (rounds) => [process.execPath, "--no-turbo-inlining", "-e", SCRIPT, String(rounds)];
const hasMap = ({ stderr }) => fs.existsSync(`/tmp/perf-${pidIn(stderr)}.map`);

test("node: a command's functions, and no log or map", needs.sampling, async () => {
	const cwd = folder();

	fs.writeFileSync(join(cwd, "isolate-0x1-0-v8.log"), "the user's own");

	const stacks = profileOf(await run(["record", ...node(300)], { cwd }));

	mostlyIn(stacks, /checkout.*;JS:\W?price/);
	assert.deepEqual(fs.readdirSync(cwd), ["isolate-0x1-0-v8.log"]);
	assert.ok(!hasMap(stacks));
});

test("node: the cures for --native and for a wrapper work", needs.sampling, async () => {
	const native = await profile("--native", ...node(100));

	assert.doesNotMatch(native.text + native.stderr, /price|NODE_OPTIONS/);
	assert.match(native.stderr, /leave out --native/);

	const hidden = wrapped(["env", "--chdir", folder(), ...node(300)]);
	const cured = await profile(...advised(await profile(...hidden), /JIT/), ...hidden);

	mostlyIn(cured, /checkout.*;JS:\W?price/);
	assert.deepEqual(fs.readdirSync(hidden[3]), [], "a child's log is removed, wherever it is");
	assert.ok(!hasMap(cured));
});

test("node: a running one needs the flag", needs.sampling, async (t) => {
	const recording = async (...flags) => {
		const running = background(t, process.execPath, ...flags, ...node(1e9).slice(1));

		t.after(() => fs.rmSync(`/tmp/perf-${running.pid}.map`, { force: true }));
		await until(() => pidIn(running.seen.stderr), "it runs");
		return profileBusy(running.pid, "-p", running.pid).finally(() => running.child.kill());
	};
	const cured = await recording(/run node with (\S+)/.exec(lineOn(await recording(), /JIT/))[1]);

	mostlyIn(cured, /;JS:\W?price/);
	assert.equal(remarksOf(cured), "");
});

test("node: a kill leaves no log or map, and the log of --prof is kept", needs.sampling, async (t) => {
	const cwd = folder(), job = start(["record", ...node(1e9)], { cwd });

	await until(() => pidIn(job.seen.stderr), "it runs");
	t.after(() => process.kill(Number(pidIn(job.seen.stderr))));
	assert.ok(hasMap(job.seen));
	job.child.kill("SIGKILL");
	await until(() => !hasMap(job.seen), "the map is gone");
	assert.deepEqual(fs.readdirSync(cwd), []);

	profileOf(await run(["record", process.execPath, "--prof", ...node(10).slice(1)], { cwd }));
	assert.match(fs.readdirSync(cwd).join(), /^isolate-.*-v8\.log$/);
});

test("node: allocations stand on their JavaScript callers", needs.perf, async () => {
	const script = "function stock() { Buffer.allocUnsafeSlow(1e6); } function checkout() { stock(); } for (let i = 0; i < 200; i++) checkout();";
	const stacks = await profile("--mode", "memory", process.execPath, "-e", script);

	mostlyIn(stacks, /checkout.*;JS:\W?stock/);
	assert.doesNotMatch(stacks.stderr, /--call-graph/);
});

const PYTHON = `import sys, time
def price():
    sum(i % 7 for i in range(10000))
    return time.process_time()  # Here it often loses its CPU, and py-spy counts that time too.
def checkout():
    while price() < float(sys.argv[1]):
        pass
print("open", flush=True); checkout()`;
const python = (seconds, name = "python3") => [name, "-c", PYTHON, String(seconds)];
const executable = (name) =>
	spawnSync(name, ["-c", "import sys; print(sys.executable, end='')"], { encoding: "utf8" }).stdout;

test("Python: functions through py-spy, launched and running", needsAll(has("python3", "-V"), needsPySpy), async (t) => {
	const calls = /^python[\d.]*;<module>;checkout;price/;

	mostlyIn(await profile(...python(1)), calls);

	const running = background(t, ...python(1e6, executable("python3")));

	await until(() => running.seen.stdout.includes("open"), "it runs");
	mostlyIn(await profile("-p", running.pid, "-d", "2"), calls);
	if (needs.sampling.skip) return;

	const other = background(t, executable("python3"), "-c", "print('open', flush=True); input()");

	await until(() => other.seen.stdout.includes("open"), "it runs");
	assert.match(lineOn(await profileBusy(running.pid, "-p", `${running.pid},${other.pid}`), /interpreter/), /give one pid/);
});

test("Python: without py-spy, the one cure", needsAll(has("python3", "-V"), needs.sampling), async () => {
	const env = { ...withOnly("record", "perf"), PYTHONPERFSUPPORT: "0" };
	const { stderr } = profileOf(await run(["record", ...python(0.3, executable("python3"))], { env }));

	assert.match(lineOn({ stderr }, /^record:/), /install py-spy/);
});

test("Python: the cures for a wrapper and for an idle process", needsAll(has("python3", "-V"), needsPySpy, needs.perf), async () => {
	const hidden = wrapped(python(0.7, executable("python3")));

	mostlyIn(await profile(...advised(await profile(...hidden), /interpreter/), ...hidden), /checkout;price/);

	const idle = [executable("python3"), "-S", "-c", "import time; time.sleep(0.5)"];
	const poor = await record("-F", "4", ...idle);

	// On a busy machine py-spy may catch it starting.
	if (poor.status !== 0) assert.ok((await profile(...advised(poor, /no samples/), ...idle)).weight() >= 450e3);
});

test("Python: without py-spy, 3.12 names its functions for perf", needsAll(has("python3.12", "-V"), needs.sampling), async () => {
	const env = withOnly("record", "perf");
	const stacks = profileOf(await run(["record", ...python(0.5, executable("python3.12"))], { env }));

	mostlyIn(stacks, /py::<module>.*py::checkout.*py::price/);
	assert.doesNotMatch(stacks.stderr, /py-spy|--call-graph/);
});

test("Python: waits, by the cure for a wrapper", needsAll(has("python3.12", "-V"), needs.perf), async () => {
	const words = ["--mode", "offcpu", ...wrapped([executable("python3.12"), "-c", "import time\ndef nap(): time.sleep(0.5)\nnap()"])];

	assert.match((await profile(...advised(await profile(...words), /interpreter/), ...words)).text, /py::nap.*nanosleep/);
});

test("Python: py-spy runs as the target's user", needsAll(has("/usr/bin/python3", "-V"), needsPySpy, needsRoot), async (t) => {
	const running = background(t, ...asNobody(...python(1e6, "/usr/bin/python3")));
	const spy = () => spawnSync("pgrep", ["-f", `^py-spy record .*--pid ${running.pid} `], { encoding: "utf8" }).stdout.trim();

	const hidden = join(folder(), "py-spy");

	fs.copyFileSync(pathOf("py-spy"), hidden);
	await until(() => running.seen.stdout.includes("open"), "it runs");
	lineOn(await run(["record", "-p", running.pid, "-d", "1"], { env: withFake("py-spy", `exec ${hidden} "$@"`) }), /program itself on PATH/);

	const job = start(["record", "-p", running.pid, "-d", "1.5"], { env: { ...process.env, PATH: `${dirname(hidden)}:${process.env.PATH}` } });

	await until(spy, "py-spy runs");
	assert.match(readOrEmpty(`/proc/${spy()}/status`), /^Uid:(\t65534){4}\nGid:(\t65534){4}$/m);
	mostlyIn(profileOf(await job.done), /checkout;price/);
});

test("Python: a version that py-spy does not know", needsAll(has("python3.12", "-V"), needs.sampling), async (t) => {
	// As py-spy 0.4.2 does with Python 3.15: only a dump tells.
	const script = `[ "$1" = record ] || { echo "Error: Unsupported version of Python: 3.12.0" >&2; exit 1; }; exec sleep 60`;
	const env = withFake("py-spy", script), interpreter = executable("python3.12"), calls = /py::checkout.*py::price/;
	const recording = (...words) => run(["record", ...words], { env });

	mostlyIn(profileOf(await recording(...python(0.3, interpreter))), calls);

	const hidden = ["--runtime", "python", ...wrapped(python(0.5, interpreter))];

	mostlyIn(profileOf(await recording(...advised(await recording(...hidden), /does not know/), ...hidden)), calls);

	const attached = async (...settings) => {
		const running = background(t, "env", ...settings, ...python(1e6, interpreter));

		t.after(() => fs.rmSync(`/tmp/perf-${running.pid}.map`, { force: true }));
		await until(() => running.seen.stdout.includes("open"), "it runs");
		return profileOf(await recording("-p", running.pid, "-d", "0.3").finally(() => running.child.kill()));
	};

	mostlyIn(await attached(/start it with (\w+=1)/.exec(lineOn(await attached(), /interpreter/))[1]), calls);
});

/** Compiles with the SDK's own compiler, which takes a second where `dotnet build` takes ten. */
function dotnetShop(rounds) {
	const home = dirname(fs.realpathSync(pathOf("dotnet"))), built = folder();
	const first = (path) => join(home, path, fs.readdirSync(join(home, path))[0]);
	const framework = first("shared/Microsoft.NETCore.App");

	execFileSync("dotnet", [
		join(first("sdk"), "Roslyn/bincore/csc.dll"), `-r:${framework}/System.Private.CoreLib.dll`, `-out:${built}/Shop.dll`,
		join(here, "workloads", "Shop.cs"),
	]);
	fs.writeFileSync(`${built}/Shop.runtimeconfig.json`, JSON.stringify({
		runtimeOptions: { framework: { name: "Microsoft.NETCore.App", version: framework.split("/").at(-1) } },
	}));
	return ["dotnet", `${built}/Shop.dll`, String(rounds)];
}

test(".NET: a command's methods, by each cure too, and no map", needsAll(has("dotnet", "--list-sdks"), needs.sampling), async (t) => {
	const command = dotnetShop(1000), calls = /Shop::Main.*;.*Shop::Checkout.*;.*Shop::Price/;
	const stacks = await profile(...command);

	mostlyIn(stacks, calls);
	assert.ok(!hasMap(stacks));

	const hidden = wrapped(command), poor = await profile(...hidden);

	mostlyIn(await profile(...advised(poor, /JIT/), ...hidden), calls);

	const running = background(t, "env", /with (\w+=\d)/.exec(lineOn(poor, /JIT/))[1], ...command.slice(0, -1), "1000000000");

	t.after(() => fs.rmSync(`/tmp/perf-${running.pid}.map`, { force: true }));
	await until(() => pidIn(running.seen.stderr), "it runs");
	mostlyIn(await profileBusy(running.pid, "-p", running.pid).finally(() => running.child.kill()), calls);
});

test("Ruby: the tool that record names sees its methods", needsAll(has("ruby", "-v"), has("rbspy", "-V"), needs.sampling), async (t) => {
	const running = background(t, "ruby", "-e", "def price = (1..10000).sum { |i| i % 7 }; warn 'open'; loop { price }");

	await until(() => running.seen.stderr.includes("open"), "it runs");

	const [, command] = /`(.*)`/.exec(lineOn(await profileBusy(running.pid, "-p", running.pid), /Ruby's interpreter/));
	const file = join(folder(), "ruby.json");

	await run([...command.replace("PID", running.pid).replace("FILE", file).split(" "), "-d", "1", "--raw-file", `${file}.raw`]);
	assert.match((await run(["collapse-generic", file])).stdout, /#price/);
});

test("PHP: the tool that record names sees its functions", needsAll(has("php", "--ri", "excimer"), needs.sampling), async () => {
	const work = "function price() { for ($i = 0; $i < 1000; $i++); } for ($end = microtime(true) + 0.3; microtime(true) < $end;) price();";
	const [, method] = /Excimer's (\w+\(\))/.exec(lineOn(await profile("php", "-r", work), /PHP's interpreter/));
	const script = `$p = new ExcimerProfiler; $p->setPeriod(0.01); $p->start(); ${work} $p->stop(); echo $p->getLog()->${method};`;

	assert.match((await run(["sh", "-c", 'php -r "$0" | flamegraph', script])).stdout, /<title>price /);
});

test("--check lists each runtime, and what py-spy lacks", async () => {
	const { stdout } = await run(["record", "--check"], { env: withOnly("record") });

	assert.match(stdout, /^Runtimes\n +java .*flight recorder.*\n +node .*\n +python .*install py-spy.*\n +dotnet /m);
	if (!needsPySpy.skip) assert.match((await record("--check")).stdout, /^ +python .*py-spy/m);
});
