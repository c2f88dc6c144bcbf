; ModuleID = 'kernels.cl'
source_filename = "kernels.cl"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

@weights = hidden local_unnamed_addr addrspace(4) constant [3 x i32] [i32 1, i32 2, i32 1], align 4, !dbg !0
@swizzle.staged = internal unnamed_addr addrspace(3) global [64 x <4 x float>] undef, align 16, !dbg !7

; Function Attrs: convergent nofree norecurse nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @simd_blend(ptr addrspace(1) noalias nocapture noundef writeonly align 4 %0, ptr addrspace(1) nocapture noundef readonly align 4 %1, ptr addrspace(1) nocapture noundef readonly align 4 %2, float noundef %3, i32 noundef %4) local_unnamed_addr #0 !dbg !44 !kernel_arg_addr_space !60 !kernel_arg_access_qual !61 !kernel_arg_type !62 !kernel_arg_base_type !62 !kernel_arg_type_qual !63 {
  call void @llvm.dbg.value(metadata ptr addrspace(1) %0, metadata !52, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !64
  call void @llvm.dbg.value(metadata ptr addrspace(1) %1, metadata !53, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !64
  call void @llvm.dbg.value(metadata ptr addrspace(1) %2, metadata !54, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !64
  call void @llvm.dbg.value(metadata float %3, metadata !55, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !64
  call void @llvm.dbg.value(metadata i32 %4, metadata !56, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !64
  %6 = tail call i64 @_Z13get_global_idj(i32 noundef 0) #8, !dbg !65
  %7 = sext i32 %4 to i64, !dbg !66
  %8 = mul i64 %6, %7, !dbg !67
  call void @llvm.dbg.value(metadata i64 %8, metadata !57, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !64
  call void @llvm.dbg.value(metadata i32 0, metadata !58, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !68
  %9 = icmp sgt i32 %4, 0, !dbg !69
  br i1 %9, label %11, label %10, !dbg !71

10:                                               ; preds = %11, %5
  ret void, !dbg !72

11:                                               ; preds = %5, %11
  %12 = phi i32 [ %22, %11 ], [ 0, %5 ]
  call void @llvm.dbg.value(metadata i32 %12, metadata !58, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !68
  %13 = zext i32 %12 to i64, !dbg !73
  %14 = add i64 %8, %13, !dbg !74
  %15 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %14, !dbg !75
  %16 = load float, ptr addrspace(1) %15, align 4, !dbg !75, !tbaa !76, !amdgpu.noclobber !80
  %17 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %14, !dbg !81
  %18 = load float, ptr addrspace(1) %17, align 4, !dbg !81, !tbaa !76, !amdgpu.noclobber !80
  %19 = fsub float %18, %16, !dbg !82
  %20 = tail call float @llvm.fmuladd.f32(float %3, float %19, float %16), !dbg !83
  %21 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %14, !dbg !84
  store float %20, ptr addrspace(1) %21, align 4, !dbg !85, !tbaa !76
  %22 = add nuw nsw i32 %12, 1, !dbg !86
  call void @llvm.dbg.value(metadata i32 %22, metadata !58, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !68
  %23 = icmp eq i32 %22, %4, !dbg !69
  br i1 %23, label %10, label %11, !dbg !71, !llvm.loop !87
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !90 hidden i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @simd_smooth(ptr addrspace(1) noalias nocapture noundef writeonly align 4 %0, ptr addrspace(1) noalias nocapture noundef readonly align 4 %1, i32 noundef %2) local_unnamed_addr #3 !dbg !94 !kernel_arg_addr_space !107 !kernel_arg_access_qual !108 !kernel_arg_type !109 !kernel_arg_base_type !109 !kernel_arg_type_qual !110 {
  call void @llvm.dbg.value(metadata ptr addrspace(1) %0, metadata !102, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !111
  call void @llvm.dbg.value(metadata ptr addrspace(1) %1, metadata !103, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !111
  call void @llvm.dbg.value(metadata i32 %2, metadata !104, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !111
  call void @llvm.dbg.value(metadata i32 0, metadata !105, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !112
  %4 = icmp sgt i32 %2, 0, !dbg !113
  br i1 %4, label %5, label %9, !dbg !115

5:                                                ; preds = %3
  %6 = load i32, ptr addrspace(1) %1, align 4, !dbg !116, !tbaa !117
  %7 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 1
  %8 = load i32, ptr addrspace(1) %7, align 4, !dbg !119, !tbaa !117
  br label %10, !dbg !115

9:                                                ; preds = %10, %3
  ret void, !dbg !120

10:                                               ; preds = %5, %10
  %11 = phi i32 [ %21, %10 ], [ %8, %5 ], !dbg !119
  %12 = phi i32 [ %11, %10 ], [ %6, %5 ], !dbg !116
  %13 = phi i32 [ %15, %10 ], [ 0, %5 ]
  call void @llvm.dbg.value(metadata i32 %13, metadata !105, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !112
  %14 = zext i32 %13 to i64, !dbg !116
  %15 = add nuw nsw i32 %13, 1, !dbg !121
  %16 = shl nsw i32 %11, 1, !dbg !122
  %17 = add nsw i32 %16, %12, !dbg !123
  %18 = add nuw nsw i32 %13, 2, !dbg !124
  %19 = zext i32 %18 to i64, !dbg !125
  %20 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %19, !dbg !125
  %21 = load i32, ptr addrspace(1) %20, align 4, !dbg !125, !tbaa !117, !amdgpu.noclobber !80
  %22 = add nsw i32 %17, %21, !dbg !126
  %23 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %14, !dbg !127
  store i32 %22, ptr addrspace(1) %23, align 4, !dbg !128, !tbaa !117
  call void @llvm.dbg.value(metadata i32 %15, metadata !105, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !112
  %24 = icmp eq i32 %15, %2, !dbg !113
  br i1 %24, label %9, label %10, !dbg !115, !llvm.loop !129
}

; Function Attrs: convergent norecurse nounwind
define protected amdgpu_kernel void @swizzle(ptr addrspace(1) nocapture noundef readonly align 16 %0, ptr addrspace(1) nocapture noundef writeonly align 2 %1, ptr addrspace(4) %2, ptr addrspace(1) noundef align 4 %3) local_unnamed_addr #4 !dbg !9 !kernel_arg_addr_space !131 !kernel_arg_access_qual !132 !kernel_arg_type !133 !kernel_arg_base_type !134 !kernel_arg_type_qual !135 !reqd_work_group_size !136 {
  call void @llvm.dbg.value(metadata ptr addrspace(1) %0, metadata !25, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !137
  call void @llvm.dbg.value(metadata ptr addrspace(1) %1, metadata !26, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !137
  call void @llvm.dbg.value(metadata ptr addrspace(4) %2, metadata !27, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !137
  call void @llvm.dbg.value(metadata ptr addrspace(1) %3, metadata !28, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !137
  %5 = tail call i64 @_Z12get_local_idj(i32 noundef 0) #8, !dbg !138
  call void @llvm.dbg.value(metadata i64 %5, metadata !29, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !137
  %6 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %5, !dbg !139
  %7 = load <4 x float>, ptr addrspace(1) %6, align 16, !dbg !139, !amdgpu.noclobber !80
  %8 = shufflevector <4 x float> %7, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>, !dbg !139
  %9 = trunc i64 %5 to i32, !dbg !140
  %10 = insertelement <2 x i32> <i32 poison, i32 0>, i32 %9, i64 0, !dbg !141
  %11 = tail call <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(ptr addrspace(4) %2, <2 x i32> noundef %10) #9, !dbg !142
  %12 = fadd <4 x float> %8, %11, !dbg !143
  %13 = getelementptr inbounds [64 x <4 x float>], ptr addrspace(3) @swizzle.staged, i32 0, i32 %9, !dbg !144
  store <4 x float> %12, ptr addrspace(3) %13, align 16, !dbg !145, !tbaa !146
  tail call void @_Z7barrierj(i32 noundef 1) #10, !dbg !147
  %14 = sub i32 63, %9, !dbg !148
  %15 = getelementptr inbounds [64 x <4 x float>], ptr addrspace(3) @swizzle.staged, i32 0, i32 %14, !dbg !148
  %16 = load <4 x float>, ptr addrspace(3) %15, align 16, !dbg !148
  %17 = shufflevector <4 x float> %16, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>, !dbg !148
  %18 = tail call float @_Z6lengthDv3_f(<3 x float> noundef %17) #8, !dbg !149
  %19 = fptrunc float %18 to half, !dbg !150
  %20 = getelementptr inbounds half, ptr addrspace(1) %1, i64 %5, !dbg !151
  store half %19, ptr addrspace(1) %20, align 2, !dbg !152, !tbaa !153
  %21 = tail call i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef %3) #10, !dbg !155
  ret void, !dbg !156
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !157 hidden i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare !dbg !158 hidden <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(ptr addrspace(4), <2 x i32> noundef) local_unnamed_addr #5

; Function Attrs: convergent nounwind
declare !dbg !164 hidden void @_Z7barrierj(i32 noundef) local_unnamed_addr #6

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !169 hidden float @_Z6lengthDv3_f(<3 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent nounwind
declare !dbg !173 hidden i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef) local_unnamed_addr #6

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare void @llvm.dbg.value(metadata, metadata, metadata) #7

attributes #0 = { convergent nofree norecurse nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+ci-insts,+dl-insts,+dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+mai-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+ci-insts,+dl-insts,+dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+mai-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+ci-insts,+dl-insts,+dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+mai-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #4 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="64,64" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+ci-insts,+dl-insts,+dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+mai-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #5 = { convergent mustprogress nofree nounwind willreturn memory(read) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+ci-insts,+dl-insts,+dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+mai-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" }
attributes #6 = { convergent nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx90a" "target-features"="+16-bit-insts,+ci-insts,+dl-insts,+dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+mai-insts,+s-memrealtime,+s-memtime-inst,+wavefrontsize64" }
attributes #7 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { convergent nounwind willreturn memory(none) }
attributes #9 = { convergent nounwind willreturn memory(read) }
attributes #10 = { convergent nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!38, !39, !40, !41, !42}
!opencl.ocl.version = !{!43}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "weights", scope: !2, file: !3, line: 4, type: !35, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !6, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "kernels.cl", directory: ".", checksumkind: CSK_MD5, checksum: "294622fafff632118022ae748df57140")
!4 = !{!5}
!5 = !DIBasicType(name: "half", size: 16, encoding: DW_ATE_float)
!6 = !{!0, !7}
!7 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression(DW_OP_constu, 2, DW_OP_swap, DW_OP_xderef))
!8 = distinct !DIGlobalVariable(name: "staged", scope: !9, file: !3, line: 17, type: !32, isLocal: true, isDefinition: true)
!9 = distinct !DISubprogram(name: "swizzle", scope: !3, file: !3, line: 15, type: !10, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !24)
!10 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !11)
!11 = !{null, !12, !19, !20, !22}
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "float4", file: !14, line: 204, baseType: !15)
!14 = !DIFile(filename: "opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "e6bbcb51538215c6533a67d5a914b7ae")
!15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !16, size: 128, flags: DIFlagVector, elements: !17)
!16 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!17 = !{!18}
!18 = !DISubrange(count: 4)
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!20 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !21, size: 64)
!21 = !DICompositeType(tag: DW_TAG_structure_type, name: "opencl_image2d_ro_t", file: !3, flags: DIFlagFwdDecl)
!22 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !23, size: 64)
!23 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!24 = !{!25, !26, !27, !28, !29}
!25 = !DILocalVariable(name: "points", arg: 1, scope: !9, file: !3, line: 15, type: !12)
!26 = !DILocalVariable(name: "lengths", arg: 2, scope: !9, file: !3, line: 15, type: !19)
!27 = !DILocalVariable(name: "image", arg: 3, scope: !9, file: !3, line: 16, type: !20)
!28 = !DILocalVariable(name: "count", arg: 4, scope: !9, file: !3, line: 16, type: !22)
!29 = !DILocalVariable(name: "lane", scope: !9, file: !3, line: 18, type: !30)
!30 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !14, line: 137, baseType: !31)
!31 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!32 = !DICompositeType(tag: DW_TAG_array_type, baseType: !13, size: 8192, elements: !33)
!33 = !{!34}
!34 = !DISubrange(count: 64)
!35 = !DICompositeType(tag: DW_TAG_array_type, baseType: !23, size: 96, elements: !36)
!36 = !{!37}
!37 = !DISubrange(count: 3)
!38 = !{i32 1, !"amdgpu_code_object_version", i32 400}
!39 = !{i32 7, !"Dwarf Version", i32 5}
!40 = !{i32 2, !"Debug Info Version", i32 3}
!41 = !{i32 1, !"wchar_size", i32 4}
!42 = !{i32 8, !"PIC Level", i32 1}
!43 = !{i32 1, i32 2}
!44 = distinct !DISubprogram(name: "simd_blend", scope: !3, file: !3, line: 6, type: !45, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !51)
!45 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !46)
!46 = !{null, !47, !49, !49, !16, !23}
!47 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !48)
!48 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!49 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !50, size: 64)
!50 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !16)
!51 = !{!52, !53, !54, !55, !56, !57, !58}
!52 = !DILocalVariable(name: "out", arg: 1, scope: !44, file: !3, line: 6, type: !47)
!53 = !DILocalVariable(name: "a", arg: 2, scope: !44, file: !3, line: 6, type: !49)
!54 = !DILocalVariable(name: "b", arg: 3, scope: !44, file: !3, line: 6, type: !49)
!55 = !DILocalVariable(name: "t", arg: 4, scope: !44, file: !3, line: 6, type: !16)
!56 = !DILocalVariable(name: "width", arg: 5, scope: !44, file: !3, line: 6, type: !23)
!57 = !DILocalVariable(name: "row", scope: !44, file: !3, line: 7, type: !30)
!58 = !DILocalVariable(name: "i", scope: !59, file: !3, line: 8, type: !23)
!59 = distinct !DILexicalBlock(scope: !44, file: !3, line: 8, column: 3)
!60 = !{i32 1, i32 1, i32 1, i32 0, i32 0}
!61 = !{!"none", !"none", !"none", !"none", !"none"}
!62 = !{!"float*", !"float*", !"float*", !"float", !"int"}
!63 = !{!"restrict", !"const", !"const", !"", !""}
!64 = !DILocation(line: 0, scope: !44)
!65 = !DILocation(line: 7, column: 16, scope: !44)
!66 = !DILocation(line: 7, column: 35, scope: !44)
!67 = !DILocation(line: 7, column: 33, scope: !44)
!68 = !DILocation(line: 0, scope: !59)
!69 = !DILocation(line: 8, column: 21, scope: !70)
!70 = distinct !DILexicalBlock(scope: !59, file: !3, line: 8, column: 3)
!71 = !DILocation(line: 8, column: 3, scope: !59)
!72 = !DILocation(line: 9, column: 1, scope: !44)
!73 = !DILocation(line: 8, column: 58, scope: !70)
!74 = !DILocation(line: 8, column: 56, scope: !70)
!75 = !DILocation(line: 8, column: 50, scope: !70)
!76 = !{!77, !77, i64 0}
!77 = !{!"float", !78, i64 0}
!78 = !{!"omnipotent char", !79, i64 0}
!79 = !{!"Simple C/C++ TBAA"}
!80 = !{}
!81 = !DILocation(line: 8, column: 68, scope: !70)
!82 = !DILocation(line: 8, column: 79, scope: !70)
!83 = !DILocation(line: 8, column: 61, scope: !70)
!84 = !DILocation(line: 8, column: 35, scope: !70)
!85 = !DILocation(line: 8, column: 48, scope: !70)
!86 = !DILocation(line: 8, column: 31, scope: !70)
!87 = distinct !{!87, !71, !88, !89}
!88 = !DILocation(line: 8, column: 91, scope: !59)
!89 = !{!"llvm.loop.unroll.disable"}
!90 = !DISubprogram(name: "get_global_id", linkageName: "_Z13get_global_idj", scope: !3, file: !3, line: 7, type: !91, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !80)
!91 = !DISubroutineType(types: !92)
!92 = !{!31, !93}
!93 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!94 = distinct !DISubprogram(name: "simd_smooth", scope: !3, file: !3, line: 11, type: !95, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !101)
!95 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !96)
!96 = !{null, !97, !98, !23}
!97 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !22)
!98 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !99)
!99 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !100, size: 64)
!100 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !23)
!101 = !{!102, !103, !104, !105}
!102 = !DILocalVariable(name: "out", arg: 1, scope: !94, file: !3, line: 11, type: !97)
!103 = !DILocalVariable(name: "in", arg: 2, scope: !94, file: !3, line: 11, type: !98)
!104 = !DILocalVariable(name: "n", arg: 3, scope: !94, file: !3, line: 11, type: !23)
!105 = !DILocalVariable(name: "i", scope: !106, file: !3, line: 12, type: !23)
!106 = distinct !DILexicalBlock(scope: !94, file: !3, line: 12, column: 3)
!107 = !{i32 1, i32 1, i32 0}
!108 = !{!"none", !"none", !"none"}
!109 = !{!"int*", !"int*", !"int"}
!110 = !{!"restrict", !"restrict const", !""}
!111 = !DILocation(line: 0, scope: !94)
!112 = !DILocation(line: 0, scope: !106)
!113 = !DILocation(line: 12, column: 21, scope: !114)
!114 = distinct !DILexicalBlock(scope: !106, file: !3, line: 12, column: 3)
!115 = !DILocation(line: 12, column: 3, scope: !106)
!116 = !DILocation(line: 12, column: 53, scope: !114)
!117 = !{!118, !118, i64 0}
!118 = !{!"int", !78, i64 0}
!119 = !DILocation(line: 12, column: 74, scope: !114)
!120 = !DILocation(line: 13, column: 1, scope: !94)
!121 = !DILocation(line: 12, column: 79, scope: !114)
!122 = !DILocation(line: 12, column: 72, scope: !114)
!123 = !DILocation(line: 12, column: 59, scope: !114)
!124 = !DILocation(line: 12, column: 104, scope: !114)
!125 = !DILocation(line: 12, column: 99, scope: !114)
!126 = !DILocation(line: 12, column: 84, scope: !114)
!127 = !DILocation(line: 12, column: 31, scope: !114)
!128 = !DILocation(line: 12, column: 38, scope: !114)
!129 = distinct !{!129, !115, !130, !89}
!130 = !DILocation(line: 12, column: 107, scope: !106)
!131 = !{i32 1, i32 1, i32 1, i32 1}
!132 = !{!"none", !"none", !"read_only", !"none"}
!133 = !{!"float4*", !"half*", !"image2d_t", !"int*"}
!134 = !{!"float __attribute__((ext_vector_type(4)))*", !"half*", !"image2d_t", !"int*"}
!135 = !{!"", !"", !"", !""}
!136 = !{i32 64, i32 1, i32 1}
!137 = !DILocation(line: 0, scope: !9)
!138 = !DILocation(line: 18, column: 17, scope: !9)
!139 = !DILocation(line: 19, column: 18, scope: !9)
!140 = !DILocation(line: 19, column: 64, scope: !9)
!141 = !DILocation(line: 19, column: 63, scope: !9)
!142 = !DILocation(line: 19, column: 38, scope: !9)
!143 = !DILocation(line: 19, column: 36, scope: !9)
!144 = !DILocation(line: 19, column: 3, scope: !9)
!145 = !DILocation(line: 19, column: 16, scope: !9)
!146 = !{!78, !78, i64 0}
!147 = !DILocation(line: 20, column: 3, scope: !9)
!148 = !DILocation(line: 21, column: 32, scope: !9)
!149 = !DILocation(line: 21, column: 25, scope: !9)
!150 = !DILocation(line: 21, column: 19, scope: !9)
!151 = !DILocation(line: 21, column: 3, scope: !9)
!152 = !DILocation(line: 21, column: 17, scope: !9)
!153 = !{!154, !154, i64 0}
!154 = !{!"half", !78, i64 0}
!155 = !DILocation(line: 22, column: 3, scope: !9)
!156 = !DILocation(line: 23, column: 1, scope: !9)
!157 = !DISubprogram(name: "get_local_id", linkageName: "_Z12get_local_idj", scope: !3, file: !3, line: 18, type: !91, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !80)
!158 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_roDv2_i", scope: !3, file: !3, line: 19, type: !159, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !80)
!159 = !DISubroutineType(types: !160)
!160 = !{!15, !20, !161}
!161 = !DICompositeType(tag: DW_TAG_array_type, baseType: !23, size: 64, flags: DIFlagVector, elements: !162)
!162 = !{!163}
!163 = !DISubrange(count: 2)
!164 = !DISubprogram(name: "barrier", linkageName: "_Z7barrierj", scope: !3, file: !3, line: 20, type: !165, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !80)
!165 = !DISubroutineType(types: !166)
!166 = !{null, !167}
!167 = !DIDerivedType(tag: DW_TAG_typedef, name: "cl_mem_fence_flags", file: !14, line: 367, baseType: !168)
!168 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !14, line: 124, baseType: !93)
!169 = !DISubprogram(name: "length", linkageName: "_Z6lengthDv3_f", scope: !3, file: !3, line: 21, type: !170, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !80)
!170 = !DISubroutineType(types: !171)
!171 = !{!16, !172}
!172 = !DICompositeType(tag: DW_TAG_array_type, baseType: !16, size: 128, flags: DIFlagVector, elements: !36)
!173 = !DISubprogram(name: "atomic_inc", linkageName: "_Z10atomic_incPU3AS1Vi", scope: !3, file: !3, line: 22, type: !174, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !80)
!174 = !DISubroutineType(types: !175)
!175 = !{!23, !176}
!176 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !177, size: 64)
!177 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !23)
