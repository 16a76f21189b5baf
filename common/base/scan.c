#include "common/base/scan.h"

#define INLINE static inline __attribute__((always_inline))

/* A kernel differs from the next only in how it turns 64 bytes into a mask of 64 bits. */
#define STRIDE 64
typedef uint64_t equal_to_byte(const char *stride, char byte);
typedef uint64_t equal_to_bytes(const char *a, const char *b);

static size_t offsets_portable(struct span text, char byte, uint32_t *offsets)
{
	size_t count = 0;

	for (size_t at = 0; at < text.len; at++)
		if (text.ptr[at] == byte)
			offsets[count++] = (uint32_t)at;
	return count;
}

static size_t shared_portable(const char *a, const char *b, size_t len)
{
	size_t at = 0;

	while (at < len && a[at] == b[at])
		at++;
	return at;
}

/* Most strides hold two hits or fewer. Storing two whether or not they exist spares a branch
 * that could not be predicted; the count decides which of them stay. */
INLINE size_t store_hits(uint64_t hits, size_t base, uint32_t *offsets)
{
	size_t count = 0;

	for (int i = 0; i < SCAN_SLACK; i++, hits &= hits - 1) {
		offsets[i] = (uint32_t)base + (uint32_t)__builtin_ctzll(hits | 1ULL << 63);
		count += hits != 0;
	}
	for (; hits; hits &= hits - 1)
		offsets[count++] = (uint32_t)base + (uint32_t)__builtin_ctzll(hits);
	return count;
}

INLINE size_t offsets_by(equal_to_byte *equal, struct span text, char byte, uint32_t *offsets)
{
	size_t count = 0, at = 0;

	if (text.len < STRIDE)
		return offsets_portable(text, byte, offsets);
	for (; text.len - at > STRIDE; at += STRIDE)
		count += store_hits(equal(text.ptr + at, byte), at, offsets + count);

	/* The last stride overlaps the one before, rather than run off the end. */
	size_t last = text.len - STRIDE;

	return count + store_hits(equal(text.ptr + last, byte) >> (at - last), at, offsets + count);
}

INLINE size_t shared_by(equal_to_bytes *equal, const char *a, const char *b, size_t len)
{
	size_t at = 0;

	for (; len - at >= STRIDE; at += STRIDE) {
		uint64_t different = ~equal(a + at, b + at);

		if (different)
			return at + (size_t)__builtin_ctzll(different);
	}
	return at + shared_portable(a + at, b + at, len - at);
}

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi")))

AVX2 INLINE uint64_t mask_avx2(const char *stride, __m256i low, __m256i high)
{
	low = _mm256_cmpeq_epi8(low, _mm256_loadu_si256((const void *)stride));
	high = _mm256_cmpeq_epi8(high, _mm256_loadu_si256((const void *)(stride + 32)));
	return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

AVX2 INLINE uint64_t byte_avx2(const char *stride, char byte)
{
	return mask_avx2(stride, _mm256_set1_epi8(byte), _mm256_set1_epi8(byte));
}

AVX2 INLINE uint64_t bytes_avx2(const char *a, const char *b)
{
	return mask_avx2(a, _mm256_loadu_si256((const void *)b),
			 _mm256_loadu_si256((const void *)(b + 32)));
}

AVX2 static size_t offsets_avx2(struct span text, char byte, uint32_t *offsets)
{
	return offsets_by(byte_avx2, text, byte, offsets);
}

AVX2 static size_t shared_avx2(const char *a, const char *b, size_t len)
{
	return shared_by(bytes_avx2, a, b, len);
}

INLINE uint64_t quarter_sse2(const char *stride, int at, __m128i other)
{
	__m128i bytes = _mm_loadu_si128((const void *)(stride + at));

	return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, other)) << at;
}

INLINE uint64_t byte_sse2(const char *stride, char byte)
{
	uint64_t mask = 0;

	for (int at = 0; at < STRIDE; at += 16)
		mask |= quarter_sse2(stride, at, _mm_set1_epi8(byte));
	return mask;
}

INLINE uint64_t bytes_sse2(const char *a, const char *b)
{
	uint64_t mask = 0;

	for (int at = 0; at < STRIDE; at += 16)
		mask |= quarter_sse2(a, at, _mm_loadu_si128((const void *)(b + at)));
	return mask;
}

static size_t offsets_sse2(struct span text, char byte, uint32_t *offsets)
{
	return offsets_by(byte_sse2, text, byte, offsets);
}

static size_t shared_sse2(const char *a, const char *b, size_t len)
{
	return shared_by(bytes_sse2, a, b, len);
}

#elif defined(__aarch64__) && defined(__AARCH64EL__)
#include <arm_neon.h>

#define HAVE_NEON

/* NEON has no instruction for this: give each lane its bit, then add neighbours together. */
INLINE uint64_t mask_neon(uint8x16x4_t a, uint8x16x4_t b)
{
	const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
	uint8x16_t equal[4];

	for (int i = 0; i < 4; i++)
		equal[i] = vandq_u8(vceqq_u8(a.val[i], b.val[i]), bits);

	uint8x16_t sums = vpaddq_u8(vpaddq_u8(equal[0], equal[1]), vpaddq_u8(equal[2], equal[3]));

	return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

INLINE uint64_t byte_neon(const char *stride, char byte)
{
	uint8x16_t wanted = vdupq_n_u8((uint8_t)byte);

	return mask_neon(vld1q_u8_x4((const uint8_t *)stride),
			 (uint8x16x4_t){ { wanted, wanted, wanted, wanted } });
}

INLINE uint64_t bytes_neon(const char *a, const char *b)
{
	return mask_neon(vld1q_u8_x4((const uint8_t *)a), vld1q_u8_x4((const uint8_t *)b));
}

static size_t offsets_neon(struct span text, char byte, uint32_t *offsets)
{
	return offsets_by(byte_neon, text, byte, offsets);
}

static size_t shared_neon(const char *a, const char *b, size_t len)
{
	return shared_by(bytes_neon, a, b, len);
}
#endif

static const struct scan_kernel kernels[] = {
#if defined(__x86_64__)
	{ "avx2", offsets_avx2, shared_avx2 },
	{ "sse2", offsets_sse2, shared_sse2 },
#elif defined(HAVE_NEON)
	{ "neon", offsets_neon, shared_neon },
#endif
	{ "portable", offsets_portable, shared_portable },
};

static const struct scan_kernel *fastest(void)
{
#ifdef __x86_64__
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi"))
		return &kernels[1];
#endif
	return &kernels[0];
}

const struct scan_kernel *scan_kernels(size_t *count)
{
	*count = (size_t)(kernels + COUNT_OF(kernels) - fastest());
	return fastest();
}

size_t scan_offsets(struct span text, char byte, uint32_t *offsets)
{
	return fastest()->offsets(text, byte, offsets);
}

size_t scan_shared(struct span a, struct span b)
{
	return fastest()->shared(a.ptr, b.ptr, lesser(a.len, b.len));
}
