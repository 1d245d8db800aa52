/* runtime/service/management.h: the table through which libmanagement asks its questions.
 *
 * Its layout and numbers are the JDK's as of 17, and management.c rearranges it for later releases. Each of
 * the
 * *_beans.c files fills in its own slots.
 */
#pragma once
#include "gc/heap.h"
#include "runtime/jni/entry.h"

typedef struct ManagedFlag {
    jstring name;
    jvalue value;
    jint type, origin;
    uint32_t is_writeable : 1, is_external : 1;
    void *reserved[2];
} ManagedFlag;

typedef struct PauseAttribute {
    const char *name;
    char type;
    const char *description;
} PauseAttribute;

/* The caller supplies the three arrays. */
typedef struct PauseReport {
    jlong number; /* 0 if there has been no pause */
    jlong start_millis, end_millis;
    jobjectArray usage_before, usage_after; /* by pool */
    jint attribute_capacity;
    jvalue *attributes;
    jint attribute_count;
} PauseReport;

struct CommandInfo;
struct ParameterInfo;

/* Stands in any slot for what Kiln lacks, and throws UnsupportedOperationException. */
typedef jlong Unsupported(JNIEnv *env);

typedef struct Management {
    void *reserved[2];
    jint (*version)(JNIEnv *env);
    jint (*optional_support)(JNIEnv *env, uint32_t *bits);
    jint (*thread_info)(JNIEnv *env, jlongArray ids, jint depth, jobjectArray results);
    jobjectArray (*memory_pools)(JNIEnv *env, jobject manager);
    jobjectArray (*memory_managers)(JNIEnv *env, jobject pool);
    jobject (*pool_usage)(JNIEnv *env, jobject pool);
    jobject (*pool_peak_usage)(JNIEnv *env, jobject pool);
    jlong (*thread_allocation)(JNIEnv *env, jlong id);
    void (*thread_allocations)(JNIEnv *env, jlongArray ids, jlongArray results);
    jobject (*memory_usage)(JNIEnv *env, jboolean of_heap);
    jlong (*number)(JNIEnv *env, jobject bean, jint attribute);
    jboolean (*setting)(JNIEnv *env, jint attribute);
    jboolean (*change_setting)(JNIEnv *env, jint attribute, jboolean value);
    Unsupported *numbers;
    jobjectArray (*monitor_deadlocks)(JNIEnv *env);
    jlong (*thread_total_time)(JNIEnv *env, jlong id);
    jobjectArray (*flag_names)(JNIEnv *env);
    jint (*flag_values)(JNIEnv *env, jobjectArray names, ManagedFlag *results, jint capacity);
    Unsupported *internal_thread_times;
    jboolean (*reset)(JNIEnv *env, jvalue subject, jint statistic);
    void (*set_pool_sensor)(JNIEnv *env, jobject pool, jint mark, jobject sensor);
    jlong (*set_pool_threshold)(JNIEnv *env, jobject pool, jint mark, jlong threshold);
    jobject (*pool_collection_usage)(JNIEnv *env, jobject pool);
    jint (*pause_attributes)(JNIEnv *env, jobject collector, PauseAttribute *results, jint capacity);
    void (*last_pause)(JNIEnv *env, jobject collector, PauseReport *report);
    jlong (*thread_time)(JNIEnv *env, jlong id, jboolean with_system);
    void (*thread_times)(JNIEnv *env, jlongArray ids, jlongArray results, jboolean with_system);
    jint (*dump_heap)(JNIEnv *env, jstring file, jboolean only_live);
    jobjectArray (*deadlocks)(JNIEnv *env, jboolean monitors_only);
    void (*change_flag)(JNIEnv *env, jstring name, jvalue value);
    jlong (*total_allocation)(JNIEnv *env);
    jobjectArray (*dump_threads)(JNIEnv *env, jlongArray ids, jboolean monitors, jboolean synchronizers,
                                 jint depth);
    void (*enable_pause_notifications)(JNIEnv *env, jobject collector, jboolean enabled);
    jobjectArray (*commands)(JNIEnv *env);
    void (*command_info)(JNIEnv *env, jobjectArray names, struct CommandInfo *results);
    void (*parameter_info)(JNIEnv *env, jstring name, struct ParameterInfo *results);
    jstring (*execute_command)(JNIEnv *env, jstring line);
    void (*enable_command_notifications)(JNIEnv *env, jboolean enabled);
} Management;

static_assert(sizeof(Management) == 40 * sizeof(void *));

void management_add_command_beans(Management *table);
void management_add_flag_beans(Management *table);
void management_add_memory_beans(Management *table);
void management_add_memory_notices(Management *table);
void management_add_thread_beans(Management *table);

int64_t management_flag_count(void);
void management_reset_wait_times(Thread *thread);

/* Of a collector's bean. */
const PauseTotals *management_collector_totals(const HeapCounters *counters, const Object *collector);
void management_reset_peak(const Object *pool);

/* An array whose elements are of a class of the boot loader. */
Object *management_array(Thread *thread, const char *element_class, size_t length);
