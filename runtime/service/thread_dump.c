#include "runtime/service/thread_dump.h"

#include "base/c_heap.h"
#include "base/console.h"
#include "base/options.h"
#include "base/os.h"
#include "base/text.h"
#include "classfile/attribute.h"
#include "gc/heap.h"
#include "runtime/frame/continuation.h"
#include "runtime/frame/walk.h"
#include "runtime/model/loader.h"
#include "runtime/model/model_roots.h"
#include "runtime/object/java_string.h"
#include "runtime/service/census.h"
#include "runtime/service/deadlock.h"
#include "runtime/service/synchronizers.h"
#include "runtime/sync/java_thread.h"
#include "runtime/thread/safepoint.h"

#include <inttypes.h>
#include <time.h>

#define ADDRESS "0x%016" PRIxPTR

typedef struct StatusWords {
    ThreadStatus status;
    const char *activity;
    const char *state;
} StatusWords;

static const StatusWords *words_for(ThreadStatus status)
{
    static const StatusWords table[] = {
        {STATUS_RUNNABLE, "runnable", "RUNNABLE"},
        {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)"},
        {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)"},
        {STATUS_TIMED_WAITING, "in Object.wait()", "TIMED_WAITING (on object monitor)"},
        {STATUS_PARKED, "waiting on condition", "WAITING (parking)"},
        {STATUS_TIMED_PARKED, "waiting on condition", "TIMED_WAITING (parking)"},
        {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)"},
        {STATUS_TERMINATED, "runnable", "TERMINATED"},
    };
    for (size_t i = 1; i < COUNT_OF(table); i++)
        if (table[i].status == status)
            return &table[i];
    return &table[0];
}

static char *name_of(const Thread *target)
{
    const Object *name = target->object ? KNOWN_REF(target->object, Thread_name) : NULL;
    return name ? java_string_to_utf8(name)
                : text_copy(target->name ? target->name : "<no-name - thread is attaching>");
}

static void write_object(FILE *out, const char *relation, const Object *object)
{
    bool is_mirror = object_class(object) == known_classes[KNOWN_Class];
    OWNED char *name = class_external_name(is_mirror ? class_of_mirror(object) : object_class(object));
    fprintf(out, "\t- %s<" ADDRESS "> (a %s%s)\n", relation, (uintptr_t)object,
            is_mirror ? "java.lang.Class for " : "", name);
}

/* The stock JVM shows an interpreted frame that waits at a monitorenter as being at the next instruction. */
static int line_of(const StackWalk *walk)
{
    bool is_entering = !walk->code && method_bytecode(walk->method)->bytes[walk->bci] == OP_MONITORENTER;
    return method_line_number(walk->method, walk->bci + is_entering);
}

static void write_frame(FILE *out, const StackWalk *walk)
{
    const Class *holder = walk->method->holder;
    const Module *module = holder->package->module;
    OWNED char *class_name = class_external_name(holder);
    fprintf(out, "\tat %s.%s(", class_name, walk->method->name->text);
    if (module->name)
        fprintf(out, "%s%s%s/", module->name->text, module->version ? "@" : "",
                module->version ? module->version : "");
    const Symbol *source = attribute_source_file(walk->method->version->file);
    if (walk->method->access & ACC_NATIVE)
        fputs("Native Method)\n", out);
    else if (!source)
        fputs("Unknown Source)\n", out);
    else if (line_of(walk) < 0)
        fprintf(out, "%s)\n", source->text);
    else
        fprintf(out, "%s:%d)\n", source->text, line_of(walk));
}

static bool is_within_wait(Thread *target)
{
    StackWalk walk = walk_start(target);
    return target->awaited && walk_next(&walk) && walk.method->holder == known_classes[KNOWN_Object] &&
           (walk.method->name == SYMBOL("wait") || walk.method->name == SYMBOL("wait0"));
}

static void write_obstacle(FILE *out, Thread *target)
{
    if (target->awaited_class) {
        OWNED char *name = class_external_name(target->awaited_class);
        fprintf(out, "\t- waiting on the Class initialization monitor for %s\n", name);
        return;
    }
    Obstacle obstacle = target->object ? deadlock_obstacle(target, target->object) : (Obstacle){0};
    if (!obstacle.object)
        return;
    if (!obstacle.is_monitor)
        write_object(out, "parking to wait for  ", obstacle.object);
    else if (java_thread_status(target) != STATUS_BLOCKED)
        write_object(out, "waiting on ", obstacle.object);
    else if (is_within_wait(target))
        write_object(out, "waiting to re-lock in wait() ", obstacle.object);
    else
        write_object(out, "waiting to lock ", obstacle.object);
}

