; ModuleID = 'features.c'
source_filename = "features.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Node = type { %struct.Node*, i32 (%struct.Node*, ...)*, i128 }

@table = dso_local global [8 x i32] [i32 1, i32 2, i32 3, i32 0, i32 0, i32 0, i32 0, i32 0], align 16, !dbg !0
@third = dso_local local_unnamed_addr global i32* getelementptr inbounds ([8 x i32], [8 x i32]* @table, i64 0, i64 2), align 8, !dbg !7
@weak_flag = extern_weak global i32, align 4
@dispatch.targets = internal unnamed_addr constant [2 x i8*] [i8* blockaddress(@dispatch, %11), i8* blockaddress(@dispatch, %2)], align 16, !dbg !11

; Function Attrs: nofree nosync nounwind uwtable
define dso_local void @simd_saxpy(float* noalias nocapture noundef %0, float* noalias nocapture noundef readonly %1, float noundef %2, i32 noundef %3) local_unnamed_addr #0 !dbg !38 {
  call void @llvm.dbg.value(metadata float* %0, metadata !48, metadata !DIExpression()), !dbg !54
  call void @llvm.dbg.value(metadata float* %1, metadata !49, metadata !DIExpression()), !dbg !54
  call void @llvm.dbg.value(metadata float %2, metadata !50, metadata !DIExpression()), !dbg !54
  call void @llvm.dbg.value(metadata i32 %3, metadata !51, metadata !DIExpression()), !dbg !54
  call void @llvm.dbg.value(metadata i32 0, metadata !52, metadata !DIExpression()), !dbg !55
  %5 = icmp sgt i32 %3, 0, !dbg !56
  br i1 %5, label %6, label %8, !dbg !58

6:                                                ; preds = %4
  %7 = zext i32 %3 to i64, !dbg !56
  br label %9, !dbg !58

8:                                                ; preds = %9, %4
  ret void, !dbg !59

9:                                                ; preds = %6, %9
  %10 = phi i64 [ 0, %6 ], [ %16, %9 ]
  call void @llvm.dbg.value(metadata i64 %10, metadata !52, metadata !DIExpression()), !dbg !55
  %11 = getelementptr inbounds float, float* %1, i64 %10, !dbg !60
  %12 = load float, float* %11, align 4, !dbg !60, !tbaa !61
  %13 = getelementptr inbounds float, float* %0, i64 %10, !dbg !65
  %14 = load float, float* %13, align 4, !dbg !66, !tbaa !61
  %15 = call float @llvm.fmuladd.f32(float %2, float %12, float %14), !dbg !66
  store float %15, float* %13, align 4, !dbg !66, !tbaa !61
  %16 = add nuw nsw i64 %10, 1, !dbg !67
  call void @llvm.dbg.value(metadata i64 %16, metadata !52, metadata !DIExpression()), !dbg !55
  %17 = icmp eq i64 %16, %7, !dbg !56
  br i1 %17, label %8, label %9, !dbg !58, !llvm.loop !68
}

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #2

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #1

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #2

; Function Attrs: nounwind uwtable
define dso_local i64 @walk(%struct.Node* nocapture noundef readonly %0) local_unnamed_addr #3 !dbg !72 {
  %2 = alloca %struct.Node, align 16
  call void @llvm.dbg.value(metadata %struct.Node* %0, metadata !86, metadata !DIExpression()), !dbg !88
  %3 = bitcast %struct.Node* %2 to i8*, !dbg !89
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %3) #8, !dbg !89
  call void @llvm.dbg.declare(metadata %struct.Node* %2, metadata !87, metadata !DIExpression()), !dbg !90
  %4 = bitcast %struct.Node* %0 to i8*, !dbg !91
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* noundef nonnull align 16 dereferenceable(32) %3, i8* noundef nonnull align 16 dereferenceable(32) %4, i64 32, i1 false), !dbg !91, !tbaa.struct !92
  call void @consume(i8* noundef nonnull %3) #8, !dbg !97
  %5 = getelementptr inbounds %struct.Node, %struct.Node* %0, i64 0, i32 1, !dbg !98
  %6 = load i32 (%struct.Node*, ...)*, i32 (%struct.Node*, ...)** %5, align 8, !dbg !98, !tbaa !99
  %7 = getelementptr inbounds %struct.Node, %struct.Node* %0, i64 0, i32 0, !dbg !101
  %8 = load %struct.Node*, %struct.Node** %7, align 16, !dbg !101, !tbaa !102
  %9 = load i32, i32* getelementptr inbounds ([8 x i32], [8 x i32]* @table, i64 0, i64 3), align 4, !dbg !103, !tbaa !104
  %10 = call i32 (%struct.Node*, ...) %6(%struct.Node* noundef %8, double noundef 1.000000e-01, i32 noundef %9) #8, !dbg !106
  %11 = sext i32 %10 to i64, !dbg !107
  %12 = add i64 %11, add (i64 zext (i1 icmp ne (i32* @weak_flag, i32* null) to i64), i64 mul (i64 ptrtoint ([8 x i32]* @table to i64), i64 3)), !dbg !107
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %3) #8, !dbg !108
  ret i64 %12, !dbg !109
}

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #4

