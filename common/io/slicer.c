#include "common/io/slicer.h"

#include "common/base/limits.h"
#include "common/base/workers.h"

#define PIECE_SIZE ((size_t)256 << 10) /* Few system calls, yet it stays in L2. */
#define HEADROOM ((size_t)64 << 10) /* Before a piece, for the start of its first record. */
#define TOP_SIZE ((size_t)4 << 20) /* No pause comes sooner, so that a title is seen whole. */
#define PIECES_PER_THREAD 4 /* Fewer are not worth starting one for. */
#define STREAM_THREADS 8 /* No pipe or gzip stream can feed more. */

struct slicer {
	struct input *in;
	slicer_cut *cut, *pause;
	void *context;
	size_t piece_size;
	atomic_bool stopped;

	pthread_mutex_t read_lock;
	uint64_t pieces_taken;

	struct turns turns; /* By piece. Its thread may touch the rest. */
	struct buffer carry;
	bool begun; /* Some text has been dealt out. */
	bool paused; /* The latest slice was. */
	bool broken; /* Some text is missing, so what follows it must not be parsed. */
	bool failed;
	struct error error;
};

struct piece {
	char *bytes;
	size_t len, cut;
	bool pauses; /* The cut is only a pause. */
	bool failed;
	struct error error;
};

size_t slicer_piece_size(size_t usual)
{
	const char *forced = getenv("FLAMEKIT_CHUNK_SIZE");
	uint64_t size;

	return forced && span_to_decimal(span_of(forced), &size) && size > 0 && size < usual ?
		       size :
		       usual;
}

struct slicer *slicer_new(struct input *in, slicer_cut *cut, slicer_cut *pause, void *context)
{
	struct slicer *slicer = alloc_zeroed(1, sizeof(*slicer));

	slicer->in = in;
	slicer->cut = cut;
	slicer->pause = pause;
	slicer->context = context;
	slicer->piece_size = slicer_piece_size(PIECE_SIZE);
	pthread_mutex_init(&slicer->read_lock, NULL);
	slicer->turns = (struct turns)TURNS_INIT;
	return slicer;
}

bool slicer_finish(struct slicer *slicer, struct error *error)
{
	bool failed = slicer->failed;

	if (failed)
		*error = slicer->error;
	pthread_mutex_destroy(&slicer->read_lock);
	buffer_release(&slicer->carry);
	free(slicer);
	return !failed;
}

unsigned slicer_useful_threads(const struct slicer *slicer, unsigned threads)
{
	const struct input *in = slicer->in;
	uint64_t size = in->small ? in->head.len : in->size;
	uint64_t useful = in->small || in->seekable ?
				  1 + size / (slicer->piece_size * PIECES_PER_THREAD) :
				  STREAM_THREADS;

	return useful < threads ? (unsigned)useful : threads;
}

void slicer_stop(struct slicer *slicer)
{
	slicer->stopped = true;
}

static bool read_piece(struct slicer *slicer, struct slice *slice, struct piece *piece)
{
	struct input *in = slicer->in;
	bool side_by_side = in->seekable && !in->small;
	size_t size = slicer->piece_size;

	workers_lock(&slicer->read_lock);
	if (slicer->stopped) {
		pthread_mutex_unlock(&slicer->read_lock);
		return false;
	}
	slice->index = slicer->pieces_taken++;

	uint64_t offset = slice->index * size;

	if (side_by_side)
		piece->len = in->size - offset < size ? in->size - offset : size;
	else
		piece->failed = !input_read(in, piece->bytes, size, &piece->len, &piece->error);
	slice->last = piece->len < size;
	if (slice->last || piece->failed)
		slicer_stop(slicer);
	pthread_mutex_unlock(&slicer->read_lock);

	if (side_by_side)
		piece->failed = !input_read_at(in, piece->bytes, piece->len, offset, &piece->error);
	return true;
}

/* Returns the carry and the piece up to its cut as one text, and carries the rest on. */
static char *stitch(struct slicer *slicer, struct slice *slice, const struct piece *piece)
{
	struct span bytes = { piece->bytes, piece->len };
	struct buffer *carry = &slicer->carry;
	char *text;

	slice->text.len = carry->len + piece->cut;
	if (carry->len <= HEADROOM) {
		text = memcpy(piece->bytes - carry->len, buffer_span(carry).ptr, carry->len);
		carry->len = 0;
	} else {
		buffer_add(carry, span_before(bytes, piece->cut));
		slice->long_text = *carry;
		*carry = (struct buffer){ 0 };
		text = slice->long_text.ptr;
	}
	buffer_add(carry, span_from(bytes, piece->cut));
	return text;
}

