#include "runtime/code/outcome.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static OutcomeRecord records[OUTCOME_COUNT];

void outcome_note(Outcome outcome, Method *method, bool is_osr)
{
    OutcomeRecord record = {.last_size = method_bytecode(method)->length, .last_is_osr = is_osr};
    snprintf(record.last_method, sizeof record.last_method, "%s %s", method->holder->name->text,
             method->name->text);
    pthread_mutex_lock(&lock);
    record.count = records[outcome].count + 1;
    records[outcome] = record;
    pthread_mutex_unlock(&lock);
}

OutcomeRecord outcome_record(Outcome outcome)
{
    pthread_mutex_lock(&lock);
    OutcomeRecord record = records[outcome];
    pthread_mutex_unlock(&lock);
    return record;
}
