; ModuleID = 'kernels.cpp'
source_filename = "kernels.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%"struct.geometry::Square" = type { %"struct.geometry::Shape", double }
%"struct.geometry::Shape" = type { ptr }

$__clang_call_terminate = comdat any

$_ZN8geometry6SquareD0Ev = comdat any

$_ZNK8geometry6Square4areaEv = comdat any

$_ZTSN8geometry8OverflowE = comdat any

$_ZTIN8geometry8OverflowE = comdat any

$_ZTVN8geometry6SquareE = comdat any

$_ZTSN8geometry6SquareE = comdat any

$_ZTIN8geometry6SquareE = comdat any

@_ZTVN8geometry5ShapeE = dso_local unnamed_addr constant { [5 x ptr] } { [5 x ptr] [ptr null, ptr @_ZTIN8geometry5ShapeE, ptr @_ZN8geometry5ShapeD2Ev, ptr @_ZN8geometry5ShapeD0Ev, ptr @__cxa_pure_virtual] }, align 8
@_ZZN8geometry12simd_guardedEPiiE4unit = internal unnamed_addr global ptr null, align 8
@_ZGVZN8geometry12simd_guardedEPiiE4unit = internal global i64 0, align 8
@_ZZN8geometry12simd_guardedEPiiE5calls = internal thread_local unnamed_addr global i32 0, align 4
@_ZTVN10__cxxabiv117__class_type_infoE = external global ptr
@_ZTSN8geometry8OverflowE = linkonce_odr dso_local constant [21 x i8] c"N8geometry8OverflowE\00", comdat, align 1
@_ZTIN8geometry8OverflowE = linkonce_odr dso_local constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i64 2), ptr @_ZTSN8geometry8OverflowE }, comdat, align 8
@.str = private unnamed_addr constant [16 x i8] c"gr\C3\B6\C3\9Fer: %lld\0A\00", align 1
@_ZTSN8geometry5ShapeE = dso_local constant [18 x i8] c"N8geometry5ShapeE\00", align 1
@_ZTIN8geometry5ShapeE = dso_local constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i64 2), ptr @_ZTSN8geometry5ShapeE }, align 8
@_ZTVN8geometry6SquareE = linkonce_odr dso_local unnamed_addr constant { [5 x ptr] } { [5 x ptr] [ptr null, ptr @_ZTIN8geometry6SquareE, ptr @_ZN8geometry5ShapeD2Ev, ptr @_ZN8geometry6SquareD0Ev, ptr @_ZNK8geometry6Square4areaEv] }, comdat, align 8
@_ZTVN10__cxxabiv120__si_class_type_infoE = external global ptr
@_ZTSN8geometry6SquareE = linkonce_odr dso_local constant [19 x i8] c"N8geometry6SquareE\00", comdat, align 1
@_ZTIN8geometry6SquareE = linkonce_odr dso_local constant { ptr, ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i64 2), ptr @_ZTSN8geometry6SquareE, ptr @_ZTIN8geometry5ShapeE }, comdat, align 8

@_ZN8geometry5ShapeD1Ev = dso_local unnamed_addr alias void (ptr), ptr @_ZN8geometry5ShapeD2Ev

; Function Attrs: mustprogress nofree norecurse nosync nounwind readonly willreturn uwtable
define dso_local noundef i32 @_ZN8geometry19simd_sum_of_squaresENS_4SpanIiEE(ptr readonly %0, i64 %1) local_unnamed_addr #0 {
  %3 = getelementptr inbounds i32, ptr %0, i64 %1
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %38, label %5

5:                                                ; preds = %2
  %6 = add i64 %1, 4611686018427387903
  %7 = and i64 %6, 4611686018427387903
  %8 = add nuw nsw i64 %7, 1
  %9 = icmp ult i64 %7, 3
  br i1 %9, label %27, label %10

10:                                               ; preds = %5
  %11 = and i64 %8, 9223372036854775804
  %12 = shl i64 %11, 2
  %13 = getelementptr i8, ptr %0, i64 %12
  br label %14

14:                                               ; preds = %14, %10
  %15 = phi i64 [ 0, %10 ], [ %22, %14 ]
  %16 = phi <4 x i32> [ zeroinitializer, %10 ], [ %21, %14 ]
  %17 = shl i64 %15, 2
  %18 = getelementptr i8, ptr %0, i64 %17
  %19 = load <4 x i32>, ptr %18, align 4, !tbaa !4
  %20 = mul nsw <4 x i32> %19, %19
  %21 = add <4 x i32> %20, %16
  %22 = add nuw i64 %15, 4
  %23 = icmp eq i64 %22, %11
  br i1 %23, label %24, label %14, !llvm.loop !8

