; vplay --target riscv64-v --vf 2 --uf 2
; Inputs from seed 10642
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define void @kernel(i32 %n, ptr %a, ptr %a4, ptr noalias %out) nofree nosync {
entry:
  br label %loop.1
loop.1:
  %i.3 = phi i32 [ zeroinitializer, %entry ], [ %t.17, %go.on.6 ]
  %v.4 = phi i32 [ zeroinitializer, %entry ], [ %t.16, %go.on.6 ]
  %t.5 = icmp sge i32 %i.3, %n
  br i1 %t.5, label %exit.2, label %go.on.6
go.on.6:
  %p.7 = getelementptr inbounds i16, ptr %a, i32 %i.3
  %t.8 = load i16, ptr %p.7, align 2
  %t.9 = trunc i32 %i.3 to i16
  %t.10 = add nuw nsw i16 %t.8, %t.9
  %t.11 = sext i32 %i.3 to i64
  %p.12 = getelementptr inbounds i16, ptr %a4, i64 %t.11
  store i16 %t.10, ptr %p.12, align 2
  %p.13 = getelementptr nusw i16, ptr %a4, i32 %i.3
  %t.14 = load i16, ptr %p.13, align 2
  %t.15 = icmp ne i16 %t.14, 1
  %t.16 = select i1 %t.15, i32 %i.3, i32 %v.4
  %t.17 = add nsw i32 %i.3, 2
  br i1 true, label %loop.1, label %exit.2, !llvm.loop !1
exit.2:
  %v.19 = phi i32 [ %v.4, %loop.1 ], [ %t.16, %go.on.6 ]
  store i32 %v.19, ptr %out, align 4
  ret void
}
!0 = !{!"llvm.loop.mustprogress"}
!1 = distinct !{!1, !0}
