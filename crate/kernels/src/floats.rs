//! Float functions without branches or library calls, so that the compiler vectorizes their loops.

/// Adding this to a small float rounds it to an integer, which lands in the low bits of the sum.
pub(crate) const ROUNDER: f32 = (3 << 22) as f32;

/// Runs `work`, which must be `#[inline(always)]`, compiled for the processor's widest registers.
#[inline(always)]
pub(crate) fn vectorized(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2")]
        fn avx2(work: impl FnOnce()) {
            work();
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            return unsafe { avx2(work) };
        }
    }
    work();
}

/// One instruction, where `f32::max` takes several, or in wasm a call, to pass over NaN.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

/// The counterpart of [`max`].
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The polynomial with these coefficients, highest power first.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, coefficients: [f32; N]) -> f32 {
    coefficients[1..].iter().fold(coefficients[0], |sum, coefficient| sum * x + coefficient)
}

/// `x` times the normal distribution function of `x`, within 0.001. The next layer rounds the
/// result to eight bits, so more terms would buy nothing.
#[inline(always)]
pub(crate) fn gelu() -> impl Fn(f32) -> f32 {
    /// A minimax fit, held to reach 0 and 1 at the ends.
    const FIT: [f32; 6] =
        [-3.546514e-7, 2.2186217e-5, -5.568415e-4, 7.494879e-3, -6.169346e-2, 0.39575067];
    // V8 builds a vector constant anew each time round a loop, but keeps a variable.
    let (fit, start, end, half) = std::hint::black_box((FIT, -3.5, 3.5, 0.5));
    #[inline(always)]
    move |x| {
        let x = max(x, start);
        let inside = min(x, end);
        x * (half + inside * polynomial(inside * inside, fit))
    }
}

/// Two to the power of `x`, which is at most zero, within three parts in a million.
#[inline(always)]
pub(crate) fn exp2(x: f32) -> f32 {
    /// A minimax fit from -0.5 to 0.5.
    const FIT: [f32; 5] = [9.582887e-3, 5.590651e-2, 0.24024099, 0.6931242, 1.0];
    // Far smaller weights would make subnormal products, which are slow.
    let x = max(x, -60.0);
    let whole = x + ROUNDER;
    let fraction = polynomial(x - (whole - ROUNDER), FIT);
    f32::from_bits(fraction.to_bits().wrapping_add(whole.to_bits() << 23))
}
