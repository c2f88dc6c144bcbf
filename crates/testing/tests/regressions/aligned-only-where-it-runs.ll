; vplay --target x86-64-v4 --vf 2 --uf 1 --tail fold
define void @f(ptr noalias %out, ptr noalias %in, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit

loop:
  %count = phi i64 [ %n, %entry ], [ %i, %loop ]
  %i = add nsw i64 %count, -1
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %value = load i32, ptr %from, align 128
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %value, ptr %to, align 4
  %done = icmp eq i64 %i, 0
  br i1 %done, label %exit, label %loop

exit:
  ret void
}
