; run: --vf 4 --uf 1 --emit vplan
; has: WIDEN-CALL
; has: (using library function: wave4)
target triple = "x86_64-unknown-linux-gnu"

define void @apply(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p
  %y = call float @wave(float %x) #0
  store float %y, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

declare float @wave(float) nounwind willreturn memory(none)
declare <4 x float> @wave4(<4 x float>)

attributes #0 = { "vector-function-abi-variant"="_ZGV_LLVM_N4v_wave(wave4)" }
