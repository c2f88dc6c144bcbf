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
  br i1 %9, label %10, label %33, !dbg !71

10:                                               ; preds = %5
  %11 = icmp eq i32 %4, 1, !dbg !71
  br i1 %11, label %31, label %12, !dbg !71

12:                                               ; preds = %10
  %13 = and i32 %4, -2, !dbg !71
  %14 = insertelement <2 x float> poison, float %3, i64 0, !dbg !71
  %15 = shufflevector <2 x float> %14, <2 x float> poison, <2 x i32> zeroinitializer, !dbg !71
  br label %16, !dbg !71

16:                                               ; preds = %16, %12
  %17 = phi i32 [ 0, %12 ], [ %27, %16 ], !dbg !72
  %18 = zext i32 %17 to i64, !dbg !73
  %19 = add i64 %8, %18, !dbg !74
  %20 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %19, !dbg !75
  %21 = load <2 x float>, ptr addrspace(1) %20, align 4, !dbg !75, !tbaa !76
  %22 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %19, !dbg !80
  %23 = load <2 x float>, ptr addrspace(1) %22, align 4, !dbg !80, !tbaa !76
  %24 = fsub <2 x float> %23, %21, !dbg !81
  %25 = tail call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %15, <2 x float> %24, <2 x float> %21), !dbg !82
  %26 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %19, !dbg !83
  store <2 x float> %25, ptr addrspace(1) %26, align 4, !dbg !84, !tbaa !76
  %27 = add nuw i32 %17, 2, !dbg !72
  %28 = icmp eq i32 %27, %13, !dbg !72
  br i1 %28, label %29, label %16, !dbg !72, !llvm.loop !85

29:                                               ; preds = %16
  %30 = icmp eq i32 %13, %4, !dbg !71
  br i1 %30, label %33, label %31, !dbg !71

31:                                               ; preds = %10, %29
  %32 = phi i32 [ 0, %10 ], [ %13, %29 ]
  br label %34, !dbg !71

33:                                               ; preds = %34, %29, %5
  ret void, !dbg !90

