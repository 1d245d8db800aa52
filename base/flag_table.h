/* base/flag_table.h: every flag that has an effect. Names and meanings are HotSpot's where it has them. */
#pragma once

// clang-format off
/* name, type, default, least, most, help */
#define FLAGS(X) HEAP_FLAGS(X) CLASS_FLAGS(X) THREAD_FLAGS(X) COMPILER_FLAGS(X) SERVICE_FLAGS(X)

#define HEAP_FLAGS(X) \
    X(InitialHeapSize, SIZE, 0, 0, INT64_MAX, "Heap size at start (-Xms); 0 takes it from the machine's memory") \
    X(MaxHeapSize, SIZE, 0, 0, INT64_MAX, "Largest heap size (-Xmx); 0 takes it from the machine's memory") \
    X(StressGCInterval, INT, 0, 0, INT32_MAX, "Move the heap at every Nth poll, allocation or runtime call; 0 never does")

#define CLASS_FLAGS(X) \
    X(BytecodeVerificationRemote, BOOL, true, 0, 1, "Verify classes outside the boot loader") \
    X(BytecodeVerificationLocal, BOOL, false, 0, 1, "Verify the boot loader's classes") \
    X(MaxJavaStackTraceDepth, INT, 1024, 0, 1073741823, "Most frames in an exception's trace; 0 keeps all") \
    X(ShowCodeDetailsInExceptionMessages, BOOL, true, 0, 1, "Say what was null in a NullPointerException")

#define THREAD_FLAGS(X) \
    X(ThreadStackSize, INT, 1024, 0, 1048576, "Stack size of a Java thread in kilobytes (-Xss)") \
    X(ReduceSignalUsage, BOOL, false, 0, 1, "Leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone (-Xrs)")

#define COMPILER_FLAGS(X) \
    X(UseCompiler, BOOL, true, 0, 1, "Compile hot methods; -Xint turns it off") \
    X(UseInterpreter, BOOL, true, 0, 1, "Interpret methods before compiling them; -Xcomp turns it off") \
    X(BackgroundCompilation, BOOL, true, 0, 1, "Keep running while a method is compiled; -Xbatch turns it off") \
    X(TieredCompilation, BOOL, true, 0, 1, "Compile warm methods quickly before LLVM takes the hot ones") \
    X(CompileThreshold, INT, 10000, 0, 1073741823, "Calls before LLVM compiles a method, without TieredCompilation") \
    X(UseOnStackReplacement, BOOL, true, 0, 1, "Enter compiled code in the middle of a hot loop") \
    X(ReservedCodeCacheSize, SIZE, 251658240, 2097152, 2147483648, "Most memory for compiled code") \
    X(PrintCompilation, BOOL, false, 0, 1, "Print a line for each compiled method")

#define SERVICE_FLAGS(X) \
    X(IgnoreUnrecognizedVMOptions, BOOL, false, 0, 1, "Skip options that Kiln does not know")
// clang-format on
