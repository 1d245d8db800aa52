/* base/flag_table.h: every flag that has an effect. Names and meanings are HotSpot's where it has them. */
#pragma once

// clang-format off
/* name, type, default, least, most, help */
#define FLAGS(X) HEAP_FLAGS(X) CLASS_FLAGS(X) THREAD_FLAGS(X) COMPILER_FLAGS(X) CACHE_FLAGS(X) SERVICE_FLAGS(X)

#define HEAP_FLAGS(X) \
    X(InitialHeapSize, SIZE, 0, 0, INT64_MAX, "Heap size at start (-Xms); 0 takes it from the machine's memory") \
    X(MaxHeapSize, SIZE, 0, 0, INT64_MAX, "Largest heap size (-Xmx); 0 takes it from the machine's memory") \
    X(NewSize, SIZE, 0, 0, INT64_MAX, "Least size of the young generation; 0 leaves it to the collector") \
    X(MaxNewSize, SIZE, 0, 0, INT64_MAX, "Largest size of the young generation; 0 leaves it to the collector") \
    X(MinHeapSize, SIZE, 0, 0, INT64_MAX, "Size below which the heap never shrinks; 0 takes it from -Xms") \
    X(NewRatio, INT, 2, 0, INT32_MAX, "Ratio of the old generation's size to the young one's") \
    X(SurvivorRatio, INT, 8, 1, INT32_MAX, "Ratio of eden's size to the survivor space's") \
    X(TargetSurvivorRatio, INT, 50, 0, 100, "Percentage of the survivor space that tenuring aims to leave in use") \
    X(MaxTenuringThreshold, INT, 15, 0, 16, "Most young collections that an object survives before it is old") \
    X(AlwaysTenure, BOOL, false, 0, 1, "Promote every survivor: MaxTenuringThreshold=0") \
    X(NeverTenure, BOOL, false, 0, 1, "Promote nothing for its age: MaxTenuringThreshold=16") \
    X(MaxRAM, SIZE, 0, 0, INT64_MAX, "Memory that default heap sizes derive from; 0 asks the machine") \
    X(InitialRAMPercentage, DOUBLE, 1.5625, 0, 100, "Default initial heap size, as a percentage of memory") \
    X(MinRAMPercentage, DOUBLE, 50, 0, 100, "Default largest heap size on a small machine, as a percentage of memory") \
    X(MaxRAMPercentage, DOUBLE, 25, 0, 100, "Default largest heap size, as a percentage of memory") \
    X(AggressiveHeap, BOOL, false, 0, 1, "Default to UseParallelGC, and a heap of half the memory from the start") \
    X(MinHeapFreeRatio, INT, 40, 0, 100, "Grow the heap if a smaller percentage is free after tracing all of it") \
    X(MaxHeapFreeRatio, INT, 70, 0, 100, "Shrink the heap if a larger percentage is free after tracing all of it") \
    X(MetaspaceSize, SIZE, 22020096, 0, INT64_MAX, "Class metadata at which the first collection looks for dead classes") \
    X(MaxMetaspaceSize, SIZE, INT64_MAX, 0, INT64_MAX, "Most memory for class metadata") \
    X(CompressedClassSpaceSize, SIZE, 1073741824, 1048576, 4294967296, "Most memory for class structures and their vtables") \
    X(MinMetaspaceFreeRatio, INT, 40, 0, 99, "Least percentage of the metadata threshold left free after unloading") \
    X(MaxMetaspaceFreeRatio, INT, 70, 0, 100, "Largest percentage of the metadata threshold left free after unloading") \
    X(UseG1GC, BOOL, true, 0, 1, "Mark concurrently and aim at a pause time") \
    X(UseParallelGC, BOOL, false, 0, 1, "Collect in parallel pauses only, for the most throughput") \
    X(UseSerialGC, BOOL, false, 0, 1, "Collect in pauses only, with one thread") \
    X(UseConcMarkSweepGC, BOOL, false, 0, 1, "Selects UseG1GC, the concurrent policy") \
    X(UseShenandoahGC, BOOL, false, 0, 1, "Selects UseG1GC, the concurrent policy, and makes MaxGCPauseMillis 5 unless it is given") \
    X(UseZGC, BOOL, false, 0, 1, "Selects UseG1GC, the concurrent policy, and makes MaxGCPauseMillis 5 unless it is given") \
    X(UseAdaptiveSizePolicy, BOOL, true, 0, 1, "Size the heap and its generations toward GCTimeRatio") \
    X(GCTimeRatio, INT, 12, 0, INT32_MAX, "Ratio of the program's time to the collector's that sizing aims at") \
    X(MaxGCPauseMillis, INT, 200, 1, INT64_MAX, "Pause time that the collector aims to stay under") \
    X(ParallelGCThreads, INT, 0, 0, 1024, "Threads that work in a pause; 0 takes it from the processor count") \
    X(UseDynamicNumberOfGCThreads, BOOL, true, 0, 1, "Call helpers only to phases that are long enough to repay them") \
    X(AlternateGCWorkers, BOOL, false, 0, 1, "Call no helpers to half of the pauses, so that one run shows what they gain") \
    X(ConcGCThreads, INT, 0, 0, 1024, "Threads that mark concurrently; 0 takes a quarter of ParallelGCThreads") \
    X(G1HeapRegionSize, SIZE, 0, 0, 536870912, "Size of a heap region, raised if there would be over 32,768; 0 takes it from the heap's size and the pause goal") \
    X(G1NewSizePercent, INT, 5, 0, 100, "Least size of the young generation, as a percentage of the heap; unless it is given, the pause goal comes first") \
    X(G1MaxNewSizePercent, INT, 60, 0, 100, "Largest size of the young generation, as a percentage of the heap") \
    X(G1ReservePercent, INT, 10, 0, 50, "Percentage of the heap kept free for evacuation") \
    X(G1HeapWastePercent, INT, 5, 0, 100, "Percentage of the heap whose garbage is not worth mixed collections") \
    X(G1MixedGCLiveThresholdPercent, INT, 85, 0, 100, "Old regions with more live data stay out of mixed collections") \
    X(G1UseConcRefinement, BOOL, true, 0, 1, "Scan dirty cards concurrently when the next pause could not afford them") \
    X(G1PeriodicGCInterval, INT, 0, 0, INT64_MAX, "Milliseconds without a pause after which a cycle starts; 0 never does") \
    X(InitiatingHeapOccupancyPercent, INT, 45, 0, 100, "Old data, as a percentage of the heap, at which marking starts") \
    X(G1UseAdaptiveIHOP, BOOL, true, 0, 1, "Start marking by the measured rates of promotion and of marking") \
    X(UseTLAB, BOOL, true, 0, 1, "Allocate from thread-local buffers") \
    X(TLABSize, SIZE, 0, 0, INT64_MAX, "Size of a thread's first allocation buffer; 0 leaves it to the collector") \
    X(ResizeTLAB, BOOL, true, 0, 1, "Fit each thread's allocation buffers to its allocation rate") \
    X(AlwaysPreTouch, BOOL, false, 0, 1, "Touch the heap's pages as it grows, and never give them back") \
    X(UseTransparentHugePages, BOOL, true, 0, 1, "Ask for huge pages in all but the first megabytes of the heap and the code") \
    X(DisableExplicitGC, BOOL, false, 0, 1, "Ignore System.gc()") \
    X(ExplicitGCInvokesConcurrent, BOOL, false, 0, 1, "Let System.gc() run a concurrent cycle") \
    X(SoftRefLRUPolicyMSPerMB, INT, 1000, 0, INT32_MAX, "Milliseconds that an idle soft reference lasts for each free megabyte") \
    X(ClassUnloading, BOOL, true, 0, 1, "Unload unreachable classes; -Xnoclassgc turns it off") \
    X(VerifyBeforeGC, BOOL, false, 0, 1, "Check the heap before each pause") \
    X(VerifyAfterGC, BOOL, false, 0, 1, "Check the heap after each pause") \
    X(UseCompressedOops, BOOL, true, 0, 1, "References in the heap take 32 bits, and not 64; off by itself for a heap that they do not reach") \
    X(ObjectAlignmentInBytes, INT, 8, 8, 256, "Objects start at multiples of this power of two; compressed references reach 4 GB for each byte") \
    X(HeapBaseMinAddress, SIZE, 0, 0, INT64_MAX, "Lowest address for the heap, if there is room; 0 leaves it to the collector") \
    X(ReferenceEncoding, TEXT, "best", 0, 0, "How references are compressed: best, unscaled, zero-based or based") \
    X(StressClearingMillis, INT, 0, 0, INT32_MAX, "After a remark pause, wait this many milliseconds and then clear references concurrently; 0 never does") \
    X(StressEvacuationInterval, INT, 0, 0, INT32_MAX, "Refuse one in N of a pause's requests for room to copy into, and promote regions in place at random; 0 never does") \
    X(StressRefinement, BOOL, false, 0, 1, "Refine cards all the time, however few are dirty") \
    X(StressGCInterval, INT, 0, 0, INT32_MAX, "Move the heap at every Nth poll, allocation or runtime call; 0 never does")

