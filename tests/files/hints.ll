; The hints choose VF and UF, and afterwards both loops are marked as vectorized. A number on the command line wins.
; run: --emit vector
; run: --vf 2 --uf 1 --emit remarks
; has: load <16 x i32>
; has: add nuw i64 %index, 32
; has: !"llvm.loop.isvectorized", i32 1
; has: !"llvm.loop.unroll.runtime.disable"
; has: vectorization width: 2, interleaved count: 1
target triple = "x86_64-unknown-linux-gnu"

define void @bump(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.vectorize.width", i32 16}
!3 = !{!"llvm.loop.interleave.count", i32 2}
