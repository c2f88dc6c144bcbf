; vplay --target riscv64-v --vf vscalex16 --uf 4
; Inputs from seed 724183
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define void @kernel(i8 %n, ptr noalias %a, ptr noalias %out, ptr noalias %a10) nofree nosync {
entry:
  br label %loop.1
loop.1:
  %i.3 = phi i8 [ %n, %entry ], [ %t.18, %if.end.13 ]
  %v.5 = phi i64 [ zeroinitializer, %entry ], [ %v.17, %if.end.13 ]
  %t.6 = load i64, ptr %a, align 8
  %t.7 = add i64 1, %t.6
  store i64 %t.7, ptr %a, align 8
  %t.8 = zext i8 %i.3 to i64
  %p.9 = getelementptr inbounds i64, ptr %a10, i64 %t.8
  %t.10 = load i64, ptr %p.9, align 8
  %t.11 = and i64 %t.10, 7
  %t.12 = icmp ult i64 %t.11, 6
  br i1 %t.12, label %if.then.14, label %if.end.13
if.then.14:
  %t.15 = sub nsw i8 %n, %i.3
  %t.16 = zext i8 %t.15 to i64
  br label %if.end.13
if.end.13:
  %v.17 = phi i64 [ %t.16, %if.then.14 ], [ %v.5, %loop.1 ]
  %t.18 = add i8 %i.3, -1
  %t.19 = icmp ugt i8 %t.18, 0
  br i1 %t.19, label %loop.1, label %exit.2, !llvm.loop !1
exit.2:
  store i64 %v.17, ptr %out, align 8
  ret void
}
!0 = !{!"llvm.loop.mustprogress"}
!1 = distinct !{!1, !0}
