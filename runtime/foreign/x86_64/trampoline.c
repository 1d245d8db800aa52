/* Trampolines come in blocks: a half of code, and a half of cells. All have the same instructions, which read
 * the cell at a fixed distance. So no code is written once its block is in use, and a freed trampoline serves
 * again at once. Blocks are never unmapped. */
#include "runtime/foreign/trampoline.h"

#include "base/os.h"

#include <pthread.h>
#include <string.h>

typedef struct TrampolineCell {
    union {
        TrampolineTarget *target;
        struct TrampolineCell *next_free;
    };
    void (*entry)(void);
} TrampolineCell;

/* A block takes two of the process's 65,000 mappings. */
enum { HALF_SIZE = 4 * OS_PAGE_SIZE };

typedef struct [[gnu::packed]] TrampolineCode {
    uint8_t load_r10[3];
    int32_t to_target;
    uint8_t jump[2];
    int32_t to_entry;
    uint8_t padding[3];
} TrampolineCode;

static_assert(sizeof(TrampolineCode) == sizeof(TrampolineCell));

/* mov target(%rip), %r10; jmp *entry(%rip). Each distance is from its instruction's end. */
static const TrampolineCode trampoline_code = {
    .load_r10 = {0x4c, 0x8b, 0x15},
    .to_target = HALF_SIZE + offsetof(TrampolineCell, target) - offsetof(TrampolineCode, jump),
    .jump = {0xff, 0x25},
    .to_entry = HALF_SIZE + offsetof(TrampolineCell, entry) - offsetof(TrampolineCode, padding),
    .padding = {0xcc, 0xcc, 0xcc}};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TrampolineCell *free_cells;

// clang-format off
#define STORE(name, place) "movq %%" #name ", 8*" #place "(%%rsp)\n"
#define LOAD(name, place) "movq 8*" #place "(%%rsp), %%" #name "\n"

static_assert(offsetof(TrampolineTarget, run) == 0 && REGISTER_PLACES * sizeof(Slot) % 16 == 0);

/* The target is in r10. */
__attribute__((naked)) static void enter_target(void)
{
    __asm__("push %%rbp\n"
            "mov %%rsp, %%rbp\n"
            "sub $%c[size], %%rsp\n"
            C_ARGUMENT_REGISTERS(STORE)
            "mov %%r10, %%rdi\n"
            "mov %%rsp, %%rsi\n"
            "lea 16(%%rbp), %%rdx\n"
            "call *(%%rdi)\n"
            C_RESULT_REGISTERS(LOAD)
            "leave\n"
            "ret\n"
            : : [size] "i"(REGISTER_PLACES * sizeof(Slot)));
}
// clang-format on

static void enter_freed(void)
{
    FATAL("native code called an upcall stub whose arena has been closed");
}

static void add_free_cell(TrampolineCell *cell)
{
    cell->entry = enter_freed;
    cell->next_free = free_cells;
    free_cells = cell;
}

static bool add_block(void)
{
    char *code = os_reserve(NULL, 2 * (size_t)HALF_SIZE, OS_PAGE_SIZE);
    if (!code)
        return false;
    if (!os_commit_executable(code, HALF_SIZE) || !os_commit(code + HALF_SIZE, HALF_SIZE)) {
        os_release(code, 2 * (size_t)HALF_SIZE);
        return false;
    }
    for (char *at = code; at < code + HALF_SIZE; at += sizeof trampoline_code) {
        memcpy(at, &trampoline_code, sizeof trampoline_code);
        add_free_cell((TrampolineCell *)(at + HALF_SIZE));
    }
    return true;
}

void *trampoline_new(TrampolineTarget *target)
{
    pthread_mutex_lock(&lock);
    TrampolineCell *cell = free_cells || add_block() ? free_cells : NULL;
    if (cell) {
        free_cells = cell->next_free;
        *cell = (TrampolineCell){.target = target, .entry = enter_target};
    }
    pthread_mutex_unlock(&lock);
    return cell ? (char *)cell - HALF_SIZE : NULL;
}

TrampolineTarget *trampoline_free(void *trampoline)
{
    TrampolineCell *cell = (TrampolineCell *)((char *)trampoline + HALF_SIZE);
    pthread_mutex_lock(&lock);
    REQUIRE(cell->entry == enter_target);
    TrampolineTarget *target = cell->target;
    add_free_cell(cell);
    pthread_mutex_unlock(&lock);
    return target;
}
