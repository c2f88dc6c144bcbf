@records = internal global [SIZE x i8] zeroinitializer, align 64

define internal void @transfer(ptr %system_call, i32 %file) {
entry:
  br label %more
more:
  %done = phi i64 [ 0, %entry ], [ %total, %more ]
  %from = getelementptr i8, ptr @records, i64 %done
  %left = sub i64 SIZE, %done
  %moved = call i64 %system_call(i32 %file, ptr %from, i64 %left)
  %total = add i64 %done, %moved
  %goes_on = icmp sgt i64 %moved, 0
  br i1 %goes_on, label %more, label %end
end:
  ret void
}

define i32 @main() {
entry:
  call void @transfer(ptr @read, i32 0)
  br label %test
test:
  %start = phi i64 [ 0, %entry ], [ %next, %run ]
  %is_left = icmp ult i64 %start, SIZE
  br i1 %is_left, label %run, label %end
run:
  %record = getelementptr i8, ptr @records, i64 %start
  %number = load i64, ptr %record
  %size_field = getelementptr i8, ptr %record, i64 8
  %size = load i64, ptr %size_field
  %entry_of_table = getelementptr ptr, ptr @thunks, i64 %number
  %thunk = load ptr, ptr %entry_of_table
  call void %thunk(ptr %record)
  %next = add i64 %start, %size
  br label %test
end:
  call void @transfer(ptr @write, i32 1)
  ret i32 0
}
