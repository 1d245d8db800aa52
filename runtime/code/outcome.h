/* runtime/code/outcome.h: how compilations have ended, for jstat. Any thread may call. */
#pragma once
#include "runtime/model/method.h"

typedef enum Outcome {
    OUTCOME_INSTALLED,
    OUTCOME_OUTDATED, /* an assumption broke meanwhile, and another try may do */
    OUTCOME_NO_ROOM,  /* in the code cache */
    OUTCOME_FAILED,
    OUTCOME_COUNT
} Outcome;

typedef struct OutcomeRecord {
    uint64_t count;
    uint32_t last_size; /* of the method's bytecode */
    bool last_is_osr;
    char last_method[160]; /* java/lang/String hashCode */
} OutcomeRecord;

void outcome_note(Outcome outcome, Method *method, bool is_osr);
OutcomeRecord outcome_record(Outcome outcome);