#define CLASS_FLAGS(X) \
    X(BytecodeVerificationRemote, BOOL, true, 0, 1, "Verify classes outside the boot loader") \
    X(BytecodeVerificationLocal, BOOL, false, 0, 1, "Verify the boot loader's classes") \
    X(VerifyClassLibrary, BOOL, false, 0, 1, "Check at start that the class library has all that the VM knows by name") \
    X(RestrictContended, BOOL, true, 0, 1, "Honour @Contended only in the JDK's classes") \
    X(CompactStrings, BOOL, true, 0, 1, "Keep a string of Latin-1 characters in one byte each") \
    X(EnableContended, BOOL, true, 0, 1, "Pad the fields and classes that are @Contended") \
    X(ContendedPaddingWidth, INT, 128, 0, 8192, "Bytes of that padding") \
    X(RestrictReservedStack, BOOL, true, 0, 1, "Honour @ReservedStackAccess only in the JDK's classes") \
    X(AlwaysLockClassLoader, BOOL, false, 0, 1, "Lock even a parallel capable loader while it loads for the VM") \
    X(UseCallSiteShortcuts, BOOL, true, 0, 1, "Link the call sites that javac writes, and reflection, without method handles") \
    X(UseLoadingShortcuts, BOOL, true, 0, 1, "Do some of the class library's work of loading a class in the VM") \
    X(MaxJavaStackTraceDepth, INT, 1024, 0, 1073741823, "Most frames in an exception's trace; 0 keeps all") \
    X(StackTraceInThrowable, BOOL, true, 0, 1, "Record the stack when an exception is made") \
    X(ShowHiddenFrames, BOOL, false, 0, 1, "Show the frames of lambda forms and hidden classes in traces") \
    X(ShowCodeDetailsInExceptionMessages, BOOL, true, 0, 1, "Say what was null in a NullPointerException")

