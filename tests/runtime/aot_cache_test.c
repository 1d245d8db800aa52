/* A run opens one cache, so whatever needs several runs forks. */
#include "base/flags.h"
#include "base/text.h"
#include "runtime/aot/cache.h"
#include "runtime/aot/input.h"
#include "runtime/aot/output.h"
#include "tests/base/scratch.h"
#include "tests/check_main.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const AotOrigin here = {"this build", "this JDK", "this processor", "this layout"};

static AotKey key_of(const char *text)
{
    return aot_key_of_bytes(text, strlen(text));
}

/* An entry's contents are the text of its key. */
static void put(AotSection section, const char *text)
{
    aot_put(section, key_of(text), text, strlen(text));
}

static bool has(AotSection section, const char *text)
{
    size_t size;
    OWNED uint8_t *bytes = aot_fetch(section, key_of(text), &size);
    REQUIRE(!bytes || (size == strlen(text) && memcmp(bytes, text, size) == 0));
    return bytes != NULL;
}

static void save(void)
{
    AotWriter file = aot_output_encode(&here);
    FILE *out = fopen("next", "we");
    REQUIRE(out && fwrite(file.at, file.count, 1, out) == 1 && fclose(out) == 0 &&
            rename("next", "cache") == 0);
    VECTOR_FREE(file);
}

