// Canvases that are sharp at any density of screen.

/**
 * Empties a canvas and gives it a pixel for each of the screen's. It is drawn on in those.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width  in CSS pixels
 * @param {number} height
 */
export function clearCanvas(canvas, width, height) {
	const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
	const across = Math.floor(width * devicePixelRatio);
	const down = Math.floor(height * devicePixelRatio);

	if (canvas.width !== across) canvas.width = across;
	if (canvas.height !== down) canvas.height = down;
	context.clearRect(0, 0, across, down);
	canvas.style.width = `${across / devicePixelRatio}px`;
	canvas.style.height = `${down / devicePixelRatio}px`;
	return context;
}

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
	new OffscreenCanvas(1, 1).getContext("2d")
);

/**
 * Gives a function that measures text in that font, until the next call.
 * @param {string} font
 */
export function rulerFor(font) {
	ruler.font = font;
	return (/** @type {string} */ text) => ruler.measureText(text).width;
}
