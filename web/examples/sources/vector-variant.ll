target triple = "x86_64-unknown-linux-gnu"

declare float @shade(float) #0
declare <4 x float> @shade4(<4 x float>)

define void @shade_all(ptr %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %at, align 4
  %y = call float @shade(float %x) #1
  store float %y, ptr %at, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { "vector-function-abi-variant"="_ZGV_LLVM_N4v_shade(shade4)" }
