//! A saved model must forecast what it did in release 0.1.0, to the last bit.

use bp::{Activation, Architecture, Simd};

use crate::fixtures::Random;

/// From this test, run on release 0.1.0. Never renew them.
const DIGESTS: [u64; 5] = [
    2744485369290028321,
    16485656049086497490,
    11001402391048290226,
    16416814077672315803,
    14089166595043964956,
];

#[test]
fn simulate_gives_the_bits_of_the_first_release() {
    let shapes = [(1, &[][..], 1), (10, &[8], 1), (25, &[4], 7), (36, &[64, 33], 18), (3, &[5, 1, 32], 2)];
    for simd in Simd::available() {
        let mut random = Random::new(1);
        let digests = shapes.map(|(inputs, hidden, outputs)| {
            let mut forecasts = Vec::new();
            for (activation, output) in
                Activation::ALL.into_iter().flat_map(|a| Activation::ALL.map(|b| (a, b)))
            {
                let network = random.network(
                    &Architecture::new(inputs, hidden, outputs).with_activations(activation, output),
                );
                for (rows, bound) in [(1, 0.0), (5, 1e-3), (141, 1.0), (9, 300.0)] {
                    forecasts.extend(simd.simulate(&network, &random.values(rows * inputs, bound)));
                }
            }
            let bytes = forecasts.into_iter().flat_map(f64::to_le_bytes);
            // FNV-1a.
            bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            })
        });
        assert_eq!(digests, DIGESTS, "{}", simd.name());
    }
}
