#include "common/symbols/kernel.h"

#include <sys/utsname.h>

#include "common/symbols/files.h"
#include "common/symbols/kallsyms.h"

struct kernel {
	struct kernel_request request;
	struct binary *vmlinux;
	uint64_t vmlinux_anchor;
	struct kallsyms listed; /* Given by the user, or copied by perf. */
	struct kallsyms running;
	bool running_tried;
};

/* Where a symbol of the recording's boot lies in a list from another. */
static uint64_t shifted(const struct kernel *kernel, uint64_t anchor_there, uint64_t address)
{
	uint64_t anchor_here = kernel->request.anchor_address;

	return anchor_here && anchor_there ? address - anchor_here + anchor_there : address;
}

static bool is_same_boot(const struct kernel *kernel, const struct kallsyms *list)
{
	return shifted(kernel, list->anchor_address, 0) == 0;
}

static bool may_be_running(const struct kernel_request *request)
{
	struct buffer notes = { 0 };
	struct utsname system;

	if (!request->build_id.len)
		return !*request->release ||
		       (uname(&system) == 0 && strcmp(system.release, request->release) == 0);
	regular_file_read("/sys/kernel/notes", &notes);

	struct build_id running = build_id_in_notes(buffer_span(&notes));

	buffer_release(&notes);
	return build_id_equal(&running, &request->build_id);
}

/* Put off while it can be: the kernel takes ten times as long to print it as we to read it. */
static const struct kallsyms *running_list(struct kernel *kernel)
{
	const struct kernel_request *request = &kernel->request;

	if (!kernel->running_tried && !request->kallsyms && !request->symfs &&
	    may_be_running(request)) {
		kallsyms_load(&kernel->running, "/proc/kallsyms", request->anchor);
		/* An old or truncated recording says nothing of its kernel but where that lay. */
		if (!request->build_id.len && !*request->release &&
		    !is_same_boot(kernel, &kernel->running))
			kallsyms_release(&kernel->running);
	}
	kernel->running_tried = true;
	return &kernel->running;
}

static uint64_t address_of(const struct binary *vmlinux, const char *name)
{
	for (struct raw_symbol symbol = { 0 }; binary_next_symbol(vmlinux, &symbol);)
		if (symbol.defined && span_is(symbol.name, name))
			return symbol.address;
	return 0;
}

static void load_vmlinux(struct kernel *kernel)
{
	/* Around the release. binary_open() also looks for each under /usr/lib/debug. */
	static const char *const places[][2] = {
		{ "/boot/vmlinux-", "" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/lib/modules/", "/vmlinux" },
	};
	const struct kernel_request *request = &kernel->request;
	struct buffer path = { 0 };

	for (size_t i = 0; i < COUNT_OF(places) && !kernel->vmlinux; i++) {
		path.len = 0;
		buffer_printf(&path, "%s%s%s", places[i][0], request->release, places[i][1]);
		kernel->vmlinux = binary_open(&(struct binary_request){
			.path = buffer_string(&path),
			.build_id = request->build_id,
			.symfs = request->symfs,
			.kernel = true,
		});
		kernel->vmlinux_anchor = address_of(kernel->vmlinux, request->anchor);
		if (!kernel->vmlinux_anchor) {
			binary_close(kernel->vmlinux);
			kernel->vmlinux = NULL;
		}
	}
	buffer_release(&path);
}

static void load_cached(struct kernel *kernel)
{
	const struct kernel_request *request = &kernel->request;
	struct buffer path = { 0 };

	build_id_add_cache_path(&path, &request->build_id, request->symfs, "kallsyms");
	kallsyms_load(&kernel->listed, buffer_string(&path), request->anchor);
	buffer_release(&path);
}

struct kernel *kernel_open(const struct kernel_request *request)
{
	struct kernel *kernel = alloc_zeroed(1, sizeof(*kernel));

	kernel->request = *request;
	if (request->kallsyms) {
		kallsyms_load(&kernel->listed, request->kallsyms, request->anchor);
		return kernel;
	}
	if (request->anchor_address)
		load_vmlinux(kernel);
	if (request->build_id.len)
		load_cached(kernel);
	return kernel;
}

void kernel_close(struct kernel *kernel)
{
	if (!kernel)
		return;
	binary_close(kernel->vmlinux);
	kallsyms_release(&kernel->listed);
	kallsyms_release(&kernel->running);
	free(kernel);
}

bool kernel_has_symbols(struct kernel *kernel)
{
	return kernel->vmlinux || kernel->listed.count > 0 || running_list(kernel)->count > 0;
}

bool kernel_is_guessed(const struct kernel *kernel)
{
	return kernel->running.count > 0 && !kernel->request.build_id.len &&
	       !*kernel->request.release;
}

const char *kernel_find(struct kernel *kernel, uint64_t address)
{
	if (kernel->vmlinux) {
		const struct symbol *symbol = binary_find(
			kernel->vmlinux, shifted(kernel, kernel->vmlinux_anchor, address));

		return symbol ? symbol->name : NULL;
	}

	const struct kallsyms *list = kernel->listed.count ? &kernel->listed : running_list(kernel);
	const struct kallsym *symbol =
		kallsyms_find(list, shifted(kernel, list->anchor_address, address));

	return symbol && !symbol->module ? symbol->name : NULL;
}

/* Modules come and go, so the newest list is the best; and each boot puts them elsewhere. */
const char *kernel_find_in_module(struct kernel *kernel, const char *module, uint64_t address)
{
	const struct kallsyms *list = running_list(kernel);

	if (list->count == 0 || !is_same_boot(kernel, list))
		list = &kernel->listed;

	const struct kallsym *symbol = is_same_boot(kernel, list) ? kallsyms_find(list, address) :
								    NULL;

	return symbol && symbol->module && strcmp(symbol->module, module) == 0 ? symbol->name :
										 NULL;
}
