#include "base/log.h"

#include "base/log_output.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* A selection may name any tag of HotSpot's, so that its start scripts work, though few select anything. */
static const char hotspot_tags[] =
    "add age alloc annotation arguments attach barrier biasedlocking blocks bot breakpoint bytecode cds "
    "census class classhisto cleanup codecache compaction compilation condy constantpool constraints "
    "container coops cpu cset data datacreation dcmd decoder defaultmethods director dump dynamic ergo "
    "event exceptions exit fingerprint free freelist gc handshake hashtables heap humongous ihop iklass "
    "indy init inlining install interpreter itables jfr jit jni jvmci jvmti lambda library liveness load "
    "loader logging malloc map mark marking membername memops metadata metaspace methodcomparator "
    "methodhandles mirror mmu module monitorinflation monitormismatch nestmates nmethod nmt normalize "
    "numa objecttagging obsolete oldobject oom oopmap oops oopstorage os owner pagesize parser patch path "
    "perf periodic phases plab placeholders preorder preview promotion protectiondomain ptrqueue purge "
    "record redefine ref refine region reloc remset resolve safepoint sampling scavenge sealed setting "
    "smr stackbarrier stackmap stacktrace stackwalk start startup startuptime state stats streaming "
    "stringdedup stringtable subclass survivor suspend sweep symboltable system table task thread "
    "throttle time timer tlab tracking trimnative unload unshareable update valuebasedclasses "
    "verification verify vmmutex vmoperation vmthread vtables vtablestubs workgang";

static const char *const topic_tags[LOG_TOPIC_COUNT] = {
#define X(name, tags) tags,
    LOG_TOPICS(X)
#undef X
};

static const char *const decorator_spellings[DECORATOR_COUNT] = {
#define X(name, spellings) spellings,
    LOG_DECORATORS(X)
#undef X
};

enum { DEFAULT_FILE_COUNT = 5, DEFAULT_FILE_SIZE = 20 << 20, MOST_FILES = 1000, UNSELECTED = UINT8_MAX };

#define AT_WARNING(name, tags) LOG_WARNING,

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LogOutput standard_error = {.name = "stderr", .file = STDERR_FILENO, .decorators = DEFAULT_DECORATORS};
static LogOutput outputs = {.next = &standard_error,
                            .name = "stdout",
                            .file = STDOUT_FILENO,
                            .levels = {LOG_TOPICS(AT_WARNING)},
                            .decorators = DEFAULT_DECORATORS};

/* The highest level that any output wants. */
static _Atomic uint8_t wanted[LOG_TOPIC_COUNT] = {LOG_TOPICS(AT_WARNING)};

bool log_enabled(LogTopic topic, LogLevel level)
{
    return level <= atomic_load_explicit(&wanted[topic], memory_order_relaxed);
}

void log_line(LogTopic topic, LogLevel level, const char *format, ...)
{
    if (!log_enabled(topic, level))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *message;
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;
    pthread_mutex_lock(&lock);
    for (LogOutput *output = &outputs; output; output = output->next)
        if (level <= output->levels[topic])
            log_output_write(output, level, topic_tags[topic], message);
    pthread_mutex_unlock(&lock);
    free(message);
}

#define REFUSE(...) (log_line(LOG_LOGGING, LOG_ERROR, __VA_ARGS__), false)

static bool is_tag(const char *tag)
{
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
        if (text_lists(topic_tags[topic], ',', tag))
            return true;
    return text_lists(hotspot_tags, ' ', tag);
}

static bool parse_level(const char *name, LogLevel *level)
{
    static const char names[][sizeof "warning"] = LOG_LEVEL_NAMES;
    for (*level = LOG_OFF; *level < COUNT_OF(names); ++*level)
        if (text_equals(names[*level], name))
            return true;
    return REFUSE("Invalid level '%s' in log selection.", name);
}

static size_t tag_count(LogTopic topic)
{
    size_t count = 1;
    for (const char *c = topic_tags[topic]; *c; c++)
        count += *c == ',';
    return count;
}

/* tag[+tag...][*][=level] */
static bool parse_selection(char *selection, uint8_t *levels)
{
    char *tags = strsep(&selection, "=");
    LogLevel level = LOG_INFO;
    if (selection && !parse_level(selection, &level))
        return false;
    if (text_equals(tags, "all")) {
        memset(levels, (int)level, LOG_TOPIC_COUNT);
        return true;
    }
    char *star = strchr(tags, '*');
    bool wildcard = star && !star[1];
    if (wildcard)
        *star = '\0';

    size_t count = 0;
    size_t matches[LOG_TOPIC_COUNT] = {0};
    for (const char *tag; (tag = strsep(&tags, "+")); count++) {
        if (!is_tag(tag))
            return REFUSE("Invalid tag '%s' in log selection.", tag);
        for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
            matches[topic] += text_lists(topic_tags[topic], ',', tag);
    }
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
        if (matches[topic] == count && (wildcard || tag_count(topic) == count))
            levels[topic] = (uint8_t)level;
    return true;
}

static bool parse_decorators(char *list, uint32_t *decorators)
{
    *decorators = *list ? 0 : DEFAULT_DECORATORS;
    if (!*list || text_equals(list, "none"))
        return true;
    for (const char *name; (name = strsep(&list, ","));) {
        LogDecorator decorator = 0;
        while (decorator < DECORATOR_COUNT && !text_lists(decorator_spellings[decorator], ',', name))
            decorator++;
        if (decorator == DECORATOR_COUNT)
            return REFUSE("Invalid decorator '%s'.", name);
        *decorators |= 1U << decorator;
    }
    return true;
}

