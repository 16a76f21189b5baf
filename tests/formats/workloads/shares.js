// Spends three times as long in heavy() as in light(), and then holds three times as many bytes.
function spin(ms) {
	for (const end = Date.now() + ms; Date.now() < end; );
}

function heavy(ms) {
	spin(3 * ms);
	return Array.from({ length: 300 }, () => new Array(2000).fill(0.5));
}

function light(ms) {
	spin(ms);
	return Array.from({ length: 100 }, () => new Array(2000).fill(0.5));
}

globalThis.kept = [heavy(200), light(200)];
