; vplay --target gfx942 --vf 64 --uf 1 --tail fold --slice force
; Inputs from seed 5533
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @kernel(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %a8) nofree nosync {
entry:
  br label %loop.1
loop.1:
  %y.3 = phi i64 [ zeroinitializer, %entry ], [ %t.19, %exit.7 ]
  %i.4 = phi i32 [ zeroinitializer, %entry ], [ %t.17, %exit.7 ]
  %v.5 = phi float [ zeroinitializer, %entry ], [ %t.16, %exit.7 ]
  br label %loop.6
loop.6:
  %i.8 = phi i32 [ %i.4, %loop.1 ], [ %t.17, %loop.6 ]
  %v.9 = phi float [ %v.5, %loop.1 ], [ %t.16, %loop.6 ]
  %t.10 = sext i32 %i.8 to i64
  %p.11 = getelementptr inbounds float, ptr addrspace(1) %a, i64 %t.10
  %t.12 = load float, ptr addrspace(1) %p.11, align 4
  %t.13 = sext i32 %i.8 to i64
  %p.14 = getelementptr inbounds float, ptr addrspace(1) %a8, i64 %t.13
  %t.15 = load float, ptr addrspace(1) %p.14, align 4
  %t.16 = fsub float %t.12, %t.15
  %t.17 = add nsw i32 %i.8, 4
  %t.18 = icmp slt i32 %t.17, 1
  br i1 %t.18, label %loop.6, label %exit.7, !llvm.loop !1
exit.7:
  %t.19 = add nsw i64 %y.3, 1
  %t.20 = icmp slt i64 %t.19, 2
  br i1 %t.20, label %loop.1, label %exit.2
exit.2:
  ret void
}
!0 = !{!"llvm.loop.mustprogress"}
!1 = distinct !{!1, !0}