declare !dbg !110 void @consume(i8* noundef) local_unnamed_addr #5

; Function Attrs: nofree norecurse nosync nounwind readonly uwtable
define dso_local i32 @dispatch(i8* nocapture noundef readonly %0) #6 !dbg !13 {
  call void @llvm.dbg.value(metadata i8* %0, metadata !20, metadata !DIExpression()), !dbg !114
  call void @llvm.dbg.value(metadata i32 0, metadata !21, metadata !DIExpression()), !dbg !114
  br label %2, !dbg !115

2:                                                ; preds = %1, %2
  %3 = phi i8* [ %0, %1 ], [ %6, %2 ]
  %4 = phi i32 [ 0, %1 ], [ %5, %2 ], !dbg !114
  call void @llvm.dbg.value(metadata i32 %4, metadata !21, metadata !DIExpression()), !dbg !114
  call void @llvm.dbg.value(metadata i8* %3, metadata !20, metadata !DIExpression()), !dbg !114
  call void @llvm.dbg.label(metadata !22), !dbg !116
  %5 = add nuw nsw i32 %4, 1, !dbg !117
  call void @llvm.dbg.value(metadata i32 %5, metadata !21, metadata !DIExpression()), !dbg !114
  %6 = getelementptr inbounds i8, i8* %3, i64 1, !dbg !118
  call void @llvm.dbg.value(metadata i8* %6, metadata !20, metadata !DIExpression()), !dbg !114
  %7 = load i8, i8* %3, align 1, !dbg !119, !tbaa !120
  %8 = zext i8 %7 to i64, !dbg !121
  %9 = getelementptr inbounds [2 x i8*], [2 x i8*]* @dispatch.targets, i64 0, i64 %8, !dbg !121
  %10 = load i8*, i8** %9, align 8, !dbg !121, !tbaa !93
  indirectbr i8* %10, [label %11, label %2]

11:                                               ; preds = %2
  call void @llvm.dbg.label(metadata !23), !dbg !122
  ret i32 %5, !dbg !123
}

; Function Attrs: mustprogress nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.label(metadata) #1

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.value(metadata, metadata, metadata) #7