24:                                               ; preds = %14
  %25 = tail call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %21)
  %26 = icmp eq i64 %8, %11
  br i1 %26, label %38, label %27

27:                                               ; preds = %5, %24
  %28 = phi i32 [ 0, %5 ], [ %25, %24 ]
  %29 = phi ptr [ %0, %5 ], [ %13, %24 ]
  br label %30

30:                                               ; preds = %27, %30
  %31 = phi i32 [ %35, %30 ], [ %28, %27 ]
  %32 = phi ptr [ %36, %30 ], [ %29, %27 ]
  %33 = load i32, ptr %32, align 4, !tbaa !4
  %34 = mul nsw i32 %33, %33
  %35 = add nuw nsw i32 %34, %31
  %36 = getelementptr inbounds i32, ptr %32, i64 1
  %37 = icmp eq ptr %36, %3
  br i1 %37, label %38, label %30, !llvm.loop !11

38:                                               ; preds = %30, %24, %2
  %39 = phi i32 [ 0, %2 ], [ %25, %24 ], [ %35, %30 ]
  ret i32 %39
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind uwtable
define dso_local void @_ZN8geometry10simd_shiftENS_4SpanIfEEPKff(ptr %0, i64 %1, ptr noalias nocapture noundef readonly %2, float noundef %3) local_unnamed_addr #1 {
  %5 = icmp eq i64 %1, 0
  br i1 %5, label %24, label %6

6:                                                ; preds = %4
  %7 = icmp ult i64 %1, 4
  br i1 %7, label %22, label %8

8:                                                ; preds = %6
  %9 = and i64 %1, -4
  %10 = insertelement <4 x float> poison, float %3, i64 0
  %11 = shufflevector <4 x float> %10, <4 x float> poison, <4 x i32> zeroinitializer
  br label %12

12:                                               ; preds = %12, %8
  %13 = phi i64 [ 0, %8 ], [ %18, %12 ]
  %14 = getelementptr inbounds float, ptr %2, i64 %13
  %15 = load <4 x float>, ptr %14, align 4, !tbaa !12
  %16 = fadd <4 x float> %15, %11
  %17 = getelementptr inbounds float, ptr %0, i64 %13
  store <4 x float> %16, ptr %17, align 4, !tbaa !12
  %18 = add nuw i64 %13, 4
  %19 = icmp eq i64 %18, %9
  br i1 %19, label %20, label %12, !llvm.loop !14

20:                                               ; preds = %12
  %21 = icmp eq i64 %9, %1
  br i1 %21, label %24, label %22

22:                                               ; preds = %6, %20
  %23 = phi i64 [ 0, %6 ], [ %9, %20 ]
  br label %25

24:                                               ; preds = %25, %20, %4
  ret void

25:                                               ; preds = %22, %25
  %26 = phi i64 [ %31, %25 ], [ %23, %22 ]
  %27 = getelementptr inbounds float, ptr %2, i64 %26
  %28 = load float, ptr %27, align 4, !tbaa !12
  %29 = fadd float %28, %3
  %30 = getelementptr inbounds float, ptr %0, i64 %26
  store float %29, ptr %30, align 4, !tbaa !12
  %31 = add nuw i64 %26, 1
  %32 = icmp eq i64 %31, %1
  br i1 %32, label %24, label %25, !llvm.loop !16
}

; Function Attrs: argmemonly mustprogress nofree norecurse nosync nounwind willreturn writeonly uwtable
define dso_local void @_ZN8geometry5ShapeC2Ev(ptr nocapture noundef nonnull writeonly align 8 dereferenceable(8) %0) unnamed_addr #2 align 2 {
  store ptr getelementptr inbounds ({ [5 x ptr] }, ptr @_ZTVN8geometry5ShapeE, i64 0, inrange i32 0, i64 2), ptr %0, align 8, !tbaa !17
  ret void
}

; Function Attrs: noreturn nounwind uwtable
define dso_local void @_ZN8geometry5ShapeD0Ev(ptr nocapture nonnull readnone align 8 %0) unnamed_addr #3 align 2 {
  tail call void @llvm.trap() #18
  unreachable
}

; Function Attrs: cold noreturn nounwind
declare void @llvm.trap() #4

