#include "formats/perf/naming/module.h"

struct span module_name(struct span module)
{
	span_strip_suffix(&module, " (deleted)");
	return span_basename(module);
}

struct span module_label(struct span module)
{
	struct span name = module_name(module);

	if (span_starts(name, "[kernel.kallsyms]"))
		return SPAN("kernel");
	return span_starts(name, "[") && span_ends(name, "]") ? span_slice(name, 1, name.len - 1) :
								name;
}

bool module_is_kernel(struct span module)
{
	struct span name = module_name(module);

	if (span_starts(module, "["))
		return !SPAN_ANY(span_starts, module, "[vdso", "[vsyscall]", "[stack", "[heap]",
				 "[anon", "[unknown]", "[JIT", "[vvar", "[uprobes]");
	return span_starts(name, "vmlinux") || span_ends(name, ".ko") ||
	       span_ends(name, ".ko.gz") || span_ends(name, ".ko.xz") || span_ends(name, ".ko.zst");
}

bool module_is_perf_map(struct span module)
{
	struct span name = module_name(module);

	return span_strip_prefix(&name, "perf-") && span_strip_suffix(&name, ".map") &&
	       span_all(name, is_digit);
}

bool module_is_jit(struct span module)
{
	struct span name = module_name(module);

	return module_is_perf_map(module) ||
	       (span_starts(name, "jitted-") && span_ends(name, ".so")) ||
	       span_starts(module, "[JIT");
}
