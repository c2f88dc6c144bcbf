; vplay --target gfx942 --vf 16 --uf 1
; Inputs from seed 981
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define void @kernel(i32 %n, ptr addrspace(3) %a, ptr addrspace(5) %a7) nofree nosync {
entry:
  br label %loop.1
loop.1:
  %i.3 = phi i32 [ zeroinitializer, %entry ], [ %t.9, %loop.1 ]
  %t.4 = sext i32 %i.3 to i64
  %p.5 = getelementptr inbounds float, ptr addrspace(3) %a, i64 %t.4
  %t.6 = load float, ptr addrspace(3) %p.5, align 4
  %t.7 = sext i32 %i.3 to i64
  %p.8 = getelementptr inbounds float, ptr addrspace(5) %a7, i64 %t.7
  store float %t.6, ptr addrspace(5) %p.8, align 4
  %t.9 = add nuw i32 %i.3, 1
  %t.10 = icmp ne i32 %t.9, %n
  br i1 %t.10, label %loop.1, label %exit.2
exit.2:
  ret void
}