/* `held_up` is the Thread whose obstacle concerns the newest frame, or NULL. */
static void write_frames(FILE *out, StackWalk walk, Thread *held_up)
{
    for (int64_t count = 0; walk_next(&walk);) {
        write_frame(out, &walk);
        if (count == 0 && held_up && flags.JavaMonitorsInStackTrace)
            write_obstacle(out, held_up);
        for (uint32_t i = flags.JavaMonitorsInStackTrace ? walk.lock_count : 0; i > 0; i--)
            write_object(out, "locked ", walk_lock(&walk, i - 1));
        if (++count == flags.MaxJavaStackTraceDepth)
            break;
    }
}

static int64_t id_of(const Object *thread)
{
    return KNOWN_FIELD(int64_t, thread, Thread_tid);
}

static void write_stacks(FILE *out, Thread *target)
{
    const Object *carried = java_thread_carried_by(target);
    bool has_frames = carried && continuation_is_carried_by(carried, target);
    write_frames(out, walk_start_carrier(target), has_frames ? NULL : target);
    if (has_frames) {
        fprintf(out, "   Mounted virtual thread #%" PRId64 "\n", id_of(carried));
        write_frames(out, walk_start_with_locks(target), target);
    }
}

/* From Java 21 the system's id is in decimal, and also follows Java's. A carrier's state is its virtual
 * thread's, and so is left out. */
static void write_heading(FILE *out, Thread *target)
{
    OWNED char *name = name_of(target);
    fprintf(out, "\"%s\" ", name);
    if (target->object) {
        fprintf(out, "#%" PRId64 " ", id_of(target->object));
        if (library_release >= 21)
            fprintf(out, "[%d] ", target->system_id);
        fprintf(out, "%sprio=%d ", target->is_daemon ? "daemon " : "",
                java_thread_priority_of(target->object));
    }
    fprintf(out, "os_prio=0 cpu=%.2fms elapsed=%.2fs tid=" ADDRESS " ",
            (double)registry_cpu_nanos(target) / NANOS_PER_MILLI,
            (double)(os_monotonic_nanos() - target->created_at) / NANOS_PER_SECOND, (uintptr_t)target);
    const Object *carried = java_thread_carried_by(target);
    const StatusWords *words = words_for(java_thread_status(target));
    bool waits = is_within_wait(target) || target->awaited_class;
    if (!carried)
        fprintf(out, library_release >= 21 ? "nid=%d %s " : "nid=0x%x %s ", target->system_id,
                waits ? words_for(STATUS_WAITING)->activity : words->activity);
    fprintf(out, " [" ADDRESS "]\n", align_down((uintptr_t)target->activation, OS_PAGE_SIZE));
    if (carried)
        fprintf(out, "   Carrying virtual thread #%" PRId64 "\n", id_of(carried));
    else if (target->object)
        fprintf(out, "   java.lang.Thread.State: %s\n", words->state);
}

static void write_synchronizers(FILE *out, Synchronizers held)
{
    fputs("   Locked ownable synchronizers:\n", out);
    VECTOR_EACH (synchronizer, held)
        write_object(out, "", *synchronizer);
    fputs(held.count ? "\n" : "\t- None\n\n", out);
}

/* Java's threads by age, then the VM's own. */
static int in_listing_order(const void *one, const void *other)
{
    const Thread *a = *(Thread *const *)one;
    const Thread *b = *(Thread *const *)other;
    if (!a->object != !b->object)
        return a->object ? -1 : 1;
    return (a->created_at > b->created_at) - (a->created_at < b->created_at);
}

static void write_threads(FILE *out, bool lists_synchronizers)
{
    SynchronizerIndex synchronizers = lists_synchronizers ? synchronizers_find() : (SynchronizerIndex){0};
    OWNED Thread **threads = (Thread **)c_heap_allocate(registry_thread_count(), sizeof *threads);
    for (uint32_t i = 0; i < registry_thread_count(); i++)
        threads[i] = registry_thread_at(i);
    qsort((void *)threads, registry_thread_count(), sizeof *threads, in_listing_order);
    for (uint32_t i = 0; i < registry_thread_count(); i++) {
        if (!threads[i]->object && !threads[i]->name)
            continue;
        write_heading(out, threads[i]);
        write_stacks(out, threads[i]);
        fputc('\n', out);
        if (lists_synchronizers && threads[i]->object)
            write_synchronizers(out, synchronizers_held_by(&synchronizers, threads[i]->object));
    }
    synchronizers_release(&synchronizers);
}