attributes #0 = { nofree nosync nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #3 = { nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { argmemonly mustprogress nofree nounwind willreturn }
attributes #5 = { "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nofree norecurse nosync nounwind readonly uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #8 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!32, !33, !34, !35, !36, !37}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "table", scope: !2, file: !3, line: 9, type: !29, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !6, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "features.c", directory: ".", checksumkind: CSK_MD5, checksum: "a68acf445477d734a12e782a96e4120b")
!4 = !{!5}
!5 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!6 = !{!0, !7, !11}
!7 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression())
!8 = distinct !DIGlobalVariable(name: "third", scope: !2, file: !3, line: 9, type: !9, isLocal: false, isDefinition: true)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(name: "targets", scope: !13, file: !3, line: 23, type: !24, isLocal: true, isDefinition: true)
!13 = distinct !DISubprogram(name: "dispatch", scope: !3, file: !3, line: 22, type: !14, scopeLine: 22, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !19)
!14 = !DISubroutineType(types: !15)
!15 = !{!10, !16}
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !18)
!18 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!19 = !{!20, !21, !22, !23}
!20 = !DILocalVariable(name: "code", arg: 1, scope: !13, file: !3, line: 22, type: !16)
!21 = !DILocalVariable(name: "steps", scope: !13, file: !3, line: 24, type: !10)
!22 = !DILabel(scope: !13, name: "count", file: !3, line: 25)
!23 = !DILabel(scope: !13, name: "stop", file: !3, line: 28)
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !25, size: 128, elements: !27)
!25 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !26)
!26 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!27 = !{!28}
!28 = !DISubrange(count: 2)
!29 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, size: 256, elements: !30)
!30 = !{!31}
!31 = !DISubrange(count: 8)
!32 = !{i32 7, !"Dwarf Version", i32 5}
!33 = !{i32 2, !"Debug Info Version", i32 3}
!34 = !{i32 1, !"wchar_size", i32 4}
!35 = !{i32 7, !"PIC Level", i32 2}
!36 = !{i32 7, !"PIE Level", i32 2}
!37 = !{i32 7, !"uwtable", i32 1}
!38 = distinct !DISubprogram(name: "simd_saxpy", scope: !3, file: !3, line: 12, type: !39, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !47)
!39 = !DISubroutineType(types: !40)
!40 = !{null, !41, !44, !43, !10}
!41 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !42)
!42 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !43, size: 64)
!43 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!44 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !45)
!45 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !46, size: 64)
!46 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !43)
!47 = !{!48, !49, !50, !51, !52}
!48 = !DILocalVariable(name: "y", arg: 1, scope: !38, file: !3, line: 12, type: !41)
!49 = !DILocalVariable(name: "x", arg: 2, scope: !38, file: !3, line: 12, type: !44)
!50 = !DILocalVariable(name: "a", arg: 3, scope: !38, file: !3, line: 12, type: !43)
!51 = !DILocalVariable(name: "n", arg: 4, scope: !38, file: !3, line: 12, type: !10)
!52 = !DILocalVariable(name: "i", scope: !53, file: !3, line: 13, type: !10)
!53 = distinct !DILexicalBlock(scope: !38, file: !3, line: 13, column: 3)
!54 = !DILocation(line: 0, scope: !38)
!55 = !DILocation(line: 0, scope: !53)
!56 = !DILocation(line: 13, column: 21, scope: !57)
!57 = distinct !DILexicalBlock(scope: !53, file: !3, line: 13, column: 3)
!58 = !DILocation(line: 13, column: 3, scope: !53)
!59 = !DILocation(line: 14, column: 1, scope: !38)
!60 = !DILocation(line: 13, column: 43, scope: !57)
!61 = !{!62, !62, i64 0}
!62 = !{!"float", !63, i64 0}
!63 = !{!"omnipotent char", !64, i64 0}
!64 = !{!"Simple C/C++ TBAA"}
!65 = !DILocation(line: 13, column: 31, scope: !57)
!66 = !DILocation(line: 13, column: 36, scope: !57)
!67 = !DILocation(line: 13, column: 27, scope: !57)
!68 = distinct !{!68, !58, !69, !70, !71}
!69 = !DILocation(line: 13, column: 46, scope: !53)
!70 = !{!"llvm.loop.mustprogress"}
!71 = !{!"llvm.loop.unroll.disable"}
!72 = distinct !DISubprogram(name: "walk", scope: !3, file: !3, line: 16, type: !73, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !85)
!73 = !DISubroutineType(types: !74)
!74 = !{!5, !75}
!75 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !76, size: 64)
!76 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", file: !3, line: 2, size: 256, elements: !77)
!77 = !{!78, !79, !83}
!78 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !76, file: !3, line: 3, baseType: !75, size: 64)
!79 = !DIDerivedType(tag: DW_TAG_member, name: "visit", scope: !76, file: !3, line: 4, baseType: !80, size: 64, offset: 64)
!80 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !81, size: 64)
!81 = !DISubroutineType(types: !82)
!82 = !{!10, !75, null}
!83 = !DIDerivedType(tag: DW_TAG_member, name: "key", scope: !76, file: !3, line: 5, baseType: !84, size: 128, offset: 128)
!84 = !DIBasicType(name: "__int128", size: 128, encoding: DW_ATE_signed)
!85 = !{!86, !87}
!86 = !DILocalVariable(name: "node", arg: 1, scope: !72, file: !3, line: 16, type: !75)
!87 = !DILocalVariable(name: "copy", scope: !72, file: !3, line: 17, type: !76)
!88 = !DILocation(line: 0, scope: !72)
!89 = !DILocation(line: 17, column: 3, scope: !72)
!90 = !DILocation(line: 17, column: 15, scope: !72)
!91 = !DILocation(line: 17, column: 22, scope: !72)
!92 = !{i64 0, i64 8, !93, i64 8, i64 8, !93, i64 16, i64 16, !95}
!93 = !{!94, !94, i64 0}
!94 = !{!"any pointer", !63, i64 0}
!95 = !{!96, !96, i64 0}
!96 = !{!"__int128", !63, i64 0}
!97 = !DILocation(line: 18, column: 3, scope: !72)
!98 = !DILocation(line: 19, column: 16, scope: !72)
!99 = !{!100, !94, i64 8}
!100 = !{!"Node", !94, i64 0, !94, i64 8, !96, i64 16}
!101 = !DILocation(line: 19, column: 28, scope: !72)
!102 = !{!100, !94, i64 0}
!103 = !DILocation(line: 19, column: 39, scope: !72)
!104 = !{!105, !105, i64 0}
!105 = !{!"int", !63, i64 0}
!106 = !DILocation(line: 19, column: 10, scope: !72)
!107 = !DILocation(line: 19, column: 69, scope: !72)
!108 = !DILocation(line: 20, column: 1, scope: !72)
!109 = !DILocation(line: 19, column: 3, scope: !72)
!110 = !DISubprogram(name: "consume", scope: !3, file: !3, line: 10, type: !111, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !113)
!111 = !DISubroutineType(types: !112)
!112 = !{null, !26}
!113 = !{}
!114 = !DILocation(line: 0, scope: !13)
!115 = !DILocation(line: 24, column: 3, scope: !13)
!116 = !DILocation(line: 25, column: 1, scope: !13)
!117 = !DILocation(line: 26, column: 8, scope: !13)
!118 = !DILocation(line: 27, column: 22, scope: !13)
!119 = !DILocation(line: 27, column: 17, scope: !13)
!120 = !{!63, !63, i64 0}
!121 = !DILocation(line: 27, column: 9, scope: !13)
!122 = !DILocation(line: 28, column: 1, scope: !13)
!123 = !DILocation(line: 29, column: 3, scope: !13)