#define THREAD_FLAGS(X) \
    X(ThreadStackSize, INT, 1024, 0, 1048576, "Stack size of a Java thread in kilobytes (-Xss)") \
    X(UseBiasedLocking, BOOL, true, 0, 1, "Let the first thread to lock an object lock it again with no atomic instruction") \
    X(BiasedLockingStartupDelay, INT, 0, 0, INT32_MAX, "Milliseconds after start-up before locks are biased") \
    X(BiasedLockingBulkRebiasThreshold, INT, 20, 0, INT32_MAX, "Revocations in a class at which the owner gives up all its biases") \
    X(BiasedLockingBulkRevokeThreshold, INT, 40, 0, INT32_MAX, "Revocations in a class after which it is never biased") \
    X(VMContinuations, BOOL, true, 0, 1, "Run virtual threads on continuations, and not each on a platform thread of its own") \
    X(StressContinuationInterval, INT, 0, 0, INT32_MAX, "On JDK 21 and later, freeze and thaw every thread's frames at each Nth poll; 0 never does") \
    X(StressLocks, BOOL, false, 0, 1, "Revoke and inflate all held locks from another thread, every millisecond") \
    X(PrintConcurrentLocks, BOOL, false, 0, 1, "List the java.util.concurrent locks that each thread holds in the dump on SIGQUIT") \
    X(JavaMonitorsInStackTrace, BOOL, true, 0, 1, "Show the monitors of each frame in thread dumps") \
    X(SafepointTimeout, BOOL, false, 0, 1, "Name the threads that have not reached a safepoint after SafepointTimeoutDelay") \
    X(SafepointTimeoutDelay, DOUBLE, 10000, 0, INT32_MAX, "That wait in milliseconds") \
    X(AbortVMOnSafepointTimeout, BOOL, false, 0, 1, "Then abort with a crash report") \
    X(UseSignalChaining, BOOL, true, 0, 1, "Pass a fault that is not Java's to the handler that the VM's displaced") \
    X(AllowUserSignalHandlers, BOOL, false, 0, 1, "Leave the host's handlers of faults in place; they must call JVM_handle_linux_signal") \
    X(ReduceSignalUsage, BOOL, false, 0, 1, "Leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone (-Xrs)")

