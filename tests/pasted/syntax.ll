; RUN: opt -passes=loop-vectorize -S < %s | FileCheck %s
; The corners of the syntax, in the manner of LLVM's test files.

target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl \22odd\22"

%outer = type { %"in ner", [2 x %0], <{ i8, i32 }>, {} }
%"in ner" = type <{ i8, <2 x ptr addrspace(3)> }>
%0 = type { half, bfloat }
%hidden = type opaque

$group = comdat largest
$shared = comdat any

@0 = private unnamed_addr constant [6 x i8] c"a\\\22\0A\FF\00", align 1
@"1" = global i32 1
@"\01caf\C3\A9\FF" = weak_odr hidden thread_local(initialexec) global %outer zeroinitializer, section "s", comdat($group), align 64, !note !0 #2
@shared = linkonce_odr addrspace(1) externally_initialized global <{ i8, i32 }> <{ i8 -128, i32 undef }>, comdat
@elsewhere = external global %hidden
@maybe = extern_weak global i8, code_model "large", no_sanitize_address
@floats = constant [9 x float] [float -0.0, float 1.5e+3, float 0x3FB99999A0000000, float 0x7FF0000000000000, float 0x7FF4000000000000, float 0xFFF8000020000000, float 0x36A0000000000000, float 1234567.0, float +2.5]
@doubles = constant [6 x double] [double 0.1, double 1.0e300, double 0x1, double 0x3, double 999999.5, double 0x400921FB54442D18]
@others = constant { %0, x86_fp80, fp128, ppc_fp128 } { %0 { half 1.5, bfloat 0xR7FC1 }, x86_fp80 0xK4000C90FDAA22168C235, fp128 0xL00000000000000014000900000000000, ppc_fp128 0xM3FF00000000000000000000000000000 }
@integers = constant { i1, i7, i32, i128, i256, i256, <2 x i256> } { i1 -1, i7 100, i32 u0xFFFF0000, i128 -170141183460469231731687303715884105728, i256 -2, i256 680564733841876926926749214863536422912, <2 x i256> splat (i256 -7) }
@addresses = constant [5 x ptr] [ptr getelementptr inbounds nuw inrange(-1, 2) (i8, ptr @0, i64 1), ptr addrspacecast (ptr addrspace(1) @shared to ptr), ptr inttoptr (i64 4096 to ptr), ptr blockaddress(@control, %"the end"), ptr no_cfi @memory]
@distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @memory to i64), i64 ptrtoint (ptr @distance to i64)) to i32)
@twice = constant <2 x ptr> splat (ptr @"1")

@other_name = internal alias i8, getelementptr (i8, ptr @0, i64 2)
@chosen = ifunc void (), ptr @1

define internal ptr @1() { ret ptr null }

declare !note !0 cc 0 noundef range(i32 -1, 5) i32 @variadic(ptr byval(%outer) align 8 "key"="value", ...) unnamed_addr #0 align 16
declare i32 @handler(...)

