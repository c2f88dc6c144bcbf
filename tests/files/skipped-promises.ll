; Flags promise nothing about a value that passes an instruction by.
; run: --vf 4 --uf 1 --target x86-64-v3 --emit vector
; has: call reassoc arcp contract afn float @llvm.vector.reduce.fadd
; lacks: nsz float @llvm.vector.reduce.fmax
; run: --vf 4 --uf 1 --target x86-64-v3 --emit remarks
; lacks: not vectorized

; If no element is positive, a NaN in %start comes out.
define float @sum(ptr %a, float %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %r = phi float [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %at
  %c = fcmp ogt float %x, 0.0
  %sum = fadd fast float %r, %x
  %next = select i1 %c, float %sum, float %r
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret float %next
}

; Of 0.0 and -0.0, the first must win.
define float @max(ptr %a, float %start) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %r = phi float [ %start, %entry ], [ %next, %loop ]
  %at = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %at
  %c = fcmp nnan nsz ogt float %x, %r
  %next = select i1 %c, float %x, float %r
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, 64
  br i1 %done, label %exit, label %loop
exit:
  ret float %next
}
