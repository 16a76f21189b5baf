// The benchmark's row for jemalloc's profiles: the heap of a Redis server that was filled with keys.

import { join } from "node:path";
import { stdoutOf } from "../support/shell.mjs";
import { derive } from "./inputs.mjs";

const FILL = `mkdir "$OUT.made" && cd "$OUT.made" && {
	MALLOC_CONF=prof:true,prof_final:true,lg_prof_sample:14 redis-server --port 0 --unixsocket socket --save '' &
	until redis-cli -s socket ping; do sleep 0.1; done
	redis-benchmark -s socket -q -n 200000 -r 1000000 -P 20 -t set,lpush,sadd,hset,zadd
	redis-cli -s socket shutdown nosave
	wait
} >/dev/null 2>&1 && cat ./*.heap && rm -r "$OUT.made"`;

const ROW = {
	name: "collapse-generic redis.heap (jemalloc)",
	prepare: (work) => derive(join(work, "redis.heap"), FILL),
	ours: 'collapse-generic "$IN"',
	peers: { "jeprof --collapsed": 'jeprof --collapsed "$(command -v redis-server)" "$IN"' },
};

export const REDIS_HEAP_ROWS = stdoutOf("command -v redis-server || true") ? [ROW] : [];