static bool parse_file_options(char *list, LogOutput *output)
{
    for (const char *option, *value; list && *list && (option = strsep(&list, ","));) {
        uint64_t number;
        if ((value = text_after(option, "filesize=")) && text_parse_size(value, &number))
            output->size_limit = number;
        else if ((value = text_after(option, "filecount=")) && text_parse_size(value, &number) &&
                 number <= MOST_FILES)
            output->file_count = (uint32_t)number;
        else
            return REFUSE("Invalid option '%s' for log file output.", option);
    }
    return true;
}

/* By its name, or as #N by its place in the list. */
static LogOutput *find_output(const char *name)
{
    uint64_t place;
    bool is_numbered = *name == '#' && text_parse_size(name + 1, &place);
    pthread_mutex_lock(&lock);
    LogOutput *output = &outputs;
    while (output && (is_numbered ? place-- > 0 : !text_equals(output->name, name)))
        output = output->next;
    pthread_mutex_unlock(&lock);
    return output;
}

static LogOutput *add_file(const char *name, char *file_options)
{
    LogOutput file = {.name = name, .size_limit = DEFAULT_FILE_SIZE, .file_count = DEFAULT_FILE_COUNT};
    if (!parse_file_options(file_options, &file))
        return NULL;
    if (!log_output_open(&file)) {
        log_line(LOG_LOGGING, LOG_ERROR, "Error opening log file '%s': %s", file.path, strerror(errno));
        free(file.path);
        return NULL;
    }
    LogOutput *output = allocate_zeroed(1, sizeof *output);
    *output = file;
    output->name = text_copy(name);
    pthread_mutex_lock(&lock);
    LogOutput *last = &standard_error;
    while (last->next)
        last = last->next;
    last->next = output;
    pthread_mutex_unlock(&lock);
    return output;
}

static void apply(LogOutput *changed, const uint8_t *levels, uint32_t decorators)
{
    pthread_mutex_lock(&lock);
    changed->decorators = decorators;
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        if (levels[topic] != UNSELECTED)
            changed->levels[topic] = levels[topic];
        uint8_t highest = LOG_OFF;
        for (const LogOutput *output = &outputs; output; output = output->next)
            highest = MAX(highest, output->levels[topic]);
        atomic_store_explicit(&wanted[topic], highest, memory_order_relaxed);
    }
    pthread_mutex_unlock(&lock);
}

/* Cuts off the next field, which is empty past the last. Quotes let a file's name hold colons. */
static char *next_field(char **rest)
{
    char *field = *rest;
    char *end = field;
    for (bool quoted = false; **rest && (quoted || **rest != ':'); ++*rest) {
        if (**rest == '"')
            quoted = !quoted;
        else
            *end++ = **rest;
    }
    *rest += **rest == ':';
    *end = '\0';
    return field;
}

static char *lowered(char *text)
{
    for (char *c = text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return text;
}

/* [selections][:[output][:[decorators][:file options]]] */
bool log_configure(const char *setting)
{
    uint8_t levels[LOG_TOPIC_COUNT] = {LOG_OFF};
    if (text_equals(setting, "disable")) {
        for (LogOutput *output = &outputs; output; output = output->next)
            apply(output, levels, output->decorators);
        return true;
    }
    OWNED char *copy = text_copy(setting);
    char *rest = copy;
    char *selections = lowered(next_field(&rest));
    const char *name = next_field(&rest);
    uint32_t decorators;
    if (!parse_decorators(lowered(next_field(&rest)), &decorators))
        return false;

    memset(levels, *selections ? UNSELECTED : LOG_INFO, sizeof levels);
    while (selections && *selections)
        if (!parse_selection(strsep(&selections, ","), levels))
            return false;

    if (*name == '#' && !find_output(name))
        return REFUSE("Invalid output index '%s'", name);
    name = text_after(name, "file=") ?: *name ? name : "stdout";
    LogOutput *output = find_output(name) ?: add_file(name, rest);
    if (output)
        apply(output, levels, decorators);
    return output != NULL;
}

static void print_tags(FILE *out, LogTopic topic)
{
    for (const char *c = topic_tags[topic]; *c; c++)
        fputc(*c == ',' ? '+' : *c, out);
}

void log_print_outputs(FILE *out)
{
    static const char *const level_names[] = LOG_LEVEL_NAMES;
    fputs("Log output configuration:\n", out);
    pthread_mutex_lock(&lock);
    int place = 0;
    for (const LogOutput *output = &outputs; output; output = output->next) {
        fprintf(out, " #%d: %s%s all=off", place++, output->path ? "file=" : "", output->name);
        for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
            if (output->levels[topic] != LOG_OFF) {
                fputc(',', out);
                print_tags(out, topic);
                fprintf(out, "=%s", level_names[output->levels[topic]]);
            }
        }
        fputc('\n', out);
    }
    pthread_mutex_unlock(&lock);
}

void log_rotate(void)
{
    pthread_mutex_lock(&lock);
    for (LogOutput *output = &outputs; output; output = output->next)
        log_output_rotate(output);
    pthread_mutex_unlock(&lock);
}

void log_print_help(void)
{
    puts("-Xlog[:[selections][:[output][:[decorators][:file options]]]]\n"
         "-Xlog:disable\n\n"
         "selections    all, or tag[+tag...][*][=level], joined by commas; * admits further tags\n"
         "levels        off error warning info debug trace\n"
         "output        stdout, stderr or [file=]NAME, where %p is the process id and %t the time\n"
         "file options  filecount=5,filesize=20m");
    printf("decorators    none");
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++)
        printf(" %.*s", (int)strcspn(decorator_spellings[decorator], ","), decorator_spellings[decorator]);
    printf("\ntag sets     ");
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++) {
        putchar(' ');
        print_tags(stdout, topic);
    }
    putchar('\n');
    fflush(stdout);
}
