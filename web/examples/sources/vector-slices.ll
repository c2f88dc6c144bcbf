target triple = "amdgcn-amd-amdhsa"

define <5 x i16> @pairs(i1 %c, <5 x i16> %v) {
entry:
  br i1 %c, label %then, label %join
then:
  %w = add <5 x i16> %v, %v
  br label %join
join:
  %r = phi <5 x i16> [ %w, %then ], [ zeroinitializer, %entry ]
  %kept = phi <5 x i16> [ %w, %then ], [ %v, %entry ]
  %sum = add <5 x i16> %r, %kept
  ret <5 x i16> %sum
}
