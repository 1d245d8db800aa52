#include "runtime/service/attach_request.h"

#include "base/text.h"

/* NULL if it has not all arrived. */
static const char *take_text(const char **rest, const char *end)
{
    const char *text = *rest;
    const char *zero = memchr(text, '\0', (size_t)(end - text));
    *rest = zero ? zero + 1 : end;
    return zero ? text : NULL;
}

AttachReading attach_request_read(const char *bytes, size_t size, AttachRequest *request)
{
    const char *end = bytes + size;
    const char *version = take_text(&bytes, end);
    if (version && !text_equals(version, ATTACH_VERSION))
        return ATTACH_WRONG_VERSION;
    request->operation = take_text(&bytes, end);
    for (size_t i = 0; i < ATTACH_ARGUMENT_COUNT; i++)
        request->arguments[i] = take_text(&bytes, end);
    return request->arguments[ATTACH_ARGUMENT_COUNT - 1] ? ATTACH_WHOLE : ATTACH_PARTIAL;
}

bool attach_request_is_allowed(struct ucred client, struct ucred own)
{
    return client.uid == 0 || (client.uid == own.uid && client.gid == own.gid);
}
