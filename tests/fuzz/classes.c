/* A class file. */
#include "tests/classfile/stages.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    stages_run(bytes, (uint32_t)size, &(uint64_t){size});
    return 0;
}