; CHECK-LABEL: @arithmetic(
define fastcc <4 x float> @arithmetic(i32, i32 %b, <4 x float> %v, <vscale x 2 x i64> %s) nounwind alignstack(32) "quoted" section "text" {
  add nsw nuw i32 %0, %b        ; CHECK: {{%.*}} = add
  %7 = or disjoint i32 %2, 1    /* numbers may be skipped */
  %"9 lives" = ashr exact i32 %7, 2
  %$dollar = icmp samesign ult i32 %"9 lives", 7
  %-dash = zext nneg i32 %b to i64
  %narrow = trunc nuw nsw i64 %-dash to i8
  %frozen = freeze i8 %narrow
  %negated = fneg nnan ninf <4 x float> %v
  %less = fcmp fast ult <4 x float> %negated, <float 1.0, float poison, float undef, float 1.0>
  %picked = select nsz <4 x i1> %less, <4 x float> %v, <4 x float> splat (float 2.0)
  %mixed = shufflevector <4 x float> %picked, <4 x float> zeroinitializer, <4 x i32> <i32 7, i32 undef, i32 poison, i32 0>
  %spread = shufflevector <vscale x 2 x i64> %s, <vscale x 2 x i64> poison, <vscale x 4 x i32> zeroinitializer
  %ones = add <vscale x 2 x i64> %s, shufflevector (<vscale x 2 x i64> insertelement (<vscale x 2 x i64> poison, i64 1, i32 0), <vscale x 2 x i64> poison, <vscale x 2 x i32> zeroinitializer)
  %pair = insertvalue { i8, [2 x i32] } poison, i32 %b, 1, 1
  %back = extractvalue { i8, [2 x i32] } %pair, 1, !note !{!"inline", !{}}
  %larger = call i32 @llvm.smax.i32(i32 %b, i32 0)
  ret <4 x float> %mixed
}

define void @memory(ptr %p, <2 x ptr> %ps, <2 x i1> %mask, i64 %n, target("spirv.Image", void, 1, 0) %image) gc "statepoint-example" prefix i32 7 {
entry:
  %slots = alloca i32, i64 %n, align 16
  %error = alloca swifterror ptr, align 8
  %plain = alloca %outer, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %plain)
  %field = getelementptr nusw %outer, <2 x ptr> %ps, i64 1, <2 x i32> splat (i32 1), i64 %n
  %x = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !1
  %y = load i64, ptr %p
  store atomic i32 %x, ptr %p release, align 4
  %old = atomicrmw volatile fadd ptr %p, float 1.0 syncscope("one-as") monotonic, align 4, !note !0
  %swap = cmpxchg weak ptr %p, i32 %x, i32 0 acq_rel monotonic
  %ok = extractvalue { i32, i1 } %swap, 1
  fence syncscope("singlethread") seq_cst
  %next = va_arg ptr %p, double
  %some = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %ps, <2 x i1> %mask, <2 x i32> poison)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %some, ptr align 8 %p, <2 x i1> %mask)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16), "cold"() ]
  %exact = call double @llvm.experimental.constrained.fadd.f64(double %next, double 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %count = notail call cc 0 i32 (ptr, ...) @variadic(ptr byval(%outer) align 8 %p, i8 signext 1) #0 cold
  tail call void %p() [ "deopt"(i32 %count) ]
  call void @chosen()
  %register = call i32 asm sideeffect inteldialect "mov $0, 1", "=r,*m"(ptr elementtype(i32) %p)
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, <2 x i1>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, <2 x i1>)
declare void @llvm.assume(i1)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
declare i32 @llvm.smax.i32(i32, i32)

define void @forward(ptr %p, ...) {
  musttail call void (ptr, ...) %p(ptr %p, ...)
  ret void
}

define i32 @control(i32 %n, ptr %p) personality ptr @handler {
  switch i32 %n, label %"the end" [ i32 0, label %call
                                    i32 -1, label %call ]
use:
  %late = add i32 %result, 1
  callbr void asm "jmp ${0:l}", "!i"() #1 to label %jump [label %"the end"]
call:
  %same = phi i32 [ 1, %0 ], [ 1, %0 ]
  %result = invoke i32 %p(i32 %same)
      to label %use unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @maybe]
  resume { ptr, i32 } %caught
jump:
  indirectbr ptr %p, [label %"the end", label %jump], !llvm.loop !2
dead:
  %circle = add i32 %circle, 1
  unreachable
"the end":
  ret i32 0
}

define void @funclets(ptr %p) personality ptr @handler {
entry:
  invoke void %p() to label %done unwind label %clean
clean:
  %cleanup = cleanuppad within none []
  call void %p() [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind label %choose
choose:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %pad to label %done
done:
  ret void
}

attributes #0 = { memory(read, argmem: readwrite) alignstack=8 vscale_range(1,16) "a\22b"="" }
attributes #1 = { nounwind }
attributes #2 = { "bss-section"="zeros" }

!odd\20name = !{!0, !2}

!0 = !{null, !"\00\FF", ptr @maybe, <2 x i8> <i8 1, i8 2>, !{!1}}
!1 = !{i32 0, i32 10}
!2 = distinct !{!2, !{!"llvm.loop.mustprogress"}}
