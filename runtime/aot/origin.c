#include "runtime/aot/origin.h"

#include "base/options.h"
#include "base/processor.h"
#include "classfile/jimage.h"
#include "gc/object.h"

#include <inttypes.h>
#include <link.h>
#include <stdio.h>

/* The linker sets this at the ELF header of libjvm.so. */
extern const ElfW(Ehdr) library_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));

/* The linker's digest of the library, which changes with any change to Kiln's code. */
static AotKey build_id(void)
{
    const char *base = (const char *)&library_header;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(base + library_header.e_phoff);
    for (const ElfW(Phdr) *segment = segments; segment < segments + library_header.e_phnum; segment++) {
        for (size_t at = 0; segment->p_type == PT_NOTE && at < segment->p_memsz;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(base + segment->p_vaddr + at);
            size_t contents = align_up(sizeof *note + note->n_namesz, segment->p_align);
            if (note->n_type == NT_GNU_BUILD_ID)
                return aot_key_of_bytes((const char *)note + contents, note->n_descsz);
            at += align_up(contents + note->n_descsz, segment->p_align);
        }
    }
    FATAL("libjvm.so was linked without --build-id");
}

AotOrigin aot_origin_here(void)
{
    AotOrigin origin = {};
    AotKey build = build_id();
    snprintf(origin.build, sizeof origin.build, "%016" PRIx64, build.words[0]);

    /* The index has every file's name, place and size. The JDK's path and dates are left out, so that a cache
     * can go with it to another machine. */
    ClassBytes index = jimage_index();
    snprintf(origin.jdk, sizeof origin.jdk, "%.64s with modules %08x", options_property("java.vm.version"),
             aot_checksum(index.bytes, index.length));

    processor_describe(origin.processor, sizeof origin.processor);
    snprintf(origin.layout, sizeof origin.layout, "%zu-bit references and objects aligned to %zu",
             8 * sizeof(HeapRef), object_alignment);
    return origin;
}
