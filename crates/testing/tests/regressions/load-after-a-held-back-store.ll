; vplay --target gfx90a --vf 4 --uf 1
; Inputs from seed 66093
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @kernel(i8 %k, ptr noalias %a4, ptr noalias %out, ptr noalias %out7, ptr noalias %a9, ptr addrspace(1) noalias %a10, ptr addrspace(1) noalias %a11, ptr addrspace(1) noalias %a15) nofree nosync {
entry:
  br label %loop.1
loop.1:
  %i.3 = phi i16 [ 66, %entry ], [ %t.23, %if.end.19 ]
  %v.5 = phi double [ zeroinitializer, %entry ], [ %t.14, %if.end.19 ]
  %t.6 = sext i8 %k to i32
  %t.7 = zext i16 %i.3 to i64
  %p.8 = getelementptr inbounds i32, ptr %a4, i64 %t.7
  store i32 1, ptr %p.8, align 4
  %t.9 = load double, ptr %a9, align 8
  %t.10 = zext i16 %i.3 to i64
  %p.11 = getelementptr inbounds double, ptr addrspace(1) %a10, i64 %t.10
  %t.12 = load double, ptr addrspace(1) %p.11, align 8
  %t.13 = fmul double %t.9, %t.12
  %t.14 = call double @llvm.minnum.f64(double %v.5, double %t.13)
  %t.15 = zext i16 %i.3 to i64
  %p.16 = getelementptr inbounds i32, ptr %a4, i64 %t.15
  %t.17 = load i32, ptr %p.16, align 4
  %t.18 = icmp slt i32 %t.17, 0
  br i1 %t.18, label %if.then.20, label %if.end.19
if.then.20:
  %p.21 = getelementptr inbounds i8, ptr addrspace(1) %a15, i64 1
  %t.22 = load i8, ptr addrspace(1) %p.21, align 1
  store i8 %t.22, ptr addrspace(1) %a11, align 1
  br label %if.end.19
if.end.19:
  %t.23 = add i16 %i.3, -1
  %t.24 = icmp ugt i16 %t.23, 0
  br i1 %t.24, label %loop.1, label %exit.2, !llvm.loop !1
exit.2:
  store i32 1, ptr %out, align 4
  store double 1.0, ptr %out7, align 8
  ret void
}
declare double @llvm.minnum.f64(double, double)
!0 = !{!"llvm.loop.mustprogress"}
!1 = distinct !{!1, !0}
