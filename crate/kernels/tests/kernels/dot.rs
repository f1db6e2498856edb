use dowse_kernels::dot_i8;
use proptest::collection::vec;
use proptest::prelude::*;

proptest! {
    #![proptest_config(crate::config(200))]

    #[test]
    fn equals_the_sum_of_products(a in vec(any::<i8>(), 0..100), b in vec(any::<i8>(), 0..100)) {
        let expected: i32 = a.iter().zip(&b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        prop_assert_eq!(dot_i8(&a, &b), expected);
    }
}

#[test]
fn does_not_saturate() {
    assert_eq!(dot_i8(&[i8::MIN; 4096], &[i8::MIN; 4096]), 4096 * 128 * 128);
}
