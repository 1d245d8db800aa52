#include "runtime/code/tally.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TallyRow rows[OUTCOME_COUNT];

void tally_add(Outcome outcome, Method *method, bool is_osr)
{
    TallyRow row = {.last_size = method_bytecode(method)->length, .last_is_osr = is_osr};
    snprintf(row.last_method, sizeof row.last_method, "%s %s", method->holder->name->text,
             method->name->text);
    pthread_mutex_lock(&lock);
    row.count = rows[outcome].count + 1;
    rows[outcome] = row;
    pthread_mutex_unlock(&lock);
}

TallyRow tally_read(Outcome outcome)
{
    pthread_mutex_lock(&lock);
    TallyRow row = rows[outcome];
    pthread_mutex_unlock(&lock);
    return row;
}
