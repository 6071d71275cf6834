//! Macros for loops that must be unrolled, and compiled for one instruction set.

/// Runs a block compiled for the instruction set of the given vector.
macro_rules! compiled {
    ($vector:expr, $code:expr) => {
        $crate::kernel::vector::Vector::compiled(
            $vector,
            #[inline(always)]
            || $code,
        )
    };
}

/// Covers `0..count` with tiles of the given sizes, largest first, avoiding slow tiles of 1 where it can.
/// The body sees a tile's first index, and its size as a constant. The sizes must not change any result.
macro_rules! tiles {
    ($vector:ty, $count:expr, [$($size:literal $(if $condition:expr)?),*], |$first:ident, $constant:ident| $body:expr) => {{
        const SMALLEST: usize = *[$($size),*].last().unwrap();
        let (count, mut $first) = ($count, 0);
        $(if const { <$vector>::REGISTERS > 0 $(&& $condition)? } {
            const $constant: usize = $size;
            while $first + $constant <= count && ($constant == SMALLEST || $first + $constant + 1 != count) {
                $body;
                $first += $constant;
            }
        })*
        const $constant: usize = 1;
        while $first < count {
            $body;
            $first += $constant;
        }
    }};
}

/// The tile of `values` that starts at `first`.
#[inline(always)]
pub(super) fn tile_at<T, const SIZE: usize>(values: &mut [T], first: usize) -> &mut [T; SIZE] {
    values[first..].first_chunk_mut().expect("a tile lies within its layer")
}

/// An array with an element for each index. The closure of `array::from_fn` might not be inlined,
/// and would then be compiled without the instruction set.
macro_rules! unrolled {
    ($fill:expr; $length:expr, |$index:ident| $element:expr) => {{
        let mut array = [$fill; $length];
        for $index in 0..$length {
            array[$index] = $element;
        }
        array
    }};
}

pub(crate) use {compiled, tiles, unrolled};
