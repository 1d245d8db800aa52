#include "base/flags.h"
#include "base/options.h"
#include "base/release.h"
#include "base/text.h"
#include "tests/base/scratch.h"
#include "tests/check_main.h"

#include <stdio.h>

#define PARSE(...) parse((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static char *messages;

static bool parse(const char *const *arguments, size_t count)
{
    REQUIRE(freopen("messages", "w", stderr));
    bool valid = options_parse("/jdk", arguments, count, false);
    fflush(stderr);
    messages = text_read_file("messages");
    return valid;
}

static void set_up(void)
{
    scratch_enter();
    clearenv();
}

START_TEST(sizes_take_units_and_the_last_wins)
{
    ck_assert(
        PARSE("-Xmx1g", "-XX:MaxHeapSize=0x30M", "-Xms16384K", "-Xss200001", "-XX:MaxRAMPercentage=62.5"));
    ck_assert_uint_eq(flags.MaxHeapSize, 48 * MB);
    ck_assert_uint_eq(flags.InitialHeapSize, 16 * MB);
    ck_assert_int_eq(flags.ThreadStackSize, 196);
    ck_assert_double_eq(flags.MaxRAMPercentage, 62.5);
    ck_assert(flag_was_given(FLAG_MaxHeapSize) && !flag_was_given(FLAG_NewSize));
    ck_assert_str_eq(messages, "");
}
END_TEST

static const struct {
    const char *option, *message;
} refusals[] = {
    {"-XX:+UseG1Gc", "Unrecognized VM option 'UseG1Gc'\nDid you mean '(+/-)UseG1GC'?\n"},
    {"-XX:MaxGCPauseMilis=1", "Did you mean 'MaxGCPauseMillis=<value>'?"},
    {"-XX:", "Unrecognized VM option ''"},
    {"-XX:UseG1GC", "Missing +/- setting for VM option 'UseG1GC'"},
    {"-XX:+MaxRAM", "Unexpected +/- setting in VM option 'MaxRAM'"},
    {"-XX:MaxRAM", "Improperly specified VM option 'MaxRAM'"},
    {"-XX:MaxRAM=-1", "Improperly specified"},
    {"-XX:MaxRAMPercentage=nan", "Improperly specified"},
    {"-XX:MaxRAMPercentage=1.2.3", "Improperly specified"},
    {"-XX:MaxRAMPercentage=1e99999", "outside the allowed range"},
    {"-XX:LoopUnrollLimit=many", "Improperly specified"},
    {"-XX:MaxTenuringThreshold=99", "outside the allowed range [ 0 ... 16 ]"},
    {"-XX:G1NewSizePercent=30", "-XX:+UnlockExperimentalVMOptions"},
    {"-Xmx1gb", "Invalid maximum heap size: -Xmx1gb"},
    {"-Xmx0", "Invalid maximum heap size"},
    {"-Xmx99999999999g", "Invalid maximum heap size"},
    {"-Xss2g", "Invalid thread stack size: -Xss2g"},
    {"-eat", "Unrecognized option: -eat"},
    {"-Xlog:gc:\"a.log:time", "Unmatched quote in -Xlog:gc:"},
    {"-XX:CompilationMode=fast", "Unsupported compilation mode 'fast'"},
    {"-XX:+PreserveAllAnnotations", "does not support VM option 'PreserveAllAnnotations'"},
    {"-XX:AOTCache=", "-XX:AOTCache needs a value"},
    {"-XX:AOTMode=train", "Unrecognized value train for AOTMode"},
    {"-XX:AOTMode=record", "needs -XX:AOTCacheOutput or -XX:AOTConfiguration"},
    {"-XX:AOTMode=create", "needs the -XX:AOTConfiguration"},
    {"-XX:AOTConfiguration=app.conf", "goes only with -XX:AOTMode=record"},
    {"-XX:+AutoCreateSharedArchive", "needs -XX:SharedArchiveFile"},
    {"-XX:SharedArchiveFile=a:b:c", "at most two files"},
    {"--patch-module=x", "Missing '='"},
    {"-XX:VMOptionsFile=absent", "Could not open options file 'absent'"},
};

START_TEST(bad_option_is_refused_by_name)
{
    ck_assert(!PARSE(refusals[_i].option));
    ck_assert_msg(strstr(messages, refusals[_i].message), "%s", messages);
}
END_TEST