static bool succeeds_in_another_run(bool (*run)(void))
{
    pid_t child = fork();
    if (!child)
        _exit(run() ? EXIT_SUCCESS : EXIT_FAILURE);
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

static bool train(void)
{
    put(AOT_PROFILES, "a profile");
    put(AOT_PROFILES, "another profile");
    put(AOT_CODE, "some code");
    save();
    return true;
}

static void set_up(void)
{
    scratch_enter();
    umask(022);
    flags.PrintWarnings = false;
    REQUIRE(succeeds_in_another_run(train));
}

START_TEST(key_is_sha256_with_the_processors_help_and_without)
{
    for (int uses_instructions = 0; uses_instructions < 2; uses_instructions++) {
        flags.UseSHA = uses_instructions;
        /* FIPS 180-4's examples of one block and of two, and the empty message. */
        ck_assert(aot_key_equals(key_of("abc"), (AotKey){{0xba7816bf8f01cfea, 0x414140de5dae2223,
                                                          0xb00361a396177a9c, 0xb410ff61f20015ad}}));
        ck_assert_uint_eq(key_of("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq").words[3],
                          0xf6ecedd419db06c1);
        ck_assert_uint_eq(key_of("").words[0], 0xe3b0c44298fc1c14);
    }
}
END_TEST

START_TEST(checksum_is_the_same_on_every_processor)
{
    uint8_t bytes[1500];
    for (size_t size = 0; size < sizeof bytes; size++) {
        flags.UseAVX = 0;
        uint32_t plain = aot_checksum(bytes, size);
        flags.UseAVX = 2;
        REQUIRE(aot_checksum(bytes, size) == plain);
        bytes[size] = (uint8_t)plain + 1;
    }
    ck_assert_uint_eq(aot_checksum("123456789", 9), 0xcbf43926);
}
END_TEST

START_TEST(reader_gives_what_was_written_and_fails_on_any_less)
{
    AotWriter writer = {0};
    aot_write_number(&writer, UINT64_MAX);
    aot_write_signed(&writer, INT64_MIN);
    aot_write_text(&writer, "text");
    aot_write_key(&writer, key_of("key"));
    aot_write_number(&writer, 1);
    aot_write_byte(&writer, 200);
    for (uint32_t size = 0; size <= writer.count; size++) {
        AotReader reader = aot_reader_of(writer.at, size);
        bool is_right = aot_read_number(&reader) == UINT64_MAX && aot_read_signed(&reader) == INT64_MIN &&
                        text_equals(aot_read_text(&reader), "text") &&
                        aot_key_equals(aot_read_key(&reader), key_of("key")) &&
                        aot_read_count(&reader, 1) == 1 && aot_read_byte(&reader) == 200;
        ck_assert(is_right == (size == writer.count) && aot_reader_is_done(&reader) == is_right);
    }
}
END_TEST

START_TEST(entry_is_found_only_in_its_section)
{
    ck_assert_ptr_null(aot_input_open("cache", &here));
    ck_assert(has(AOT_PROFILES, "another profile") && has(AOT_CODE, "some code"));
    ck_assert(!has(AOT_CODE, "a profile") && !aot_has(AOT_VERDICTS));
    AotReader reader = aot_find(AOT_PROFILES, key_of("a profile"));
    ck_assert_mem_eq(aot_read_bytes(&reader, 9), "a profile", 9);
    ck_assert(aot_reader_is_done(&reader) && aot_find(AOT_PROFILES, key_of("none")).has_failed);
}
END_TEST

/* Whether all of the file can be read, in which case it must say what it did. */
static bool is_whole(int file)
{
    AotHeader header;
    if (aot_file_read_header(file, &header))
        return false;
    REQUIRE(memcmp(&header.origin, &here, sizeof here) == 0);
    uint32_t count = 0;
    for (AotSection section = 0; section < AOT_SECTION_COUNT; section++) {
        AotIndex index = {0};
        aot_file_read_index(file, &header, section, &index);
        for (const AotIndexRow *row = index.rows; row != index.rows + index.count; row++) {
            OWNED uint8_t *bytes = aot_file_copy_entry(file, &index, row);
            REQUIRE(!bytes || aot_key_equals(aot_key_of_bytes(bytes, row->size), row->key));
            count += bytes != NULL;
        }
        free(index.rows);
    }
    return count == 3;
}

START_TEST(every_flipped_bit_and_every_cut_is_found)
{
    enum { PADDING = 7 + 1 + 7 };
    int file = open("cache", O_RDWR | O_CLOEXEC);
    REQUIRE(file >= 0);
    off_t size = lseek(file, 0, SEEK_END);
    int unnoticed = 0;
    for (off_t bit = 0; bit < size * 8; bit++) {
        uint8_t byte;
        REQUIRE(pread(file, &byte, 1, bit / 8) == 1);
        REQUIRE(pwrite(file, &(uint8_t){byte ^ 1 << bit % 8}, 1, bit / 8) == 1);
        unnoticed += is_whole(file);
        REQUIRE(pwrite(file, &byte, 1, bit / 8) == 1);
    }
    ck_assert(unnoticed == PADDING * 8 && is_whole(file));
    while (size-- > 0)
        REQUIRE(ftruncate(file, size) == 0 && !is_whole(file));
}
END_TEST

START_TEST(file_that_is_truncated_in_use_gives_misses)
{
    ck_assert(!aot_input_open("cache", &here) && aot_has(AOT_CODE) && truncate("cache", 0) == 0);
    ck_assert(!has(AOT_CODE, "some code") && !has(AOT_PROFILES, "a profile") && aot_input_loss());
}
END_TEST

static const struct {
    AotOrigin origin;
    const char *message;
    bool keeps_profiles;
} elsewhere[] = {
    {{"that build", "this JDK", "this processor", "this layout"}, "another build", false},
    {{"this build", "that JDK", "this processor", "this layout"}, "another JDK", false},
    {{"this build", "this JDK", "that processor", "this layout"}, "another processor", true},
    {{"this build", "this JDK", "this processor", "that layout"}, "another heap layout", true},
};

START_TEST(cache_from_elsewhere_is_passed_over_in_whole_or_in_part)
{
    const char *message = aot_input_open("cache", &elsewhere[_i].origin) ?: aot_input_loss();
    ck_assert_msg(strstr(message, elsewhere[_i].message), "%s", message);
    ck_assert(has(AOT_PROFILES, "a profile") == elsewhere[_i].keeps_profiles && !has(AOT_CODE, "some code"));
}
END_TEST

START_TEST(cache_that_others_can_write_is_refused)
{
    ck_assert(chmod("cache", 0664) == 0 && strstr(aot_input_open("cache", &here), "other users can write"));
    ck_assert(chmod("cache", 0646) == 0 && strstr(aot_input_open("cache", &here), "other users can write"));
    /* Only root can give a file away. */
    if (chmod("cache", 0644) == 0 && chown("cache", geteuid() + 1, (gid_t)-1) == 0)
        ck_assert(strstr(aot_input_open("cache", &here), "another user"));
}
END_TEST

static bool retrain(void)
{
    REQUIRE(!aot_input_open("cache", &here) && has(AOT_PROFILES, "a profile"));
    put(AOT_VERDICTS, "a verdict");
    aot_drop(AOT_CODE, key_of("some code"));
    save();
    return aot_contains(AOT_PROFILES, key_of("another profile"));
}

START_TEST(retraining_keeps_what_is_used_and_lets_the_rest_lapse)
{
    int runs = 0;
    while (runs < 20 && succeeds_in_another_run(retrain))
        runs++;
    ck_assert_int_eq(runs, 9);
    ck_assert(!aot_input_open("cache", &here) && has(AOT_PROFILES, "a profile"));
    ck_assert(has(AOT_VERDICTS, "a verdict") && !has(AOT_CODE, "some code"));
}
END_TEST

static bool generate_classes(void)
{
    REQUIRE(!aot_input_open("cache", &here));
    for (uint64_t i = 0; i < AOT_SECTION_MOST_ENTRIES + 10; i++)
        aot_put(AOT_VERDICTS, (AotKey){{i, (uint64_t)getpid()}}, NULL, 0);
    put(AOT_PROFILES, "gathered at exit");
    save();
    return true;
}

START_TEST(endless_entries_fill_only_their_section_however_many_runs_add_them)
{
    ck_assert(succeeds_in_another_run(generate_classes) && succeeds_in_another_run(generate_classes));
    ck_assert(!aot_input_open("cache", &here) && has(AOT_PROFILES, "gathered at exit"));
    ck_assert_uint_eq(aot_entry_count(AOT_VERDICTS), AOT_SECTION_MOST_ENTRIES);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, key_is_sha256_with_the_processors_help_and_without);
    tcase_add_test(tests, checksum_is_the_same_on_every_processor);
    tcase_add_test(tests, reader_gives_what_was_written_and_fails_on_any_less);
    tcase_add_test(tests, entry_is_found_only_in_its_section);
    tcase_add_test(tests, every_flipped_bit_and_every_cut_is_found);
    tcase_add_test(tests, file_that_is_truncated_in_use_gives_misses);
    tcase_add_loop_test(tests, cache_from_elsewhere_is_passed_over_in_whole_or_in_part, 0,
                        COUNT_OF(elsewhere));
    tcase_add_test(tests, cache_that_others_can_write_is_refused);
    tcase_add_test(tests, retraining_keeps_what_is_used_and_lets_the_rest_lapse);
    tcase_add_test(tests, endless_entries_fill_only_their_section_however_many_runs_add_them);
}
