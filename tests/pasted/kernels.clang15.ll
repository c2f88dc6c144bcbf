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
  br i1 %4, label %13, label %5

5:                                                ; preds = %2, %5
  %6 = phi i32 [ %10, %5 ], [ 0, %2 ]
  %7 = phi ptr [ %11, %5 ], [ %0, %2 ]
  %8 = load i32, ptr %7, align 4, !tbaa !4
  %9 = mul nsw i32 %8, %8
  %10 = add nuw nsw i32 %9, %6
  %11 = getelementptr inbounds i32, ptr %7, i64 1
  %12 = icmp eq ptr %11, %3
  br i1 %12, label %13, label %5, !llvm.loop !8

13:                                               ; preds = %5, %2
  %14 = phi i32 [ 0, %2 ], [ %10, %5 ]
  ret i32 %14
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind uwtable
define dso_local void @_ZN8geometry10simd_shiftENS_4SpanIfEEPKff(ptr %0, i64 %1, ptr noalias nocapture noundef readonly %2, float noundef %3) local_unnamed_addr #1 {
  %5 = icmp eq i64 %1, 0
  br i1 %5, label %6, label %7

6:                                                ; preds = %7, %4
  ret void

7:                                                ; preds = %4, %7
  %8 = phi i64 [ %13, %7 ], [ 0, %4 ]
  %9 = getelementptr inbounds float, ptr %2, i64 %8
  %10 = load float, ptr %9, align 4, !tbaa !10
  %11 = fadd float %10, %3
  %12 = getelementptr inbounds float, ptr %0, i64 %8
  store float %11, ptr %12, align 4, !tbaa !10
  %13 = add nuw i64 %8, 1
  %14 = icmp eq i64 %13, %1
  br i1 %14, label %6, label %7, !llvm.loop !12
}

; Function Attrs: argmemonly mustprogress nofree norecurse nosync nounwind willreturn writeonly uwtable
define dso_local void @_ZN8geometry5ShapeC2Ev(ptr nocapture noundef nonnull writeonly align 8 dereferenceable(8) %0) unnamed_addr #2 align 2 {
  store ptr getelementptr inbounds ({ [5 x ptr] }, ptr @_ZTVN8geometry5ShapeE, i64 0, inrange i32 0, i64 2), ptr %0, align 8, !tbaa !14
  ret void
}

; Function Attrs: noreturn nounwind uwtable
define dso_local void @_ZN8geometry5ShapeD0Ev(ptr nocapture nonnull readnone align 8 %0) unnamed_addr #3 align 2 {
  tail call void @llvm.trap() #17
  unreachable
}

; Function Attrs: cold noreturn nounwind
declare void @llvm.trap() #4

; Function Attrs: mustprogress uwtable
define dso_local noundef zeroext i1 @_ZNK8geometry5ShapeltERKS0_(ptr noundef nonnull align 8 dereferenceable(8) %0, ptr noundef nonnull align 8 dereferenceable(8) %1) local_unnamed_addr #5 align 2 {
  %3 = load ptr, ptr %0, align 8, !tbaa !14
  %4 = getelementptr inbounds ptr, ptr %3, i64 2
  %5 = load ptr, ptr %4, align 8
  %6 = tail call noundef double %5(ptr noundef nonnull align 8 dereferenceable(8) %0)
  %7 = load ptr, ptr %1, align 8, !tbaa !14
  %8 = getelementptr inbounds ptr, ptr %7, i64 2
  %9 = load ptr, ptr %8, align 8
  %10 = tail call noundef double %9(ptr noundef nonnull align 8 dereferenceable(8) %1)
  %11 = fcmp olt double %6, %10
  ret i1 %11
}

; Function Attrs: mustprogress uwtable
define dso_local noundef double @_ZNK8geometry5ShapeclEi(ptr noundef nonnull align 8 dereferenceable(8) %0, i32 noundef %1) local_unnamed_addr #5 align 2 {
  %3 = sitofp i32 %1 to double
  %4 = load ptr, ptr %0, align 8, !tbaa !14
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
  br i1 %4, label %5, label %12, !prof !16