START_TEST(flags_without_a_counterpart_share_one_warning)
{
    ck_assert(PARSE("-XX:+UseNUMA", "-XX:+NoSuchFlag", "-XX:LoopUnrollLimit=5", "-XX:-UseNUMA",
                    "-XX:+IgnoreUnrecognizedVMOptions"));
    ck_assert_str_eq(messages,
                     VM_NAME " warning: These options have no effect in Kiln: UseNUMA LoopUnrollLimit\n");
}
END_TEST

START_TEST(flag_that_states_what_holds_is_silent)
{
    ck_assert(
        PARSE("-XX:+UseCompressedOops", "-XX:ObjectAlignmentInBytes=0x8", "-XX:NativeMemoryTracking=off"));
    ck_assert_str_eq(messages, "");
}
END_TEST

START_TEST(sources_apply_in_order)
{
    scratch_write("settings", "NewRatio=1 SurvivorRatio=1 GCTimeRatio=1 MaxRAM=1");
    setenv("JAVA_TOOL_OPTIONS", "-XX:SurvivorRatio=2 -XX:GCTimeRatio=2 -XX:MaxRAM=2", true);
    setenv("_JAVA_OPTIONS", "-XX:MaxRAM=4", true);
    ck_assert(PARSE("-XX:GCTimeRatio=3", "-XX:MaxRAM=3", "-XX:Flags=settings"));
    ck_assert(flags.NewRatio == 1 && flags.SurvivorRatio == 2 && flags.GCTimeRatio == 3 && flags.MaxRAM == 4);
    ck_assert_int_eq(flag_origin(FLAG_SurvivorRatio), FLAG_FROM_ENVIRONMENT);
}
END_TEST

START_TEST(untidy_options_file_reads_like_a_clean_one)
{
    scratch_write(
        "vm.options",
        "\xef\xbb\xbf# the heap's size\r\n\r\n-Xmx64m # enough\r\t-Dcolour=#fff '-Dtext=a \"b\"'\r\n#");
    ck_assert(PARSE("-XX:VMOptionsFile=vm.options"));
    ck_assert_uint_eq(options.arguments.count, 3);
    ck_assert_uint_eq(flags.MaxHeapSize, 64 * MB);
    ck_assert_pstr_eq(options_property("colour"), "#fff");
    ck_assert_pstr_eq(options_property("text"), "a \"b\"");
}
END_TEST

START_TEST(file_with_a_nul_is_refused)
{
    static const char text[] = "-Xms8m\0 -Xmx64m";
    FILE *file = fopen("cut", "w");
    ck_assert(file && fwrite(text, sizeof text - 1, 1, file) == 1 && fclose(file) == 0);
    ck_assert(!PARSE(_i ? "-XX:VMOptionsFile=cut" : "-XX:Flags=cut"));
    ck_assert_ptr_nonnull(strstr(messages, "'cut' has a NUL byte. If it is in UTF-16"));
}
END_TEST

static const struct {
    const char *first, *second, *message;
} losses[] = {
    {"-XX:VMOptionsFile=names", "-Xint",
     "a quote joins several lines into the option that starts: -Da=OBrien\n"},
    {"-XX:Flags=first", "-XX:Flags=empty", "Ignoring -XX:Flags=first"},
    {"-XX:Flags=nesting", "-Xint", "Ignoring -XX:Flags=first"},
    {"-Xlog:gc,gc+ergo*=trace,cds=off,exceptions:a.log", "-Xint", "Kiln: -Xlog:gc+ergo*=trace,exceptions\n"},
    {"-Xlog:gc:a.log", "-Xlog:safepoint:a.log::filecount=9", "Kiln: -Xlog:filecount=9\n"},
    {"-verbose:GC", "-Xint", "Kiln: -verbose:GC\n"},
};

START_TEST(what_is_left_out_is_named)
{
    scratch_write("names", "-Da=O'Brien\n-Xmx64m\n-Db=D'Arcy\n");
    scratch_write("nesting", "Flags=first");
    scratch_write("empty", "");
    ck_assert(PARSE(losses[_i].first, losses[_i].second));
    ck_assert_msg(strstr(messages, losses[_i].message), "%s", messages);
}
END_TEST

START_TEST(name_of_the_old_gc_log_stays_text)
{
    ck_assert(PARSE("-Xlog:disable", "-Xloggc:a\":b.log"));
    OWNED char *log = text_read_file("a\":b.log");
    ck_assert_pstr_eq(log, "");
}
END_TEST

START_TEST(options_of_a_later_java_can_be_ignored)
{
    ck_assert(PARSE("--sun-misc-unsafe-memory-access=allow", "-XX:+IgnoreUnrecognizedVMOptions"));
}
END_TEST

