#include "record/tasks/unwind.h"

#include <fcntl.h>
#include <unistd.h>

#include "record/system/file.h"

enum { COPY_BYTES = 64 << 10 };

static bool parse_address(struct span word, uint64_t *address)
{
	return span_strip_prefix(&word, "0x") && span_to_hex(word, address);
}

void stack_copy_take(struct stack_copy *copy, pid_t tid)
{
	struct buffer state = { 0 };
	struct span line, pc;
	int memory;

	/* The line ends in the stack pointer and the program counter. */
	file_read(PATH_OF("/proc/%d/syscall", tid), &state);
	line = buffer_span(&state);
	span_strip_suffix(&line, "\n");
	pc = span_last_word(line);
	line = span_trim_end(span_before(line, line.len - pc.len));
	if (parse_address(span_last_word(line), &copy->sp) && parse_address(pc, &copy->pc) &&
	    copy->sp && (memory = open(PATH_OF("/proc/%d/mem", tid), O_RDONLY | O_CLOEXEC)) >= 0) {
		ssize_t got = pread(memory, buffer_reserve(&copy->bytes, COPY_BYTES), COPY_BYTES,
				    (off_t)copy->sp);

		copy->bytes.len = got > 0 ? (size_t)got : 0;
		close(memory);
	}
	buffer_release(&state);
}

#if defined(HAVE_ELFUTILS) && defined(__x86_64__)

#include <elfutils/libdwfl.h>

#include "common/symbols/elf/image.h"

/* clang-format off */
#define LIBDWFL_FUNCTIONS(X) \
	X(dwfl_begin) X(dwfl_end) X(dwfl_report_begin_add) X(dwfl_report_elf) X(dwfl_report_end) \
	X(dwfl_addrmodule) X(dwfl_module_address_section) X(dwfl_module_addrinfo) \
	X(dwfl_attach_state) X(dwfl_getthread_frames) X(dwfl_frame_pc) \
	X(dwfl_thread_state_registers) X(dwfl_thread_state_register_pc)

static struct { LIBDWFL_FUNCTIONS(DYNLIB_POINTER) } libdwfl;
static const char *const libdwfl_names[] = { LIBDWFL_FUNCTIONS(DYNLIB_NAME) NULL };
/* clang-format on */

enum { DWARF_RBP = 6, DWARF_RSP = 7, CALL_RELATIVE = 0xe8, CALL_SIZE = 5 };

struct walk {
	Dwfl *dwfl;
	const struct stack_copy *copy;
	const struct spaces *spaces;
	const struct task_space *space;
	uint64_t rbp; /* 0 while unknown. */
	struct call_chain chain;
};

enum evidence { IMPOSSIBLE, POSSIBLE, CERTAIN };

static bool read_word(Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *context)
{
	const struct stack_copy *copy = ((struct walk *)context)->copy;
	uint64_t at = address - copy->sp;

	if (at >= copy->bytes.len || copy->bytes.len - at < sizeof(*word))
		return false;
	memcpy(word, copy->bytes.ptr + at, sizeof(*word));
	return true;
}

static bool get_thread(Dwfl *dwfl, pid_t tid, void *context, void **thread_context)
{
	*thread_context = context;
	return true;
}

static pid_t next_thread(Dwfl *dwfl, void *context, void **thread_context)
{
	return 0;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
	const struct walk *walk = context;

	libdwfl.dwfl_thread_state_register_pc(thread, walk->copy->pc);
	return libdwfl.dwfl_thread_state_registers(thread, DWARF_RSP, 1, &walk->copy->sp) &&
	       (!walk->rbp ||
		libdwfl.dwfl_thread_state_registers(thread, DWARF_RBP, 1, &walk->rbp));
}

static const char *path_of(const struct walk *walk, const struct region *region,
			   char path[PATH_MAX])
{
	struct span source = walk->spaces->sources.texts[region->source];

	return file_path(path, "%.*s", (int)source.len, source.ptr);
}

/* How far the region lies from the address that it was linked for. */
static bool find_bias(const char *path, const struct region *region, uint64_t *bias)
{
	struct image *image = image_open(path);
	bool found = false;

	for (size_t i = 0; image && !found && i < image->segment_count; i++) {
		const GElf_Phdr *segment = &image->segments[i];

		found = segment->p_flags & PF_X &&
			region->offset < segment->p_offset + segment->p_filesz;
		*bias = region->start - region->offset + segment->p_offset - segment->p_vaddr;
	}
	image_close(image);
	return found;
}

/* Loads a file when the stack first leads into it. */
static Dwfl_Module *module_at(struct walk *walk, uint64_t address)
{
	const struct region *region = space_region(walk->space, address);
	Dwfl_Module *module;
	char path[PATH_MAX];
	uint64_t bias;

	if (!region)
		return NULL;
	module = libdwfl.dwfl_addrmodule(walk->dwfl, address);
	if (module || !find_bias(path_of(walk, region, path), region, &bias))
		return module;
	libdwfl.dwfl_report_begin_add(walk->dwfl);
	module = libdwfl.dwfl_report_elf(walk->dwfl, path, path, -1, bias, true);
	libdwfl.dwfl_report_end(walk->dwfl, NULL, NULL);
	return module;
}

