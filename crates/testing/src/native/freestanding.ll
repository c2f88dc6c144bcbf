; AArch64 and RISC-V number their system calls alike.
define internal i64 @system_call(i64 %number, i32 %first, ptr %second, i64 %third) {
  %wide = zext i32 %first to i64
  %result = call i64 asm sideeffect "INSTRUCTION", "CONSTRAINTS,~{memory}"(i64 %number, i64 %wide, ptr %second, i64 %third)
  ret i64 %result
}

define internal i64 @read(i32 %file, ptr %buffer, i64 %size) {
  %count = call i64 @system_call(i64 63, i32 %file, ptr %buffer, i64 %size)
  ret i64 %count
}

define internal i64 @write(i32 %file, ptr %buffer, i64 %size) {
  %count = call i64 @system_call(i64 64, i32 %file, ptr %buffer, i64 %size)
  ret i64 %count
}

define void @_start() {
  %status = call i32 @main()
  call i64 @system_call(i64 93, i32 %status, ptr null, i64 0)
  unreachable
}