; Function Attrs: mustprogress uwtable
define dso_local noundef zeroext i1 @_ZNK8geometry5ShapeltERKS0_(ptr noundef nonnull align 8 dereferenceable(8) %0, ptr noundef nonnull align 8 dereferenceable(8) %1) local_unnamed_addr #5 align 2 {
  %3 = load ptr, ptr %0, align 8, !tbaa !17
  %4 = getelementptr inbounds ptr, ptr %3, i64 2
  %5 = load ptr, ptr %4, align 8
  %6 = tail call noundef double %5(ptr noundef nonnull align 8 dereferenceable(8) %0)
  %7 = load ptr, ptr %1, align 8, !tbaa !17
  %8 = getelementptr inbounds ptr, ptr %7, i64 2
  %9 = load ptr, ptr %8, align 8
  %10 = tail call noundef double %9(ptr noundef nonnull align 8 dereferenceable(8) %1)
  %11 = fcmp olt double %6, %10
  ret i1 %11
}

; Function Attrs: mustprogress uwtable
define dso_local noundef double @_ZNK8geometry5ShapeclEi(ptr noundef nonnull align 8 dereferenceable(8) %0, i32 noundef %1) local_unnamed_addr #5 align 2 {
  %3 = sitofp i32 %1 to double
  %4 = load ptr, ptr %0, align 8, !tbaa !17
  %5 = getelementptr inbounds ptr, ptr %4, i64 2
  %6 = load ptr, ptr %5, align 8
  %7 = tail call noundef double %6(ptr noundef nonnull align 8 dereferenceable(8) %0)
  %8 = fmul double %7, %3
  ret double %8
}

; Function Attrs: uwtable
define dso_local noundef double @_ZN8geometry12simd_guardedEPii(ptr noalias nocapture noundef %0, i32 noundef %1) local_unnamed_addr #6 personality ptr @__gxx_personality_v0 {
  %3 = load atomic i8, ptr @_ZGVZN8geometry12simd_guardedEPiiE4unit acquire, align 8
  %4 = icmp eq i8 %3, 0
  br i1 %4, label %5, label %12, !prof !19

5:                                                ; preds = %2
  %6 = tail call i32 @__cxa_guard_acquire(ptr nonnull @_ZGVZN8geometry12simd_guardedEPiiE4unit) #19
  %7 = icmp eq i32 %6, 0
  br i1 %7, label %12, label %8

8:                                                ; preds = %5
  %9 = invoke noalias noundef nonnull dereferenceable(16) ptr @_Znwm(i64 noundef 16) #20
          to label %10 unwind label %47

10:                                               ; preds = %8
  store ptr getelementptr inbounds ({ [5 x ptr] }, ptr @_ZTVN8geometry6SquareE, i64 0, inrange i32 0, i64 2), ptr %9, align 8, !tbaa !17
  %11 = getelementptr inbounds %"struct.geometry::Square", ptr %9, i64 0, i32 1
  store double 2.000000e+00, ptr %11, align 8, !tbaa !20
  store ptr %9, ptr @_ZZN8geometry12simd_guardedEPiiE4unit, align 8, !tbaa !24
  tail call void @__cxa_guard_release(ptr nonnull @_ZGVZN8geometry12simd_guardedEPiiE4unit) #19
  br label %12

12:                                               ; preds = %10, %5, %2
  %13 = load ptr, ptr @_ZZN8geometry12simd_guardedEPiiE4unit, align 8, !tbaa !24
  %14 = load ptr, ptr %13, align 8, !tbaa !17
  %15 = getelementptr inbounds ptr, ptr %14, i64 2
  %16 = load ptr, ptr %15, align 8
  %17 = invoke noundef double %16(ptr noundef nonnull align 8 dereferenceable(8) %13)
          to label %18 unwind label %49

18:                                               ; preds = %12
  %19 = load i32, ptr @_ZZN8geometry12simd_guardedEPiiE5calls, align 4, !tbaa !4
  %20 = add nsw i32 %19, 1
  store i32 %20, ptr @_ZZN8geometry12simd_guardedEPiiE5calls, align 4, !tbaa !4
  %21 = sitofp i32 %20 to double
  %22 = fmul double %17, %21
  %23 = fpext double %22 to x86_fp80
  invoke fastcc void @_ZN8geometry12_GLOBAL__N_15checkEe(x86_fp80 noundef %23)
          to label %24 unwind label %49

24:                                               ; preds = %18
  %25 = icmp sgt i32 %1, 0
  br i1 %25, label %26, label %44

26:                                               ; preds = %24
  %27 = zext i32 %1 to i64
  %28 = icmp ult i32 %1, 4
  br i1 %28, label %42, label %29

29:                                               ; preds = %26
  %30 = and i64 %27, 4294967292
  br label %31