34:                                               ; preds = %31, %34
  %35 = phi i32 [ %45, %34 ], [ %32, %31 ]
  call void @llvm.dbg.value(metadata i32 %35, metadata !58, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !68
  %36 = zext i32 %35 to i64, !dbg !73
  %37 = add i64 %8, %36, !dbg !74
  %38 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %37, !dbg !75
  %39 = load float, ptr addrspace(1) %38, align 4, !dbg !75, !tbaa !76, !amdgpu.noclobber !91
  %40 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %37, !dbg !80
  %41 = load float, ptr addrspace(1) %40, align 4, !dbg !80, !tbaa !76, !amdgpu.noclobber !91
  %42 = fsub float %41, %39, !dbg !81
  %43 = tail call float @llvm.fmuladd.f32(float %3, float %42, float %39), !dbg !82
  %44 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %37, !dbg !83
  store float %43, ptr addrspace(1) %44, align 4, !dbg !84, !tbaa !76
  %45 = add nuw nsw i32 %35, 1, !dbg !72
  call void @llvm.dbg.value(metadata i32 %45, metadata !58, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !68
  %46 = icmp eq i32 %45, %4, !dbg !69
  br i1 %46, label %33, label %34, !dbg !71, !llvm.loop !92
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !93 hidden i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @simd_smooth(ptr addrspace(1) noalias nocapture noundef writeonly align 4 %0, ptr addrspace(1) noalias nocapture noundef readonly align 4 %1, i32 noundef %2) local_unnamed_addr #3 !dbg !97 !kernel_arg_addr_space !110 !kernel_arg_access_qual !111 !kernel_arg_type !112 !kernel_arg_base_type !112 !kernel_arg_type_qual !113 {
  call void @llvm.dbg.value(metadata ptr addrspace(1) %0, metadata !105, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !114
  call void @llvm.dbg.value(metadata ptr addrspace(1) %1, metadata !106, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !114
  call void @llvm.dbg.value(metadata i32 %2, metadata !107, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !114
  call void @llvm.dbg.value(metadata i32 0, metadata !108, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !115
  %4 = icmp sgt i32 %2, 0, !dbg !116
  br i1 %4, label %5, label %33, !dbg !118

5:                                                ; preds = %3
  %6 = load <2 x i32>, ptr addrspace(1) %1, align 4, !dbg !119, !tbaa !120
  %7 = icmp eq i32 %2, 1, !dbg !118
  br i1 %7, label %30, label %8, !dbg !118

8:                                                ; preds = %5
  %9 = and i32 %2, -2, !dbg !118
  %10 = shufflevector <2 x i32> %6, <2 x i32> poison, <2 x i32> <i32 undef, i32 0>, !dbg !118
  br label %11, !dbg !118

11:                                               ; preds = %11, %8
  %12 = phi i32 [ 0, %8 ], [ %26, %11 ], !dbg !122
  %13 = phi <2 x i32> [ %6, %8 ], [ %19, %11 ]
  %14 = phi <2 x i32> [ %10, %8 ], [ %20, %11 ]
  %15 = zext i32 %12 to i64, !dbg !119
  %16 = add nuw nsw i32 %12, 2, !dbg !123
  %17 = zext i32 %16 to i64, !dbg !124
  %18 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %17, !dbg !124
  %19 = load <2 x i32>, ptr addrspace(1) %18, align 4, !dbg !124, !tbaa !120
  %20 = shufflevector <2 x i32> %13, <2 x i32> %19, <2 x i32> <i32 1, i32 2>
  %21 = shufflevector <2 x i32> %14, <2 x i32> %20, <2 x i32> <i32 1, i32 2>
  %22 = shl nsw <2 x i32> %20, <i32 1, i32 1>, !dbg !125
  %23 = add nsw <2 x i32> %22, %21, !dbg !126
  %24 = add nsw <2 x i32> %23, %19, !dbg !127
  %25 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %15, !dbg !128
  store <2 x i32> %24, ptr addrspace(1) %25, align 4, !dbg !129, !tbaa !120
  %26 = add nuw i32 %12, 2, !dbg !122
  %27 = icmp eq i32 %26, %9, !dbg !122
  br i1 %27, label %28, label %11, !dbg !122, !llvm.loop !130

28:                                               ; preds = %11
  %29 = icmp eq i32 %9, %2, !dbg !118
  br i1 %29, label %33, label %30, !dbg !118

30:                                               ; preds = %5, %28
  %31 = phi i32 [ %9, %28 ], [ 0, %5 ]
  %32 = phi <2 x i32> [ %19, %28 ], [ %6, %5 ]
  br label %34, !dbg !118

33:                                               ; preds = %34, %28, %3
  ret void, !dbg !132

34:                                               ; preds = %30, %34
  %35 = phi i32 [ %38, %34 ], [ %31, %30 ]
  %36 = phi <2 x i32> [ %51, %34 ], [ %32, %30 ], !dbg !133
  call void @llvm.dbg.value(metadata i32 %35, metadata !108, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !115
  %37 = zext i32 %35 to i64, !dbg !119
  %38 = add nuw nsw i32 %35, 1, !dbg !122
  %39 = extractelement <2 x i32> %36, i64 1, !dbg !125
  %40 = shl nsw i32 %39, 1, !dbg !125
  %41 = extractelement <2 x i32> %36, i64 0, !dbg !126
  %42 = add nsw i32 %40, %41, !dbg !126
  %43 = add nuw nsw i32 %35, 2, !dbg !123
  %44 = zext i32 %43 to i64, !dbg !124
  %45 = getelementptr inbounds i32, ptr addrspace(1) %1, i64 %44, !dbg !124
  %46 = load i32, ptr addrspace(1) %45, align 4, !dbg !124, !tbaa !120, !amdgpu.noclobber !91
  %47 = add nsw i32 %42, %46, !dbg !127
  %48 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %37, !dbg !128
  store i32 %47, ptr addrspace(1) %48, align 4, !dbg !129, !tbaa !120
  call void @llvm.dbg.value(metadata i32 %38, metadata !108, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !115
  %49 = icmp eq i32 %38, %2, !dbg !116
  %50 = shufflevector <2 x i32> %36, <2 x i32> poison, <2 x i32> <i32 1, i32 undef>, !dbg !133
  %51 = insertelement <2 x i32> %50, i32 %46, i64 1, !dbg !133
  br i1 %49, label %33, label %34, !dbg !118, !llvm.loop !134
}

; Function Attrs: convergent norecurse nounwind
define protected amdgpu_kernel void @swizzle(ptr addrspace(1) nocapture noundef readonly align 16 %0, ptr addrspace(1) nocapture noundef writeonly align 2 %1, ptr addrspace(4) %2, ptr addrspace(1) noundef align 4 %3) local_unnamed_addr #4 !dbg !9 !kernel_arg_addr_space !135 !kernel_arg_access_qual !136 !kernel_arg_type !137 !kernel_arg_base_type !138 !kernel_arg_type_qual !139 !reqd_work_group_size !140 {
  call void @llvm.dbg.value(metadata ptr addrspace(1) %0, metadata !25, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !141
  call void @llvm.dbg.value(metadata ptr addrspace(1) %1, metadata !26, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !141
  call void @llvm.dbg.value(metadata ptr addrspace(4) %2, metadata !27, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !141
  call void @llvm.dbg.value(metadata ptr addrspace(1) %3, metadata !28, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !141
  %5 = tail call i64 @_Z12get_local_idj(i32 noundef 0) #8, !dbg !142
  call void @llvm.dbg.value(metadata i64 %5, metadata !29, metadata !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef)), !dbg !141
  %6 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %5, !dbg !143
  %7 = load <4 x float>, ptr addrspace(1) %6, align 16, !dbg !143, !amdgpu.noclobber !91
  %8 = shufflevector <4 x float> %7, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>, !dbg !143
  %9 = trunc i64 %5 to i32, !dbg !144
  %10 = insertelement <2 x i32> <i32 poison, i32 0>, i32 %9, i64 0, !dbg !145
  %11 = tail call <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(ptr addrspace(4) %2, <2 x i32> noundef %10) #9, !dbg !146
  %12 = fadd <4 x float> %8, %11, !dbg !147
  %13 = getelementptr inbounds [64 x <4 x float>], ptr addrspace(3) @swizzle.staged, i32 0, i32 %9, !dbg !148
  store <4 x float> %12, ptr addrspace(3) %13, align 16, !dbg !149, !tbaa !150
  tail call void @_Z7barrierj(i32 noundef 1) #10, !dbg !151
  %14 = sub i32 63, %9, !dbg !152
  %15 = getelementptr inbounds [64 x <4 x float>], ptr addrspace(3) @swizzle.staged, i32 0, i32 %14, !dbg !152
  %16 = load <4 x float>, ptr addrspace(3) %15, align 16, !dbg !152
  %17 = shufflevector <4 x float> %16, <4 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>, !dbg !152
  %18 = tail call float @_Z6lengthDv3_f(<3 x float> noundef %17) #8, !dbg !153
  %19 = fptrunc float %18 to half, !dbg !154
  %20 = getelementptr inbounds half, ptr addrspace(1) %1, i64 %5, !dbg !155
  store half %19, ptr addrspace(1) %20, align 2, !dbg !156, !tbaa !157
  %21 = tail call i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef %3) #10, !dbg !159
  ret void, !dbg !160
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !161 hidden i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare !dbg !162 hidden <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(ptr addrspace(4), <2 x i32> noundef) local_unnamed_addr #5

; Function Attrs: convergent nounwind
declare !dbg !168 hidden void @_Z7barrierj(i32 noundef) local_unnamed_addr #6

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare !dbg !173 hidden float @_Z6lengthDv3_f(<3 x float> noundef) local_unnamed_addr #1

; Function Attrs: convergent nounwind
declare !dbg !177 hidden i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1) noundef) local_unnamed_addr #6

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare void @llvm.dbg.value(metadata, metadata, metadata) #7

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x float> @llvm.fmuladd.v2f32(<2 x float>, <2 x float>, <2 x float>) #7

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
!72 = !DILocation(line: 8, column: 31, scope: !70)
!73 = !DILocation(line: 8, column: 58, scope: !70)
!74 = !DILocation(line: 8, column: 56, scope: !70)
!75 = !DILocation(line: 8, column: 50, scope: !70)
!76 = !{!77, !77, i64 0}
!77 = !{!"float", !78, i64 0}
!78 = !{!"omnipotent char", !79, i64 0}
!79 = !{!"Simple C/C++ TBAA"}
!80 = !DILocation(line: 8, column: 68, scope: !70)
!81 = !DILocation(line: 8, column: 79, scope: !70)
!82 = !DILocation(line: 8, column: 61, scope: !70)
!83 = !DILocation(line: 8, column: 35, scope: !70)
!84 = !DILocation(line: 8, column: 48, scope: !70)
!85 = distinct !{!85, !71, !86, !87, !88, !89}
!86 = !DILocation(line: 8, column: 91, scope: !59)
!87 = !{!"llvm.loop.unroll.disable"}
!88 = !{!"llvm.loop.isvectorized", i32 1}
!89 = !{!"llvm.loop.unroll.runtime.disable"}
!90 = !DILocation(line: 9, column: 1, scope: !44)
!91 = !{}
!92 = distinct !{!92, !71, !86, !87, !88}
!93 = !DISubprogram(name: "get_global_id", linkageName: "_Z13get_global_idj", scope: !3, file: !3, line: 7, type: !94, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !91)
!94 = !DISubroutineType(types: !95)
!95 = !{!31, !96}
!96 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!97 = distinct !DISubprogram(name: "simd_smooth", scope: !3, file: !3, line: 11, type: !98, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !104)
!98 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !99)
!99 = !{null, !100, !101, !23}
!100 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !22)
!101 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !102)
!102 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !103, size: 64)
!103 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !23)
!104 = !{!105, !106, !107, !108}
!105 = !DILocalVariable(name: "out", arg: 1, scope: !97, file: !3, line: 11, type: !100)
!106 = !DILocalVariable(name: "in", arg: 2, scope: !97, file: !3, line: 11, type: !101)
!107 = !DILocalVariable(name: "n", arg: 3, scope: !97, file: !3, line: 11, type: !23)
!108 = !DILocalVariable(name: "i", scope: !109, file: !3, line: 12, type: !23)
!109 = distinct !DILexicalBlock(scope: !97, file: !3, line: 12, column: 3)
!110 = !{i32 1, i32 1, i32 0}
!111 = !{!"none", !"none", !"none"}
!112 = !{!"int*", !"int*", !"int"}
!113 = !{!"restrict", !"restrict const", !""}
!114 = !DILocation(line: 0, scope: !97)
!115 = !DILocation(line: 0, scope: !109)
!116 = !DILocation(line: 12, column: 21, scope: !117)
!117 = distinct !DILexicalBlock(scope: !109, file: !3, line: 12, column: 3)
!118 = !DILocation(line: 12, column: 3, scope: !109)
!119 = !DILocation(line: 12, column: 53, scope: !117)
!120 = !{!121, !121, i64 0}
!121 = !{!"int", !78, i64 0}
!122 = !DILocation(line: 12, column: 79, scope: !117)
!123 = !DILocation(line: 12, column: 104, scope: !117)
!124 = !DILocation(line: 12, column: 99, scope: !117)
!125 = !DILocation(line: 12, column: 72, scope: !117)
!126 = !DILocation(line: 12, column: 59, scope: !117)
!127 = !DILocation(line: 12, column: 84, scope: !117)
!128 = !DILocation(line: 12, column: 31, scope: !117)
!129 = !DILocation(line: 12, column: 38, scope: !117)
!130 = distinct !{!130, !118, !131, !87, !88, !89}
!131 = !DILocation(line: 12, column: 107, scope: !109)
!132 = !DILocation(line: 13, column: 1, scope: !97)
!133 = !DILocation(line: 12, column: 74, scope: !117)
!134 = distinct !{!134, !118, !131, !87, !88}
!135 = !{i32 1, i32 1, i32 1, i32 1}
!136 = !{!"none", !"none", !"read_only", !"none"}
!137 = !{!"float4*", !"half*", !"image2d_t", !"int*"}
!138 = !{!"float __attribute__((ext_vector_type(4)))*", !"half*", !"image2d_t", !"int*"}
!139 = !{!"", !"", !"", !""}
!140 = !{i32 64, i32 1, i32 1}
!141 = !DILocation(line: 0, scope: !9)
!142 = !DILocation(line: 18, column: 17, scope: !9)
!143 = !DILocation(line: 19, column: 18, scope: !9)
!144 = !DILocation(line: 19, column: 64, scope: !9)
!145 = !DILocation(line: 19, column: 63, scope: !9)
!146 = !DILocation(line: 19, column: 38, scope: !9)
!147 = !DILocation(line: 19, column: 36, scope: !9)
!148 = !DILocation(line: 19, column: 3, scope: !9)
!149 = !DILocation(line: 19, column: 16, scope: !9)
!150 = !{!78, !78, i64 0}
!151 = !DILocation(line: 20, column: 3, scope: !9)
!152 = !DILocation(line: 21, column: 32, scope: !9)
!153 = !DILocation(line: 21, column: 25, scope: !9)
!154 = !DILocation(line: 21, column: 19, scope: !9)
!155 = !DILocation(line: 21, column: 3, scope: !9)
!156 = !DILocation(line: 21, column: 17, scope: !9)
!157 = !{!158, !158, i64 0}
!158 = !{!"half", !78, i64 0}
!159 = !DILocation(line: 22, column: 3, scope: !9)
!160 = !DILocation(line: 23, column: 1, scope: !9)
!161 = !DISubprogram(name: "get_local_id", linkageName: "_Z12get_local_idj", scope: !3, file: !3, line: 18, type: !94, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !91)
!162 = !DISubprogram(name: "read_imagef", linkageName: "_Z11read_imagef14ocl_image2d_roDv2_i", scope: !3, file: !3, line: 19, type: !163, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !91)
!163 = !DISubroutineType(types: !164)
!164 = !{!15, !20, !165}
!165 = !DICompositeType(tag: DW_TAG_array_type, baseType: !23, size: 64, flags: DIFlagVector, elements: !166)
!166 = !{!167}
!167 = !DISubrange(count: 2)
!168 = !DISubprogram(name: "barrier", linkageName: "_Z7barrierj", scope: !3, file: !3, line: 20, type: !169, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !91)
!169 = !DISubroutineType(types: !170)
!170 = !{null, !171}
!171 = !DIDerivedType(tag: DW_TAG_typedef, name: "cl_mem_fence_flags", file: !14, line: 367, baseType: !172)
!172 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint", file: !14, line: 124, baseType: !96)
!173 = !DISubprogram(name: "length", linkageName: "_Z6lengthDv3_f", scope: !3, file: !3, line: 21, type: !174, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !91)
!174 = !DISubroutineType(types: !175)
!175 = !{!16, !176}
!176 = !DICompositeType(tag: DW_TAG_array_type, baseType: !16, size: 128, flags: DIFlagVector, elements: !36)
!177 = !DISubprogram(name: "atomic_inc", linkageName: "_Z10atomic_incPU3AS1Vi", scope: !3, file: !3, line: 22, type: !178, flags: DIFlagArtificial | DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !91)
!178 = !DISubroutineType(types: !179)
!179 = !{!23, !180}
!180 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !181, size: 64)
!181 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !23)
