; An assumption holds for each lane, so each of the VF x UF lanes keeps its own call.
; run: --vf 2 --uf 2 --emit vector
; has: call void @llvm.assume(i1 %4)
; has: call void @llvm.assume(i1 %7)
target triple = "x86_64-unknown-linux-gnu"

define void @halve(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %positive = icmp sgt i32 %x, 0
  call void @llvm.assume(i1 %positive)
  %y = sdiv i32 %x, 2
  store i32 %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

declare void @llvm.assume(i1)
