/* runtime/foreign/moves.h: where the library wants the scalars of a foreign call.
 *
 * The library classifies arguments and splits structures. What reaches the VM is a method type of int, long,
 * float and double, with a VMStorage for each parameter and each register of the result. Here those become
 * places, as in thread/c_call.h. Nothing here throws or reaches a safepoint.
 */
#pragma once
#include "runtime/thread/c_call.h"

/* Between the registers and the stack lie places for what the VM needs to know of a call, and the C function
 * does not get. */
enum {
    FOREIGN_TARGET_PLACE = REGISTER_PLACES, /* the address of a downcall's function */
    FOREIGN_SHAPE_PLACE,                    /* a DowncallShape */
    FOREIGN_BUFFER_PLACE,                   /* the address of memory for a result in two registers */
    FOREIGN_ERRNO_PLACE,                    /* the address at which to store errno */
    FOREIGN_FIRST_STACK_PLACE,
};

enum { FOREIGN_MOST_RESULTS = 2, FOREIGN_BUFFER_SLOTS = 2 * FOREIGN_MOST_RESULTS };

/* The registers of a result. One alone is the Java method's result; two go through a buffer. */
typedef struct ResultMoves {
    uint8_t count;
    uint8_t places[FOREIGN_MOST_RESULTS];
} ResultMoves;

/* Where the second of two lies in their buffer, in which a vector register takes two slots. */
static inline unsigned moves_second_result_slot(ResultMoves results)
{
    return results.places[0] < INTEGER_PLACES ? 1 : 2;
}

/* `storages` is a VMStorage[]. */
ResultMoves moves_of_result(const Object *storages);

/* Whether the arguments include the count of vector registers that a variadic function needs. That one is
 * left out below: c_call and CFunction supply it. */
bool moves_count_vectors(const Object *storages);

/* `types` is the rest of a method descriptor, from the parameter at `first_slot` on, with one parameter for
 * each of `storages`. Fills `arguments`, which has room for as many, and returns their count. One of
 * TYPE_OBJECT stands for two parameters: an array or null, and the offset from it. */
uint16_t moves_of_arguments(const Object *storages, const char *types, unsigned first_slot,
                            CArgument *arguments);
