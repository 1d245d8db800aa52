/* runtime/model/known_table.h: the rows behind known.h. */
#pragma once

// clang-format off
#define KNOWN_CLASSES(X) \
    X(Object, "java/lang/Object") \
    X(Class, "java/lang/Class") \
    X(String, "java/lang/String") \
    X(System, "java/lang/System") \
    X(Thread, "java/lang/Thread") \
    X(ThreadGroup, "java/lang/ThreadGroup") \
    X(Module, "java/lang/Module") \
    X(ClassLoader, "java/lang/ClassLoader") \
    X(Cloneable, "java/lang/Cloneable") \
    X(Throwable, "java/lang/Throwable") \
    X(StackTraceElement, "java/lang/StackTraceElement") \
    X(StackFrameInfo, "java/lang/StackFrameInfo") \
    X(AssertionStatusDirectives, "java/lang/AssertionStatusDirectives") \
    X(Boolean, "java/lang/Boolean") \
    X(Character, "java/lang/Character") \
    X(Float, "java/lang/Float") \
    X(Double, "java/lang/Double") \
    X(Byte, "java/lang/Byte") \
    X(Short, "java/lang/Short") \
    X(Integer, "java/lang/Integer") \
    X(Long, "java/lang/Long") \
    X(Error, "java/lang/Error") \
    X(LinkageError, "java/lang/LinkageError") \
    X(AbstractMethodError, "java/lang/AbstractMethodError") \
    X(ArithmeticException, "java/lang/ArithmeticException") \
    X(ArrayIndexOutOfBoundsException, "java/lang/ArrayIndexOutOfBoundsException") \
    X(ArrayStoreException, "java/lang/ArrayStoreException") \
    X(BootstrapMethodError, "java/lang/BootstrapMethodError") \
    X(ClassCastException, "java/lang/ClassCastException") \
    X(ClassCircularityError, "java/lang/ClassCircularityError") \
    X(ClassFormatError, "java/lang/ClassFormatError") \
    X(ClassNotFoundException, "java/lang/ClassNotFoundException") \
    X(CloneNotSupportedException, "java/lang/CloneNotSupportedException") \
    X(ExceptionInInitializerError, "java/lang/ExceptionInInitializerError") \
    X(IllegalAccessError, "java/lang/IllegalAccessError") \
    X(IllegalAccessException, "java/lang/IllegalAccessException") \
    X(IllegalArgumentException, "java/lang/IllegalArgumentException") \
    X(IllegalMonitorStateException, "java/lang/IllegalMonitorStateException") \
    X(IllegalStateException, "java/lang/IllegalStateException") \
    X(IllegalThreadStateException, "java/lang/IllegalThreadStateException") \
    X(IncompatibleClassChangeError, "java/lang/IncompatibleClassChangeError") \
    X(IndexOutOfBoundsException, "java/lang/IndexOutOfBoundsException") \
    X(InstantiationError, "java/lang/InstantiationError") \
    X(InstantiationException, "java/lang/InstantiationException") \
    X(InternalError, "java/lang/InternalError") \
    X(InterruptedException, "java/lang/InterruptedException") \
    X(NegativeArraySizeException, "java/lang/NegativeArraySizeException") \
    X(NoClassDefFoundError, "java/lang/NoClassDefFoundError") \
    X(NoSuchFieldError, "java/lang/NoSuchFieldError") \
    X(NoSuchMethodError, "java/lang/NoSuchMethodError") \
    X(NullPointerException, "java/lang/NullPointerException") \
    X(OutOfMemoryError, "java/lang/OutOfMemoryError") \
    X(SecurityException, "java/lang/SecurityException") \
    X(StackOverflowError, "java/lang/StackOverflowError") \
    X(StringIndexOutOfBoundsException, "java/lang/StringIndexOutOfBoundsException") \
    X(ThreadDeath, "java/lang/ThreadDeath") \
    X(UnsatisfiedLinkError, "java/lang/UnsatisfiedLinkError") \
    X(UnsupportedClassVersionError, "java/lang/UnsupportedClassVersionError") \
    X(UnsupportedOperationException, "java/lang/UnsupportedOperationException") \
    X(VerifyError, "java/lang/VerifyError") \
    X(VirtualMachineError, "java/lang/VirtualMachineError") \
    X(RuntimeException, "java/lang/RuntimeException") \
    X(Serializable, "java/io/Serializable") \
    X(Buffer, "java/nio/Buffer") \
    X(DirectByteBuffer, "java/nio/DirectByteBuffer") \
    X(DirectBuffer, "sun/nio/ch/DirectBuffer") \
    X(AESCrypt, "com/sun/crypto/provider/AESCrypt") \
    X(FeedbackCipher, "com/sun/crypto/provider/FeedbackCipher") \
    X(CipherBlockChaining, "com/sun/crypto/provider/CipherBlockChaining") \
    X(CounterMode, "com/sun/crypto/provider/CounterMode") \
    X(MD5, "sun/security/provider/MD5") \
    X(SHA, "sun/security/provider/SHA") \
    X(SHA2, "sun/security/provider/SHA2") \
    X(SHA5, "sun/security/provider/SHA5") \
    X(Reference, "java/lang/ref/Reference") \
    X(SoftReference, "java/lang/ref/SoftReference") \
    X(WeakReference, "java/lang/ref/WeakReference") \
    X(FinalReference, "java/lang/ref/FinalReference") \
    X(PhantomReference, "java/lang/ref/PhantomReference") \
    X(Finalizer, "java/lang/ref/Finalizer") \
    X(Method, "java/lang/reflect/Method") \
    X(Constructor, "java/lang/reflect/Constructor") \
    X(Field, "java/lang/reflect/Field") \
    X(Parameter, "java/lang/reflect/Parameter") \
    X(RecordComponent, "java/lang/reflect/RecordComponent") \
    X(InvocationTargetException, "java/lang/reflect/InvocationTargetException") \
    X(MethodHandle, "java/lang/invoke/MethodHandle") \
    X(VarHandle, "java/lang/invoke/VarHandle") \
    X(MethodType, "java/lang/invoke/MethodType") \
    X(LambdaForm, "java/lang/invoke/LambdaForm") \
    X(MemberName, "java/lang/invoke/MemberName") \
    X(CallSite, "java/lang/invoke/CallSite") \
    X(ConstantCallSite, "java/lang/invoke/ConstantCallSite") \
    X(MethodHandleNatives, "java/lang/invoke/MethodHandleNatives") \
    X(AbstractOwnableSynchronizer, "java/util/concurrent/locks/AbstractOwnableSynchronizer") \
    X(AccessControlContext, "java/security/AccessControlContext") \
    X(ProtectionDomain, "java/security/ProtectionDomain") \
    X(ConstantPool, "jdk/internal/reflect/ConstantPool") \
    X(MagicAccessorImpl, "jdk/internal/reflect/MagicAccessorImpl") \
    X(MethodAccessorImpl, "jdk/internal/reflect/MethodAccessorImpl") \
    X(DelegatingClassLoader, "jdk/internal/reflect/DelegatingClassLoader")

