//! Chooses vector and bit-counting instructions at run time.

/// Runs `work` compiled for AVX2 where the processor has it, and as portable code elsewhere.
///
/// Only what is inlined into `work` is compiled twice, so mark it and its callees `#[inline(always)]`.
#[inline(always)]
pub(crate) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: every feature that `with_avx2` enables was just detected.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}