31:                                               ; preds = %31, %29
  %32 = phi i64 [ 0, %29 ], [ %37, %31 ]
  %33 = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %29 ], [ %38, %31 ]
  %34 = getelementptr inbounds i32, ptr %0, i64 %32
  %35 = load <4 x i32>, ptr %34, align 4, !tbaa !4
  %36 = add nsw <4 x i32> %35, %33
  store <4 x i32> %36, ptr %34, align 4, !tbaa !4
  %37 = add nuw i64 %32, 4
  %38 = add <4 x i32> %33, <i32 4, i32 4, i32 4, i32 4>
  %39 = icmp eq i64 %37, %30
  br i1 %39, label %40, label %31, !llvm.loop !26

40:                                               ; preds = %31
  %41 = icmp eq i64 %30, %27
  br i1 %41, label %44, label %42

42:                                               ; preds = %26, %40
  %43 = phi i64 [ 0, %26 ], [ %30, %40 ]
  br label %54

44:                                               ; preds = %54, %40, %24
  %45 = sitofp i32 %1 to double
  %46 = fmul double %45, 4.000000e+00
  br label %69

47:                                               ; preds = %8
  %48 = landingpad { ptr, i32 }
          cleanup
  tail call void @__cxa_guard_abort(ptr nonnull @_ZGVZN8geometry12simd_guardedEPiiE4unit) #19
  br label %71

49:                                               ; preds = %18, %12
  %50 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTIN8geometry8OverflowE
  %51 = extractvalue { ptr, i32 } %50, 1
  %52 = tail call i32 @llvm.eh.typeid.for(ptr nonnull @_ZTIN8geometry8OverflowE) #19
  %53 = icmp eq i32 %51, %52
  br i1 %53, label %62, label %71

54:                                               ; preds = %42, %54
  %55 = phi i64 [ %60, %54 ], [ %43, %42 ]
  %56 = getelementptr inbounds i32, ptr %0, i64 %55
  %57 = load i32, ptr %56, align 4, !tbaa !4
  %58 = trunc i64 %55 to i32
  %59 = add nsw i32 %57, %58
  store i32 %59, ptr %56, align 4, !tbaa !4
  %60 = add nuw nsw i64 %55, 1
  %61 = icmp eq i64 %60, %27
  br i1 %61, label %44, label %54, !llvm.loop !27

62:                                               ; preds = %49
  %63 = extractvalue { ptr, i32 } %50, 0
  %64 = tail call ptr @__cxa_begin_catch(ptr %63) #19
  %65 = load i64, ptr %64, align 8, !tbaa !28
  invoke void (ptr, ...) @_ZN8geometry6reportEPKcz(ptr noundef nonnull @.str, i64 noundef %65)
          to label %66 unwind label %67

66:                                               ; preds = %62
  tail call void @__cxa_end_catch()
  br label %69

67:                                               ; preds = %62
  %68 = landingpad { ptr, i32 }
          cleanup
  invoke void @__cxa_end_catch()
          to label %71 unwind label %73

69:                                               ; preds = %66, %44
  %70 = phi double [ %46, %44 ], [ 0.000000e+00, %66 ]
  ret double %70

71:                                               ; preds = %67, %49, %47
  %72 = phi { ptr, i32 } [ %50, %49 ], [ %48, %47 ], [ %68, %67 ]
  resume { ptr, i32 } %72

73:                                               ; preds = %67
  %74 = landingpad { ptr, i32 }
          catch ptr null
  %75 = extractvalue { ptr, i32 } %74, 0
  tail call void @__clang_call_terminate(ptr %75) #18
  unreachable
}

; Function Attrs: nofree nounwind
declare i32 @__cxa_guard_acquire(ptr) local_unnamed_addr #7

; Function Attrs: nobuiltin allocsize(0)
declare noundef nonnull ptr @_Znwm(i64 noundef) local_unnamed_addr #8

declare i32 @__gxx_personality_v0(...)

; Function Attrs: nobuiltin nounwind
declare void @_ZdlPv(ptr noundef) local_unnamed_addr #9

; Function Attrs: nofree nounwind
declare void @__cxa_guard_abort(ptr) local_unnamed_addr #7

; Function Attrs: nofree nounwind
declare void @__cxa_guard_release(ptr) local_unnamed_addr #7

; Function Attrs: mustprogress noinline uwtable
define internal fastcc void @_ZN8geometry12_GLOBAL__N_15checkEe(x86_fp80 noundef %0) unnamed_addr #10 {
  %2 = fcmp ogt x86_fp80 %0, 0xK4062C9F2C9CD04674EDF
  br i1 %2, label %3, label %5

