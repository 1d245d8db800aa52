/* jit/llvm/llvm_api.h: LLVM's C API, loaded only when it is first needed. llvm_api.BuildBr is LLVMBuildBr.
 *
 * The library is Kiln's own, and lies beside libjvm.so. library/link makes it from the list below. */
#pragma once
#include "base/basics.h"
#include "base/machine.h"

#include MACHINE_HEADER(target.h)

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

// clang-format off
#define LLVM_FUNCTIONS(X) \
    TARGET_INITIALIZERS(X) \
    X(AddAttributeAtIndex) X(AddCallSiteAttribute) X(AddCase) X(AddFunction) X(AddGlobal) X(AddIncoming) \
    X(AppendBasicBlockInContext) X(BuildAtomicCmpXchg) X(BuildAtomicRMW) X(BuildBinOp) X(BuildBr) \
    X(BuildCall2) X(BuildCallWithOperandBundles) X(BuildCast) X(BuildCondBr) X(BuildExtractValue) \
    X(BuildFCmp) X(BuildFNeg) X(BuildFence) X(BuildGEP2) X(BuildICmp) X(BuildInBoundsGEP2) \
    X(BuildInvokeWithOperandBundles) X(BuildLandingPad) X(BuildLoad2) X(BuildPhi) X(BuildRet) \
    X(BuildSelect) X(BuildStore) X(BuildSwitch) X(BuildUnreachable) X(CloneModule) X(ConstBitCast) \
    X(ConstInt) X(ConstNull) X(ContextCreate) X(ContextDispose) X(ContextSetDiscardValueNames) \
    X(ContextSetDiagnosticHandler) X(GetDiagInfoDescription) X(GetDiagInfoSeverity) \
    X(CreateBuilderInContext) X(CreateEnumAttribute) X(CreateOperandBundle) X(CreatePassBuilderOptions) \
    X(CreateStringAttribute) X(CreateTargetDataLayout) X(CreateTargetMachine) X(CreateTypeAttribute) \
    X(DisposeBuilder) X(DisposeMemoryBuffer) X(DisposeMessage) X(DisposeModule) X(DisposeOperandBundle) \
    X(DisposePassBuilderOptions) X(DisposeTargetData) X(DoubleTypeInContext) X(FloatTypeInContext) \
    X(FunctionType) X(GetBufferSize) X(GetBufferStart) X(GetEnumAttributeKindForName) X(GetErrorMessage) \
    X(GetHostCPUFeatures) X(GetHostCPUName) X(GetInlineAsm) X(GetInsertBlock) X(GetIntrinsicDeclaration) \
    X(GetMDKindIDInContext) X(GetNamedFunction) X(GetParam) X(GetTargetFromTriple) X(GetUndef) \
    X(GlobalGetValueType) X(GlobalSetMetadata) X(HalfTypeInContext) X(IntTypeInContext) X(IsAInstruction) \
    X(LookupIntrinsicID) X(MDNodeInContext2) X(MDStringInContext2) X(MetadataAsValue) \
    X(ModuleCreateWithNameInContext) X(MoveBasicBlockAfter) X(ParseCommandLineOptions) \
    X(PointerTypeInContext) X(PositionBuilderAtEnd) \
    X(PrintModuleToString) X(RunPasses) X(SetAlignment) X(SetCleanup) X(SetFunctionCallConv) X(SetGC) \
    X(SetInstructionCallConv) X(SetMetadata) X(SetModuleDataLayout) X(SetNSW) X(SetOrdering) \
    X(SetPersonalityFn) X(SetTarget) X(SetVisibility) X(SetVolatile) X(TargetMachineEmitToMemoryBuffer) \
    X(CreateDIBuilder) X(DIBuilderCreateCompileUnit) X(DIBuilderCreateDebugLocation) X(DIBuilderCreateFile) \
    X(DIBuilderCreateFunction) X(DIBuilderCreateSubroutineType) X(DIBuilderFinalize) X(DisposeDIBuilder) \
    X(SetCurrentDebugLocation2) X(SetSubprogram) X(StripModuleDebugInfo) \
    X(BuildFreeze) X(GetCalledValue) X(GetFirstBasicBlock) X(GetFirstInstruction) X(GetInstructionOpcode) \
    X(GetIntrinsicID) X(GetMetadata) X(GetNextBasicBlock) X(GetNextInstruction) X(GetOperand) X(GetOrdering) \
    X(GetPointerAddressSpace) X(GetTypeKind) X(InstructionEraseFromParent) X(IsAFunction) \
    X(PositionBuilderBefore) X(ReplaceAllUsesWith) X(SetOperand) \
    X(ArrayType2) X(BuildAlloca) X(GetBasicBlockTerminator) \
    X(ConstReal) X(GetModuleDataLayout) X(StoreSizeOfType) \
    X(MetadataReplaceAllUsesWith) X(SetNNeg) X(TemporaryMDNode) \
    X(BuildInsertElement) X(GetPoison) X(VectorType) \
    X(BuildExtractElement) X(BuildShuffleVector) X(ConstVector) X(GetElementType) X(GetIntTypeWidth) \
    X(GetNextUse) X(GetVectorSize) X(IsAConstant) \
    X(ConstIntGetZExtValue) X(GetFirstUse) X(GetICmpPredicate) X(GetIncomingBlock) X(GetNumArgOperands) \
    X(GetNumOperands) X(InsertIntoBuilder) X(InstructionClone) X(IsAConstantInt) \
    X(TokenTypeInContext) X(TypeOf) X(ValueAsMetadata) X(VerifyModule) X(VoidTypeInContext)
// clang-format on

typedef struct LlvmApi {
#define X(name) typeof(LLVM##name) *name; // NOLINT(bugprone-macro-parentheses): a declarator
    LLVM_FUNCTIONS(X)
#undef X
} LlvmApi;

extern LlvmApi llvm_api;

/* Returns NULL, or why it failed. */
const char *llvm_api_load(void);

/* Takes its code out of the process's resident set. It comes back from the page cache as it is used. */
void llvm_api_drop_pages(void);
