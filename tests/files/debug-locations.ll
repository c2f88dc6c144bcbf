; Each vector instruction has the location of the instruction that it stands for.
; run: --vf 4 --uf 2 --emit vector
; has: splat (i32 3), !dbg !6
; lacks: discriminator
target triple = "x86_64-unknown-linux-gnu"

define void @triple(ptr %a) !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i, !dbg !5
  %x = load i32, ptr %p, !dbg !5
  %y = mul i32 %x, 3, !dbg !6
  store i32 %y, ptr %p, !dbg !7
  %next = add nuw nsw i64 %i, 1, !dbg !8
  %done = icmp eq i64 %next, 64, !dbg !8
  br i1 %done, label %exit, label %loop, !dbg !8
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "triple.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "triple", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 3, column: 12, scope: !3)
!6 = !DILocation(line: 3, column: 17, scope: !3)
!7 = !DILocation(line: 3, column: 10, scope: !3)
!8 = !DILocation(line: 2, column: 3, scope: !3)