3:                                                ; preds = %1
  %4 = tail call ptr @__cxa_allocate_exception(i64 8) #19
  store i64 1, ptr %4, align 16, !tbaa !28
  tail call void @__cxa_throw(ptr nonnull %4, ptr nonnull @_ZTIN8geometry8OverflowE, ptr null) #21
  unreachable

5:                                                ; preds = %1
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone willreturn uwtable
define dso_local void @_ZN8geometry5ShapeD2Ev(ptr nocapture nonnull align 8 %0) unnamed_addr #11 align 2 {
  ret void
}

; Function Attrs: nofree nosync nounwind readnone
declare i32 @llvm.eh.typeid.for(ptr) #12

declare ptr @__cxa_begin_catch(ptr) local_unnamed_addr

declare void @_ZN8geometry6reportEPKcz(ptr noundef, ...) local_unnamed_addr #13

declare void @__cxa_end_catch() local_unnamed_addr

; Function Attrs: noinline noreturn nounwind
define linkonce_odr hidden void @__clang_call_terminate(ptr %0) local_unnamed_addr #14 comdat {
  %2 = tail call ptr @__cxa_begin_catch(ptr %0) #19
  tail call void @_ZSt9terminatev() #18
  unreachable
}

declare void @_ZSt9terminatev() local_unnamed_addr

declare void @__cxa_pure_virtual() unnamed_addr

; Function Attrs: inlinehint nounwind uwtable
define linkonce_odr dso_local void @_ZN8geometry6SquareD0Ev(ptr noundef nonnull align 8 dereferenceable(16) %0) unnamed_addr #15 comdat align 2 {
  tail call void @_ZdlPv(ptr noundef nonnull %0) #22
  ret void
}

; Function Attrs: mustprogress nounwind uwtable
define linkonce_odr dso_local noundef double @_ZNK8geometry6Square4areaEv(ptr noundef nonnull align 8 dereferenceable(16) %0) unnamed_addr #16 comdat align 2 {
  %2 = getelementptr inbounds %"struct.geometry::Square", ptr %0, i64 0, i32 1
  %3 = load double, ptr %2, align 8, !tbaa !20
  %4 = fmul double %3, %3
  ret double %4
}

declare ptr @__cxa_allocate_exception(i64) local_unnamed_addr

declare void @__cxa_throw(ptr, ptr, ptr) local_unnamed_addr

; Function Attrs: nocallback nofree nosync nounwind readnone willreturn
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>) #17

attributes #0 = { mustprogress nofree norecurse nosync nounwind readonly willreturn uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { argmemonly mustprogress nofree norecurse nosync nounwind willreturn writeonly uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { noreturn nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { cold noreturn nounwind }
attributes #5 = { mustprogress uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nofree nounwind }
attributes #8 = { nobuiltin allocsize(0) "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #9 = { nobuiltin nounwind "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #10 = { mustprogress noinline uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #11 = { mustprogress nofree norecurse nosync nounwind readnone willreturn uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #12 = { nofree nosync nounwind readnone }
attributes #13 = { "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #14 = { noinline noreturn nounwind }
attributes #15 = { inlinehint nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #16 = { mustprogress nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #17 = { nocallback nofree nosync nounwind readnone willreturn }
attributes #18 = { noreturn nounwind }
attributes #19 = { nounwind }
attributes #20 = { builtin allocsize(0) }
attributes #21 = { noreturn }
attributes #22 = { builtin nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = distinct !{!8, !9, !10}
!9 = !{!"llvm.loop.unroll.disable"}
!10 = !{!"llvm.loop.isvectorized", i32 1}
!11 = distinct !{!11, !9, !10}
!12 = !{!13, !13, i64 0}
!13 = !{!"float", !6, i64 0}
!14 = distinct !{!14, !15, !9, !10}
!15 = !{!"llvm.loop.mustprogress"}
!16 = distinct !{!16, !15, !9, !10}
!17 = !{!18, !18, i64 0}
!18 = !{!"vtable pointer", !7, i64 0}
!19 = !{!"branch_weights", i32 1, i32 1048575}
!20 = !{!21, !23, i64 8}
!21 = !{!"_ZTSN8geometry6SquareE", !22, i64 0, !23, i64 8}
!22 = !{!"_ZTSN8geometry5ShapeE"}
!23 = !{!"double", !6, i64 0}
!24 = !{!25, !25, i64 0}
!25 = !{!"any pointer", !6, i64 0}
!26 = distinct !{!26, !15, !9, !10}
!27 = distinct !{!27, !15, !9, !10}
!28 = !{!29, !30, i64 0}
!29 = !{!"_ZTSN8geometry8OverflowE", !30, i64 0}
!30 = !{!"long long", !6, i64 0}
