// The benchmark's rows for pprof and JFR. Go and the JDK make their inputs, by profiling compilers.
// $JFR_CONVERTER is async-profiler's jfr-converter.jar, if that is at hand.

import { join } from "node:path";
import { derive } from "./inputs.mjs";

const typeChecked = (work) => derive(join(work, "typecheck.pb.gz"), "CGO_ENABLED=0 go run tests/bench/typecheck.go");

/** Small TLABs make many events. */
const compiled = (work) =>
	derive(
		join(work, "javac.jfr"),
		`java -XX:FlightRecorderOptions:stackdepth=2048 -XX:TLABSize=16k -XX:-ResizeTLAB tests/bench/Compile.java \\
			tests/formats/workloads/Recorded.java "$OUT.made" >&2 && cat "$OUT.made" && rm -r "$OUT".made*`,
	);

const jfrRow = (options, events, converterOptions) => ({
	name: `flamegraph ${options} javac.jfr`,
	prepare: compiled,
	isInRelease: true,
	ours: `flamegraph ${options} "$IN"`,
	peers: {
		"jfr print": `jfr print --events ${events} "$IN"`,
		...(process.env.JFR_CONVERTER && {
			"async-profiler's converter": `java -jar "$JFR_CONVERTER" ${converterOptions} -o html "$IN" /dev/null`,
		}),
	},
});

export const BINARY_PROFILE_ROWS = [
	{
		name: "flamegraph --top typecheck.pb.gz (pprof)",
		prepare: typeChecked,
		ours: 'flamegraph --top 1000 "$IN"',
		peers: { "pprof -top": 'go tool pprof -symbolize=none -top "$IN"' },
	},
	jfrRow("--metric cpu", "jdk.ExecutionSample", ""),
	jfrRow("--metric alloc", "jdk.ObjectAllocationInNewTLAB", "--alloc --total"),
	// Our page holds every metric, line and sample, and the converter's one graph.
	jfrRow("--html", "jdk.ExecutionSample", ""),
];