typedef struct RootCounter {
    RootVisitor visitor;
    size_t count;
} RootCounter;

static bool count_root(RootVisitor *visitor, Object **)
{
    ((RootCounter *)visitor)->count++;
    return true;
}

static size_t count_roots(void (*list)(RootVisitor *))
{
    RootCounter counter = {.visitor = {.visit = count_root}};
    list(&counter.visitor);
    return counter.count;
}

static void write_waiting(FILE *out, const Thread *member)
{
    Obstacle obstacle = deadlock_obstacle(member, member->object);
    uintptr_t address = (uintptr_t)obstacle.object;
    OWNED char *name = name_of(member);
    OWNED char *owner = name_of(java_thread_of(obstacle.owner));
    OWNED char *class_name = class_external_name(object_class(obstacle.object));
    fprintf(out, "\"%s\":\n", name);
    if (obstacle.is_monitor)
        fprintf(out, "  waiting to lock monitor " ADDRESS " (object " ADDRESS ", a %s),\n", address, address,
                class_name);
    else
        fprintf(out, "  waiting for ownable synchronizer " ADDRESS ", (a %s),\n", address, class_name);
    fprintf(out, "  which is held by \"%s\"\n\n", owner);
}

/* Returns the start of the next cycle. */
static Thread **write_cycle(FILE *out, Thread **cycle)
{
    fputs("\nFound one Java-level deadlock:\n=============================\n", out);
    for (Thread **member = cycle; *member; member++)
        write_waiting(out, *member);
    fputs("Java stack information for the threads listed above:\n"
          "===================================================\n",
          out);
    for (; *cycle; cycle++) {
        OWNED char *name = name_of(*cycle);
        fprintf(out, "\"%s\":\n", name);
        write_stacks(out, *cycle);
    }
    return cycle + 1;
}

static void write_deadlocks(FILE *out)
{
    Deadlocks cycles = deadlock_find(true);
    int count = 0;
    for (Thread **cycle = cycles.at; cycle != cycles.at + cycles.count; count++)
        cycle = write_cycle(out, cycle);
    if (count)
        fprintf(out, "\nFound %d deadlock%s.\n\n", count, count == 1 ? "" : "s");
    VECTOR_FREE(cycles);
}

static void write_title(FILE *out)
{
    char date[32];
    struct tm local;
    strftime(date, sizeof date, "%F %T", localtime_r(&(time_t){time(NULL)}, &local));
    fprintf(out, "%s\nFull thread dump %s (%s %s):\n\n", date, options_property("java.vm.name"),
            options_property("java.vm.version"), options_property("java.vm.info"));
}

void thread_dump_write(Thread *thread, FILE *out, bool lists_synchronizers)
{
    OWNED char *text = NULL;
    size_t size;
    FILE *buffer = open_memstream(&text, &size);
    REQUIRE(buffer);
    write_title(buffer);
    if (lists_synchronizers)
        heap_begin_inspection(&thread->mutator);
    else
        safepoint_begin(thread, "PrintThreads");
    write_threads(buffer, lists_synchronizers);
    fprintf(buffer, "JNI global refs: %zu, weak refs: %zu\n\n", count_roots(model_roots_visit_global_handles),
            count_roots(model_roots_visit_weak_handles));
    write_deadlocks(buffer);
    if (lists_synchronizers)
        heap_end_inspection(&thread->mutator);
    else
        safepoint_end();
    REQUIRE(fclose(buffer) == 0);

    thread_leave_java(thread, THREAD_BLOCKED);
    fwrite(text, 1, size, out);
    fflush(out);
    thread_enter_java(thread);
}

void thread_dump_on_quit(Thread *thread)
{
    thread_dump_write(thread, console_stream(), flags.PrintConcurrentLocks);
    if (flags.PrintClassHistogram)
        census_write_objects(thread, console_stream(), true);
    thread_leave_java(thread, THREAD_BLOCKED);
    fputs("Heap\n", console_stream());
    census_write_summary(console_stream());
    fputc('\n', console_stream());
    fflush(console_stream());
    thread_enter_java(thread);
}