#define COMPILER_FLAGS(X) \
    X(UseCompiler, BOOL, true, 0, 1, "Compile hot methods; -Xint turns it off") \
    X(UseInterpreter, BOOL, true, 0, 1, "Interpret methods before compiling them; -Xcomp turns it off") \
    X(BackgroundCompilation, BOOL, true, 0, 1, "Keep running while a method is compiled; -Xbatch turns it off") \
    X(TieredCompilation, BOOL, true, 0, 1, "Compile warm methods quickly before LLVM takes the hot ones") \
    X(CompileThreshold, INT, 10000, 0, 1073741823, "Calls before LLVM compiles a method, without TieredCompilation") \
    X(ReprofileInterval, INT, 8000, 0, INT32_MAX, "Milliseconds that hot code runs at most before it is profiled again, and that a failed speculation first lasts; 0 never does either") \
    X(CompileThresholdScaling, DOUBLE, 1, 0, INT32_MAX, "Factor on the work that takes a method to each tier; 0 never compiles") \
    X(CompilationMode, TEXT, "default", 0, 0, "normal; quick-only for TieredStopAtLevel=1; high-only for no TieredCompilation") \
    X(UseOnStackReplacement, BOOL, true, 0, 1, "Enter compiled code in the middle of a hot loop") \
    X(TieredStopAtLevel, INT, 4, 0, 4, "Highest tier to use: 0 interprets, 1 and 2 compile quickly, 3 optimises, 4 adds LLVM") \
    X(CICompilerCount, INT, 0, 0, 1024, "Most compiler threads, a third of them for the quick back end; 0 goes by the processors") \
    X(Inline, BOOL, true, 0, 1, "Inline calls") \
    X(MaxInlineLevel, INT, 40, 0, 2147483647, "Deepest nesting of inlined calls") \
    X(MaxInlineSize, INT, 600, 0, 2147483647, "Most bytes of a method that may be inlined where it is seldom called") \
    X(FreqInlineSize, INT, 2500, 0, 2147483647, "Most bytes of a method that may be inlined where it is often called") \
    X(MaxTrivialSize, INT, 10, 0, INT32_MAX, "Most bytes of a method that is inlined however seldom it is called") \
    X(InlineSmallCode, INT, 20000, 0, INT32_MAX, "Most bytes of optimised code that a method larger than MaxTrivialSize may have, and still be inlined") \
    X(MaxRecursiveInlineLevel, INT, 4, 0, INT32_MAX, "Most copies of a method that are inlined into itself") \
    X(InlineSynchronizedMethods, BOOL, true, 0, 1, "Inline synchronized methods too") \
    X(C1MaxInlineSize, INT, 35, 0, INT32_MAX, "Most bytes of a method that quick code inlines") \
    X(C1MaxInlineLevel, INT, 5, 0, INT32_MAX, "Deepest nesting of inlined calls in quick code") \
    X(TrustFinalNonStaticFields, BOOL, true, 0, 1, "Take any field that only its initialisers write for a constant") \
    X(DoEscapeAnalysis, BOOL, true, 0, 1, "Find the objects that do not escape compiled code") \
    X(EliminateAllocations, BOOL, true, 0, 1, "Keep the fields of such objects in registers") \
    X(EliminateLocks, BOOL, true, 0, 1, "Leave out locks on such objects, and join adjacent holds of one lock") \
    X(OptimizeStringConcat, BOOL, true, 0, 1, "Measure and copy the parts of a concatenation or a chain of appends once") \
    X(RangeCheckElimination, BOOL, true, 0, 1, "Check a loop's array indexes once, before it") \
    X(UseRoutines, BOOL, true, 0, 1, "Run C routines in place of the library's bulk loops and of Math's functions") \
    X(DisableIntrinsic, LIST, NULL, 0, 0, "Run the library's own methods for these, by HotSpot's names such as _dsin") \
    X(ControlIntrinsic, LIST, NULL, 0, 0, "The same for each name after a minus; a plus undoes it") \
    X(UseAVX, INT, 3, 0, 3, "Highest level of vector instructions for the compilers and the routines, up to the processor's: 2 is AVX2, 3 AVX-512") \
    X(UseAES, BOOL, true, 0, 1, "Use the processor's AES instructions") \
    X(UseSHA, BOOL, true, 0, 1, "Use the routines for SHA-1 and SHA-2") \
    X(UseInlineCaches, BOOL, true, 0, 1, "Choose by comparisons among the targets of a virtual call that meets them in a pattern") \
    X(UseSuperWord, BOOL, true, 0, 1, "Vectorise loops") \
    X(EnableVectorSupport, BOOL, true, 0, 1, "Compile the vector API to vector instructions; this needs LLVM's tier") \
    X(MaxVectorSize, INT, 64, 0, 64, "Most bytes in the vectors of LLVM's loops, and in the vector API's preferred species; if not given, what suits the processor") \
    X(CompileCommand, LIST, NULL, 0, 0, "A command for the compiler, such as dontinline, then a comma and Class::method") \
    X(CompileCommandFile, TEXT, NULL, 0, 0, "A file with one such command on each line") \
    X(CompileOnly, LIST, NULL, 0, 0, "Compile only these methods or classes, joined by commas") \
    X(ExplainJit, BOOL, false, 0, 1, "Print at exit where the time went, what the compiler did there and what held it back") \
    X(ExplainJitPage, TEXT, NULL, 0, 0, "Write that at exit to this file, as a page with a flame graph; %p is the process id") \
    X(PrintInlining, BOOL, false, 0, 1, "Print what was done with each call in compiled code") \
    X(VerifyIR, BOOL, false, 0, 1, "Check the compiler's IR after each pass") \
    X(StressDeoptimizationInterval, INT, 0, 0, INT32_MAX, "Deoptimize at one guard in N, and invalidate running code at random; 0 never does") \
    X(CompileAllIn, TEXT, NULL, 0, 0, "At exit, compile the linked classes of these modules, or of `unnamed`, in every tier") \
    X(CITime, BOOL, false, 0, 1, "Print at exit where compile time went") \
    X(ReservedCodeCacheSize, SIZE, 251658240, 2097152, 2147483648, "Most memory for compiled code") \
    X(DumpPerfMapAtExit, BOOL, false, 0, 1, "Write the map from which perf names compiled methods") \
    X(PrintCompilation, BOOL, false, 0, 1, "Print a line for each compiled method")