START_TEST(options_file_cannot_include_itself)
{
    scratch_write("loop", "-XX:VMOptionsFile=loop");
    ck_assert(!PARSE("-XX:VMOptionsFile=loop"));
}
END_TEST

START_TEST(module_options_become_properties_that_users_cannot_set)
{
    ck_assert(PARSE("--add-opens=a/b=c", "--add-opens=d/e=f", "-Djdk.module.addopens.0=x",
                    "-Djdk.module.main=m", "--patch-module=java.base=p", "-Djava.vm.name=Other"));
    ck_assert_pstr_eq(options_property("jdk.module.addopens.0"), "a/b=c");
    ck_assert_pstr_eq(options_property("jdk.module.addopens.1"), "d/e=f");
    ck_assert_pstr_eq(options_property("jdk.module.main"), "m");
    ck_assert_pstr_eq(options_property("jdk.module.patch.0"), "java.base=p");
    ck_assert_pstr_eq(options_property("java.vm.name"), VM_NAME);
    ck_assert_str_eq(options.patches.at[0].path, "p");
}
END_TEST

START_TEST(later_mode_undoes_an_earlier_one)
{
    ck_assert(PARSE("-Xint", "-Xcomp", "-Xmixed"));
    ck_assert(flags.UseCompiler && flags.UseInterpreter && flags.BackgroundCompilation);
}
END_TEST

/* Each is accepted from its first release to its last, and refused by the others. */
static const struct {
    const char *option;
    Releases releases;
} by_release[] = {
    {"--finalization=disabled", SINCE(21)},
    {"--illegal-native-access=deny", SINCE(25)},
    {"--sun-misc-unsafe-memory-access=debug", SINCE(25)},
    {"-XX:LockingMode=2", SINCE(25)}, /* experimental on 21 */
    {"-XX:MaxRAMFraction=2", RANGE(17, 21)},
    {"-XX:+G1ConcRSHotCardLimit", RANGE(21, 21)}, /* a number on 17, and then obsolete */
    {"-XX:G1HeapRegionSize=64m", SINCE(21)},
    {"-XX:+UseBiasedLocking", SINCE(17)},
    {"-Xlog:async:stall", SINCE(25)},
};

START_TEST(each_release_takes_its_own_options)
{
    for (library_release = 17; library_release <= 25; library_release += 4) {
        options_reset();
        ck_assert_msg(PARSE(by_release[_i].option) == release_is_among(by_release[_i].releases), "on %d: %s",
                      library_release, messages);
    }
}
END_TEST

START_TEST(flag_of_another_release_can_be_ignored_whatever_its_lock)
{
    ck_assert(PARSE("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+ShowCarrierFrames"));
    library_release = 25;
    ck_assert(PARSE("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseVtableBasedCHA"));
    ck_assert_str_eq(messages, "");
}
END_TEST

START_TEST(fractions_take_the_forms_of_c)
{
    ck_assert(PARSE("-XX:MaxRAMPercentage=1e1", "-XX:MinRAMPercentage=.5", "-XX:InitialRAMPercentage=2."));
    ck_assert(flags.MaxRAMPercentage == 10 && flags.MinRAMPercentage == 0.5 &&
              flags.InitialRAMPercentage == 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, sizes_take_units_and_the_last_wins);
    tcase_add_loop_test(tests, bad_option_is_refused_by_name, 0, COUNT_OF(refusals));
    tcase_add_test(tests, flags_without_a_counterpart_share_one_warning);
    tcase_add_test(tests, flag_that_states_what_holds_is_silent);
    tcase_add_test(tests, sources_apply_in_order);
    tcase_add_test(tests, untidy_options_file_reads_like_a_clean_one);
    tcase_add_loop_test(tests, file_with_a_nul_is_refused, 0, 2);
    tcase_add_loop_test(tests, what_is_left_out_is_named, 0, COUNT_OF(losses));
    tcase_add_test(tests, name_of_the_old_gc_log_stays_text);
    tcase_add_test(tests, options_of_a_later_java_can_be_ignored);
    tcase_add_test(tests, options_file_cannot_include_itself);
    tcase_add_test(tests, module_options_become_properties_that_users_cannot_set);
    tcase_add_loop_test(tests, each_release_takes_its_own_options, 0, COUNT_OF(by_release));
    tcase_add_test(tests, flag_of_another_release_can_be_ignored_whatever_its_lock);
    tcase_add_test(tests, fractions_take_the_forms_of_c);
    tcase_add_test(tests, later_mode_undoes_an_earlier_one);
}