/* Declared fields, by class and name. A static one's offset is in the mirror. */
#define KNOWN_FIELDS(X) \
    X(Class, classLoader) X(Class, module) X(Class, componentType) X(Class, name) X(Class, classData) \
    X(System, security) \
    X(String, value) X(String, coder) X(String, hash) X(String, hashIsZero) \
    X(Thread, eetop) X(Thread, threadStatus) X(Thread, interrupted) X(Thread, name) X(Thread, priority) \
    X(Thread, daemon) X(Thread, group) X(Thread, stackSize) X(Thread, tid) X(Thread, stillborn) \
    X(Thread, parkBlocker) X(Thread, contextClassLoader) X(Thread, inheritedAccessControlContext) \
    X(Throwable, backtrace) X(Throwable, depth) X(Throwable, stackTrace) X(Throwable, detailMessage) \
    X(Throwable, cause) \
    X(StackTraceElement, declaringClassObject) X(StackTraceElement, declaringClass) \
    X(StackTraceElement, methodName) X(StackTraceElement, fileName) X(StackTraceElement, lineNumber) \
    X(StackTraceElement, classLoaderName) X(StackTraceElement, moduleName) \
    X(StackTraceElement, moduleVersion) \
    X(StackFrameInfo, memberName) X(StackFrameInfo, bci) \
    X(Reference, referent) X(Reference, queue) X(Reference, next) X(Reference, discovered) \
    X(SoftReference, timestamp) X(SoftReference, clock) \
    X(ClassLoader, parent) X(ClassLoader, name) X(ClassLoader, nameAndId) X(ClassLoader, unnamedModule) \
    X(ClassLoader, parallelLockMap) \
    X(Module, name) X(Module, loader) \
    X(MemberName, clazz) X(MemberName, name) X(MemberName, type) X(MemberName, flags) \
    X(CallSite, target) \
    X(MethodHandle, form) \
    X(LambdaForm, vmentry) \
    X(MethodType, rtype) X(MethodType, ptypes) \
    X(Method, clazz) X(Method, slot) X(Method, name) X(Method, modifiers) X(Method, signature) \
    X(Method, annotations) X(Method, parameterAnnotations) X(Method, annotationDefault) \
    X(Method, parameterTypes) X(Method, exceptionTypes) X(Method, returnType) \
    X(Constructor, clazz) X(Constructor, slot) X(Constructor, modifiers) X(Constructor, signature) \
    X(Constructor, annotations) X(Constructor, parameterAnnotations) X(Constructor, parameterTypes) \
    X(Constructor, exceptionTypes) \
    X(Field, clazz) X(Field, slot) X(Field, name) X(Field, modifiers) X(Field, signature) \
    X(Field, annotations) X(Field, type) X(Field, trustedFinal) \
    X(RecordComponent, clazz) X(RecordComponent, name) X(RecordComponent, type) \
    X(RecordComponent, accessor) X(RecordComponent, signature) X(RecordComponent, annotations) \
    X(RecordComponent, typeAnnotations) \
    X(AbstractOwnableSynchronizer, exclusiveOwnerThread) \
    X(AccessControlContext, context) X(AccessControlContext, privilegedContext) \
    X(AccessControlContext, isPrivileged) X(AccessControlContext, isAuthorized) \
    X(Boolean, value) X(Character, value) X(Float, value) X(Double, value) X(Byte, value) X(Short, value) \
    X(Integer, value) X(Long, value) \
    X(Buffer, address) X(Buffer, capacity) \
    X(ConstantPool, constantPoolOop)

