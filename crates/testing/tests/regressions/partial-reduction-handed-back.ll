; vplay --target aarch64-sve --uf 1
; Inputs from seed 39153
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define void @kernel(i64 %n, ptr noalias %out, ptr %a, ptr noalias %out8) nofree nosync {
entry:
  br label %loop.1
loop.1:
  %i.3 = phi i64 [ %n, %entry ], [ %t.10, %loop.1 ]
  %v.4 = phi i64 [ zeroinitializer, %entry ], [ %t.8, %loop.1 ]
  %v7.5 = phi float [ zeroinitializer, %entry ], [ %t.9, %loop.1 ]
  %t.6 = load i8, ptr %a, align 1
  %t.7 = zext i8 %t.6 to i64
  %t.8 = add nuw nsw i64 %t.7, %v.4
  %t.9 = call float @llvm.maxnum.f32(float 1.0, float %v7.5)
  %t.10 = add nsw i64 %i.3, -1
  %t.11 = icmp sgt i64 %t.10, 0
  br i1 %t.11, label %loop.1, label %exit.2, !llvm.loop !1
exit.2:
  store i64 1, ptr %out, align 8
  store float 1.0, ptr %out8, align 4
  ret void
}
declare float @llvm.maxnum.f32(float, float)
!0 = !{!"llvm.loop.mustprogress"}
!1 = distinct !{!1, !0}
