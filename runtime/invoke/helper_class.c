#include "runtime/invoke/helper_class.h"
#include "base/text.h"
#include "runtime/link/define.h"
#include "runtime/link/link.h"
#include "runtime/link/resolve.h"

#include <string.h>

HelperClass helper_class_start(Arena *arena, const char *name, const Class *super)
{
    HelperClass helper = {.writer = class_writer_start(arena, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC, name)};
    helper.writer.super_class = class_writer_class(&helper.writer, super->name->text);
    return helper;
}

uint16_t helper_class_refer_to(HelperClass *helper, Class *class)
{
    VECTOR_EACH (bound, helper->bound)
        if (bound->class == class)
            return bound->index;
    uint16_t index = class_writer_class(&helper->writer, class->name->text);
    ARENA_PUSH(helper->writer.arena, helper->bound, {index, class});
    return index;
}

Class *helper_class_define(Thread *thread, HelperClass *helper, const Class *source, bool is_permanent)
{
    WrittenBytes bytes = class_writer_finish(&helper->writer);
    /* With permanent bytes the class needs no arena of its own, most of which would stay empty. */
    if (is_permanent)
        bytes.at = memcpy(METASPACE_ARRAY(loader_boot.space, uint8_t, bytes.count), bytes.at, bytes.count);
    OWNED char *source_name = class_external_name(source);
    Class *class = define_class(thread, &(Definition){.loader = &loader_boot,
                                                      .bytes = bytes.at,
                                                      .length = bytes.count,
                                                      .bytes_are_permanent = is_permanent,
                                                      .is_trusted = true,
                                                      .source = source_name,
                                                      .is_hidden = true,
                                                      .is_strong = is_permanent});
    if (!class)
        return NULL;
    handle_new(thread, class->mirror);
    class->is_magic_accessor = true;
    VECTOR_EACH (bound, helper->bound)
        if (!resolve_bind_class(thread, class, bound->index, bound->class))
            return NULL;
    return link_and_initialize(thread, class) ? class : NULL;
}
