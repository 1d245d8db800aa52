#include "classfile/jar.h"
#include "tests/check_main.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char content[] = "abababababababababab";

/* p/A.class, which has `content` deflated: its local header and data, and then its record in the directory.
 */
static const char archive[] =
    "PK\3\4\24\0\0\0\10\0\0\0!\0\076\205\174\067\6\0\0\0\24\0\0\0\11\0\0\0p/A.class\113\114\112\304\200\000"
    "PK\1\2\24\3\24\0\0\0\10\0\0\0!\0\076\205\174\067\6\0\0\0\24\0\0\0\11\0"
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0p/A.class";
enum : size_t { SIZE = sizeof archive - 1, DIRECTORY_START = 30 + 9 + 6 };

/* Whether the class is read. If so it must be right. */
static bool reads(const char *bytes, size_t size, const char *name)
{
    int file = memfd_create("jar", 0);
    ck_assert_int_eq(write(file, bytes, size), size);
    /* A copy of just that size, so that a sanitizer sees a read past it. */
    size_t directory_size = size - DIRECTORY_START;
    uint8_t *records =
        memcpy(malloc(MAX(directory_size, (size_t)1)), bytes + DIRECTORY_START, directory_size);
    JarDirectory directory = {records, directory_size};
    JarIndex *index = jar_index(directory);
    JarEntry entry;
    ClassBytes found =
        jar_find(index, directory, name, &entry) == JAR_FOUND ? jar_read(file, 0, &entry) : (ClassBytes){0};
    bool is_read = found.bytes;
    if (is_read) {
        ck_assert_uint_eq(found.length, strlen(content));
        ck_assert_mem_eq(found.bytes, content, found.length);
    }
    free((void *)found.bytes);
    free(index);
    free(records);
    close(file);
    return is_read;
}

START_TEST(a_class_is_found_by_its_whole_name)
{
    ck_assert(reads(archive, SIZE, "p/A"));
    ck_assert(!reads(archive, SIZE, "A"));
    ck_assert(!reads(archive, SIZE, "p/A.class"));
    ck_assert(!reads(archive, SIZE, ""));
}
END_TEST

START_TEST(a_damaged_jar_gives_the_right_bytes_or_none)
{
    unsigned refusals = 0;
    for (size_t bit = 0; bit < 8 * SIZE; bit++) {
        char damaged[SIZE];
        memcpy(damaged, archive, SIZE);
        damaged[bit / 8] = (char)(damaged[bit / 8] ^ 1 << bit % 8);
        refusals += !reads(damaged, SIZE, "p/A");
    }
    ck_assert_uint_gt(refusals, 2 * SIZE);
    for (size_t size = DIRECTORY_START; size < SIZE; size++)
        ck_assert(!reads(archive, size, "p/A"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_class_is_found_by_its_whole_name);
    tcase_add_test(tests, a_damaged_jar_gives_the_right_bytes_or_none);
}
