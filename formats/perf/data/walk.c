#ifdef HAVE_ELFUTILS
#include "formats/perf/data/walk.h"

#include "common/symbols/process/cfi.h"
#include "formats/perf/frames.h"

#define RECENT_BITS 15

/* Where an address was found. One site is seldom right for two of these. */
enum source_of_address { FROM_CHAIN, FROM_IP, FROM_UNWINDING, SOURCES_OF_ADDRESS };

/* Nearly every address is answered from these, with no search and no lock. */
struct recent {
	uint64_t address, context;
	struct site *site;
};

struct walker walker_open(const struct recording *recording, const struct perf_options *options,
			  struct object *nowhere)
{
	return (struct walker){
		.nowhere = nowhere,
		.recent = alloc_zeroed((size_t)1 << RECENT_BITS, sizeof(struct recent)),
		.need_address = frames_need_address(options),
		.shows_offsets = recording_perf_before(recording, PERF_VERSION(6, 5)) &&
				 !recording_perf_before(recording, PERF_VERSION(5, 3)),
	};
}

void walker_close(struct walker *walker)
{
	free(walker->recent);
	free(walker->sites);
}

static struct site *search(const struct walker *walker, const struct space *space, uint64_t address,
			   enum source_of_address source)
{
	const struct mapping *mapping = maps_find(space->maps, address);
	uint64_t offset = mapping ? address - mapping->bias : address;
	bool shows_offset = !walker->need_address || (walker->shows_offsets && source != FROM_IP);
	struct site_key key = { offset, shows_offset ? offset : address, source == FROM_UNWINDING };

	return object_site(mapping ? mapping->object : walker->nowhere, key, walker->wait);
}

/* Returns NULL rather than wait. */
static inline struct site *add_site(struct walker *walker, const struct space *space,
				    uint64_t address, enum source_of_address source)
{
	uint64_t context = space->version * SOURCES_OF_ADDRESS + source;
	uint64_t hash = (address + (context << 32)) * 0x9e3779b97f4a7c15;
	struct recent *recent = &walker->recent[hash >> (64 - RECENT_BITS)];

	if (recent->address != address || recent->context != context || !recent->site)
		*recent = (struct recent){ address, context,
					   search(walker, space, address, source) };
	ARRAY_RESERVE(walker->sites, walker->capacity, walker->count + 1);
	return walker->sites[walker->count++] = recent->site;
}

static const struct space no_space;

static bool add_ip(struct walker *walker, const struct happening *happening)
{
	unsigned mode = happening->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const struct space *space = mode == PERF_RECORD_MISC_USER   ? &happening->moment.user :
				    mode == PERF_RECORD_MISC_KERNEL ? &happening->moment.kernel :
								      &no_space;

	return add_site(walker, space, happening->sample.ip, FROM_IP);
}

/* The highest numbers are not addresses, but say whose the next ones are. */
static bool add_chain(struct walker *walker, const struct happening *happening)
{
	const struct space *space = &happening->moment.user;
	struct span chain = happening->sample.chain;
	size_t start = walker->count;
	uint64_t entry;

	for (size_t at = 0; at < chain.len; at += sizeof(entry)) {
		memcpy(&entry, chain.ptr + at, sizeof(entry));
		if (entry < (uint64_t)PERF_CONTEXT_MAX) {
			if (!add_site(walker, space, entry, FROM_CHAIN))
				return false;
		} else if (entry == (uint64_t)PERF_CONTEXT_USER) {
			space = &happening->moment.user;
		} else if (entry == (uint64_t)PERF_CONTEXT_KERNEL) {
			space = &happening->moment.kernel;
		} else if (entry == (uint64_t)PERF_CONTEXT_HV) {
			space = &no_space;
		} else { /* Junk, for which perf gives up the whole chain. */
			walker->count = start;
			break;
		}
	}
	return true;
}

static struct unwinding first_frame(const struct happening *happening)
{
	/* DWARF's numbers in perf's order: AX BX CX DX SI DI BP SP IP, seven others, R8 to R15. */
	static const int8_t numbers[] = { 0,  3,  2,  1,  4, 5, 6,  7,	16, -1, -1, -1,
					  -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15 };
	struct cursor values = cursor_over(happening->sample.registers);
	struct unwinding state = { .stack = happening->sample.stack,
				   .maps = happening->moment.user.maps };

	for (size_t bit = 0; bit < COUNT_OF(numbers); bit++) {
		if (!(happening->sampler->attr.sample_regs_user >> bit & 1))
			continue;

		uint64_t value = take_u64(&values);

		if (numbers[bit] >= 0) {
			state.registers[numbers[bit]] = value;
			state.known |= 1U << numbers[bit];
		}
	}
	state.stack_address = state.registers[REGISTER_SP];
	return state;
}

static bool add_unwound(struct walker *walker, const struct happening *happening)
{
	struct unwinding state = first_frame(happening);
	uint64_t address = state.registers[REGISTER_IP];
	/* A frame takes a word of stack at least, so more than that many can only be a loop. */
	size_t most = 2 + state.stack.len / sizeof(address),
	       left = sampler_depth(happening->sampler);

	for (left = left < most ? left : most; address && left > 0; left--) {
		const struct site *site = add_site(walker, &happening->moment.user, address,
						   FROM_UNWINDING);

		if (!site)
			return false;
		if (!cfi_step(site->rule, &state))
			break;
		/* A return address lies after its call, perhaps in the next function. */
		address = state.registers[REGISTER_IP] - !state.interrupted;
	}
	return true;
}

static bool add_frames(struct walker *walker, const struct happening *happening)
{
	const struct raw_sample *sample = &happening->sample;

	if (!sampler_has(happening->sampler, PERF_SAMPLE_CALLCHAIN))
		return !happening->sampler->shows_ip || add_ip(walker, happening);
	return add_chain(walker, happening) &&
	       (!sample->registers.len || !sample->stack.len || add_unwound(walker, happening));
}

bool walker_add(struct walker *walker, const struct happening *happening, bool wait)
{
	size_t start = walker->count;

	walker->wait = wait;
	if (add_frames(walker, happening))
		return true;
	walker->count = start;
	return false;
}
#endif
