target triple = "x86_64-unknown-linux-gnu"

declare { float, float } @llvm.sincos.f32(float)

define void @rotate(ptr noalias %angle, ptr noalias %out, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr %angle, i64 %i
  %x = load float, ptr %from, align 4
  %both = call { float, float } @llvm.sincos.f32(float %x)
  %sin = extractvalue { float, float } %both, 0
  %cos = extractvalue { float, float } %both, 1
  %y = fmul float %sin, %cos
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