static int visit_frame(Dwfl_Frame *frame, void *context)
{
	struct walk *walk = context;
	struct call_chain *chain = &walk->chain;
	Dwarf_Addr pc;

	if (!libdwfl.dwfl_frame_pc(frame, &pc, NULL) || !space_region(walk->space, pc) ||
	    chain->count == COUNT_OF(chain->addresses))
		return DWARF_CB_ABORT;
	/* A return address may lie past the end of the function that made the call. */
	pc -= chain->count > 0;
	chain->addresses[chain->count++] = pc;
	module_at(walk, pc);
	return DWARF_CB_OK;
}

/* Returns false if the walk went astray, rather than ran out of frames. */
static bool walk_stack(struct walk *walk, uint64_t rbp)
{
	walk->rbp = rbp;
	walk->chain.count = 0;
	return libdwfl.dwfl_getthread_frames(walk->dwfl, 1, visit_frame, walk) == 0;
}

/* Judges by the instruction before a return address whether it called the function at `pc`. */
static enum evidence weigh_caller(struct walk *walk, uint64_t return_address, uint64_t pc)
{
	Dwfl_Module *caller = module_at(walk, return_address), *callee = module_at(walk, pc);
	Dwarf_Addr at = return_address - CALL_SIZE, bias;
	Elf_Scn *section = caller ? libdwfl.dwfl_module_address_section(caller, &at, &bias) : NULL;
	Elf_Data *code = section ? libelf.elf_getdata(section, NULL) : NULL;
	const unsigned char *call;
	GElf_Off within;
	int32_t distance;

	if (!code || !code->d_buf || at + CALL_SIZE > code->d_size || !callee)
		return IMPOSSIBLE;
	call = (const unsigned char *)code->d_buf + at;
	if (call[0] != CALL_RELATIVE || caller != callee ||
	    !libdwfl.dwfl_module_addrinfo(callee, pc, &within, &(GElf_Sym){ 0 }, NULL, NULL, NULL))
		return POSSIBLE;
	memcpy(&distance, call + 1, sizeof(distance));
	return return_address + (uint64_t)(int64_t)distance == pc - within ? CERTAIN : IMPOSSIBLE;
}

/* Where on the stack the chain's last frame begins: past the return address that leads into it. */
static uint64_t last_frame_of(struct walk *walk, const struct call_chain *chain)
{
	uint64_t at = walk->copy->sp;
	Dwarf_Word word;

	for (size_t i = 1; i < chain->count; i++, at += sizeof(word))
		while (read_word(NULL, at, &word, walk) && word != chain->addresses[i] + 1)
			at += sizeof(word);
	return at;
}

/* Code with frame pointers needs rbp. It points at a saved rbp and a return address, so each such
 * pair in the last frame and above is tried. A call that is only possible must lead further. */
static bool search_rbp(struct walk *walk, const struct call_chain *chain, enum evidence needed)
{
	uint64_t stuck_at = chain->addresses[chain->count - 1];
	Dwarf_Word back;

	for (uint64_t rbp = last_frame_of(walk, chain);
	     read_word(NULL, rbp + sizeof(back), &back, walk); rbp += sizeof(back)) {
		bool clean;

		if (weigh_caller(walk, back, stuck_at) != needed)
			continue;
		clean = walk_stack(walk, rbp);
		if (needed == CERTAIN ? walk->chain.count > chain->count :
					clean && walk->chain.count > chain->count + 1)
			return true;
	}
	return false;
}

static int no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			 const char *file, const char *link, GElf_Word crc, char **path)
{
	return -1;
}

static void unwind_callers(struct walk *walk, struct call_chain *chain)
{
	static const Dwfl_Callbacks files = { .find_debuginfo = no_debug_file };
	static const Dwfl_Thread_Callbacks thread = {
		.next_thread = next_thread,
		.get_thread = get_thread,
		.memory_read = read_word,
		.set_initial_registers = set_registers,
	};

	walk->dwfl = libdwfl.dwfl_begin(&files);
	if (walk->dwfl && module_at(walk, walk->copy->pc) &&
	    libdwfl.dwfl_attach_state(walk->dwfl, NULL, 1, &thread, walk)) {
		walk_stack(walk, 0);
		if (walk->chain.count)
			*chain = walk->chain;
		if (search_rbp(walk, chain, CERTAIN) || search_rbp(walk, chain, POSSIBLE))
			*chain = walk->chain;
	}
	libdwfl.dwfl_end(walk->dwfl);
}

#endif

void unwind(const struct stack_copy *copy, const struct spaces *spaces,
	    const struct task_space *space, struct call_chain *chain)
{
	chain->addresses[0] = copy->pc;
	chain->count = copy->pc != 0;
#if defined(HAVE_ELFUTILS) && defined(__x86_64__)
	if (chain->count && elfutils_load() && dynlib_load("libdw.so.1", libdwfl_names, &libdwfl))
		unwind_callers(&(struct walk){ .copy = copy, .spaces = spaces, .space = space },
			       chain);
#endif
}
