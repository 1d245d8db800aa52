/* What follows -Xlog:. */
#include "base/log.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    OWNED char *setting = input_text(bytes, size);
    if (log_configure(setting))
        for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
            log_line(topic, LOG_INFO, "%s", setting);
    log_configure("disable");
    return 0;
}
