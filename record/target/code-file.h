/* code-file.h - what an ELF file tells about how to trace it.
 * In a build without elfutils no file opens. */
#ifndef RECORD_TARGET_CODE_FILE_H
#define RECORD_TARGET_CODE_FILE_H

#include <stdint.h>
#include <stdlib.h>

#include "common/base/error.h"

struct code_file {
	char *path; /* Absolute. It may lead through /proc. */
	char *name; /* The last part of its real path. */
	bool deleted; /* As after an upgrade, while processes still use it. */
	int fd; /* /proc/PID/fd/N is a path that needs no quoting. */
	struct binary *binary;
};

/* Owns the files that are open, each once. A zeroed set is empty. */
struct code_files {
	struct code_file **items;
	size_t count, capacity;
};

struct function_entry {
	uint64_t address, offset; /* As linked; in the file. */
	bool indirect; /* An IFUNC, which only chooses the function. */
};

/* NULL if the file cannot be read, or is not ELF. */
struct code_file *code_files_open(struct code_files *files, const char *path);
void code_files_release(struct code_files *files);

/* Finds a function by its symbol in the file itself. */
bool code_file_defines(const struct code_file *file, const char *name,
		       struct function_entry *function);

/* Every function with this symbol or demangled name, from a separate debug file too.
 * Free the result. */
struct function_entry *code_file_functions(const struct code_file *file, const char *name,
					   size_t *count);

/* The path of its dynamic loader, or NULL. */
const char *code_file_loader(const struct code_file *file);

/* Whether it defines or imports the symbol. */
bool code_file_mentions(const struct code_file *file, const char *name);

bool code_file_is_glibc(const struct code_file *file);
bool code_file_is_go(const struct code_file *file);
bool code_file_is_jvm(const struct code_file *file);
bool code_file_is_v8(const struct code_file *file);
bool code_file_is_dotnet(const struct code_file *file);
bool code_file_has_jit(const struct code_file *file); /* Any of those three. */
bool code_file_may_throw(const struct code_file *file);

/* A judgement from the code, which errs towards false. */
bool code_file_lacks_frame_pointers(const struct code_file *file);

#endif