#define CACHE_FLAGS(X) \
    X(AOTCache, TEXT, NULL, 0, 0, "The AOT cache to start from") \
    X(AOTCacheOutput, TEXT, NULL, 0, 0, "Train, and write this AOT cache at exit; %p is `pid` and the process id") \
    X(AOTMode, TEXT, NULL, 0, 0, "off, record, create, auto, or on, which refuses to start unless the whole cache can be used") \
    X(AOTConfiguration, TEXT, NULL, 0, 0, "The file that AOTMode=record writes, and from which AOTMode=create makes the cache") \
    X(SharedArchiveFile, TEXT, NULL, 0, 0, "The AOT cache to start from, or a base and a top one joined by a colon") \
    X(ArchiveClassesAtExit, TEXT, NULL, 0, 0, "Train, and write this AOT cache at exit") \
    X(AutoCreateSharedArchive, BOOL, false, 0, 1, "Train and write SharedArchiveFile at exit, if it is missing or out of date") \
    X(RecordDynamicDumpInfo, BOOL, false, 0, 1, "Train, for a cache that jcmd will ask for") \
    X(AOTRecordTraining, BOOL, true, 0, 1, "Keep profiles in the AOT cache") \
    X(AOTReplayTraining, BOOL, true, 0, 1, "Use the profiles in the AOT cache") \
    X(AOTResolveAhead, BOOL, true, 0, 1, "Resolve ahead of their use the constants that the training run resolved") \
    X(AOTCompileAhead, BOOL, true, 0, 1, "Compile ahead of their use the methods that were hot in training") \
    X(AOTVerdicts, BOOL, true, 0, 1, "Keep the verifier's verdicts in the AOT cache, and use them") \
    X(AOTPrefault, BOOL, true, 0, 1, "Bring in at the start the memory that the training run needed") \
    X(AOTCode, BOOL, true, 0, 1, "Keep machine code in the AOT cache, and use it")

