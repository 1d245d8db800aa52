#include "runtime/service/flag_control.h"

#include "base/text.h"

#include <pthread.h>

static char *change(FlagId flag, const char *text, FlagOrigin origin)
{
    const FlagInfo *info = &flag_info[flag];
    long double value;
    if (!flag_parse(info->type, text, &value))
        return text_format("flag value must be %s",
                           info->type == FLAG_TYPE_BOOL ? "a boolean (1/0 or true/false)" : "an integer");
    if (value < info->least || value > info->most)
        return text_format("%s error: must have value in range [%.0Lf...%.0Lf]", info->name, info->least,
                           info->most);
    if ((flag == FLAG_MinHeapFreeRatio && value > flags.MaxHeapFreeRatio) ||
        (flag == FLAG_MaxHeapFreeRatio && value < flags.MinHeapFreeRatio))
        return text_format("%s error: MinHeapFreeRatio must not exceed MaxHeapFreeRatio", info->name);
    flag_set(flag, text, origin);
    return NULL;
}

char *flag_control_change(const char *name, const char *value, FlagOrigin origin)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    FlagId flag = flag_named(name);
    if (flag == FLAG_COUNT)
        return text_format("flag %s does not exist", name);
    if (!flag_is_manageable(flag))
        return text_format("flag '%s' cannot be changed", name);
    if (flag_info[flag].type == FLAG_TYPE_BOOL && text_lists("0 1", ' ', value))
        value = *value == '1' ? "true" : "false";
    pthread_mutex_lock(&lock);
    char *refusal = change(flag, value, origin);
    pthread_mutex_unlock(&lock);
    return refusal;
}
