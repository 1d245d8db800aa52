#include "tests/fuzz/cache_entries.h"

#include "jit/aot/record.h"
#include "jit/llvm/image.h"
#include "runtime/link/verdict_entry.h"

static void decode_profiles(AotReader entry)
{
    const ClassRecord *class = record_open(entry);
    if (!class)
        return;
    for (RecordedSet set = 0; set < SET_COUNT; set++)
        for (uint32_t index = 0; index < UINT16_MAX; index += index / 4 + 1)
            record_set_has(class, set, index);
    for (uint32_t index = 0; index <= class->method_count; index++) {
        MethodRecord method;
        if (!record_find_method(class, index, &method))
            continue;
        for (AotReader *part = method.parts; part < method.parts + PART_COUNT; part++) {
            REQUIRE(part->has_failed || (entry.at <= part->at && part->end <= entry.end));
            while (aot_reader_left(part) && record_read_count(part))
                record_read_hash(part);
        }
    }
}

static void decode_verdict(AotReader entry)
{
    VerdictEntry verdict = {0};
    if (verdict_entry_read(&verdict, entry))
        VECTOR_EACH (name, verdict.superclasses)
            REQUIRE(*name + strlen(*name) < (const char *)entry.end);
    verdict_entry_release(&verdict);
}

/* The image follows the compilation's transcript and the digest of its graph. */
static void decode_code(AotReader entry)
{
    SCRATCH_ARENA(arena);
    aot_read_bytes(&entry, aot_read_count(&entry, 1));
    aot_read_key(&entry);
    CodeImage image = image_read(&entry, &arena);
    if (!aot_reader_is_done(&entry))
        return;
    REQUIRE(IMAGE_TEXT_OFFSET <= image.start && image.start < image.size);
    VECTOR_EACH (relocation, image.relocations)
        REQUIRE((size_t)relocation->offset + (relocation->kind == RELOCATE_64 ? 8 : 4) <= image.size);
    VECTOR_EACH (site, image.sites)
        REQUIRE(site->return_offset <= image.size && site->landing_offset <= image.size);
}

void cache_entry_decode(AotSection section, const uint8_t *bytes, size_t size)
{
    AotReader entry = aot_reader_of(bytes, size);
    if (section == AOT_PROFILES)
        decode_profiles(entry);
    else if (section == AOT_VERDICTS)
        decode_verdict(entry);
    else if (section == AOT_CODE)
        decode_code(entry);
}