#define SERVICE_FLAGS(X) \
    X(ActiveProcessorCount, INT, -1, -1, INT32_MAX, "Processors that the VM and the program count on; -1 asks the system") \
    X(UseContainerSupport, BOOL, true, 0, 1, "Keep within the memory and processor limits of the cgroup") \
    X(NeverActAsServerClassMachine, BOOL, false, 0, 1, "Default to UseSerialGC and TieredStopAtLevel=1") \
    X(MaxDirectMemorySize, SIZE, 0, 0, INT64_MAX, "Most memory in direct buffers; if not given, the largest heap size") \
    X(MaxFDLimit, BOOL, true, 0, 1, "Raise the limit on open files to the most that the system allows") \
    X(AutoBoxCacheMax, INT, 128, 0, INT32_MAX, "If given, the largest int that Integer.valueOf keeps a shared box for") \
    X(ErrorFile, TEXT, NULL, 0, 0, "The file for the report of a crash, in place of hs_err_pid%p.log; %p is the process id") \
    X(ErrorFileToStdout, BOOL, false, 0, 1, "Write that report to standard output, and to no file") \
    X(ErrorFileToStderr, BOOL, false, 0, 1, "Write that report to standard error, and to no file") \
    X(ErrorLogTimeout, INT, 120, 0, INT64_MAX, "Seconds after which a report that hangs is given up; 0 waits for ever") \
    X(SuppressFatalErrorMessage, BOOL, false, 0, 1, "End at a crash with no report and no commands") \
    X(CreateCoredumpOnCrash, BOOL, true, 0, 1, "End a crash with abort, which may dump core, and not with status 1") \
    X(OnError, LIST, NULL, 0, 0, "Shell commands to run after the report of a crash; %p is the process id") \
    X(OnOutOfMemoryError, LIST, NULL, 0, 0, "Shell commands to run at the first OutOfMemoryError; %p is the process id") \
    X(HeapDumpOnOutOfMemoryError, BOOL, false, 0, 1, "Write an HPROF file at the first OutOfMemoryError") \
    X(HeapDumpBeforeFullGC, BOOL, false, 0, 1, "Write an HPROF file before each full collection") \
    X(HeapDumpAfterFullGC, BOOL, false, 0, 1, "Write an HPROF file after each full collection") \
    X(FullGCHeapDumpLimit, INT, 0, 0, INT32_MAX, "Most files that those two write; 0 sets no limit") \
    X(HeapDumpPath, TEXT, NULL, 0, 0, "The HPROF file, or the folder for java_pid<pid>.hprof; on 25, %p is the process id") \
    X(HeapDumpGzipLevel, INT, 0, 0, 9, "How hard gzip compresses that file; 0 does not") \
    X(PrintClassHistogram, BOOL, false, 0, 1, "Count the live objects of each class in the dump on SIGQUIT") \
    X(NativeMemoryTracking, TEXT, "off", 0, 0, "off, summary or detail. Whichever it is, jcmd VM.native_memory gives a summary") \
    X(UsePerfData, BOOL, true, 0, 1, "Keep the counters that jps and jstat read") \
    X(PerfDisableSharedMem, BOOL, false, 0, 1, "Keep those counters in private memory, out of the tools' sight") \
    X(PerfDataSaveToFile, BOOL, false, 0, 1, "Save those counters at exit, as hsperfdata_<pid> in the working folder") \
    X(PerfDataSaveFile, TEXT, NULL, 0, 0, "Save them to this file instead; %p is the process id") \
    X(PerfDataSamplingInterval, INT, 50, 10, INT32_MAX, "Milliseconds between updates of those counters") \
    X(DisableAttachMechanism, BOOL, false, 0, 1, "Refuse jcmd, jstack, jmap and other tools that attach") \
    X(StartAttachListener, BOOL, false, 0, 1, "Listen for those tools from the start, and not only once one asks") \
    X(EnableDynamicAgentLoading, BOOL, true, 0, 1, "Let those tools load agents; from 21 on, with a warning unless it is given") \
    X(ManagementServer, BOOL, false, 0, 1, "Start the JMX agent") \
    X(FlightRecorder, BOOL, false, 0, 1, "Given with a minus, makes Flight Recorder unavailable") \
    X(FlightRecorderOptions, LIST, NULL, 0, 0, "Configure Flight Recorder: the options of JFR.configure, joined by commas") \
    X(StartFlightRecording, LIST, NULL, 0, 0, "Start a recording: the options of JFR.start, joined by commas") \
    X(ExitOnOutOfMemoryError, BOOL, false, 0, 1, "Exit with status 3 at the first OutOfMemoryError") \
    X(CrashOnOutOfMemoryError, BOOL, false, 0, 1, "Abort with a crash report at the first OutOfMemoryError") \
    X(SelfDestructTimer, DOUBLE, 0, 0, 100000000, "Minutes after which the process exits with 255; 0 never does") \
    X(PrintCommandLineFlags, BOOL, false, 0, 1, "Print the flags that differ from their defaults") \
    X(PrintFlagsFinal, BOOL, false, 0, 1, "Print every flag with its value and origin") \
    X(PrintFlagsInitial, BOOL, false, 0, 1, "Print every flag with its default, and exit") \
    X(PrintVMOptions, BOOL, false, 0, 1, "Print each -XX option as it is read") \
    X(PrintGC, BOOL, false, 0, 1, "The same as -Xlog:gc") \
    X(PrintGCDetails, BOOL, false, 0, 1, "The same as -Xlog:gc*") \
    X(PrintWarnings, BOOL, true, 0, 1, "Print the VM's warnings about options") \
    X(DisplayVMOutput, BOOL, true, 0, 1, "Show the VM's print-outs, such as PrintCompilation and the dump on SIGQUIT") \
    X(DisplayVMOutputToStderr, BOOL, false, 0, 1, "Show them on standard error") \
    X(DisplayVMOutputToStdout, BOOL, false, 0, 1, "Show the VM's warnings on standard output") \
    X(LogVMOutput, BOOL, false, 0, 1, "Copy the VM's print-outs to LogFile, as plain text") \
    X(LogFile, TEXT, "hotspot_%p.log", 0, 0, "That file; %p is `pid` and the process id") \
    X(UnlockDiagnosticVMOptions, BOOL, false, 0, 1, "Admit the diagnostic flags that follow") \
    X(UnlockExperimentalVMOptions, BOOL, false, 0, 1, "Admit the experimental flags that follow") \
    X(CheckJNICalls, BOOL, false, 0, 1, "Report misuse of JNI (-Xcheck:jni)") \
    X(IgnoreUnrecognizedVMOptions, BOOL, false, 0, 1, "Skip options that Kiln does not know")
// clang-format on