static char *take_text(struct slicer *slicer, struct slice *slice, const struct piece *piece)
{
	if (piece->failed && !slicer->broken) {
		slicer->failed = true;
		slicer->error = piece->error;
	}
	/* A piece's worth more, since the carry may begin with whole records. */
	slice->too_long = !slicer->broken && slicer->carry.len > LIMIT_TEXT + PIECE_SIZE;
	slicer->broken |= piece->failed || slice->too_long;
	slice->text.len = 0;
	if (slicer->broken) {
		slicer_stop(slicer);
		slice->last = false;
	} else if (piece->cut || slice->last) {
		return stitch(slicer, slice, piece);
	} else {
		buffer_add(&slicer->carry, (struct span){ piece->bytes, piece->len });
	}
	return piece->bytes;
}

/* The length of the code at the start that sets a colour or clears the line, or 0. */
static size_t colour_code_length(struct span text)
{
	size_t at = strlen("\x1b[");

	if (!span_starts(text, "\x1b["))
		return 0;
	while (at < text.len && (is_digit(text.ptr[at]) || text.ptr[at] == ';'))
		at++;
	return at < text.len && (text.ptr[at] == 'm' || text.ptr[at] == 'K') ? at + 1 : 0;
}

struct span slicer_without_colours(char *text, size_t len)
{
	struct span rest = { text, len };
	size_t kept = span_find(rest, '\x1b');

	for (rest = span_from(rest, kept); rest.len;) {
		size_t code = colour_code_length(rest);

		if (!code)
			text[kept++] = rest.ptr[0];
		rest = span_from(rest, code ? code : 1);
	}
	return (struct span){ text, kept };
}

static size_t cut_plain(const struct slicer *slicer, struct span piece, bool *pauses)
{
	size_t cut = slicer->cut(slicer->context, piece);

	*pauses = cut == 0 && slicer->pause;
	return *pauses ? slicer->pause(slicer->context, piece) : cut;
}

/* A format must judge the lines as its parser will see them. Taking the colours out of a copy
 * moves the bytes but not the lines, so the cut is carried back by counting those. */
static size_t cut_coloured(const struct slicer *slicer, struct span piece, bool *pauses)
{
	char *copy = alloc_string(piece);
	struct span plain = slicer_without_colours(copy, piece.len), rest = piece;

	plain.len = cut_plain(slicer, plain, pauses);
	for (; span_has(plain, '\n'); span_split(&plain, '\n'))
		span_split(&rest, '\n');
	free(copy);
	return piece.len - rest.len;
}

static void end_turn(struct slicer *slicer)
{
	turns_pass(&slicer->turns, slicer->turns.current + 1);
}

/* Waits for the piece's turn, which lasts until end_turn(). */
static char *take_turn(struct slicer *slicer, struct slice *slice, struct piece *piece)
{
	turns_wait(&slicer->turns, slice->index);
	if (piece->pauses && !slicer->begun && slicer->carry.len < TOP_SIZE)
		piece->cut = 0;

	char *text = take_text(slicer, slice, piece);

	slice->first = !slicer->begun && slice->text.len;
	slice->resumes = slicer->paused;
	slice->paused = piece->pauses && !slicer->broken && (piece->cut || slicer->paused);
	slicer->begun |= slice->first;
	slicer->paused = slice->paused;
	return text;
}

bool slicer_next(struct slicer *slicer, struct slice *slice)
{
	struct piece piece;

	if (slice->paused || slice->resumes)
		end_turn(slicer);
	buffer_release(&slice->long_text);
	if (!slice->room) /* The kernel copies a third faster to the start of a cache line. */
		slice->room = alloc_aligned(HEADROOM + slicer->piece_size);
	piece.bytes = slice->room + HEADROOM;
	piece.failed = piece.pauses = false;
	if (!read_piece(slicer, slice, &piece))
		return false;

	struct span bytes = { piece.bytes, piece.len };
	bool coloured = !piece.failed && span_has(bytes, '\x1b');

	if (slice->last || piece.failed)
		piece.cut = piece.len;
	else
		piece.cut = (coloured ? cut_coloured : cut_plain)(slicer, bytes, &piece.pauses);

	char *text = take_turn(slicer, slice, &piece);

	if (!slice->paused && !slice->resumes)
		end_turn(slicer);
	slice->text.ptr = text;
	/* Only the carried part has not been searched yet. */
	if (slice->text.len &&
	    (coloured || span_has(span_before(slice->text, slice->text.len - piece.cut), '\x1b')))
		slice->text = slicer_without_colours(text, slice->text.len);
	return true;
}

void slice_release(struct slice *slice)
{
	free(slice->room);
	buffer_release(&slice->long_text);
}
