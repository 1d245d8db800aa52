/* classfile/opcodes.h: the instruction set (JVMS 6.5), as one table.
 *
 * Length counts bytes, and is 0 where it varies. Pops and pushes count stack slots, and are EFFECT_VARIES
 * where the operands decide (see bytecode_stack_effect). `takes` and `gives` spell the same values, deepest
 * first, with the descriptor letters I, J, F, D and L; a shuffle names its untyped slots a, b, c and d.
 */
#pragma once
#include "base/basics.h"

enum : uint16_t {
    OPF_THROWS = 1 << 0,   /* may throw, resolution's errors included */
    OPF_BRANCHES = 1 << 1, /* has one target */
    OPF_SWITCHES = 1 << 2,
    OPF_RETURNS = 1 << 3,
    OPF_STOPS = 1 << 4, /* never goes on to the next instruction */
    OPF_INVOKES = 1 << 5,
    OPF_POOL = 1 << 6,   /* names a constant-pool entry */
    OPF_LOADS = 1 << 7,  /* pushes a local */
    OPF_STORES = 1 << 8, /* pops into a local */
    OPF_SHUFFLES = 1 << 9,
};

enum { EFFECT_VARIES = -1 };

// clang-format off
/* name, code, length, pops, pushes, takes, gives, flags */
#define OPCODES(X) \
    X(NOP,             0x00, 1,  0,  0, "",     "",       0) \
    X(ACONST_NULL,     0x01, 1,  0,  1, "",     "L",      0) \
    X(ICONST_M1,       0x02, 1,  0,  1, "",     "I",      0) \
    X(ICONST_0,        0x03, 1,  0,  1, "",     "I",      0) \
    X(ICONST_1,        0x04, 1,  0,  1, "",     "I",      0) \
    X(ICONST_2,        0x05, 1,  0,  1, "",     "I",      0) \
    X(ICONST_3,        0x06, 1,  0,  1, "",     "I",      0) \
    X(ICONST_4,        0x07, 1,  0,  1, "",     "I",      0) \
    X(ICONST_5,        0x08, 1,  0,  1, "",     "I",      0) \
    X(LCONST_0,        0x09, 1,  0,  2, "",     "J",      0) \
    X(LCONST_1,        0x0a, 1,  0,  2, "",     "J",      0) \
    X(FCONST_0,        0x0b, 1,  0,  1, "",     "F",      0) \
    X(FCONST_1,        0x0c, 1,  0,  1, "",     "F",      0) \
    X(FCONST_2,        0x0d, 1,  0,  1, "",     "F",      0) \
    X(DCONST_0,        0x0e, 1,  0,  2, "",     "D",      0) \
    X(DCONST_1,        0x0f, 1,  0,  2, "",     "D",      0) \
    X(BIPUSH,          0x10, 2,  0,  1, "",     "I",      0) \
    X(SIPUSH,          0x11, 3,  0,  1, "",     "I",      0) \
    X(LDC,             0x12, 2, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(LDC_W,           0x13, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(LDC2_W,          0x14, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(ILOAD,           0x15, 2,  0,  1, "",     "I",      OPF_LOADS) \
    X(LLOAD,           0x16, 2,  0,  2, "",     "J",      OPF_LOADS) \
    X(FLOAD,           0x17, 2,  0,  1, "",     "F",      OPF_LOADS) \
    X(DLOAD,           0x18, 2,  0,  2, "",     "D",      OPF_LOADS) \
    X(ALOAD,           0x19, 2,  0,  1, "",     "L",      OPF_LOADS) \
    X(ILOAD_0,         0x1a, 1,  0,  1, "",     "I",      OPF_LOADS) \
    X(ILOAD_1,         0x1b, 1,  0,  1, "",     "I",      OPF_LOADS) \
    X(ILOAD_2,         0x1c, 1,  0,  1, "",     "I",      OPF_LOADS) \
    X(ILOAD_3,         0x1d, 1,  0,  1, "",     "I",      OPF_LOADS) \
    X(LLOAD_0,         0x1e, 1,  0,  2, "",     "J",      OPF_LOADS) \
    X(LLOAD_1,         0x1f, 1,  0,  2, "",     "J",      OPF_LOADS) \
    X(LLOAD_2,         0x20, 1,  0,  2, "",     "J",      OPF_LOADS) \
    X(LLOAD_3,         0x21, 1,  0,  2, "",     "J",      OPF_LOADS) \
    X(FLOAD_0,         0x22, 1,  0,  1, "",     "F",      OPF_LOADS) \
    X(FLOAD_1,         0x23, 1,  0,  1, "",     "F",      OPF_LOADS) \
    X(FLOAD_2,         0x24, 1,  0,  1, "",     "F",      OPF_LOADS) \
    X(FLOAD_3,         0x25, 1,  0,  1, "",     "F",      OPF_LOADS) \
    X(DLOAD_0,         0x26, 1,  0,  2, "",     "D",      OPF_LOADS) \
    X(DLOAD_1,         0x27, 1,  0,  2, "",     "D",      OPF_LOADS) \
    X(DLOAD_2,         0x28, 1,  0,  2, "",     "D",      OPF_LOADS) \
    X(DLOAD_3,         0x29, 1,  0,  2, "",     "D",      OPF_LOADS) \
    X(ALOAD_0,         0x2a, 1,  0,  1, "",     "L",      OPF_LOADS) \
    X(ALOAD_1,         0x2b, 1,  0,  1, "",     "L",      OPF_LOADS) \
    X(ALOAD_2,         0x2c, 1,  0,  1, "",     "L",      OPF_LOADS) \
    X(ALOAD_3,         0x2d, 1,  0,  1, "",     "L",      OPF_LOADS) \
    X(IALOAD,          0x2e, 1,  2,  1, "LI",   "I",      OPF_THROWS) \
    X(LALOAD,          0x2f, 1,  2,  2, "LI",   "J",      OPF_THROWS) \
    X(FALOAD,          0x30, 1,  2,  1, "LI",   "F",      OPF_THROWS) \
    X(DALOAD,          0x31, 1,  2,  2, "LI",   "D",      OPF_THROWS) \
    X(AALOAD,          0x32, 1,  2,  1, "LI",   "L",      OPF_THROWS) \
    X(BALOAD,          0x33, 1,  2,  1, "LI",   "I",      OPF_THROWS) \
    X(CALOAD,          0x34, 1,  2,  1, "LI",   "I",      OPF_THROWS) \
    X(SALOAD,          0x35, 1,  2,  1, "LI",   "I",      OPF_THROWS) \
    X(ISTORE,          0x36, 2,  1,  0, "I",    "",       OPF_STORES) \
    X(LSTORE,          0x37, 2,  2,  0, "J",    "",       OPF_STORES) \
    X(FSTORE,          0x38, 2,  1,  0, "F",    "",       OPF_STORES) \
    X(DSTORE,          0x39, 2,  2,  0, "D",    "",       OPF_STORES) \
    X(ASTORE,          0x3a, 2,  1,  0, "L",    "",       OPF_STORES) \
    X(ISTORE_0,        0x3b, 1,  1,  0, "I",    "",       OPF_STORES) \
    X(ISTORE_1,        0x3c, 1,  1,  0, "I",    "",       OPF_STORES) \
    X(ISTORE_2,        0x3d, 1,  1,  0, "I",    "",       OPF_STORES) \
    X(ISTORE_3,        0x3e, 1,  1,  0, "I",    "",       OPF_STORES) \
    X(LSTORE_0,        0x3f, 1,  2,  0, "J",    "",       OPF_STORES) \
    X(LSTORE_1,        0x40, 1,  2,  0, "J",    "",       OPF_STORES) \
    X(LSTORE_2,        0x41, 1,  2,  0, "J",    "",       OPF_STORES) \
    X(LSTORE_3,        0x42, 1,  2,  0, "J",    "",       OPF_STORES) \
    X(FSTORE_0,        0x43, 1,  1,  0, "F",    "",       OPF_STORES) \
    X(FSTORE_1,        0x44, 1,  1,  0, "F",    "",       OPF_STORES) \
    X(FSTORE_2,        0x45, 1,  1,  0, "F",    "",       OPF_STORES) \
    X(FSTORE_3,        0x46, 1,  1,  0, "F",    "",       OPF_STORES) \
    X(DSTORE_0,        0x47, 1,  2,  0, "D",    "",       OPF_STORES) \
    X(DSTORE_1,        0x48, 1,  2,  0, "D",    "",       OPF_STORES) \
    X(DSTORE_2,        0x49, 1,  2,  0, "D",    "",       OPF_STORES) \
    X(DSTORE_3,        0x4a, 1,  2,  0, "D",    "",       OPF_STORES) \
    X(ASTORE_0,        0x4b, 1,  1,  0, "L",    "",       OPF_STORES) \
    X(ASTORE_1,        0x4c, 1,  1,  0, "L",    "",       OPF_STORES) \
    X(ASTORE_2,        0x4d, 1,  1,  0, "L",    "",       OPF_STORES) \
    X(ASTORE_3,        0x4e, 1,  1,  0, "L",    "",       OPF_STORES) \
    X(IASTORE,         0x4f, 1,  3,  0, "LII",  "",       OPF_THROWS) \
    X(LASTORE,         0x50, 1,  4,  0, "LIJ",  "",       OPF_THROWS) \
    X(FASTORE,         0x51, 1,  3,  0, "LIF",  "",       OPF_THROWS) \
    X(DASTORE,         0x52, 1,  4,  0, "LID",  "",       OPF_THROWS) \
    X(AASTORE,         0x53, 1,  3,  0, "LIL",  "",       OPF_THROWS) \
    X(BASTORE,         0x54, 1,  3,  0, "LII",  "",       OPF_THROWS) \
    X(CASTORE,         0x55, 1,  3,  0, "LII",  "",       OPF_THROWS) \
    X(SASTORE,         0x56, 1,  3,  0, "LII",  "",       OPF_THROWS) \
    X(POP,             0x57, 1,  1,  0, "a",    "",       OPF_SHUFFLES) \
    X(POP2,            0x58, 1,  2,  0, "ab",   "",       OPF_SHUFFLES) \
    X(DUP,             0x59, 1,  1,  2, "a",    "aa",     OPF_SHUFFLES) \
    X(DUP_X1,          0x5a, 1,  2,  3, "ab",   "bab",    OPF_SHUFFLES) \
    X(DUP_X2,          0x5b, 1,  3,  4, "abc",  "cabc",   OPF_SHUFFLES) \
    X(DUP2,            0x5c, 1,  2,  4, "ab",   "abab",   OPF_SHUFFLES) \
    X(DUP2_X1,         0x5d, 1,  3,  5, "abc",  "bcabc",  OPF_SHUFFLES) \
    X(DUP2_X2,         0x5e, 1,  4,  6, "abcd", "cdabcd", OPF_SHUFFLES) \
    X(SWAP,            0x5f, 1,  2,  2, "ab",   "ba",     OPF_SHUFFLES) \
    X(IADD,            0x60, 1,  2,  1, "II",   "I",      0) \
    X(LADD,            0x61, 1,  4,  2, "JJ",   "J",      0) \
    X(FADD,            0x62, 1,  2,  1, "FF",   "F",      0) \
    X(DADD,            0x63, 1,  4,  2, "DD",   "D",      0) \
    X(ISUB,            0x64, 1,  2,  1, "II",   "I",      0) \
    X(LSUB,            0x65, 1,  4,  2, "JJ",   "J",      0) \
    X(FSUB,            0x66, 1,  2,  1, "FF",   "F",      0) \
    X(DSUB,            0x67, 1,  4,  2, "DD",   "D",      0) \
    X(IMUL,            0x68, 1,  2,  1, "II",   "I",      0) \
    X(LMUL,            0x69, 1,  4,  2, "JJ",   "J",      0) \
    X(FMUL,            0x6a, 1,  2,  1, "FF",   "F",      0) \
    X(DMUL,            0x6b, 1,  4,  2, "DD",   "D",      0) \
    X(IDIV,            0x6c, 1,  2,  1, "II",   "I",      OPF_THROWS) \
    X(LDIV,            0x6d, 1,  4,  2, "JJ",   "J",      OPF_THROWS) \
    X(FDIV,            0x6e, 1,  2,  1, "FF",   "F",      0) \
    X(DDIV,            0x6f, 1,  4,  2, "DD",   "D",      0) \
    X(IREM,            0x70, 1,  2,  1, "II",   "I",      OPF_THROWS) \
    X(LREM,            0x71, 1,  4,  2, "JJ",   "J",      OPF_THROWS) \
    X(FREM,            0x72, 1,  2,  1, "FF",   "F",      0) \
    X(DREM,            0x73, 1,  4,  2, "DD",   "D",      0) \
    X(INEG,            0x74, 1,  1,  1, "I",    "I",      0) \
    X(LNEG,            0x75, 1,  2,  2, "J",    "J",      0) \
    X(FNEG,            0x76, 1,  1,  1, "F",    "F",      0) \
    X(DNEG,            0x77, 1,  2,  2, "D",    "D",      0) \
    X(ISHL,            0x78, 1,  2,  1, "II",   "I",      0) \
    X(LSHL,            0x79, 1,  3,  2, "JI",   "J",      0) \
    X(ISHR,            0x7a, 1,  2,  1, "II",   "I",      0) \
    X(LSHR,            0x7b, 1,  3,  2, "JI",   "J",      0) \
    X(IUSHR,           0x7c, 1,  2,  1, "II",   "I",      0) \
    X(LUSHR,           0x7d, 1,  3,  2, "JI",   "J",      0) \
    X(IAND,            0x7e, 1,  2,  1, "II",   "I",      0) \
    X(LAND,            0x7f, 1,  4,  2, "JJ",   "J",      0) \
    X(IOR,             0x80, 1,  2,  1, "II",   "I",      0) \
    X(LOR,             0x81, 1,  4,  2, "JJ",   "J",      0) \
    X(IXOR,            0x82, 1,  2,  1, "II",   "I",      0) \
    X(LXOR,            0x83, 1,  4,  2, "JJ",   "J",      0) \
    X(IINC,            0x84, 3,  0,  0, "",     "",       0) \
    X(I2L,             0x85, 1,  1,  2, "I",    "J",      0) \
    X(I2F,             0x86, 1,  1,  1, "I",    "F",      0) \
    X(I2D,             0x87, 1,  1,  2, "I",    "D",      0) \
    X(L2I,             0x88, 1,  2,  1, "J",    "I",      0) \
    X(L2F,             0x89, 1,  2,  1, "J",    "F",      0) \
    X(L2D,             0x8a, 1,  2,  2, "J",    "D",      0) \
    X(F2I,             0x8b, 1,  1,  1, "F",    "I",      0) \
    X(F2L,             0x8c, 1,  1,  2, "F",    "J",      0) \
    X(F2D,             0x8d, 1,  1,  2, "F",    "D",      0) \
    X(D2I,             0x8e, 1,  2,  1, "D",    "I",      0) \
    X(D2L,             0x8f, 1,  2,  2, "D",    "J",      0) \
    X(D2F,             0x90, 1,  2,  1, "D",    "F",      0) \
    X(I2B,             0x91, 1,  1,  1, "I",    "I",      0) \
    X(I2C,             0x92, 1,  1,  1, "I",    "I",      0) \
    X(I2S,             0x93, 1,  1,  1, "I",    "I",      0) \
    X(LCMP,            0x94, 1,  4,  1, "JJ",   "I",      0) \
    X(FCMPL,           0x95, 1,  2,  1, "FF",   "I",      0) \
    X(FCMPG,           0x96, 1,  2,  1, "FF",   "I",      0) \
    X(DCMPL,           0x97, 1,  4,  1, "DD",   "I",      0) \
    X(DCMPG,           0x98, 1,  4,  1, "DD",   "I",      0) \
    X(IFEQ,            0x99, 3,  1,  0, "I",    "",       OPF_BRANCHES) \
    X(IFNE,            0x9a, 3,  1,  0, "I",    "",       OPF_BRANCHES) \
    X(IFLT,            0x9b, 3,  1,  0, "I",    "",       OPF_BRANCHES) \
    X(IFGE,            0x9c, 3,  1,  0, "I",    "",       OPF_BRANCHES) \
    X(IFGT,            0x9d, 3,  1,  0, "I",    "",       OPF_BRANCHES) \
    X(IFLE,            0x9e, 3,  1,  0, "I",    "",       OPF_BRANCHES) \
    X(IF_ICMPEQ,       0x9f, 3,  2,  0, "II",   "",       OPF_BRANCHES) \
    X(IF_ICMPNE,       0xa0, 3,  2,  0, "II",   "",       OPF_BRANCHES) \
    X(IF_ICMPLT,       0xa1, 3,  2,  0, "II",   "",       OPF_BRANCHES) \
    X(IF_ICMPGE,       0xa2, 3,  2,  0, "II",   "",       OPF_BRANCHES) \
    X(IF_ICMPGT,       0xa3, 3,  2,  0, "II",   "",       OPF_BRANCHES) \
    X(IF_ICMPLE,       0xa4, 3,  2,  0, "II",   "",       OPF_BRANCHES) \
    X(IF_ACMPEQ,       0xa5, 3,  2,  0, "LL",   "",       OPF_BRANCHES) \
    X(IF_ACMPNE,       0xa6, 3,  2,  0, "LL",   "",       OPF_BRANCHES) \
    X(GOTO,            0xa7, 3,  0,  0, "",     "",       OPF_BRANCHES | OPF_STOPS) \
    X(JSR,             0xa8, 3,  0,  1, "",     "L",      OPF_BRANCHES | OPF_STOPS) \
    X(RET,             0xa9, 2,  0,  0, "",     "",       OPF_STOPS) \
    X(TABLESWITCH,     0xaa, 0,  1,  0, "I",    "",       OPF_SWITCHES | OPF_STOPS) \
    X(LOOKUPSWITCH,    0xab, 0,  1,  0, "I",    "",       OPF_SWITCHES | OPF_STOPS) \
    X(IRETURN,         0xac, 1,  1,  0, "I",    "",       OPF_RETURNS | OPF_STOPS) \
    X(LRETURN,         0xad, 1,  2,  0, "J",    "",       OPF_RETURNS | OPF_STOPS) \
    X(FRETURN,         0xae, 1,  1,  0, "F",    "",       OPF_RETURNS | OPF_STOPS) \
    X(DRETURN,         0xaf, 1,  2,  0, "D",    "",       OPF_RETURNS | OPF_STOPS) \
    X(ARETURN,         0xb0, 1,  1,  0, "L",    "",       OPF_RETURNS | OPF_STOPS) \
    X(RETURN,          0xb1, 1,  0,  0, "",     "",       OPF_RETURNS | OPF_STOPS) \
    X(GETSTATIC,       0xb2, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(PUTSTATIC,       0xb3, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(GETFIELD,        0xb4, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(PUTFIELD,        0xb5, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(INVOKEVIRTUAL,   0xb6, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS | OPF_INVOKES) \
    X(INVOKESPECIAL,   0xb7, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS | OPF_INVOKES) \
    X(INVOKESTATIC,    0xb8, 3, -1, -1, "",     "",       OPF_POOL | OPF_THROWS | OPF_INVOKES) \
    X(INVOKEINTERFACE, 0xb9, 5, -1, -1, "",     "",       OPF_POOL | OPF_THROWS | OPF_INVOKES) \
    X(INVOKEDYNAMIC,   0xba, 5, -1, -1, "",     "",       OPF_POOL | OPF_THROWS | OPF_INVOKES) \
    X(NEW,             0xbb, 3,  0,  1, "",     "L",      OPF_POOL | OPF_THROWS) \
    X(NEWARRAY,        0xbc, 2,  1,  1, "I",    "L",      OPF_THROWS) \
    X(ANEWARRAY,       0xbd, 3,  1,  1, "I",    "L",      OPF_POOL | OPF_THROWS) \
    X(ARRAYLENGTH,     0xbe, 1,  1,  1, "L",    "I",      OPF_THROWS) \
    X(ATHROW,          0xbf, 1,  1,  0, "L",    "",       OPF_THROWS | OPF_STOPS) \
    X(CHECKCAST,       0xc0, 3,  1,  1, "L",    "L",      OPF_POOL | OPF_THROWS) \
    X(INSTANCEOF,      0xc1, 3,  1,  1, "L",    "I",      OPF_POOL | OPF_THROWS) \
    X(MONITORENTER,    0xc2, 1,  1,  0, "L",    "",       OPF_THROWS) \
    X(MONITOREXIT,     0xc3, 1,  1,  0, "L",    "",       OPF_THROWS) \
    X(WIDE,            0xc4, 0, -1, -1, "",     "",       0) \
    X(MULTIANEWARRAY,  0xc5, 4, -1, -1, "",     "",       OPF_POOL | OPF_THROWS) \
    X(IFNULL,          0xc6, 3,  1,  0, "L",    "",       OPF_BRANCHES) \
    X(IFNONNULL,       0xc7, 3,  1,  0, "L",    "",       OPF_BRANCHES) \
    X(GOTO_W,          0xc8, 5,  0,  0, "",     "",       OPF_BRANCHES | OPF_STOPS) \
    X(JSR_W,           0xc9, 5,  0,  1, "",     "L",      OPF_BRANCHES | OPF_STOPS)
// clang-format on

typedef enum Opcode : uint8_t {
#define X(name, code, ...) OP_##name = (code),
    OPCODES(X)
#undef X
} Opcode;

enum { OPCODE_COUNT = OP_JSR_W + 1 };

/* It holds no pointers, so that the table needs no relocation at start-up. */
typedef struct OpcodeInfo {
    char name[16]; /* in capitals; empty for a byte that is no opcode */
    uint8_t length;
    int8_t pops, pushes;
    char takes[5], gives[7];
    uint16_t flags;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[256];

/* The name in small letters, as in JVMS 6.5. */
typedef struct Mnemonic {
    char text[sizeof opcode_info->name];
} Mnemonic;

Mnemonic opcode_mnemonic(Opcode opcode);

/* Whether `opcode` has any of the OPF_* in `wanted`. */
static inline bool opcode_has(Opcode opcode, unsigned wanted)
{
    return opcode_info[opcode].flags & wanted;
}