5:                                                ; preds = %2
  %6 = tail call i32 @__cxa_guard_acquire(ptr nonnull @_ZGVZN8geometry12simd_guardedEPiiE4unit) #18
  %7 = icmp eq i32 %6, 0
  br i1 %7, label %12, label %8

8:                                                ; preds = %5
  %9 = invoke noalias noundef nonnull dereferenceable(16) ptr @_Znwm(i64 noundef 16) #19
          to label %10 unwind label %31

10:                                               ; preds = %8
  store ptr getelementptr inbounds ({ [5 x ptr] }, ptr @_ZTVN8geometry6SquareE, i64 0, inrange i32 0, i64 2), ptr %9, align 8, !tbaa !14
  %11 = getelementptr inbounds %"struct.geometry::Square", ptr %9, i64 0, i32 1
  store double 2.000000e+00, ptr %11, align 8, !tbaa !17
  store ptr %9, ptr @_ZZN8geometry12simd_guardedEPiiE4unit, align 8, !tbaa !21
  tail call void @__cxa_guard_release(ptr nonnull @_ZGVZN8geometry12simd_guardedEPiiE4unit) #18
  br label %12

12:                                               ; preds = %10, %5, %2
  %13 = load ptr, ptr @_ZZN8geometry12simd_guardedEPiiE4unit, align 8, !tbaa !21
  %14 = load ptr, ptr %13, align 8, !tbaa !14
  %15 = getelementptr inbounds ptr, ptr %14, i64 2
  %16 = load ptr, ptr %15, align 8
  %17 = invoke noundef double %16(ptr noundef nonnull align 8 dereferenceable(8) %13)
          to label %18 unwind label %33

18:                                               ; preds = %12
  %19 = load i32, ptr @_ZZN8geometry12simd_guardedEPiiE5calls, align 4, !tbaa !4
  %20 = add nsw i32 %19, 1
  store i32 %20, ptr @_ZZN8geometry12simd_guardedEPiiE5calls, align 4, !tbaa !4
  %21 = sitofp i32 %20 to double
  %22 = fmul double %17, %21
  %23 = fpext double %22 to x86_fp80
  invoke fastcc void @_ZN8geometry12_GLOBAL__N_15checkEe(x86_fp80 noundef %23)
          to label %24 unwind label %33

24:                                               ; preds = %18
  %25 = icmp sgt i32 %1, 0
  br i1 %25, label %26, label %28

26:                                               ; preds = %24
  %27 = zext i32 %1 to i64
  br label %38

28:                                               ; preds = %38, %24
  %29 = sitofp i32 %1 to double
  %30 = fmul double %29, 4.000000e+00
  br label %53

31:                                               ; preds = %8
  %32 = landingpad { ptr, i32 }
          cleanup
  tail call void @__cxa_guard_abort(ptr nonnull @_ZGVZN8geometry12simd_guardedEPiiE4unit) #18
  br label %55

33:                                               ; preds = %18, %12
  %34 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTIN8geometry8OverflowE
  %35 = extractvalue { ptr, i32 } %34, 1
  %36 = tail call i32 @llvm.eh.typeid.for(ptr nonnull @_ZTIN8geometry8OverflowE) #18
  %37 = icmp eq i32 %35, %36
  br i1 %37, label %46, label %55

38:                                               ; preds = %26, %38
  %39 = phi i64 [ 0, %26 ], [ %44, %38 ]
  %40 = getelementptr inbounds i32, ptr %0, i64 %39
  %41 = load i32, ptr %40, align 4, !tbaa !4
  %42 = trunc i64 %39 to i32
  %43 = add nsw i32 %41, %42
  store i32 %43, ptr %40, align 4, !tbaa !4
  %44 = add nuw nsw i64 %39, 1
  %45 = icmp eq i64 %44, %27
  br i1 %45, label %28, label %38, !llvm.loop !23

