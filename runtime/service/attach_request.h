/* runtime/service/attach_request.h: a request of the attach protocol. It is five texts, each ending in a zero
 * byte: ATTACH_VERSION, an operation and three arguments. */
#pragma once
#include "base/basics.h"

#include <sys/socket.h>

#define ATTACH_VERSION "1"

enum { ATTACH_ARGUMENT_COUNT = 3, ATTACH_MOST_BYTES = 256 << 10 };

typedef struct AttachRequest {
    const char *operation;
    const char *arguments[ATTACH_ARGUMENT_COUNT];
} AttachRequest;

typedef enum AttachReading { ATTACH_WHOLE, ATTACH_PARTIAL, ATTACH_WRONG_VERSION } AttachReading;

/* Reads what has arrived so far. The texts of a whole request point into `bytes`. */
AttachReading attach_request_read(const char *bytes, size_t size, AttachRequest *request);

/* Whether a VM that runs as `own` takes requests from `client`. One with the VM's user but another group
 * could act with the rights of the VM's group, and so is refused. */
bool attach_request_is_allowed(struct ucred client, struct ucred own);
