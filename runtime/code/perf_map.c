#include "runtime/code/perf_map.h"

#include "base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int file;

static void open_map(void)
{
    OWNED char *path = text_format(P_tmpdir "/perf-%d.map", getpid());
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0644);
    if (file < 0)
        (void)fprintf(stderr, "Kiln VM warning: cannot write %s: %m\n", path);
}

void perf_map_add(const Code *code)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_map);
    if (file < 0)
        return;
    const Method *method = code->method;
    OWNED char *holder = class_external_name(method->holder);
    dprintf(file, "%" PRIxPTR " %x %s.%s%s [tier %d%s]\n", (uintptr_t)code->start, code->size, holder,
            method->name->text, method->descriptor->text, code->tier,
            code->osr_bci == NOT_OSR ? "" : ", OSR");
}
