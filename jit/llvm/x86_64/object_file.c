#include "jit/llvm/object_file.h"

#include "base/text.h"

#include <elf.h>

typedef struct ObjectFile {
    const uint8_t *bytes;
    const Elf64_Shdr *sections;
    uint32_t section_count;
    const char *section_names;
    uint32_t *offsets; /* by section: where it goes in the image, or 0 */
} ObjectFile;

/* Returns the size of all that is to be copied. */
static uint32_t lay_out(const ObjectFile *f, Tables *tables)
{
    uint32_t size = IMAGE_TEXT_OFFSET;
    for (uint32_t i = 1; i < f->section_count; i++) {
        const Elf64_Shdr *section = &f->sections[i];
        const char *name = f->section_names + section->sh_name;
        if (text_equals(name, ".llvm_stackmaps")) {
            tables->stack_maps = f->bytes + section->sh_offset;
        } else if (text_equals(name, ".llvm_faultmaps")) {
            tables->fault_maps = f->bytes + section->sh_offset;
        } else if (text_equals(name, ".debug_line")) {
            tables->lines = f->bytes + section->sh_offset;
        } else if (text_after(name, ".gcc_except_table")) {
            tables->landing_pads = f->bytes + section->sh_offset;
        } else if (text_after(name, ".text") || text_after(name, ".rodata") ||
                   text_after(name, ".data.rel.ro")) {
            REQUIRE(section->sh_addralign <= 64);
            f->offsets[i] = (uint32_t)align_up(size, MAX(section->sh_addralign, 1U));
            size = f->offsets[i] + (uint32_t)section->sh_size;
        }
    }
    return size;
}

static uint32_t function_offset(const ObjectFile *f)
{
    uint32_t i = 1;
    while (!(f->sections[i].sh_flags & SHF_EXECINSTR) || f->sections[i].sh_size == 0)
        i++;
    return f->offsets[i];
}

static bool read_kind(uint32_t type, Relocation *relocation)
{
    switch (type) {
    case R_X86_64_PC32:
    case R_X86_64_PLT32: relocation->kind = RELOCATE_RELATIVE_32; return true;
    case R_X86_64_32: relocation->kind = RELOCATE_UNSIGNED_32; return true;
    case R_X86_64_32S: relocation->kind = RELOCATE_SIGNED_32; return true;
    case R_X86_64_64: relocation->kind = RELOCATE_64; return true;
    default: return false;
    }
}

static bool read_symbol(const ObjectFile *f, const Elf64_Shdr *table, uint32_t index, Relocation *relocation)
{
    const Elf64_Sym *symbol = (const Elf64_Sym *)(f->bytes + table->sh_offset) + index;
    if (symbol->st_shndx != SHN_UNDEF) {
        relocation->symbol = SYMBOL_OF_CODE;
        relocation->addend += (int64_t)(f->offsets[symbol->st_shndx] + symbol->st_value);
        return f->offsets[symbol->st_shndx] != 0;
    }
    const char *name = (const char *)f->bytes + f->sections[table->sh_link].sh_offset + symbol->st_name;
    const char *number = text_after(name, SYMBOL_PREFIX);
    if (number)
        relocation->symbol = (uint32_t)strtoul(number, NULL, 10);
    return number != NULL;
}

static bool read_relocations(const ObjectFile *f, const Elf64_Shdr *section, Arena *arena, CodeImage *image)
{
    const Elf64_Rela *first = (const Elf64_Rela *)(f->bytes + section->sh_offset);
    size_t count = section->sh_size / sizeof *first;
    for (const Elf64_Rela *r = first; r < first + count; r++) {
        Relocation relocation = {.offset = f->offsets[section->sh_info] + (uint32_t)r->r_offset,
                                 .addend = r->r_addend};
        if (!read_kind(ELF64_R_TYPE(r->r_info), &relocation) ||
            !read_symbol(f, &f->sections[section->sh_link], ELF64_R_SYM(r->r_info), &relocation))
            return false;
        ARENA_PUSH(arena, image->relocations, relocation);
    }
    return true;
}

bool object_file_read(Arena *arena, const uint8_t *file, CodeImage *image, Tables *tables)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    ObjectFile f = {.bytes = file,
                    .sections = (const Elf64_Shdr *)(file + header->e_shoff),
                    .section_count = header->e_shnum,
                    .offsets = ARENA_ARRAY(arena, uint32_t, header->e_shnum)};
    f.section_names = (const char *)file + f.sections[header->e_shstrndx].sh_offset;
    image->size = lay_out(&f, tables);
    image->start = function_offset(&f);
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, image->size);
    image->bytes = bytes;
    for (uint32_t i = 1; i < f.section_count; i++) {
        const Elf64_Shdr *section = &f.sections[i];
        if (f.offsets[i])
            memcpy(bytes + f.offsets[i], file + section->sh_offset, section->sh_size);
        else if (section->sh_type == SHT_RELA && f.offsets[section->sh_info] &&
                 !read_relocations(&f, section, arena, image))
            return false;
    }
    return true;
}
