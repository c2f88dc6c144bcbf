target triple = "amdgcn-amd-amdhsa"

define i64 @checksum(ptr %words, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i64 [ 0, %entry ], [ %mix, %loop ]
  %at = getelementptr inbounds i64, ptr %words, i64 %i
  %word = load i64, ptr %at, align 8
  %mix = xor i64 %acc, %word
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret i64 %mix
}