46:                                               ; preds = %33
  %47 = extractvalue { ptr, i32 } %34, 0
  %48 = tail call ptr @__cxa_begin_catch(ptr %47) #18
  %49 = load i64, ptr %48, align 8, !tbaa !24
  invoke void (ptr, ...) @_ZN8geometry6reportEPKcz(ptr noundef nonnull @.str, i64 noundef %49)
          to label %50 unwind label %51

50:                                               ; preds = %46
  tail call void @__cxa_end_catch()
  br label %53

51:                                               ; preds = %46
  %52 = landingpad { ptr, i32 }
          cleanup
  invoke void @__cxa_end_catch()
          to label %55 unwind label %57

53:                                               ; preds = %50, %28
  %54 = phi double [ %30, %28 ], [ 0.000000e+00, %50 ]
  ret double %54

55:                                               ; preds = %51, %33, %31
  %56 = phi { ptr, i32 } [ %34, %33 ], [ %32, %31 ], [ %52, %51 ]
  resume { ptr, i32 } %56

57:                                               ; preds = %51
  %58 = landingpad { ptr, i32 }
          catch ptr null
  %59 = extractvalue { ptr, i32 } %58, 0
  tail call void @__clang_call_terminate(ptr %59) #17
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
  %4 = tail call ptr @__cxa_allocate_exception(i64 8) #18
  store i64 1, ptr %4, align 16, !tbaa !24
  tail call void @__cxa_throw(ptr nonnull %4, ptr nonnull @_ZTIN8geometry8OverflowE, ptr null) #20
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
  %2 = tail call ptr @__cxa_begin_catch(ptr %0) #18
  tail call void @_ZSt9terminatev() #17
  unreachable
}

declare void @_ZSt9terminatev() local_unnamed_addr

declare void @__cxa_pure_virtual() unnamed_addr

; Function Attrs: inlinehint nounwind uwtable
define linkonce_odr dso_local void @_ZN8geometry6SquareD0Ev(ptr noundef nonnull align 8 dereferenceable(16) %0) unnamed_addr #15 comdat align 2 {
  tail call void @_ZdlPv(ptr noundef nonnull %0) #21
  ret void
}

; Function Attrs: mustprogress nounwind uwtable
define linkonce_odr dso_local noundef double @_ZNK8geometry6Square4areaEv(ptr noundef nonnull align 8 dereferenceable(16) %0) unnamed_addr #16 comdat align 2 {
  %2 = getelementptr inbounds %"struct.geometry::Square", ptr %0, i64 0, i32 1
  %3 = load double, ptr %2, align 8, !tbaa !17
  %4 = fmul double %3, %3
  ret double %4
}

declare ptr @__cxa_allocate_exception(i64) local_unnamed_addr

declare void @__cxa_throw(ptr, ptr, ptr) local_unnamed_addr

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
attributes #17 = { noreturn nounwind }
attributes #18 = { nounwind }
attributes #19 = { builtin allocsize(0) }
attributes #20 = { noreturn }
attributes #21 = { builtin nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.unroll.disable"}
!10 = !{!11, !11, i64 0}
!11 = !{!"float", !6, i64 0}
!12 = distinct !{!12, !13, !9}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!15, !15, i64 0}
!15 = !{!"vtable pointer", !7, i64 0}
!16 = !{!"branch_weights", i32 1, i32 1048575}
!17 = !{!18, !20, i64 8}
!18 = !{!"_ZTSN8geometry6SquareE", !19, i64 0, !20, i64 8}
!19 = !{!"_ZTSN8geometry5ShapeE"}
!20 = !{!"double", !6, i64 0}
!21 = !{!22, !22, i64 0}
!22 = !{!"any pointer", !6, i64 0}
!23 = distinct !{!23, !13, !9}
!24 = !{!25, !26, i64 0}
!25 = !{!"_ZTSN8geometry8OverflowE", !26, i64 0}
!26 = !{!"long long", !6, i64 0}
