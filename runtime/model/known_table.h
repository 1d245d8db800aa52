/* runtime/model/known_table.h: the VM's contract with the class library. known.h gives access to the rows,
 * and docs/classes.md shows how to add one.
 *
 * A row's releases are SINCE(first) or RANGE(first, last). In any other release the row is ignored.
 *
 * A class that lacks a REQUIRED member is refused: that ends the start, or later is a LinkageError.
 * What is OPTIONAL serves one feature, and the VM runs without it:
 *   - a class may be absent, as when its module is;
 *   - a class that lacks such a field stays out of known_classes, which the field's readers test first;
 *   - calling such a method, if it is missing, throws NoSuchMethodError.
 *
 * A member matches by its name, its descriptor and whether it is STATIC. Its class must itself declare it.
 */
#pragma once

// clang-format off
/* X(Class, name in the boot loader, releases, need) gives KNOWN_Class. */
#define KNOWN_CLASSES(X) \
    X(Object, "java/lang/Object", SINCE(17), REQUIRED) \
    X(Class, "java/lang/Class", SINCE(17), REQUIRED) \
    X(String, "java/lang/String", SINCE(17), REQUIRED) \
    X(System, "java/lang/System", SINCE(17), REQUIRED) \
    X(Thread, "java/lang/Thread", SINCE(17), REQUIRED) \
    X(FieldHolder, "java/lang/Thread$FieldHolder", SINCE(21), REQUIRED) \
    X(ThreadConstants, "java/lang/Thread$Constants", SINCE(21), REQUIRED) \
    X(BaseVirtualThread, "java/lang/BaseVirtualThread", SINCE(21), REQUIRED) \
    X(VirtualThread, "java/lang/VirtualThread", SINCE(21), REQUIRED) \
    X(Continuation, "jdk/internal/vm/Continuation", SINCE(21), REQUIRED) \
    X(StackChunk, "jdk/internal/vm/StackChunk", SINCE(21), REQUIRED) \
    X(ScopedValueCarrier, "java/lang/ScopedValue$Carrier", SINCE(21), REQUIRED) \
    X(ThreadGroup, "java/lang/ThreadGroup", SINCE(17), REQUIRED) \
    X(Module, "java/lang/Module", SINCE(17), REQUIRED) \
    X(ClassLoader, "java/lang/ClassLoader", SINCE(17), REQUIRED) \
    X(Cloneable, "java/lang/Cloneable", SINCE(17), REQUIRED) \
    X(Throwable, "java/lang/Throwable", SINCE(17), REQUIRED) \
    X(StackTraceElement, "java/lang/StackTraceElement", SINCE(17), REQUIRED) \
    X(StackFrameInfo, "java/lang/StackFrameInfo", SINCE(17), REQUIRED) \
    X(ClassFrameInfo, "java/lang/ClassFrameInfo", SINCE(25), REQUIRED) \
    X(ResolvedMethodName, "java/lang/invoke/ResolvedMethodName", SINCE(25), REQUIRED) \
    X(AssertionStatusDirectives, "java/lang/AssertionStatusDirectives", SINCE(17), REQUIRED) \
    X(Boolean, "java/lang/Boolean", SINCE(17), REQUIRED) \
    X(Character, "java/lang/Character", SINCE(17), REQUIRED) \
    X(Float, "java/lang/Float", SINCE(17), REQUIRED) \
    X(Double, "java/lang/Double", SINCE(17), REQUIRED) \
    X(Byte, "java/lang/Byte", SINCE(17), REQUIRED) \
    X(Short, "java/lang/Short", SINCE(17), REQUIRED) \
    X(Integer, "java/lang/Integer", SINCE(17), REQUIRED) \
    X(Long, "java/lang/Long", SINCE(17), REQUIRED) \
    X(Error, "java/lang/Error", SINCE(17), REQUIRED) \
    X(LinkageError, "java/lang/LinkageError", SINCE(17), REQUIRED) \
    X(AbstractMethodError, "java/lang/AbstractMethodError", SINCE(17), REQUIRED) \
    X(ArithmeticException, "java/lang/ArithmeticException", SINCE(17), REQUIRED) \
    X(ArrayIndexOutOfBoundsException, "java/lang/ArrayIndexOutOfBoundsException", SINCE(17), REQUIRED) \
    X(ArrayStoreException, "java/lang/ArrayStoreException", SINCE(17), REQUIRED) \
    X(BootstrapMethodError, "java/lang/BootstrapMethodError", SINCE(17), REQUIRED) \
    X(ClassCastException, "java/lang/ClassCastException", SINCE(17), REQUIRED) \
    X(ClassCircularityError, "java/lang/ClassCircularityError", SINCE(17), REQUIRED) \
    X(ClassFormatError, "java/lang/ClassFormatError", SINCE(17), REQUIRED) \
    X(ClassNotFoundException, "java/lang/ClassNotFoundException", SINCE(17), REQUIRED) \
    X(CloneNotSupportedException, "java/lang/CloneNotSupportedException", SINCE(17), REQUIRED) \
    X(ExceptionInInitializerError, "java/lang/ExceptionInInitializerError", SINCE(17), REQUIRED) \
    X(IllegalAccessError, "java/lang/IllegalAccessError", SINCE(17), REQUIRED) \
    X(IllegalAccessException, "java/lang/IllegalAccessException", SINCE(17), REQUIRED) \
    X(IllegalArgumentException, "java/lang/IllegalArgumentException", SINCE(17), REQUIRED) \
    X(IllegalMonitorStateException, "java/lang/IllegalMonitorStateException", SINCE(17), REQUIRED) \
    X(IllegalStateException, "java/lang/IllegalStateException", SINCE(17), REQUIRED) \
    X(IllegalThreadStateException, "java/lang/IllegalThreadStateException", SINCE(17), REQUIRED) \
    X(IncompatibleClassChangeError, "java/lang/IncompatibleClassChangeError", SINCE(17), REQUIRED) \
    X(IndexOutOfBoundsException, "java/lang/IndexOutOfBoundsException", SINCE(17), REQUIRED) \
    X(InstantiationError, "java/lang/InstantiationError", SINCE(17), REQUIRED) \
    X(InstantiationException, "java/lang/InstantiationException", SINCE(17), REQUIRED) \
    X(InternalError, "java/lang/InternalError", SINCE(17), REQUIRED) \
    X(InterruptedException, "java/lang/InterruptedException", SINCE(17), REQUIRED) \
    X(NegativeArraySizeException, "java/lang/NegativeArraySizeException", SINCE(17), REQUIRED) \
    X(NoClassDefFoundError, "java/lang/NoClassDefFoundError", SINCE(17), REQUIRED) \
    X(NoSuchFieldError, "java/lang/NoSuchFieldError", SINCE(17), REQUIRED) \
    X(NoSuchMethodError, "java/lang/NoSuchMethodError", SINCE(17), REQUIRED) \
    X(NullPointerException, "java/lang/NullPointerException", SINCE(17), REQUIRED) \
    X(OutOfMemoryError, "java/lang/OutOfMemoryError", SINCE(17), REQUIRED) \
    X(SecurityException, "java/lang/SecurityException", SINCE(17), REQUIRED) \
    X(StackOverflowError, "java/lang/StackOverflowError", SINCE(17), REQUIRED) \
    X(StringIndexOutOfBoundsException, "java/lang/StringIndexOutOfBoundsException", SINCE(17), REQUIRED) \
    X(ThreadDeath, "java/lang/ThreadDeath", SINCE(17), REQUIRED) \
    X(UnsatisfiedLinkError, "java/lang/UnsatisfiedLinkError", SINCE(17), REQUIRED) \
    X(UnsupportedClassVersionError, "java/lang/UnsupportedClassVersionError", SINCE(17), REQUIRED) \
    X(UnsupportedOperationException, "java/lang/UnsupportedOperationException", SINCE(17), REQUIRED) \
    X(VerifyError, "java/lang/VerifyError", SINCE(17), REQUIRED) \
    X(VirtualMachineError, "java/lang/VirtualMachineError", SINCE(17), REQUIRED) \
    X(RuntimeException, "java/lang/RuntimeException", SINCE(17), REQUIRED) \
    X(Serializable, "java/io/Serializable", SINCE(17), REQUIRED) \
    X(AbstractStringBuilder, "java/lang/AbstractStringBuilder", SINCE(17), OPTIONAL) \
    X(Buffer, "java/nio/Buffer", SINCE(17), REQUIRED) \
    X(BigInteger, "java/math/BigInteger", SINCE(17), OPTIONAL) \
    X(DirectByteBuffer, "java/nio/DirectByteBuffer", SINCE(17), REQUIRED) \
    X(DirectBuffer, "sun/nio/ch/DirectBuffer", SINCE(17), REQUIRED) \
    X(AESCrypt, "com/sun/crypto/provider/AESCrypt", SINCE(17), OPTIONAL) \
    X(FeedbackCipher, "com/sun/crypto/provider/FeedbackCipher", SINCE(17), OPTIONAL) \
    X(CipherBlockChaining, "com/sun/crypto/provider/CipherBlockChaining", SINCE(17), OPTIONAL) \
    X(CounterMode, "com/sun/crypto/provider/CounterMode", SINCE(17), OPTIONAL) \
    X(MD5, "sun/security/provider/MD5", SINCE(17), OPTIONAL) \
    X(SHA, "sun/security/provider/SHA", SINCE(17), OPTIONAL) \
    X(SHA2, "sun/security/provider/SHA2", SINCE(17), OPTIONAL) \
    X(SHA5, "sun/security/provider/SHA5", SINCE(17), OPTIONAL) \
    X(Reference, "java/lang/ref/Reference", SINCE(17), REQUIRED) \
    X(SoftReference, "java/lang/ref/SoftReference", SINCE(17), REQUIRED) \
    X(WeakReference, "java/lang/ref/WeakReference", SINCE(17), REQUIRED) \
    X(FinalReference, "java/lang/ref/FinalReference", SINCE(17), REQUIRED) \
    X(PhantomReference, "java/lang/ref/PhantomReference", SINCE(17), REQUIRED) \
    X(Finalizer, "java/lang/ref/Finalizer", SINCE(17), REQUIRED) \
    X(Method, "java/lang/reflect/Method", SINCE(17), REQUIRED) \
    X(Constructor, "java/lang/reflect/Constructor", SINCE(17), REQUIRED) \
    X(Field, "java/lang/reflect/Field", SINCE(17), REQUIRED) \
    X(Parameter, "java/lang/reflect/Parameter", SINCE(17), REQUIRED) \
    X(RecordComponent, "java/lang/reflect/RecordComponent", SINCE(17), REQUIRED) \
    X(InvocationTargetException, "java/lang/reflect/InvocationTargetException", SINCE(17), REQUIRED) \
    X(MethodHandle, "java/lang/invoke/MethodHandle", SINCE(17), REQUIRED) \
    X(VarHandle, "java/lang/invoke/VarHandle", SINCE(17), REQUIRED) \
    X(MethodType, "java/lang/invoke/MethodType", SINCE(17), REQUIRED) \
    X(LambdaForm, "java/lang/invoke/LambdaForm", SINCE(17), REQUIRED) \
    X(MemberName, "java/lang/invoke/MemberName", SINCE(17), REQUIRED) \
    X(CallSite, "java/lang/invoke/CallSite", SINCE(17), REQUIRED) \
    X(ConstantCallSite, "java/lang/invoke/ConstantCallSite", SINCE(17), REQUIRED) \
    X(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives", SINCE(17), REQUIRED) \
    X(NativeEntryPoint, "jdk/internal/foreign/abi/NativeEntryPoint", SINCE(21), REQUIRED) \
    X(VMStorage, "jdk/internal/foreign/abi/VMStorage", SINCE(21), REQUIRED) \
    X(CallRegs, "jdk/internal/foreign/abi/UpcallLinker$CallRegs", SINCE(21), REQUIRED) \
    X(AbstractOwnableSynchronizer, "java/util/concurrent/locks/AbstractOwnableSynchronizer", SINCE(17), REQUIRED) \
    X(AccessControlContext, "java/security/AccessControlContext", RANGE(17, 21), REQUIRED) \
    X(ProtectionDomain, "java/security/ProtectionDomain", SINCE(17), REQUIRED) \
    X(ConstantPool, "jdk/internal/reflect/ConstantPool", SINCE(17), REQUIRED) \
    X(MagicAccessorImpl, "jdk/internal/reflect/MagicAccessorImpl", RANGE(17, 21), REQUIRED) \
    X(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl", SINCE(17), REQUIRED) \
    X(DelegatingClassLoader, "jdk/internal/reflect/DelegatingClassLoader", RANGE(17, 21), REQUIRED) \
    X(Shutdown, "java/lang/Shutdown", SINCE(17), REQUIRED) \
    X(LiveStackFrameInfo, "java/lang/LiveStackFrameInfo", SINCE(17), REQUIRED) \
    X(AbstractStackWalker, "java/lang/StackStreamFactory$AbstractStackWalker", SINCE(17), REQUIRED) \
    X(ByteCache, "java/lang/Byte$ByteCache", SINCE(17), REQUIRED) \
    X(CharacterCache, "java/lang/Character$CharacterCache", SINCE(17), REQUIRED) \
    X(ShortCache, "java/lang/Short$ShortCache", SINCE(17), REQUIRED) \
    X(IntegerCache, "java/lang/Integer$IntegerCache", SINCE(17), REQUIRED) \
    X(LongCache, "java/lang/Long$LongCache", SINCE(17), REQUIRED) \
    X(IOException, "java/io/IOException", SINCE(17), REQUIRED) \
    X(Properties, "java/util/Properties", SINCE(17), REQUIRED) \
    X(VersionProps, "java/lang/VersionProps", SINCE(17), OPTIONAL) \
    X(NativeLibraries, "jdk/internal/loader/NativeLibraries", SINCE(17), REQUIRED) \
    X(BuiltinClassLoader, "jdk/internal/loader/BuiltinClassLoader", SINCE(17), OPTIONAL) \
    X(URLClassPath, "jdk/internal/loader/URLClassPath", SINCE(17), OPTIONAL) \
    X(PathLoader, "jdk/internal/loader/URLClassPath$Loader", SINCE(17), OPTIONAL) \
    X(JarLoader, "jdk/internal/loader/URLClassPath$JarLoader", SINCE(17), OPTIONAL) \
    X(FileLoader, "jdk/internal/loader/URLClassPath$FileLoader", SINCE(17), OPTIONAL) \
    X(ArrayList, "java/util/ArrayList", SINCE(17), OPTIONAL) \
    X(CodeSource, "java/security/CodeSource", SINCE(17), OPTIONAL) \
    X(File, "java/io/File", SINCE(17), OPTIONAL) \
    X(FileDescriptor, "java/io/FileDescriptor", SINCE(17), OPTIONAL) \
    X(RandomAccessFile, "java/io/RandomAccessFile", SINCE(17), OPTIONAL) \
    X(ZipFile, "java/util/zip/ZipFile", SINCE(17), OPTIONAL) \
    X(ZipResource, "java/util/zip/ZipFile$CleanableResource", SINCE(17), OPTIONAL) \
    X(ZipSource, "java/util/zip/ZipFile$Source", SINCE(17), OPTIONAL) \
    X(Signal, "jdk/internal/misc/Signal", SINCE(17), REQUIRED) \
    X(UnsafeConstants, "jdk/internal/misc/UnsafeConstants", SINCE(17), REQUIRED) \
    X(Modules, "jdk/internal/module/Modules", SINCE(17), REQUIRED) \
    X(VMSupport, "jdk/internal/vm/VMSupport", SINCE(17), OPTIONAL) \
    X(ThreadDumper, "jdk/internal/vm/ThreadDumper", SINCE(21), OPTIONAL) \
    X(ThreadSnapshot, "jdk/internal/vm/ThreadSnapshot", SINCE(25), REQUIRED) \
    X(ThreadLock, "jdk/internal/vm/ThreadSnapshot$ThreadLock", SINCE(25), REQUIRED) \
    X(JcmdVThreadCommands, "jdk/internal/vm/JcmdVThreadCommands", SINCE(25), OPTIONAL) \
    X(FinalizerHistogram, "java/lang/ref/FinalizerHistogram", SINCE(17), OPTIONAL) \
    X(FinalizerHistogramEntry, "java/lang/ref/FinalizerHistogram$Entry", SINCE(17), OPTIONAL) \
    X(Agent, "jdk/internal/agent/Agent", SINCE(17), OPTIONAL) \
    X(BaseEvent, "jdk/internal/event/Event", SINCE(17), OPTIONAL) \
    X(FlightRecorder, "jdk/jfr/FlightRecorder", SINCE(17), OPTIONAL) \
    X(JVMUpcalls, "jdk/jfr/internal/JVMUpcalls", SINCE(17), OPTIONAL) \
    X(MemoryUsage, "java/lang/management/MemoryUsage", SINCE(17), OPTIONAL) \
    X(ThreadInfo, "java/lang/management/ThreadInfo", SINCE(17), OPTIONAL) \
    X(ManagementFactoryHelper, "sun/management/ManagementFactoryHelper", SINCE(17), OPTIONAL) \
    X(Sensor, "sun/management/Sensor", SINCE(17), OPTIONAL) \
    X(GarbageCollectorExtImpl, "com/sun/management/internal/GarbageCollectorExtImpl", SINCE(17), OPTIONAL)