/* Those that only routines read. A class that lacks one runs all the same, but is not in known_classes. */
#define OPTIONAL_FIELDS(X) \
    X(AESCrypt, K) X(FeedbackCipher, embeddedCipher) X(CipherBlockChaining, r) \
    X(CounterMode, counter) X(CounterMode, encryptedCounter) X(CounterMode, used) \
    X(MD5, state) X(SHA, state) X(SHA2, state) X(SHA5, state)

/* Fields that the VM adds, which reflection never shows. Class's come after its MirrorLayout. */
#define HIDDEN_FIELDS(X) \
    X(Class, vmClass, TYPE_LONG) \
    X(Class, protectionDomain, TYPE_OBJECT) \
    X(Class, signers, TYPE_OBJECT) \
    X(Class, vmKept, TYPE_OBJECT) /* an Object[]: see pool_object */ \
    X(Class, vmArrayMirror, TYPE_OBJECT) \
    X(ClassLoader, vmLoader, TYPE_LONG) \
    X(ClassLoader, vmKept, TYPE_OBJECT) /* a chain of what else it keeps alive */ \
    X(Module, vmModule, TYPE_LONG) \
    X(MemberName, vmTarget, TYPE_LONG) /* a Method or a Field, which `clazz` keeps alive */ \
    X(CallSite, vmDependents, TYPE_LONG)
// clang-format on