/* X(Class, name, descriptor, kind, releases, need) gives known_offsets.Class_name. A static field's offset is
 * in the mirror. */
#define KNOWN_FIELDS(X) \
    X(Class, classLoader, "Ljava/lang/ClassLoader;", INSTANCE, SINCE(17), REQUIRED) \
    X(Class, module, "Ljava/lang/Module;", INSTANCE, SINCE(17), REQUIRED) \
    X(Class, componentType, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Class, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Class, classRedefinedCount, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Class, classData, "Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(Class, protectionDomain, "Ljava/security/ProtectionDomain;", INSTANCE, SINCE(25), REQUIRED) \
    X(Class, signers, "[Ljava/lang/Object;", INSTANCE, SINCE(25), REQUIRED) \
    X(Class, modifiers, "C", INSTANCE, SINCE(25), REQUIRED) \
    X(Class, primitive, "Z", INSTANCE, SINCE(25), REQUIRED) \
    X(System, props, "Ljava/util/Properties;", STATIC, SINCE(17), REQUIRED) \
    X(VersionProps, VENDOR_VERSION, "Ljava/lang/String;", STATIC, SINCE(17), OPTIONAL) \
    X(System, security, "Ljava/lang/SecurityManager;", STATIC, RANGE(17, 21), REQUIRED) \
    X(String, value, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(String, coder, "B", INSTANCE, SINCE(17), REQUIRED) \
    X(String, hash, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(String, hashIsZero, "Z", INSTANCE, SINCE(17), REQUIRED) \
    X(String, COMPACT_STRINGS, "Z", STATIC, SINCE(17), REQUIRED) \
    X(Thread, eetop, "J", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, threadStatus, "I", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(Thread, interrupted, "Z", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, priority, "I", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(Thread, daemon, "Z", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(Thread, stackSize, "J", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(Thread, tid, "J", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, stillborn, "Z", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(Thread, parkBlocker, "Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, contextClassLoader, "Ljava/lang/ClassLoader;", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, inheritedAccessControlContext, "Ljava/security/AccessControlContext;", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(Thread, holder, "Ljava/lang/Thread$FieldHolder;", INSTANCE, SINCE(21), REQUIRED) \
    X(Thread, scopedValueBindings, "Ljava/lang/Object;", INSTANCE, SINCE(21), REQUIRED) \
    X(Thread, group, "Ljava/lang/ThreadGroup;", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(ThreadGroup, parent, "Ljava/lang/ThreadGroup;", INSTANCE, SINCE(17), REQUIRED) \
    X(ThreadGroup, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(ThreadGroup, maxPriority, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(ThreadGroup, daemon, "Z", INSTANCE, SINCE(17), REQUIRED) \
    X(ThreadGroup, groups, "[Ljava/lang/ThreadGroup;", INSTANCE, SINCE(17), REQUIRED) \
    X(ThreadGroup, weaks, "[Ljava/lang/ref/WeakReference;", INSTANCE, SINCE(21), REQUIRED) \
    X(ThreadConstants, VTHREAD_GROUP, "Ljava/lang/ThreadGroup;", STATIC, SINCE(21), REQUIRED) \
    X(FieldHolder, group, "Ljava/lang/ThreadGroup;", INSTANCE, SINCE(21), REQUIRED) \
    X(FieldHolder, threadStatus, "I", INSTANCE, SINCE(21), REQUIRED) \
    X(FieldHolder, priority, "I", INSTANCE, SINCE(21), REQUIRED) \
    X(FieldHolder, daemon, "Z", INSTANCE, SINCE(21), REQUIRED) \
    X(FieldHolder, stackSize, "J", INSTANCE, SINCE(21), REQUIRED) \
    X(VirtualThread, cont, "Ljdk/internal/vm/Continuation;", INSTANCE, SINCE(21), REQUIRED) \
    X(VirtualThread, carrierThread, "Ljava/lang/Thread;", INSTANCE, SINCE(21), REQUIRED) \
    X(VirtualThread, state, "I", INSTANCE, SINCE(21), REQUIRED) \
    X(VirtualThread, notified, "Z", INSTANCE, SINCE(25), REQUIRED) \
    X(VirtualThread, timeout, "J", INSTANCE, SINCE(25), REQUIRED) \
    X(VirtualThread, onWaitingList, "Z", INSTANCE, SINCE(25), REQUIRED) \
    X(VirtualThread, next, "Ljava/lang/VirtualThread;", INSTANCE, SINCE(25), REQUIRED) \
    X(Continuation, scope, "Ljdk/internal/vm/ContinuationScope;", INSTANCE, SINCE(21), REQUIRED) \
    X(Continuation, tail, "Ljdk/internal/vm/StackChunk;", INSTANCE, SINCE(21), REQUIRED) \
    X(StackChunk, parent, "Ljdk/internal/vm/StackChunk;", INSTANCE, SINCE(21), REQUIRED) \
    X(StackChunk, size, "I", INSTANCE, SINCE(21), REQUIRED) \
    X(StackChunk, sp, "I", INSTANCE, SINCE(21), REQUIRED) \
    X(StackChunk, bottom, "I", INSTANCE, SINCE(21), REQUIRED) \
    X(ThreadSnapshot, name, "Ljava/lang/String;", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadSnapshot, threadStatus, "I", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadSnapshot, carrierThread, "Ljava/lang/Thread;", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadSnapshot, stackTrace, "[Ljava/lang/StackTraceElement;", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadSnapshot, locks, "[Ljdk/internal/vm/ThreadSnapshot$ThreadLock;", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadSnapshot, blockerTypeOrdinal, "I", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadSnapshot, blockerObject, "Ljava/lang/Object;", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadLock, depth, "I", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadLock, obj, "Ljava/lang/Object;", INSTANCE, SINCE(25), REQUIRED) \
    X(Throwable, backtrace, "Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(Throwable, depth, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Throwable, stackTrace, "[Ljava/lang/StackTraceElement;", INSTANCE, SINCE(17), REQUIRED) \
    X(Throwable, detailMessage, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Throwable, cause, "Ljava/lang/Throwable;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, declaringClassObject, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, declaringClass, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, methodName, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, fileName, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, lineNumber, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, classLoaderName, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, moduleName, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackTraceElement, moduleVersion, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(StackFrameInfo, memberName, "Ljava/lang/Object;", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(StackFrameInfo, bci, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(StackFrameInfo, name, "Ljava/lang/String;", INSTANCE, SINCE(25), REQUIRED) \
    X(StackFrameInfo, type, "Ljava/lang/Object;", INSTANCE, SINCE(25), REQUIRED) \
    X(ClassFrameInfo, classOrMemberName, "Ljava/lang/Object;", INSTANCE, SINCE(25), REQUIRED) \
    X(ClassFrameInfo, flags, "I", INSTANCE, SINCE(25), REQUIRED) \
    X(ResolvedMethodName, vmholder, "Ljava/lang/Class;", INSTANCE, SINCE(25), REQUIRED) \
    X(Reference, referent, "Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(Reference, queue, "Ljava/lang/ref/ReferenceQueue;", INSTANCE, SINCE(17), REQUIRED) \
    X(Reference, next, "Ljava/lang/ref/Reference;", INSTANCE, SINCE(17), REQUIRED) \
    X(Reference, discovered, "Ljava/lang/ref/Reference;", INSTANCE, SINCE(17), REQUIRED) \
    X(SoftReference, timestamp, "J", INSTANCE, SINCE(17), REQUIRED) \
    X(SoftReference, clock, "J", STATIC, SINCE(17), REQUIRED) \
    X(ClassLoader, parent, "Ljava/lang/ClassLoader;", INSTANCE, SINCE(17), REQUIRED) \
    X(ClassLoader, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(ClassLoader, nameAndId, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(ClassLoader, unnamedModule, "Ljava/lang/Module;", INSTANCE, SINCE(17), REQUIRED) \
    X(ClassLoader, parallelLockMap, "Ljava/util/concurrent/ConcurrentHashMap;", INSTANCE, SINCE(17), REQUIRED) \
    X(BuiltinClassLoader, ucp, "Ljdk/internal/loader/URLClassPath;", INSTANCE, SINCE(17), OPTIONAL) \
    X(URLClassPath, loaders, "Ljava/util/ArrayList;", INSTANCE, SINCE(17), OPTIONAL) \
    X(URLClassPath, closed, "Z", INSTANCE, SINCE(17), OPTIONAL) \
    X(URLClassPath, DEBUG, "Z", STATIC, SINCE(17), OPTIONAL) \
    X(PathLoader, base, "Ljava/net/URL;", INSTANCE, SINCE(17), OPTIONAL) \
    X(JarLoader, jar, "Ljava/util/jar/JarFile;", INSTANCE, SINCE(17), OPTIONAL) \
    X(JarLoader, csu, "Ljava/net/URL;", INSTANCE, SINCE(17), OPTIONAL) \
    X(FileLoader, dir, "Ljava/io/File;", INSTANCE, SINCE(17), OPTIONAL) \
    X(ArrayList, elementData, "[Ljava/lang/Object;", INSTANCE, SINCE(17), OPTIONAL) \
    X(ProtectionDomain, codesource, "Ljava/security/CodeSource;", INSTANCE, SINCE(17), REQUIRED) \
    X(CodeSource, location, "Ljava/net/URL;", INSTANCE, SINCE(17), OPTIONAL) \
    X(File, path, "Ljava/lang/String;", INSTANCE, SINCE(17), OPTIONAL) \
    X(FileDescriptor, fd, "I", INSTANCE, SINCE(17), OPTIONAL) \
    X(RandomAccessFile, fd, "Ljava/io/FileDescriptor;", INSTANCE, SINCE(17), OPTIONAL) \
    X(ZipFile, res, "Ljava/util/zip/ZipFile$CleanableResource;", INSTANCE, SINCE(17), OPTIONAL) \
    X(ZipResource, zsrc, "Ljava/util/zip/ZipFile$Source;", INSTANCE, SINCE(17), OPTIONAL) \
    X(ZipSource, zfile, "Ljava/io/RandomAccessFile;", INSTANCE, SINCE(17), OPTIONAL) \
    X(ZipSource, cen, "[B", INSTANCE, SINCE(17), OPTIONAL) \
    X(ZipSource, locpos, "J", INSTANCE, SINCE(17), OPTIONAL) \
    X(ZipSource, signatureMetaNames, "[I", INSTANCE, SINCE(17), OPTIONAL) \
    X(Module, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Module, loader, "Ljava/lang/ClassLoader;", INSTANCE, SINCE(17), REQUIRED) \
    X(MemberName, clazz, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(MemberName, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(MemberName, type, "Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(MemberName, flags, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(CallSite, target, "Ljava/lang/invoke/MethodHandle;", INSTANCE, SINCE(17), REQUIRED) \
    X(MethodHandle, form, "Ljava/lang/invoke/LambdaForm;", INSTANCE, SINCE(17), REQUIRED) \
    X(LambdaForm, vmentry, "Ljava/lang/invoke/MemberName;", INSTANCE, SINCE(17), REQUIRED) \
    X(MethodType, rtype, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(MethodType, ptypes, "[Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(NativeEntryPoint, downcallStubAddress, "J", INSTANCE, SINCE(21), REQUIRED) \
    X(VMStorage, type, "B", INSTANCE, SINCE(21), REQUIRED) \
    X(VMStorage, indexOrOffset, "I", INSTANCE, SINCE(21), REQUIRED) \
    X(CallRegs, argRegs, "[Ljdk/internal/foreign/abi/VMStorage;", INSTANCE, SINCE(21), REQUIRED) \
    X(CallRegs, retRegs, "[Ljdk/internal/foreign/abi/VMStorage;", INSTANCE, SINCE(21), REQUIRED) \
    X(Method, clazz, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, slot, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, modifiers, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, signature, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, annotations, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, parameterAnnotations, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, annotationDefault, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, parameterTypes, "[Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, exceptionTypes, "[Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Method, returnType, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, clazz, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, slot, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, modifiers, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, signature, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, annotations, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, parameterAnnotations, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, parameterTypes, "[Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Constructor, exceptionTypes, "[Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, clazz, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, slot, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, modifiers, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, signature, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, annotations, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, type, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(Field, trustedFinal, "Z", INSTANCE, SINCE(17), REQUIRED) \
    X(RecordComponent, clazz, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(RecordComponent, name, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(RecordComponent, type, "Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(RecordComponent, accessor, "Ljava/lang/reflect/Method;", INSTANCE, SINCE(17), REQUIRED) \
    X(RecordComponent, signature, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(RecordComponent, annotations, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(RecordComponent, typeAnnotations, "[B", INSTANCE, SINCE(17), REQUIRED) \
    X(AbstractOwnableSynchronizer, exclusiveOwnerThread, "Ljava/lang/Thread;", INSTANCE, SINCE(17), REQUIRED) \
    X(AccessControlContext, context, "[Ljava/security/ProtectionDomain;", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(AccessControlContext, privilegedContext, "Ljava/security/AccessControlContext;", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(AccessControlContext, isPrivileged, "Z", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(AccessControlContext, isAuthorized, "Z", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(Boolean, value, "Z", INSTANCE, SINCE(17), REQUIRED) \
    X(Boolean, TRUE, "Ljava/lang/Boolean;", STATIC, SINCE(17), REQUIRED) \
    X(Boolean, FALSE, "Ljava/lang/Boolean;", STATIC, SINCE(17), REQUIRED) \
    X(Character, value, "C", INSTANCE, SINCE(17), REQUIRED) \
    X(Float, value, "F", INSTANCE, SINCE(17), REQUIRED) \
    X(Double, value, "D", INSTANCE, SINCE(17), REQUIRED) \
    X(Byte, value, "B", INSTANCE, SINCE(17), REQUIRED) \
    X(Short, value, "S", INSTANCE, SINCE(17), REQUIRED) \
    X(Integer, value, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(Long, value, "J", INSTANCE, SINCE(17), REQUIRED) \
    X(AbstractStringBuilder, value, "[B", INSTANCE, SINCE(17), OPTIONAL) \
    X(AbstractStringBuilder, count, "I", INSTANCE, SINCE(17), OPTIONAL) \
    X(Buffer, address, "J", INSTANCE, SINCE(17), REQUIRED) \
    X(Buffer, capacity, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(BigInteger, signum, "I", INSTANCE, SINCE(17), OPTIONAL) \
    X(BigInteger, mag, "[I", INSTANCE, SINCE(17), OPTIONAL) \
    X(ConstantPool, constantPoolOop, "Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(ByteCache, cache, "[Ljava/lang/Byte;", STATIC, SINCE(17), REQUIRED) \
    X(CharacterCache, cache, "[Ljava/lang/Character;", STATIC, SINCE(17), REQUIRED) \
    X(ShortCache, cache, "[Ljava/lang/Short;", STATIC, SINCE(17), REQUIRED) \
    X(IntegerCache, cache, "[Ljava/lang/Integer;", STATIC, SINCE(17), REQUIRED) \
    X(LongCache, cache, "[Ljava/lang/Long;", STATIC, SINCE(17), REQUIRED) \
    X(UnsafeConstants, ADDRESS_SIZE0, "I", STATIC, SINCE(17), REQUIRED) \
    X(UnsafeConstants, PAGE_SIZE, "I", STATIC, SINCE(17), REQUIRED) \
    X(UnsafeConstants, BIG_ENDIAN, "Z", STATIC, SINCE(17), REQUIRED) \
    X(UnsafeConstants, UNALIGNED_ACCESS, "Z", STATIC, SINCE(17), REQUIRED) \
    X(AssertionStatusDirectives, classes, "[Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(AssertionStatusDirectives, classEnabled, "[Z", INSTANCE, SINCE(17), REQUIRED) \
    X(AssertionStatusDirectives, packages, "[Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(AssertionStatusDirectives, packageEnabled, "[Z", INSTANCE, SINCE(17), REQUIRED) \
    X(AssertionStatusDirectives, deflt, "Z", INSTANCE, SINCE(17), REQUIRED) \
    X(LiveStackFrameInfo, monitors, "[Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(LiveStackFrameInfo, locals, "[Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(LiveStackFrameInfo, operands, "[Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(LiveStackFrameInfo, mode, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(FinalizerHistogramEntry, instanceCount, "I", INSTANCE, SINCE(17), REQUIRED) \
    X(FinalizerHistogramEntry, className, "Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(AESCrypt, K, "[I", INSTANCE, SINCE(17), OPTIONAL) \
    X(FeedbackCipher, embeddedCipher, "Lcom/sun/crypto/provider/SymmetricCipher;", INSTANCE, SINCE(17), OPTIONAL) \
    X(CipherBlockChaining, r, "[B", INSTANCE, SINCE(17), OPTIONAL) \
    X(CounterMode, counter, "[B", INSTANCE, SINCE(17), OPTIONAL) \
    X(CounterMode, encryptedCounter, "[B", INSTANCE, SINCE(17), OPTIONAL) \
    X(CounterMode, used, "I", INSTANCE, SINCE(17), OPTIONAL) \
    X(MD5, state, "[I", INSTANCE, SINCE(17), OPTIONAL) \
    X(SHA, state, "[I", INSTANCE, SINCE(17), OPTIONAL) \
    X(SHA2, state, "[I", INSTANCE, SINCE(17), OPTIONAL) \
    X(SHA5, state, "[J", INSTANCE, SINCE(17), OPTIONAL)

/* The methods that the VM calls. X(Class, label, name, descriptor, kind, releases, need) gives
 * UPCALL_Class_label. The label tells apart overloads, and the forms of one method in several releases. */
#define KNOWN_UPCALLS(X) \
    X(System, initPhase1, "initPhase1", "()V", STATIC, SINCE(17), REQUIRED) \
    X(System, initPhase2, "initPhase2", "(ZZ)I", STATIC, SINCE(17), REQUIRED) \
    X(System, initPhase3, "initPhase3", "()V", STATIC, SINCE(17), REQUIRED) \
    X(System, runFinalization, "runFinalization", "()V", STATIC, SINCE(17), OPTIONAL) \
    X(Shutdown, shutdown, "shutdown", "()V", STATIC, SINCE(17), REQUIRED) \
    X(Signal, dispatch, "dispatch", "(I)V", STATIC, SINCE(17), REQUIRED) \
    X(Finalizer, register, "register", "(Ljava/lang/Object;)V", STATIC, SINCE(17), REQUIRED) \
    X(Thread, newNamed, "<init>", \
      "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, newUnnamed, "<init>", \
      "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, run, "run", "()V", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, dispatchUncaughtException, "dispatchUncaughtException", \
      "(Ljava/lang/Throwable;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, exit, "exit", "()V", INSTANCE, SINCE(17), REQUIRED) \
    X(Thread, interrupt, "interrupt", "()V", INSTANCE, SINCE(17), REQUIRED) \
    X(ThreadGroup, newSystem, "<init>", "()V", INSTANCE, SINCE(17), REQUIRED) \
    X(ThreadGroup, newUncheckedChild, "<init>", \
      "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(ThreadGroup, newChild, "<init>", \
      "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", INSTANCE, SINCE(25), REQUIRED) \
    X(ThreadGroup, add, "add", "(Ljava/lang/Thread;)V", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(ClassLoader, loadClass, "loadClass", \
      "(Ljava/lang/String;)Ljava/lang/Class;", INSTANCE, SINCE(17), REQUIRED) \
    X(ClassLoader, addClass, "addClass", "(Ljava/lang/Class;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(ClassLoader, sourceLocation, "defineClassSourceLocation", \
      "(Ljava/security/ProtectionDomain;)Ljava/lang/String;", INSTANCE, SINCE(17), OPTIONAL) \
    X(BuiltinClassLoader, findOnClassPath, "findClassOnClassPathOrNull", \
      "(Ljava/lang/String;)Ljava/lang/Class;", INSTANCE, SINCE(17), OPTIONAL) \
    X(ClassLoader, checkPackageAccess, "checkPackageAccess", \
      "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V", INSTANCE, RANGE(17, 21), REQUIRED) \
    X(ClassLoader, findNative, "findNative", \
      "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", STATIC, RANGE(17, 21), REQUIRED) \
    X(ClassLoader, findNativeForClass, "findNative", \
      "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J", \
      STATIC, SINCE(25), REQUIRED) \
    X(ClassLoader, getSystemClassLoader, "getSystemClassLoader", \
      "()Ljava/lang/ClassLoader;", STATIC, SINCE(17), REQUIRED) \
    X(NativeLibraries, getFromClass, "getFromClass", "()Ljava/lang/Class;", STATIC, SINCE(17), REQUIRED) \
    X(Class, getSimpleName, "getSimpleName", "()Ljava/lang/String;", INSTANCE, SINCE(17), REQUIRED) \
    X(Throwable, getStackTrace, "getStackTrace", \
      "()[Ljava/lang/StackTraceElement;", INSTANCE, SINCE(17), REQUIRED) \
    X(Throwable, printStackTrace, "printStackTrace", "()V", INSTANCE, SINCE(17), REQUIRED) \
    X(ExceptionInInitializerError, new, "<init>", "(Ljava/lang/Throwable;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(InvocationTargetException, new, "<init>", "(Ljava/lang/Throwable;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(InvocationTargetException, newWithMessage, "<init>", \
      "(Ljava/lang/Throwable;Ljava/lang/String;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(IOException, new, "<init>", "(Ljava/lang/String;)V", INSTANCE, SINCE(17), REQUIRED) \
    X(Parameter, new, "<init>", \
      "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V", INSTANCE, SINCE(17), REQUIRED) \
    X(Properties, put, "put", \
      "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(DirectByteBuffer, new, "<init>", "(JI)V", INSTANCE, RANGE(17, 17), REQUIRED) \
    X(DirectByteBuffer, newFromLong, "<init>", "(JJ)V", INSTANCE, SINCE(21), REQUIRED) \
    X(DirectByteBuffer, address, "address", "()J", INSTANCE, SINCE(17), OPTIONAL) \
    X(Buffer, capacity, "capacity", "()I", INSTANCE, SINCE(17), OPTIONAL) \
    X(Continuation, enter, "enter", "(Ljdk/internal/vm/Continuation;Z)V", STATIC, SINCE(21), REQUIRED) \
    X(StackTraceElement, of, "of", \
      "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", STATIC, SINCE(25), REQUIRED) \
    X(ThreadDumper, dumpThreads, "dumpThreads", "(Ljava/lang/String;Z)[B", STATIC, SINCE(21), OPTIONAL) \
    X(ThreadDumper, dumpThreadsToJson, "dumpThreadsToJson", "(Ljava/lang/String;Z)[B", STATIC, SINCE(21), OPTIONAL) \
    X(AbstractStackWalker, doStackWalk, "doStackWalk", \
      "(JIIII)Ljava/lang/Object;", INSTANCE, SINCE(17), REQUIRED) \
    X(LiveStackFrameInfo, asPrimitive, "asPrimitive", \
      "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;", STATIC, SINCE(17), OPTIONAL) \
    X(MethodHandleNatives, findMethodHandleType, "findMethodHandleType", \
      "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;", STATIC, SINCE(17), REQUIRED) \
    X(MethodHandleNatives, linkMethodHandleConstant, "linkMethodHandleConstant", \
      "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;" \
      ")Ljava/lang/invoke/MethodHandle;", STATIC, SINCE(17), REQUIRED) \
    X(MethodHandleNatives, linkDynamicConstantAtIndex, "linkDynamicConstant", \
      "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;" \
      ")Ljava/lang/Object;", STATIC, RANGE(17, 17), REQUIRED) \
    X(MethodHandleNatives, linkCallSiteAtIndex, "linkCallSite", \
      "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;" \
      "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", STATIC, RANGE(17, 17), REQUIRED) \
    X(MethodHandleNatives, linkDynamicConstant, "linkDynamicConstant", \
      "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;" \
      ")Ljava/lang/Object;", STATIC, SINCE(21), REQUIRED) \
    X(MethodHandleNatives, linkCallSite, "linkCallSite", \
      "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;" \
      "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", STATIC, SINCE(21), REQUIRED) \
    X(MethodHandleNatives, linkMethod, "linkMethod", \
      "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;" \
      ")Ljava/lang/invoke/MemberName;", STATIC, SINCE(17), REQUIRED) \
    X(Modules, addReads, "addReads", \
      "(Ljava/lang/Module;Ljava/lang/Module;)V", STATIC, SINCE(17), OPTIONAL) \
    X(Modules, addExports, "addExports", \
      "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", STATIC, SINCE(17), OPTIONAL) \
    X(Modules, addOpens, "addOpens", \
      "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", STATIC, SINCE(17), OPTIONAL) \
    X(Modules, addUses, "addUses", \
      "(Ljava/lang/Module;Ljava/lang/Class;)V", STATIC, SINCE(17), OPTIONAL) \
    X(Modules, addProvides, "addProvides", \
      "(Ljava/lang/Module;Ljava/lang/Class;Ljava/lang/Class;)V", STATIC, SINCE(17), OPTIONAL) \
    X(Modules, loadModule, "loadModule", \
      "(Ljava/lang/String;)Ljava/lang/Module;", STATIC, SINCE(17), OPTIONAL) \
    X(Modules, transformedByAgent, "transformedByAgent", \
      "(Ljava/lang/Module;)V", STATIC, SINCE(17), OPTIONAL) \
    X(VMSupport, serializePropertiesToByteArray, "serializePropertiesToByteArray", \
      "()[B", STATIC, SINCE(17), OPTIONAL) \
    X(VMSupport, serializeAgentPropertiesToByteArray, "serializeAgentPropertiesToByteArray", \
      "()[B", STATIC, SINCE(17), OPTIONAL) \
    X(JcmdVThreadCommands, printScheduler, "printScheduler", "()[B", STATIC, SINCE(25), OPTIONAL) \
    X(JcmdVThreadCommands, printPollers, "printPollers", "()[B", STATIC, SINCE(25), OPTIONAL) \
    X(FinalizerHistogram, getFinalizerHistogram, "getFinalizerHistogram", \
      "()[Ljava/lang/ref/FinalizerHistogram$Entry;", STATIC, SINCE(17), OPTIONAL) \
    X(Agent, startAgent, "startAgent", "()V", STATIC, SINCE(17), OPTIONAL) \
    X(Agent, startLocalManagementAgent, "startLocalManagementAgent", "()V", STATIC, SINCE(17), OPTIONAL) \
    X(Agent, startRemoteManagementAgent, "startRemoteManagementAgent", \
      "(Ljava/lang/String;)V", STATIC, SINCE(17), OPTIONAL) \
    X(Agent, stopRemoteManagementAgent, "stopRemoteManagementAgent", "()V", STATIC, SINCE(17), OPTIONAL) \
    X(Agent, getManagementAgentStatus, "getManagementAgentStatus", \
      "()Ljava/lang/String;", STATIC, SINCE(17), OPTIONAL) \
    X(FlightRecorder, register, "register", "(Ljava/lang/Class;)V", STATIC, SINCE(17), OPTIONAL) \
    X(JVMUpcalls, onRetransform17, "onRetransform", "(JZLjava/lang/Class;[B)[B", STATIC, RANGE(17, 17), OPTIONAL) \
    X(JVMUpcalls, onRetransform, "onRetransform", "(JZZLjava/lang/Class;[B)[B", STATIC, SINCE(21), OPTIONAL) \
    X(MemoryUsage, new, "<init>", "(JJJJ)V", INSTANCE, SINCE(17), OPTIONAL) \
    X(ThreadInfo, new, "<init>", \
      "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;" \
      "[Ljava/lang/Object;[I[Ljava/lang/Object;)V", INSTANCE, SINCE(17), OPTIONAL) \
    X(ManagementFactoryHelper, createMemoryPool, "createMemoryPool", \
      "(Ljava/lang/String;ZJJ)Ljava/lang/management/MemoryPoolMXBean;", STATIC, SINCE(17), OPTIONAL) \
    X(ManagementFactoryHelper, createMemoryManager, "createMemoryManager", \
      "(Ljava/lang/String;)Ljava/lang/management/MemoryManagerMXBean;", STATIC, SINCE(17), OPTIONAL) \
    X(ManagementFactoryHelper, createGarbageCollector, "createGarbageCollector", \
      "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;", \
      STATIC, SINCE(17), OPTIONAL) \
    X(GarbageCollectorExtImpl, createGarbageCollector, "createGarbageCollector", \
      "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/management/GarbageCollectorMXBean;", \
      STATIC, SINCE(17), OPTIONAL) \
    X(GarbageCollectorExtImpl, getLastGcInfo, "getLastGcInfo", \
      "()Lcom/sun/management/GcInfo;", INSTANCE, SINCE(17), OPTIONAL) \
    X(GarbageCollectorExtImpl, createGCNotification, "createGCNotification", \
      "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V", \
      INSTANCE, SINCE(17), OPTIONAL) \
    X(Sensor, trigger, "trigger", "(ILjava/lang/management/MemoryUsage;)V", INSTANCE, SINCE(17), OPTIONAL) \
    X(Sensor, clear, "clear", "()V", INSTANCE, SINCE(17), OPTIONAL)

/* Fields that the VM adds, which reflection never shows. Class's come after its MirrorLayout. */
#define HIDDEN_FIELDS(X) \
    X(Class, vmClass, TYPE_LONG, SINCE(17)) \
    X(Class, vmKept, TYPE_OBJECT, SINCE(17)) /* an Object[]: see pool_object */ \
    X(Class, vmArrayMirror, TYPE_OBJECT, SINCE(17)) \
    X(Class, vmNewestVersion, TYPE_OBJECT, SINCE(17)) /* its root: see version.h */ \
    X(StackFrameInfo, vmVersion, TYPE_OBJECT, SINCE(17)) /* the root that keeps its method alive */ \
    X(ClassLoader, vmLoader, TYPE_LONG, SINCE(17)) \
    X(ClassLoader, vmKept, TYPE_OBJECT, SINCE(17)) /* a chain of what else it keeps alive */ \
    X(Module, vmModule, TYPE_LONG, SINCE(17)) \
    X(ZipSource, vmIndex, TYPE_LONG, SINCE(17)) /* see link/class_path.c */ \
    X(Thread, vmTool, TYPE_LONG, SINCE(17)) /* see jvmti/thread_state.h */ \
    X(Thread, vmSuspended, TYPE_INT, SINCE(17)) /* see frame/suspend.c */ \
    X(VirtualThread, vmAwaited, TYPE_OBJECT, SINCE(25)) /* whose monitor it is unmounted for */ \
    X(MemberName, vmTarget, TYPE_LONG, SINCE(17)) /* a Method or a Field, which `clazz` keeps alive */ \
    X(ResolvedMethodName, vmTarget, TYPE_LONG, SINCE(25)) /* a Method, which `vmholder` keeps alive */ \
    X(CallSite, vmDependents, TYPE_LONG, SINCE(17))

/* Hidden fields that stand in for rows of KNOWN_FIELDS, in the releases that do not declare those. */
#define STAND_IN_FIELDS(X) \
    X(Class, protectionDomain, TYPE_OBJECT, RANGE(17, 21)) \
    X(Class, signers, TYPE_OBJECT, RANGE(17, 21))
// clang-format on
